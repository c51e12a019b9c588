"""Measure paddlelogview beside lnav and ripgrep, and print a table. See docs/performance.md."""

import argparse
import compileall
from pathlib import Path

import crowds
import live
import opening
from big_runs import Inputs

SECTIONS = {
    "lnav": opening.against_lnav,
    "start": opening.starting,
    "printing": opening.printing,
    "crowds": crowds.against_a_small_run,
    "ripgrep": opening.against_ripgrep,
    "real": opening.real_logs,
    "files": opening.files_scale,
    "bytes": opening.bytes_scale,
    "follow": live.every_step_once,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "work", type=Path, help="where the runs are made and kept: 20 GB with `bytes`, else 12"
    )
    parser.add_argument("--lnav", default="lnav", help="version 0.13")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    # As an install does. Where PYTHONDONTWRITEBYTECODE is set, a checkout would compile at every start.
    for folder in ("app", "parsers", "views"):
        compileall.compile_dir(Path(__file__).resolve().parents[1] / folder, quiet=1)
    print("| What | Figure | Target | |\n|---|---|---|---|", flush=True)
    for name in arguments.only:
        SECTIONS[name](Inputs(arguments.work), arguments.rounds, arguments.lnav)


if __name__ == "__main__":
    main()
