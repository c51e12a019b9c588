"""Many jobs: what `diagnose --each` costs, and a window on them.

`python benchmarks/jobs.py [each] [window]`; the window needs a display, such as Xvfb.
The jobs are copies of the recorded runs in tests/data, with up to 14 files each. Times are CPU seconds of
the whole process, the best of `ROUNDS` (3).
"""

import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import OURS, best_of, measure, report

ROUNDS = int(os.environ.get("ROUNDS", "3"))
RECORDED = sorted((Path(__file__).parents[1] / "tests" / "data" / "recorded").glob("*/logs"))
ONE_JOB = next(logs for logs in RECORDED if logs.parent.name == "paddle-segv")
LIVE_JOBS, LIVE_RANKS = 20, 4
_LONG_AGO = 1.7e9


def make_jobs(folder: Path, count: int) -> Path:
    for number, logs in zip(range(count), itertools.cycle(RECORDED)):
        for path in shutil.copytree(logs, folder / f"d{number:04}").rglob("*"):
            os.utime(path, (_LONG_AGO, _LONG_AGO))
    return folder


def diagnose_each(folder: Path) -> None:
    each = [*OURS, "diagnose", "--each", "--json"]
    one, few = best_of(
        ROUNDS, [*OURS, "diagnose", "--json", ONE_JOB], [*each, make_jobs(folder / "few", 200)]
    )
    many = measure([*each, make_jobs(folder / "many", 2000)])
    if [len(json.loads(cost.output)["jobs"]) for cost in (few, many)] != [200, 2000]:
        sys.exit("not every job was listed once")
    times, growth = few.cpu / one.cpu, (many.cpu - one.cpu) / (few.cpu - one.cpu)
    report(
        "200 jobs", f"{few.cpu:.1f} s, {times:.1f} times one job's {one.cpu:.2f} s", "30 times", times < 30
    )
    report(
        "2,000 jobs, less start-up", f"{many.cpu:.1f} s, {growth:.1f} times 200's", "12 times", growth <= 12
    )
    report("2,000 jobs, peak memory", f"{many.mebibytes:.0f} MiB", "1 GB", many.mebibytes < 953)


def _write_step(folder: Path, step: int) -> None:
    stamp = time.strftime("%Y-%m-%d %H:%M:%S")
    for job, rank in itertools.product(range(LIVE_JOBS), range(LIVE_RANKS)):
        path = folder / f"live-seed{job}" / f"workerlog.{rank}"
        path.parent.mkdir(exist_ok=True)
        with path.open("a") as file:
            file.write(f"[{stamp},000] [    INFO] - loss: {9 / step:.5f}, global_step: {step}\n")


def _probe(scene: str, path: Path, each_second=lambda: None) -> dict[str, float]:
    probe = Path(__file__).with_name("jobs_probe.py")
    with subprocess.Popen([sys.executable, probe, scene, path], stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            each_second()
            time.sleep(1)
        return json.loads(process.stdout.read())


def window(folder: Path) -> None:
    steps = itertools.count(1)

    def train() -> None:
        _write_step(folder, next(steps))

    make_jobs(folder, 200 - LIVE_JOBS)
    for _ in range(300):
        train()
    single = min(_probe("run", ONE_JOB)["opened"] for _ in range(ROUNDS))
    first = min(_probe("rows", folder, train)["opened"] for _ in range(ROUNDS))
    figure = f"{first:.2f} s, {first / single:.1f} times a single run's {single:.2f} s"
    report("Window on 200 jobs: first verdicts on screen", figure, "2 times", first <= 2 * single)
    idle = _probe("idle", folder, train)
    figure = f"{idle['cores']:.1%} of a core, {idle['threads']} threads"
    report(f"Idle, with {LIVE_JOBS} of them live", figure, "5%", idle["cores"] < 0.05)
    figure = f"{idle['enter'] * 1000:.0f} ms and {idle['back'] * 1000:.0f} ms"
    report("Enter to a job's lines, and back", figure, "a single run's opening", idle["enter"] < single)


def main() -> None:
    for name, scene in {"each": diagnose_each, "window": window}.items():
        if name in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                scene(Path(folder))


if __name__ == "__main__":
    main()
