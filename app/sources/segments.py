"""Which bytes of which file stand at each offset of a log."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .generations import Generation
from .opening import open_regular, read_at


class Piece(NamedTuple):
    """Bytes just read. They begin a line."""

    offset: int
    size: int
    finished: bool = True
    """False if the writer may yet add to the last line. The next piece at that offset replaces the line."""
    after_seam: bool = False
    """These bytes do not follow the last ones in a file."""


class _Segment(NamedTuple):
    offset: int
    generation: Generation
    start: int
    """The offset in the generation's file."""
    fills_hole: bool


class Segments:
    """A log's bytes in the order in which they were read. One thread adds; any may call `read`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._segments: list[_Segment] = []
        self._end = 0
        self._next = 0
        """Where the next piece goes: the end, or the start of an unfinished line."""

    def has(self, generation: Generation, end: int) -> bool:
        """Whether the log already ends with this generation's bytes up to `end`."""
        last = self._segments[-1] if self._segments else None
        return (
            last is not None
            and last.generation is generation
            and (end == last.start + self._end - last.offset)
        )

    def add(
        self, generation: Generation, start: int, size: int, whole: int, fills_hole: bool = False
    ) -> Piece:
        """Add `size` bytes from `start` in the file, of which `whole` are finished lines."""
        last = self._segments[-1] if self._segments else None
        offset = self._next if last else start
        follows = last is not None and last.generation is generation and not (fills_hole or last.fills_hole)
        if not follows:
            self._segments.append(_Segment(offset, generation, start, fills_hole))
        self._end, self._next = offset + size, offset + whole
        return Piece(offset, size, finished=whole == size, after_seam=last is not None and not follows)

    def finish_line(self) -> None:
        """Keep the unfinished line as it is."""
        self._next = self._end

    def read(self, ranges: Sequence[tuple[int, int]]) -> list[bytes | None]:
        """The bytes from each start to its end, or None where they are no longer on disk."""
        wanted: dict[Generation, dict[int, _Segment]] = defaultdict(dict)
        for place, (start, _) in enumerate(ranges):
            number = bisect_right(self._segments, start, key=lambda segment: segment.offset) - 1
            if number >= 0:
                wanted[self._segments[number].generation][place] = self._segments[number]
        found: dict[int, bytes] = {}
        for generation, segments in wanted.items():
            texts = _read_from(generation.path, generation, segments, ranges)
            if not texts and (moved := generation.find_beside(self._path)):
                texts = _read_from(moved, generation, segments, ranges)
            found |= texts
        return [found.get(place) for place in range(len(ranges))]


def _read_from(
    path: Path, generation: Generation, segments: dict[int, _Segment], ranges: Sequence[tuple[int, int]]
) -> dict[int, bytes]:
    texts = {}
    with suppress(OSError), open_regular(path) as (file, _):
        for place, segment in segments.items():
            offset, end = ranges[place]
            start = segment.start + offset - segment.offset
            text = read_at(file, start, end - offset)
            texts[place] = text if segment.fills_hole else generation.holes.as_first_read(start, text)
        if generation.proof.holds_in(file):
            return texts
    return {}
