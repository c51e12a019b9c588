"""The last lines of a run's largest log, to show while the run and the code that reads it are loading."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..base.plain_text import clip, printable
from ..parsers.lines.decoding import last_drawn
from ..sources.names import is_named_like_log
from ..sources.opening import open_regular, read_at

_MOST_ENTRIES, _DEPTH = 256, 2
_END_BYTES, _MOST_LINES, _LONGEST_LINE = 32 << 10, 100, 300


def take_glimpse(paths: Sequence[str]) -> list[str]:
    """Empty unless the log is a local file of plain UTF-8. It waits on the disk."""
    with suppress(OSError, ValueError):
        found = (log for path in paths for log in _logs_in(Path(path), _DEPTH))
        largest = max(islice(found, _MOST_ENTRIES), key=lambda log: log.stat().st_size)
        with open_regular(largest) as (file, status):
            start = max(0, status.st_size - _END_BYTES)
            end = read_at(file, start, _END_BYTES)
        lines = (end.partition(b"\n")[2] if start else end).decode().rstrip().split("\n")[-_MOST_LINES:]
        return [clip(printable(last_drawn(line)), _LONGEST_LINE) for line in lines]
    return []


def _logs_in(path: Path, depth: int) -> Iterator[Path]:
    if path.is_file():
        yield from [path] if is_named_like_log(path.name) else []
    elif depth:
        with os.scandir(path) as entries:
            names = [entry.name for entry in islice(entries, _MOST_ENTRIES) if not entry.name.startswith(".")]
        yield from (
            log for name in names if (path / name).exists() for log in _logs_in(path / name, depth - 1)
        )
