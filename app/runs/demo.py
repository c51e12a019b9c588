"""Replay a recorded job in which rank 2 fails and the launcher blames rank 0."""

import itertools
import tempfile
import threading
import time
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..resources import RESOURCES

_DEMO = RESOURCES / "demo"


def _writes() -> list[tuple[float, str, bytes]]:
    """Seconds from the start, file and bytes, in order."""
    writes: dict[tuple[float, str], bytes] = defaultdict(bytes)
    for name, cues in tomllib.loads((_DEMO / "replay.toml").read_text(encoding="utf-8")).items():
        lines = (_DEMO / "run" / name).read_bytes().splitlines(keepends=True)
        for (start, first), (end, last) in itertools.pairwise(cues):
            for count, line in enumerate(lines[first:last], 1):
                writes[start + (end - start) * count / (last - first), name] += line
    return sorted((*key, data) for key, data in writes.items())


def replay(folder: Path, stop: threading.Event, *, at_once: bool = False) -> None:
    started = time.monotonic()
    for seconds, name, data in _writes():
        if stop.wait(0 if at_once else max(0.0, started + seconds - time.monotonic())):
            return
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("ab") as file:
            file.write(data)


@contextmanager
def demo_run(*, live: bool) -> Iterator[list[str]]:
    """The paths to open. They grow for some seconds if `live`, and are removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="paddlelogview-", ignore_cleanup_errors=True) as scratch:
        folder, stop = Path(scratch) / "demo", threading.Event()
        folder.mkdir()
        writer = threading.Thread(
            target=replay, args=(folder, stop), kwargs={"at_once": not live}, daemon=True
        )
        writer.start()
        try:
            if not live:
                writer.join()
            yield [str(folder)]
        finally:
            stop.set()
            writer.join()
