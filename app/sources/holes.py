"""Runs of NULs in a log. NFS shows them where text has not arrived yet; a crash leaves them for good."""

import re
from io import FileIO
from typing import NamedTuple

import numpy as np

from .opening import read_at

NUL_RUN = re.compile(rb"\x00{4,}")
"""Shorter runs are part of UTF-16, or of what a program printed."""
HOLD_SECONDS = 5.0
_MOST_WATCHED = 64
_NEWLINE = re.compile(rb"\n")


class Hole(NamedTuple):
    """Offsets in the file: of the NULs, and of the line that they seemed to be in."""

    line_start: int
    start: int
    end: int
    line_end: int


def whole_lines(data: memoryview) -> int:
    """How many bytes lie up to and including the last newline."""
    for end in range(len(data), 0, -4096):
        start = max(0, end - 4096)
        if (at := bytes(data[start:end]).rfind(b"\n")) >= 0:
            return start + at + 1
    return 0


def count_nuls(data: memoryview) -> int:
    values = np.frombuffer(data, np.uint8)
    # Most text has none, which the least byte shows four times sooner.
    return 0 if values.min(initial=1) else len(values) - int(np.count_nonzero(values))


class Holes:
    """The holes of one file. Reading waits a little at a new one, and then goes on and watches it."""

    def __init__(self) -> None:
        self.watched: list[Hole] = []
        self._filled: list[Hole] = []
        self._awaited_below = self._passed_below = 0
        self._deadline = 0.0

    def readable_bytes(self, start: int, data: memoryview, now: float) -> int:
        """How much of `data`, read at `start`, comes before the first line that is worth waiting for."""
        if now >= self._deadline:
            self._passed_below = self._awaited_below
        run = NUL_RUN.search(data, max(0, self._passed_below - start))
        if run is None:
            return len(data)
        if start + run.start() >= self._awaited_below:
            self._awaited_below, self._deadline = start + len(data), now + HOLD_SECONDS
        return whole_lines(data[: run.start()])

    def watch(self, start: int, lines: memoryview) -> None:
        """Remember the holes in these whole lines, which were read at `start` and are handed over."""
        at = 0
        while (run := NUL_RUN.search(lines, at)) and (newline := _NEWLINE.search(lines, run.end())):
            line_start, at = at + whole_lines(lines[at : run.start()]), newline.end()
            self.watched.append(Hole(*(start + each for each in (line_start, *run.span(), at))))
        del self.watched[:-_MOST_WATCHED]

    def find_filled(self, file: FileIO) -> tuple[Hole, bytes] | None:
        """A watched hole whose text has come, and the lines that it hid."""
        for hole in self.watched:
            if read_at(file, hole.start, 1) != b"\x00":
                text = read_at(file, hole.line_start, hole.line_end - hole.line_start)
                if not NUL_RUN.search(text, 0, hole.end - hole.line_start):
                    hidden = text[: hole.end - hole.line_start]
                    # A whole line after the NULs has been shown already.
                    return hole, hidden if hidden.endswith(b"\n") else text
        return None

    def settle(self, hole: Hole) -> None:
        self.watched.remove(hole)
        self._filled.append(hole)

    def as_first_read(self, start: int, text: bytes) -> bytes:
        """Put back the NULs of the lines that had them: what they hid is shown later in the log."""
        for hole in (*self._filled, *self.watched):
            first, last = max(0, hole.start - start), min(len(text), hole.end - start)
            if start <= hole.line_start and first < last:
                text = text[:first] + bytes(last - first) + text[last:]
        return text
