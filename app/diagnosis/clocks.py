"""Compare times between nodes whose zones and clocks differ."""

import statistics
from collections import defaultdict

from .identities import Census
from .processes import LauncherReport, Sighting
from .times import Interval, zone_part
from .tracks import Track

_UNMEASURED_SKEW, _MEASURED_SKEW = 30.0, 1.0
_FEWEST_COMMON_STEPS = 3
_SIMULTANEOUS = ("nccl-context", "nccl-init")


class Clocks:
    def __init__(self, census: Census) -> None:
        self._nodes = census.nodes
        self._zones: dict[str, float] = {}
        starts: dict[str, float] = {}
        moments: defaultdict[str, dict[object, float]] = defaultdict(dict)
        for track, node in census.nodes.items():
            if track.zone is not None:
                self._zones[node] = max(track.zone, self._zones.get(node, track.zone))
            if track.timed and (start := track.time_of(track.timed[0])) is not None:
                starts[node] = min(start, starts.get(node, start))
        if len(starts) > 1:
            for track, node in census.nodes.items():
                _add_moments(track, moments[node])
        self.shifts = dict.fromkeys(starts, 0.0)
        """Seconds to add to a node's times."""
        self._measured: set[str] = set()
        reference = min(starts, default="")
        for node in starts.keys() - {reference}:
            common = moments[node].keys() & moments[reference].keys()
            if len(common) >= _FEWEST_COMMON_STEPS or "set-up" in common:
                self.shifts[node] = statistics.median(
                    moments[reference][key] - moments[node][key] for key in common
                )
                self._measured |= {node, reference}
            elif node in self._zones and reference in self._zones:
                self.shifts[node] = self._zones[reference] - self._zones[node]
            else:
                self.shifts[node] = zone_part(starts[reference] - starts[node])
        self._reference_zone = next(
            (zone + self.shifts.get(node, 0) for node, zone in self._zones.items()), 0
        )

    def when(self, what: Sighting | LauncherReport) -> Interval:
        node = self._nodes[what.track]
        shift = self.shifts.get(node, 0)
        if isinstance(what, LauncherReport):
            earliest, latest = what.track.interval_of_line(what.fact.line)
        else:
            earliest, latest = what.track.interval(
                what.event, self._zones.get(node, self._reference_zone - shift)
            )
        return Interval(earliest + shift, latest + shift)

    def skew(self, one: Track, other: Track) -> float:
        """How far apart the clocks of two tracks may still be."""
        nodes = {self._nodes[one], self._nodes[other]}
        if len(nodes) > 1:
            return _MEASURED_SKEW if nodes <= self._measured else _UNMEASURED_SKEW
        # Ranks that MPI or Slurm tag may be on any host.
        wrapped = one.tag.channel or one.tag.ambiguous or one.place.rank is not None
        return _MEASURED_SKEW if wrapped and one is not other else 0

    def precedes(self, one: Sighting | LauncherReport, other: Sighting | LauncherReport) -> bool:
        """Whether the logs prove it."""
        if one.track is other.track:
            return _number(one) < _number(other)
        if self.when(one).latest + self.skew(one.track, other.track) <= self.when(other).earliest:
            return True
        by_launcher = isinstance(one, LauncherReport) or isinstance(other, LauncherReport)
        return by_launcher and one.track.file == other.track.file and _number(one) < _number(other)


def _number(what: Sighting | LauncherReport) -> int:
    return what.event.first if isinstance(what, Sighting) else what.fact.line.number


def _add_moments(track: Track, moments: dict[object, float]) -> None:
    """Ranks finish a step, and the set-up of their communicator, nearly together."""
    for step in track.progress:
        if step.step is not None and (time := track.time_of(step.line)) is not None:
            moments.setdefault((step.epoch, step.step), time)
    for fact in track.facts:
        if fact.statement.id in _SIMULTANEOUS and (time := track.time_of(fact.line)) is not None:
            moments.setdefault("set-up", time)
