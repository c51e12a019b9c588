"""Compare times between nodes whose zones and clocks differ."""

import statistics
from collections import defaultdict
from collections.abc import Iterator

from ...parsers.lines.clock import zone_part
from ..observe.model import Claim, Observation, Origin, SeenError, Track, following
from ..observe.times import Interval
from .model import Census

_UNMEASURED_SKEW, _MEASURED_SKEW = 30.0, 1.0
_FEWEST_COMMON_STEPS = 3
_ERRORS_LOOKED_AHEAD = 4
_SET_UP = "set-up"


class Clocks:
    def __init__(self, census: Census) -> None:
        self._nodes, self._tracks = census.nodes, census.tracks
        self._files_of_any_host = {log.file for log in census.attempt.logs if log.place.rank is not None}
        self._zones: dict[str, float] = {}
        starts: dict[str, float] = {}
        for origin, track in census.tracks.items():
            node = census.nodes[origin]
            if track.zone is not None:
                self._zones[node] = max(track.zone, self._zones.get(node, track.zone))
            if start := next(filter(None, track.times), None):
                starts[node] = min(start, starts.get(node, start))
        self.shifts = dict.fromkeys(starts, 0.0)
        """Seconds to add to a node's times."""
        self._measured: set[str] = set()
        if len(starts) > 1:
            self._measure(starts)
        self._reference_zone = next(
            (zone + self.shifts.get(node, 0) for node, zone in self._zones.items()), 0
        )

    def _measure(self, starts: dict[str, float]) -> None:
        moments: defaultdict[str, dict[object, float]] = defaultdict(dict)
        for origin, track in self._tracks.items():
            for moment, time in _shared_moments(track):
                moments[self._nodes[origin]].setdefault(moment, time)
        reference = min(starts)
        for node in starts.keys() - {reference}:
            common = moments[node].keys() & moments[reference].keys()
            if len(common) >= _FEWEST_COMMON_STEPS or _SET_UP in common:
                self.shifts[node] = statistics.median(
                    moments[reference][key] - moments[node][key] for key in common
                )
                self._measured |= {node, reference}
            elif node in self._zones and reference in self._zones:
                self.shifts[node] = self._zones[reference] - self._zones[node]
            else:
                self.shifts[node] = zone_part(starts[reference] - starts[node])

    def when(self, seen: Observation) -> Interval:
        """On the one clock of the attempt. A signal's time since 1970 also bounds the error before it."""
        node = self._nodes[seen.origin]
        shift = self.shifts.get(node, 0)
        earliest, latest = seen.when
        if isinstance(seen, SeenError) and seen.stamp is None:
            zone = self._zones.get(node, self._reference_zone - shift)
            later = following(self._tracks[seen.origin].errors, seen.first - 1, _ERRORS_LOOKED_AHEAD)
            if seen.event.epoch:
                earliest, latest = seen.event.epoch + zone, seen.event.epoch + zone + 1
            elif epoch := next((each.event.epoch for each in later if each.event.epoch), None):
                latest = max(earliest, min(latest, epoch + zone + 1))
        return Interval(earliest + shift, latest + shift)

    def skew(self, one: Origin, other: Origin) -> float:
        """How far apart the clocks of two streams may still be."""
        nodes = {self._nodes[one], self._nodes[other]}
        if len(nodes) > 1:
            return _MEASURED_SKEW if nodes <= self._measured else _UNMEASURED_SKEW
        # Ranks that MPI or Slurm tag may be on any host.
        on_any_host = one.tag.channel or one.tag.ambiguous or one.file in self._files_of_any_host
        return _MEASURED_SKEW if on_any_host and one != other else 0

    def precedes(self, one: Observation, other: Observation) -> bool:
        """Whether the logs prove it."""
        if one.origin == other.origin:
            return one.first < other.first
        # A launcher writes its report after it has passed on what led to it.
        if one.origin.file == other.origin.file and (isinstance(one, Claim) or isinstance(other, Claim)):
            return one.first < other.first
        return self.when(one).latest + self.skew(one.origin, other.origin) <= self.when(other).earliest


def _shared_moments(track: Track) -> Iterator[tuple[object, float]]:
    """Ranks finish a step, and the set-up of their communicator, nearly together."""
    for step in track.steps:
        if step.stamp and step.step.number is not None:
            yield step.step.position, step.when.earliest
    for claim in track.claims:
        if claim.stamp and claim.statement.simultaneous:
            yield _SET_UP, claim.when.earliest
