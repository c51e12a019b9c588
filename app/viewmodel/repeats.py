"""Runs of lines that say the same, whatever their prefixes."""

from collections.abc import Collection, Iterator

import numpy as np

from ..index.line_ids import make_id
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
        self._apart: frozenset[int] = frozenset()
        self._prefixes: set[tuple[FormatSet, bytes]] = set()

    def turn_to(self, sheet: Sheet, pinned: Collection[int]) -> None:
        """Start a new page. Pinned lines, incidents and the first line after a seam are never folded."""
        self._sheet = sheet
        seams = [make_id(n, line) for n, log in enumerate(sheet.snapshot.logs) for line in log.seams]
        self._apart = frozenset([*pinned, *seams])
        basis = sheet.order.generation, sheet.folds, self._apart
        if basis != self._basis or len(self._known) > _KEPT_RUNS:
            self._basis, self._known = basis, []
            self._prefixes.clear()

    def run_at(self, position: int) -> range | None:
        """The positions of the run that holds this one."""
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
