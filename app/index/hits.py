"""Find the lines that hold markers.

Indexing notes only which *stretches* of a log hold each marker, which costs the same however often it
occurs. The lines are looked up here: all of them, unless the marker is a flood.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..parsers.lines.blocks import Indexes
from ..parsers.lines.excerpt import Marker
from ..parsers.lines.matching import Finder
from .log import Log

STRETCH_BITS = 16
"""A line belongs to the stretch in which it starts."""
MARKER_BITS = 20
_RARE_STRETCHES_LOOKED_BEHIND = 128
_NO_LINES = np.empty(0, np.int64)
_finder_for = lru_cache(maxsize=256)(Finder)


class MarkerHits(NamedTuple):
    lines: Indexes
    markers: Indexes
    floods: list[int]
    """The markers of which only some lines were looked up."""


def _lines_with(marker: Marker, data: bytes, starts: Indexes) -> Indexes:
    """The lines that hold the marker, each once, counted from 1."""
    text, found = marker.text.encode(), []
    if marker.is_regex:
        return np.unique(starts[:-1].searchsorted(_finder_for(text).find(memoryview(data)), side="right"))
    at = data.find(text)
    while at >= 0:
        found.append(at)
        at = data.find(text, data.find(b"\n", at) + 1 or len(data))
    return starts.searchsorted(found, side="right")


class HitFinder:
    """Remembers what it has found, so that it reads only new lines of a log that grows."""

    def __init__(self, markers: Sequence[Marker]) -> None:
        self._markers = markers
        self._stretches: dict[int, list[int]] = defaultdict(list)
        self._sightings_taken = 0
        self._found: dict[tuple[int, int], tuple[int, Indexes]] = {}
        """By marker and stretch: the line up to which we have looked, and the hits."""

    def find(self, log: Log, limits: Indexes, stream_ends: Indexes) -> MarkerHits:
        """A marker that seems to have more lines than its limit is a flood."""
        for sighting in log.sightings[self._sightings_taken :].tolist():
            stretches = self._stretches[sighting & (1 << MARKER_BITS) - 1]
            if stretches[-1:] != [sighting >> MARKER_BITS]:
                stretches.append(sighting >> MARKER_BITS)
        self._sightings_taken = len(log.sightings)
        sampled = {marker: {each[0], *each[-2:]} for marker, each in self._stretches.items()}
        self._look_up(log, sampled)
        floods = [marker for marker, each in sampled.items() if self._is_flood(marker, each, limits[marker])]
        wanted = {
            marker: set(sampled[marker] if marker in floods else each)
            for marker, each in self._stretches.items()
        }
        if floods:
            rare = sorted(
                {stretch for marker in wanted if marker not in floods for stretch in wanted[marker]}
            )
            near = {
                *rare[-_RARE_STRETCHES_LOOKED_BEHIND:],
                *(log.offsets(stream_ends) >> STRETCH_BITS).tolist(),
            }
            near |= {stretch - 1 for stretch in near}
            for marker in floods:
                wanted[marker] |= near.intersection(self._stretches[marker])
        self._look_up(log, {marker: each - sampled[marker] for marker, each in wanted.items()})
        self._found = {
            (marker, each): self._found[marker, each] for marker in wanted for each in wanted[marker]
        }
        parts = [lines << MARKER_BITS | marker for (marker, _), (_, lines) in self._found.items()]
        hits = np.sort(np.concatenate([_NO_LINES, *parts]))
        return MarkerHits(hits >> MARKER_BITS, hits & (1 << MARKER_BITS) - 1, floods)

    def _is_flood(self, marker: int, sampled: set[int], limit: int) -> bool:
        count = len(self._stretches[marker])
        return count > len(sampled) and count * sum(
            len(self._found[marker, each][1]) for each in sampled
        ) > limit * len(sampled)

    def _look_up(self, log: Log, wanted: dict[int, set[int]]) -> None:
        by_stretch = defaultdict(list)
        for marker, stretches in wanted.items():
            for stretch in stretches:
                by_stretch[stretch].append(marker)
        for stretch, markers in by_stretch.items():
            self._look_up_stretch(log, stretch, markers)

    def _look_up_stretch(self, log: Log, stretch: int, markers: Iterable[int]) -> None:
        first, stop = log.line_at(stretch << STRETCH_BITS), log.line_at(stretch + 1 << STRETCH_BITS)
        known = {marker: self._found.setdefault((marker, stretch), (first, _NO_LINES)) for marker in markers}
        known = {marker: each for marker, each in known.items() if each[0] < stop}
        if not known:
            return
        start = min(done for done, _ in known.values())
        blocks = list(log.blocks(start, stop))
        for marker, (done, lines) in known.items():
            parts = [lines[: lines.searchsorted(done)]]
            for block_start, starts, data in blocks:
                new = _lines_with(self._markers[marker], data, starts) + (block_start - 1)
                parts.append(new[new.searchsorted(done) :])
            self._found[marker, stretch] = min(stop, len(log) - log.unfinished), np.concatenate(parts)
