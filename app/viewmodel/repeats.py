"""Runs of lines that say the same, whatever their prefixes: line after line, or passage after passage."""

from collections.abc import Collection, Iterator

import numpy as np

from ..index.line_ids import INDEX_BITS, make_id
from ..parsers.lines.formats import ZERO_DIGITS, FormatSet
from ..parsers.lines.prefix import parse_prefix
from .line_cache import SHORT_BYTES, LineCache
from .sheet import Sheet
from .text import formats_of

_LONGEST_RUN = 100_000
"""Runs are cut at multiples of this, so that finding the ends of one takes a bounded time."""
_WORTH_KEEPING = 32
_KEPT_RUNS = 2000
_BATCH = 128
_LONGEST_PASSAGE = 64


def fetch_around(sheet: Sheet, cache: LineCache, position: int) -> int:
    """The id at a position, with its text and its neighbours' at hand."""
    line_id = sheet.order[position]
    if not cache.has(line_id):
        start = position - position % _BATCH
        cache.fetch(sheet.order.between(start, min(len(sheet.order), start + _BATCH)).tolist())
    return line_id


class Repeats:
    """Finds the runs of a sheet, and remembers the long ones."""

    def __init__(self, cache: LineCache) -> None:
        self._cache = cache
        self._basis: tuple[object, ...] = ()
        self._known: list[range] = []
        self._passages: dict[range, range | None] = {}
        """For each passage that was looked at, the run that it is in."""
        self._apart: frozenset[int] = frozenset()
        self._prefixes: set[tuple[FormatSet, bytes]] = set()

    def turn_to(self, sheet: Sheet, pinned: Collection[int]) -> None:
        """Start a new page. Pinned lines, incidents and the first line after a seam are never folded."""
        self._sheet = sheet
        self._passages.clear()
        seams = [make_id(n, line) for n, log in enumerate(sheet.snapshot.logs) for line in log.seams]
        self._apart = frozenset([*pinned, *seams])
        basis = sheet.order.generation, sheet.folds, self._apart
        if basis != self._basis or len(self._known) > _KEPT_RUNS:
            self._basis, self._known = basis, []
            self._prefixes.clear()

    def run_at(self, position: int) -> tuple[range, int] | None:
        """The positions of the run that holds this one, and how many lines it is that come again."""
        if found := self._passages_at(position):
            return found
        run = self._lines_at(position)
        # A line is in one run only, whichever way the reader comes to it.
        return None if run is None or self._passages_at(run[0]) or self._passages_at(run[-1]) else (run, 1)

    def _passages_at(self, position: int) -> tuple[range, int] | None:
        """Lines with no time, or a coarse one, are merged as a passage from each file in turn."""
        passage = self._passage_at(position) if self._sheet.rank_count > 1 else None
        if passage is None:
            return None
        if passage not in self._passages:
            first, last = self._last_alike(passage, -1), self._last_alike(passage, 1)
            run = range(first.start, last.stop)
            for start in run[:: len(passage)]:
                self._passages[range(start, start + len(passage))] = None if first == last else run
        known = self._passages[passage]
        return None if known is None else (known, len(passage))

    def _passage_at(self, position: int) -> range | None:
        """The neighbouring lines from one file, if they are a few."""
        settled, start = self._sheet.order.settled, max(0, position - _LONGEST_PASSAGE)
        if not 0 <= position < len(settled):
            return None
        logs = settled[start : position + _LONGEST_PASSAGE + 1] >> INDEX_BITS
        others = np.flatnonzero(logs != logs[position - start]) + start
        first = int(others[others < position].max(initial=start - 1)) + 1
        stop = int(others[others > position].min(initial=start + len(logs)))
        return range(first, stop) if 1 < stop - first <= _LONGEST_PASSAGE else None

    def _last_alike(self, passage: range, step: int) -> range:
        """The furthest passage, that way, up to which all say the same."""
        while True:
            beside = self._passage_at(passage.stop if step > 0 else passage.start - 1)
            if beside is None or len(beside) != len(passage):
                return passage
            messages = self._messages(passage)
            if None in messages or len(set(messages)) == 1 or self._messages(beside) != messages:
                return passage
            passage = beside

    def _messages(self, passage: range) -> list[str | None]:
        """None stands for a line that must not be folded."""
        line_ids = [fetch_around(self._sheet, self._cache, position) for position in passage]
        read = ((each, self._cache.raw(each), self._cache.text(each)) for each in line_ids)
        return [
            text.message if text and raw is not None and self._may_fold(line_id, raw) else None
            for line_id, raw, text in read
        ]

    def _lines_at(self, position: int) -> range | None:
        sheet = self._sheet
        if position >= len(sheet.order.settled):
            return None
        line_id = fetch_around(sheet, self._cache, position)
        text = self._cache.text(line_id)
        raw = self._cache.raw(line_id)
        if text is None or raw is None or not self._may_fold(line_id, raw):
            return None
        known = next((run for run in self._known if position in run), None)
        if known is None and not any(
            self._says(at, text.message) for at in (position - 1, position + 1) if 0 <= at < len(sheet.order)
        ):
            return None
        message = raw[parse_prefix(raw, formats_of(sheet.snapshot, line_id)).message_start :]
        floor = position - position % _LONGEST_RUN
        ceiling = min(floor + _LONGEST_RUN, len(sheet.order.settled))
        start = known.start if known else position - self._count(message, range(position - 1, floor - 1, -1))
        stop = known.stop if known else position + 1
        run = range(start, stop + self._count(message, range(stop, ceiling)))
        if len(run) >= _WORTH_KEEPING and run != known:
            self._known = [run, *(each for each in self._known if each != known)]
        return run if len(run) > 1 else None

    def _says(self, position: int, message: str) -> bool:
        text = self._cache.text(fetch_around(self._sheet, self._cache, position))
        return text is not None and text.message == message

    def _may_fold(self, line_id: int, raw: bytes) -> bool:
        return (
            len(raw) < SHORT_BYTES
            and line_id not in self._apart
            and line_id not in self._sheet.folds.record_of
        )

    def _lines(self, positions: range) -> Iterator[tuple[int, bytes | None]]:
        for position in positions[:_BATCH]:
            line_id = fetch_around(self._sheet, self._cache, position)
            yield line_id, self._cache.raw(line_id)
        done = _BATCH
        while part := positions[done : done + min(2 * done, 8192)]:
            line_ids = self._sheet.order.settled[np.arange(part.start, part.stop, part.step)]
            yield from zip(line_ids.tolist(), self._sheet.snapshot.read(line_ids, SHORT_BYTES), strict=True)
            done += len(part)

    def _count(self, message: bytes, positions: range) -> int:
        """How many of these lines, from the first on, have the message. A prefix's shape is parsed once."""
        for count, (line_id, raw) in enumerate(self._lines(positions)):
            if raw is None or not raw.endswith(message) or not self._may_fold(line_id, raw):
                return count
            prefix = raw[: len(raw) - len(message)].translate(ZERO_DIGITS)
            formats = formats_of(self._sheet.snapshot, line_id)
            if (formats, prefix) not in self._prefixes:
                if parse_prefix(raw, formats).message_start != len(prefix):
                    return count
                self._prefixes.add((formats, prefix))
        return len(positions)
