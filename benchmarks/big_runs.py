"""The runs that are measured. Each is made once and kept in the work folder."""

import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

GIBIBYTE = 1 << 30
RANKS = 64

# A corpus log of each kind, and whether it is everyone's console or one rank's file.
REAL_LOGS = {
    "MPI date and tag": ("founding/fleet-mpi-rpc-abort/logs/console.log", 1),
    "coloured PaddleNLP": ("public/paddle23-shape-error-other-rank-each-run/logs/workerlog.0", RANKS),
    "torchrun": ("recorded/torchrun-ok-scary-text/logs/console.log", 1),
    "tqdm": ("recorded/paddle-ok-v26-tqdm/logs/log/workerlog.0", RANKS),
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


class Inputs:
    def __init__(self, work: Path, shared: Path) -> None:
        self.work, self.shared = work, shared
        self.make_run = [sys.executable, shared / "tools" / "make_run.py"]

    def generated(self, layout: str, size: str = "1G", ranks: int = RANKS) -> Path:
        folder = self.work / f"{layout}-{size}-{ranks}"
        if not (folder / "truth.json").exists():
            flags = ["--size", size, "--ranks", str(ranks), "--layout", layout, "--fail-rank", "17"]
            subprocess.run([*self.make_run, folder, *flags], check=True)
        return folder / "logs"

    def repeated(self, kind: str) -> Path:
        name, files = REAL_LOGS[kind]
        text = (self.shared / "corpus" / name).read_bytes().removesuffix(b"\n") + b"\n"
        return self._written(kind, files, lambda size: text * (size // len(text)))

    def caught_tracebacks(self) -> Path:
        def steps(size: int) -> bytes:
            times = (f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}" for n in range(size // len(CAUGHT)))
            return "".join(CAUGHT.format(time=time, step=step) for step, time in enumerate(times)).encode()

        return self._written("caught tracebacks", RANKS, steps)

    def _written(self, kind: str, files: int, content: Callable[[int], bytes]) -> Path:
        folder = self.work / re.sub(r"\W", "-", kind) / "logs"
        if not (folder.parent / "done").exists():
            folder.mkdir(parents=True, exist_ok=True)
            data = content(GIBIBYTE // files)
            for rank in range(files):
                (folder / (f"workerlog.{rank}" if files > 1 else "console.log")).write_bytes(data)
            (folder.parent / "done").touch()
        return folder
