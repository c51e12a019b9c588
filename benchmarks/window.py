"""The real window: how soon it shows lines, how long its event loop stalls, and what tailing costs.

`python benchmarks/window.py BIG_RUN [open] [tail] [idle]` needs a display, such as Xvfb.
Opening times are from the start of the process; each figure is the median of `ROUNDS` (5).
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import report

ROUNDS = int(os.environ.get("ROUNDS", "5"))
FILES, LINES_A_SECOND, IDLE_FILES = 64, 100_000, 1024
_BATCH_SECONDS = 0.01


def _start(scene: str, *paths: object) -> subprocess.Popen[bytes]:
    probe = Path(__file__).with_name("window_probe.py")
    return subprocess.Popen(
        [sys.executable, probe, scene, str(time.time()), *map(str, paths)], stdout=subprocess.PIPE
    )


def _figures(process: subprocess.Popen[bytes]) -> dict[str, float]:
    return json.loads(process.communicate()[0])


def _line(rank: int, step: int) -> bytes:
    now = time.time()
    stamp = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(now)) + f",{int(now % 1 * 1000):03}"
    return f"[{stamp}] [    INFO] - rank: {rank}, global_step: {step}, loss: 0.5 @{now:.3f}\n".encode()


def opening(run: str) -> None:
    rounds = [{**_figures(_start("empty")), **_figures(_start("open", run))} for _ in range(ROUNDS)]
    median = {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}
    for name in ("Window appears", "First lines on screen"):
        times = median[name] / median["empty"]
        figure = f"{median[name]:.2f} s, {times:.1f} times an empty Qt window's {median['empty']:.2f} s"
        report(name, figure, "3 times", times <= 3)
    figure = f"{median['verdict']:.2f} s, {median['verdict'] / median['empty']:.1f} times"
    report("A verdict on the logs' ends, and its lines", figure, "", True)
    for name in (name for name in median if name.startswith("Longest stall")):
        report(name, f"{median[name] * 1000:.0f} ms", "50 ms", median[name] <= 0.05)


def tailing(folder: Path) -> None:
    files = [(folder / f"workerlog.{rank}").open("ab", buffering=0) for rank in range(FILES)]
    process, started, step = _start("tail", folder), time.monotonic(), 0
    while process.poll() is None:
        due = int((time.monotonic() - started) * LINES_A_SECOND / FILES)
        for rank, file in enumerate(files):
            template = _line(rank, -1).replace(b"-1,", b"%d,")
            file.write(b"".join(template % number for number in range(step, due)))
        step = due
        time.sleep(_BATCH_SECONDS)
    figures, what = _figures(process), f"Tailing {LINES_A_SECOND:,} lines a second over {FILES} files"
    report(
        f"{what}: age of the newest line on screen, p99",
        f"{figures['age'] * 1000:.0f} ms",
        "250 ms",
        figures["age"] <= 0.25,
    )
    report(f"{what}: CPU", f"{figures['cores']:.0%} of a core", "50%", figures["cores"] <= 0.5)
    report(
        "Longest stall while tailing", f"{figures['stall'] * 1000:.0f} ms", "50 ms", figures["stall"] <= 0.05
    )


def idling(folder: Path) -> None:
    for rank in range(IDLE_FILES):
        (folder / f"workerlog.{rank}").write_bytes(b"".join(_line(rank, step) for step in range(20)))
    cores = _figures(_start("idle", folder))["cores"]
    report(f"Window idle on {IDLE_FILES:,} files", f"{cores:.1%} of a core", "2%", cores <= 0.02)


def main() -> None:
    run, *chosen = sys.argv[1:]
    for name, scene in {"open": lambda _: opening(run), "tail": tailing, "idle": idling}.items():
        if name in chosen or not chosen:
            with tempfile.TemporaryDirectory() as folder:
                scene(Path(folder))


if __name__ == "__main__":
    main()
