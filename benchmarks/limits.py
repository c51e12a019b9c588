"""Show that time and memory grow linearly on extreme logs, and what polling an idle run costs.

Run `python benchmarks/limits.py [SHAPE...]` on Linux. It exits 1 if a command passes a cap, or if ten times
the input costs more than fifteen times as much.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from paddlelogview.config.options import Options
from paddlelogview.sources.local.files import LocalFiles

MEMORY_CAP_BYTES = 4 << 30
CPU_CAP_SECONDS = 120
WORST_GROWTH = 15
STEP = "I0314 09:00:05.120000  4102 trainer.cc:61] step 1 loss 0.5\n"
TRACEBACK = (
    'Traceback (most recent call last):\n  File "train.py", line 8, in <module>\n    main()\n'
    '  File "train.py", line {0}, in main\n    step()\nValueError: bad sample {0}\n'
)
SIGNAL = "*** SIGSEGV (@0x0) received by PID 4102 (TID 0x7f10a27fc700) from PID 0; stack trace: ***\n"


def long_line(scale: int) -> dict[str, str]:
    return {"workerlog.0": STEP + TRACEBACK.format(1).rstrip() + " 0.125, abc" * (909_091 * scale) + "\n"}


def progress_bar(scale: int) -> dict[str, str]:
    state = "\r 45%|####5     | {0}/9000000 [00:01<00:08,  1.00it/s, loss=0.{0}]"
    return {
        "workerlog.0": STEP + "".join(map(state.format, range(270_000 * scale))) + "\n" + TRACEBACK.format(1)
    }


def pasted_line(scale: int) -> dict[str, str]:
    """At one time, it is a tenth of the size, since repair stops at 16 MB."""
    return {"paste.txt": (STEP * (17_000 * scale) + TRACEBACK.format(1)).replace("\n", " ")}


def frames(scale: int) -> dict[str, str]:
    stack = (
        f"    @     0x{0x7F11C0B00000 + depth:x} demo::Step{depth}()\n" for depth in range(100_000 * scale)
    )
    return {"workerlog.0": STEP + SIGNAL + "".join(stack)}


def tracebacks(scale: int) -> dict[str, str]:
    return {"workerlog.0": "".join(STEP + TRACEBACK.format(number) for number in range(10_000 * scale))}


def files(scale: int) -> dict[str, str]:
    logs = {f"workerlog.{rank}": STEP * 20 for rank in range(1_000 * scale)}
    return logs | {"workerlog.7": STEP + TRACEBACK.format(1)}


SHAPES: dict[str, Callable[[int], dict[str, str]]] = {
    shape.__name__: shape for shape in (long_line, progress_bar, pasted_line, frames, tracebacks, files)
}


def write(folder: Path, logs: dict[str, str]) -> None:
    folder.mkdir()
    for name, text in logs.items():
        (folder / name).write_text(text)


def apply_caps() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP_SECONDS, CPU_CAP_SECONDS))


def measure(arguments: list[str], expected_status: int) -> tuple[float, float] | None:
    """CPU seconds and peak megabytes, or None if it did not end as it should."""
    command = [sys.executable, "-m", "paddlelogview", *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=apply_caps
    ) as child:
        errors = child.stderr.read() if child.stderr else b""
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) != expected_status or b"Traceback" in errors:
        print(errors.decode(errors="replace")[-500:], file=sys.stderr)
        return None
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure_shape(name: str, scratch: Path) -> bool:
    for scale in (1, 10):
        subprocess.run(
            [sys.executable, __file__, "--write", name, str(scale), scratch / f"{scale}"], check=True
        )
    linear = True
    for command, flags, status in (
        ("diagnose", [], 1),
        ("cat", [], 0),
        ("metrics", [], 0),
        ("report", ["-o", f"{scratch}/r.html"], 0),
    ):
        small, large = (measure([command, f"{scratch}/{scale}", *flags], status) for scale in (1, 10))
        cells = [f"{each[0]:.1f} s, {each[1]:.0f} MB" if each else "failed" for each in (small, large)]
        print(f"| {name} | {command} | {cells[0]} | {cells[1]} |", flush=True)
        linear &= bool(
            small and large and all(b <= WORST_GROWTH * a for a, b in zip(small, large, strict=True))
        )
    return linear


def measure_idle(scratch: Path, seconds: int = 120) -> None:
    write(scratch / "idle", {f"workerlog.{rank}": STEP * 1000 for rank in range(1024)})
    now = [0.0]
    local = LocalFiles([str(scratch / "idle")], Options(), lambda: scratch, clock=lambda: now[0])
    local.refresh()
    began = time.process_time()
    for now[0] in range(seconds):
        local.refresh()
    print(
        f"Looking for new logs among 1,024 idle ones: {(time.process_time() - began) / seconds:.2%} of a core"
    )


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["--write"]:  # In a process of its own, whose memory is not counted.
        write(Path(arguments[3]), SHAPES[arguments[1]](int(arguments[2])))
        return 0
    print("| Shape | Command | Once | Ten times |\n|---|---|---|---|")
    linear = True
    for name in arguments or SHAPES:
        with tempfile.TemporaryDirectory() as scratch:
            linear &= measure_shape(name, Path(scratch))
    with tempfile.TemporaryDirectory() as scratch:
        measure_idle(Path(scratch))
    return 0 if linear else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
