"""What tailing costs, and whether it loses a line."""

import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

from big_runs import MAKE_RUN, RANKS, Inputs
from measuring import OURS, report

LINES_A_SECOND, SECONDS = 100_000, 20


def live_writer(folder: Path) -> list[object]:
    (folder / "logs").mkdir()
    flags = ["--ranks", RANKS, "--live", LINES_A_SECOND, "--seconds", SECONDS, "--fail-rank", 17]
    return [*MAKE_RUN, folder, *map(str, flags)]


def every_step_once(inputs: Inputs, _rounds: int, _lnav: str) -> None:
    with tempfile.TemporaryDirectory(dir=inputs.work) as name:
        folder = Path(name)
        writer, printed = live_writer(folder), folder / "printed"
        with (
            printed.open("wb") as output,
            subprocess.Popen([*OURS, "cat", "--follow", folder / "logs"], stdout=output) as cat,
        ):
            subprocess.run(writer, check=True)
            time.sleep(3)
            cat.terminate()
        truth, text = json.loads((folder / "truth.json").read_text()), printed.read_bytes()
    steps = sorted(
        (int(rank), int(step)) for rank, step in re.findall(rb"rank: (\d+), global_step: (\d+)", text)
    )
    expected = [(rank, step + 1) for rank, last in enumerate(truth["steps"]) for step in range(last)]
    lines = text.count(b"\n")
    figure = f"{lines:,} of {truth['lines']:,} lines; {len(steps):,} of {len(expected):,} steps"
    report("`cat --follow` on a live run", figure, "each once", steps == expected and lines == truth["lines"])
