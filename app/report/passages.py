"""Quote the log around the lines that a report points at."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..parsers.lines.decoding import decode_line
from ..parsers.lines.prefix import Tag
from ..runs.snapshot import Snapshot
from .model import LogLine, Passage

_LINE_BYTES = 64 * 1024
_REACH_LINES = 20_000
"""How far to look for a process's own lines in a file that many share."""
_MOST_LINES = 400


class Spot(NamedTuple):
    """Lines `first` to `last` of a file, and some of the same process around them."""

    file: str
    first: int
    last: int
    marked: Sequence[int]
    before: int
    after: int


class _StreamKey(NamedTuple):
    file: str
    tag: Tag


class Quoter:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._excerpts = {excerpt.file: excerpt for excerpt in snapshot.excerpts}

    def quote(self, spots: Iterable[Spot]) -> tuple[Passage, ...]:
        """One passage for each process that the spots touch, in the order of the spots."""
        chosen: dict[_StreamKey, dict[int, int | None]] = {}
        marked: dict[_StreamKey, set[int]] = {}
        ranks: dict[_StreamKey, int | None] = {}
        for spot in spots:
            if found := self._own_lines(spot):
                stream, rank, numbers = found
                chosen.setdefault(stream, {}).update(_choose(spot, numbers))
                marked.setdefault(stream, set()).update(spot.marked)
                ranks.setdefault(stream, rank)
        passages = (
            Passage(
                file=stream.file, rank=ranks[stream], lines=tuple(self._lines(stream, lines, marked[stream]))
            )
            for stream, lines in chosen.items()
        )
        return tuple(passage for passage in passages if passage.lines)

    def _own_lines(self, spot: Spot) -> tuple[_StreamKey, int | None, list[tuple[int, bool]]] | None:
        """The spot's stream, its rank, and its lines near by: their numbers, and whether a gap precedes."""
        snapshot = self._snapshot
        if (line_id := snapshot.line_id(spot.file, spot.first)) is not None:
            log = snapshot.logs[snapshot.log_numbers[spot.file]]
            last = min(spot.last, len(log))
            tag, last_tag = (log.writers[log.writer_numbers[at - 1]].tag for at in (spot.first, last))
            own = [
                number for number in log.writer_counts if tag != last_tag or log.writers[number].tag == tag
            ]
            start = max(0, spot.first - _REACH_LINES)
            numbers = (
                np.flatnonzero(np.isin(log.writer_numbers[start : last + _REACH_LINES], own)) + start + 1
            )
            low, high = np.searchsorted(numbers, [spot.first, last + 1]).tolist()
            near = numbers[max(0, low - spot.before - 1) : high + spot.after].tolist()
            return (
                _StreamKey(spot.file, tag),
                snapshot.identify(line_id).rank,
                [(each, False) for each in near],
            )
        lines = self._excerpts[spot.file].lines if spot.file in self._excerpts else ()
        prefix = next((line.prefix for line in lines if line.number == spot.first), None)
        if prefix is None:
            return None
        rank = snapshot.diagnosis.identify(spot.file, prefix.tag, prefix.tid).rank
        near = [(line.number, line.skipped_before > 0) for line in lines if line.prefix.tag == prefix.tag]
        return _StreamKey(spot.file, prefix.tag), rank, near

    def _lines(
        self, stream: _StreamKey, chosen: dict[int, int | None], marked: set[int]
    ) -> Iterator[LogLine]:
        numbers = sorted(chosen)
        previous = None
        for number, text in zip(numbers, self._read(stream.file, numbers), strict=True):
            if text is not None:
                after_gap = previous is not None and chosen[number] != previous
                yield LogLine(
                    line=number, text=_last_state(text), marked=number in marked, after_gap=after_gap
                )
                previous = number

    def _read(self, file: str, numbers: list[int]) -> list[str | None]:
        if file not in self._snapshot.log_numbers:
            bodies = {line.number: line.body for line in self._excerpts[file].lines}
            return [bodies[number] for number in numbers]
        log = self._snapshot.logs[self._snapshot.log_numbers[file]]
        lines = log.read_ends(np.array(numbers) - 1, _LINE_BYTES)
        return [None if raw is None else decode_line(_cut_at_spaces(raw)) for raw in lines]


def _choose(spot: Spot, lines: list[tuple[int, bool]]) -> dict[int, int | None]:
    """Each chosen line, and the line of its process just before it."""
    inside = [place for place, (number, _) in enumerate(lines) if spot.first <= number <= spot.last]
    places = range(max(0, inside[0] - spot.before), min(len(lines), inside[-1] + 1 + spot.after))
    kept = {*places[: _MOST_LINES // 2], *places[-_MOST_LINES // 2 :]}
    if len(spot.marked) <= _MOST_LINES:
        kept.update(place for place in places if lines[place][0] in spot.marked)
    return {lines[at][0]: lines[at - 1][0] if at and not lines[at][1] else None for at in kept}


def _cut_at_spaces(raw: bytes) -> bytes:
    """Trim the two ends of a long line, so that no part of a secret is left without its name."""
    if len(raw) < _LINE_BYTES:
        return raw
    head, tail = raw[: _LINE_BYTES // 2], raw[_LINE_BYTES // 2 + 1 :]
    return (head.rpartition(b" ")[0] or head) + b"... " + tail.split(b" ", 2)[-1]


def _last_state(text: str) -> str:
    """A progress bar redraws its line many times; an error may follow on the same line."""
    states = [state for state in text.split("\r") if state.strip()]
    return " ".join(states if len(states) <= 2 else [states[0], "…", states[-1]])
