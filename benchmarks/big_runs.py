"""The runs that are measured. Each is made once and kept in the work folder."""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

GIBIBYTE = 1 << 30
RANKS = 64

HERE = Path(__file__).resolve().parent
SMALL_RUN = HERE.parent / "resources" / "demo" / "run"
MAKE_RUN = [sys.executable, HERE / "make_run.py"]


class Recording(NamedTuple):
    name: str
    files: int
    """1 if it is everyone's console."""
    prefix: bytes = b""
    """Put before each line."""


REAL_LOGS = {
    "MPI date and tag": Recording("mpirun.log", 1, b"Fri Nov  8 14:58:45 2019"),
    "coloured Paddle": Recording(
        "paddle.log", RANKS, b"\x1b[32m[2025-03-14 09:26:53,589] [    INFO]\x1b[0m - "
    ),
    "torchrun": Recording("torchrun.log", 1),
    "tqdm": Recording("tqdm.log", RANKS),
    "an unknown prefix": Recording("mpirun.log", 1, b"<<oak-7 ~ 0314/090005>> "),
}
CAUGHT = """\
2025-03-14 {time},120-WARNING: reading sample {step} failed, trying the next
Traceback (most recent call last):
  File "/workspace/data/reader.py", line 88, in __getitem__
    sample = self.transform(self.load(index))
  File "/workspace/data/transforms.py", line 41, in __call__
    height, width = image.shape[:2]
AttributeError: 'NoneType' object has no attribute 'shape'
2025-03-14 {time},870-INFO: global_step: {step}, lr: 0.000125, loss: 0.731210, ips: 412 samples/s
"""


def _letters(number: int) -> str:
    return chr(97 + number // 26) + chr(97 + number % 26)


class Inputs:
    def __init__(self, work: Path) -> None:
        self.work = work

    def generated(self, layout: str, size: str = "1G", ranks: int = RANKS) -> Path:
        folder = self.work / f"{layout}-{size}-{ranks}"
        if not (folder / "truth.json").exists():
            flags = ["--size", size, "--ranks", str(ranks), "--layout", layout, "--fail-rank", "17"]
            subprocess.run([*MAKE_RUN, folder, *flags], check=True)
        return folder / "logs"

    def repeated(self, kind: str) -> Path:
        name, files, prefix = REAL_LOGS[kind]
        lines = (HERE / "recordings" / name).read_bytes().removesuffix(b"\n").split(b"\n")
        text = b"".join(prefix + line + b"\n" for line in lines)
        return self.written(kind, files, lambda size: text * (size // len(text)))

    def json_lines(self) -> Path:
        lines = (HERE / "recordings" / "paddle.log").read_text("utf-8").splitlines()
        fields = {"time": "2025-03-14T09:26:53.589Z", "level": "info", "logger": "trainer"}
        text = "".join(json.dumps(fields | {"message": line}) + "\n" for line in lines).encode()
        return self.written("JSON lines", RANKS, lambda size: text * (size // len(text)))

    def named_numbers(self, names: int) -> Path:
        """100 MB in which each line gives ten of that many metrics."""

        def lines(_size: int) -> bytes:
            pairs = [f"score_{_letters(number)}: 0.{number:06}" for number in range(names)]
            rows = [", ".join(pairs[start : start + 10]) for start in range(0, names, 10)]
            made = (
                f"2025-03-14 09:26:53,589-INFO: step: {step:07}, {rows[step % len(rows)]}\n"
                for step in range(7000)
            )
            return "".join(made).encode()

        return self.written(f"{names} names", RANKS, lines)

    def caught_tracebacks(self) -> Path:
        def steps(size: int) -> bytes:
            times = (f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}" for n in range(size // len(CAUGHT)))
            return "".join(CAUGHT.format(time=time, step=step) for step, time in enumerate(times)).encode()

        return self.written("caught tracebacks", RANKS, steps)

    def written(self, kind: str, files: int, content: Callable[[int], bytes]) -> Path:
        folder = self.work / re.sub(r"\W", "-", kind) / "logs"
        if not (folder.parent / "done").exists():
            folder.mkdir(parents=True, exist_ok=True)
            data = content(GIBIBYTE // files)
            for rank in range(files):
                (folder / (f"workerlog.{rank}" if files > 1 else "console.log")).write_bytes(data)
            (folder.parent / "done").touch()
        return folder
