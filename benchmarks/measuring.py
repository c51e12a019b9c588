"""Run a whole process and see what it cost."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

OURS = [sys.executable, "-m", "paddlelogview"]
_CACHE = tempfile.TemporaryDirectory()


class Cost(NamedTuple):
    wall: float
    cpu: float
    mebibytes: float
    output: str


def measure(
    command: Sequence[object], keep_output: bool = True, cache: str = _CACHE.name, **settings: Any
) -> Cost:
    """With an empty home folder, so that no program brings settings. Ours keeps its `cache`."""
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        started = time.perf_counter()
        process = subprocess.Popen(
            [str(part) for part in command],
            stdin=subprocess.DEVNULL,
            stdout=output if keep_output else subprocess.DEVNULL,
            env={**environment, "HOME": home, "PADDLELOGVIEW_CACHE": cache},
            **settings,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            sys.exit(f"{command} exited with {process.returncode}")
        output.seek(0)
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read().decode())


def best_of(rounds: int, *commands: Sequence[object], **settings: Any) -> list[Cost]:
    """The commands take turns, so that a slow minute of the machine falls on them all."""
    costs = [[measure(command, **settings) for command in commands] for _ in range(rounds)]
    return [Cost(*map(min, zip(*each, strict=True))) for each in zip(*costs, strict=True)]


def warm(folder: Path) -> Path:
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb", buffering=0) as file:
                while file.read(1 << 24):
                    pass
    return folder


def report(what: str, figure: str, target: str, met: bool) -> None:
    print(f"| {what} | {figure} | {target} | {'met' if met else 'MISSED'} |", flush=True)
