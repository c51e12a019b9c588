"""A track is one stream during one life of its file. Everything is attributed track by track."""

import bisect
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..parsers.events.model import Event, Fact
from ..parsers.events.progress import Progress
from ..parsers.lines.clock import SECOND
from ..parsers.lines.formats import Level
from ..parsers.lines.line import Line
from ..parsers.lines.prefix import Tag
from .places import Place
from .times import ZONE_STEP, Interval, seconds_of

NODE_LAUNCHERS = ("paddle", "torchrun", "deepspeed", "spawn")
"""These start the workers of one node, and number them from 0."""
LARGEST_PID = 2**22
_NCCL_UNWINDS = re.compile(r"NCCL INFO \S+:\d+ -> \d")
"""NCCL prints one for each call that an error passes through, so they are no sign of life."""


@dataclass(kw_only=True, eq=False)
class Track:
    file: str
    place: Place
    tag: Tag
    pasted: bool
    anchor: float
    """A time near the file's, which gives its stamps their year."""
    lines: Sequence[Line]
    events: Sequence[Event]
    facts: Sequence[Fact]
    progress: Sequence[Progress]

    def time_of(self, line: Line) -> float | None:
        return line.prefix.stamp and seconds_of(line.prefix.stamp, self.anchor)

    @cached_property
    def timed(self) -> list[Line]:
        return [line for line in self.lines if line.prefix.stamp]

    @cached_property
    def launcher(self) -> str | None:
        """The node's launcher, if it writes here."""
        return next(
            (name for fact in self.facts if (name := fact.statement.launcher) in NODE_LAUNCHERS), None
        )

    @cached_property
    def zone(self) -> float | None:
        """What to add to an epoch to get this track's clock: the least that puts no line in the future."""
        leads = [
            time - event.epoch
            for event in self.events
            if event.epoch and (time := self.time_before(event.last + 1)) is not None
        ]
        lead = math.ceil((max(leads) - 90) / ZONE_STEP) * ZONE_STEP if leads else None
        return lead if lead is not None and -12 * 3600 <= lead <= 14 * 3600 else None

    def time_before(self, number: int) -> float | None:
        place = bisect.bisect_left(self.timed, number, key=lambda line: line.number)
        return self.time_of(self.timed[place - 1]) if place else None

    def interval(self, event: Event, zone: float) -> Interval:
        """An event with no time of its own lies between the timed lines around it."""
        for line in (event.intro if event.handling != "unsure" else None, event.lines[0]):
            if line and line.prefix.stamp and (line is event.lines[0] or line.prefix.level >= Level.WARNING):
                return self.interval_of_line(line)
        if event.epoch:
            return Interval(event.epoch + zone, event.epoch + zone + 1)
        earliest = self.time_before(event.first)
        place = bisect.bisect_right(self.timed, event.last, key=lambda line: line.number)
        ends = [self.interval_of_line(line).latest for line in self.timed[place : place + 1]]
        place = bisect.bisect_right(self._with_epochs, event.first, key=lambda each: each.first)
        ends += [each.epoch + zone + 1 for each in self._with_epochs[place : place + 1] if each.epoch]
        earliest = -math.inf if earliest is None else earliest
        return Interval(earliest, max(earliest, min(ends, default=math.inf)))

    def interval_of_line(self, line: Line) -> Interval:
        if line.prefix.stamp is None:
            earliest = self.time_before(line.number)
            return Interval() if earliest is None else Interval(earliest)
        time = seconds_of(line.prefix.stamp, self.anchor)
        return Interval(time, time + line.prefix.stamp.precision_micros / SECOND)

    @cached_property
    def _with_epochs(self) -> list[Event]:
        return [event for event in self.events if event.epoch]

    @cached_property
    def _ordinary(self) -> tuple[list[int], list[int]]:
        told = {id(line) for event in self.events for line in event.lines}
        told.update(id(fact.line) for fact in self.facts if fact.statement.launcher)
        numbers, totals = [], [0]
        for line in self.lines:
            numbers.append(line.number)
            ordinary = (
                id(line) not in told and line.message.strip(" \t`") and not _NCCL_UNWINDS.search(line.message)
            )
            totals.append(totals[-1] + line.skipped_before + bool(ordinary))
        return numbers, totals

    def ordinary_lines_after(self, number: int) -> int:
        """Lines that belong to no event, those that the excerpt leaves out included."""
        numbers, totals = self._ordinary
        return totals[-1] - totals[bisect.bisect_right(numbers, number)]

    def is_whole_after(self, number: int, until: float = math.inf) -> bool:
        """The excerpt leaves out no line between the two, so a step at `number` is the last there."""
        start = bisect.bisect_right(self.lines, number, key=lambda line: line.number)
        return not any(line.skipped_before for line in self.lines[start:] if line.number <= until)


@dataclass(eq=False)
class Life:
    """The lines that one start of a job wrote to a file."""

    file: str
    place: Place
    numbers: range
    tracks: list[Track] = field(default_factory=list)

    @cached_property
    def has_launcher(self) -> bool:
        return any(track.launcher for track in self.tracks)

    @cached_property
    def start(self) -> float | None:
        """None if the life has no timed line from before it went wrong."""
        for track in self.tracks:
            # What a launcher echoes may be older than its own start.
            if starts := [
                fact.line for fact in track.facts if fact.says == "start" and fact.line.prefix.stamp
            ]:
                return track.time_of(starts[0])
        times = [
            track.time_of(track.timed[0])
            for track in self.tracks
            if track.timed and not (track.events and track.events[0].first <= track.timed[0].number + 1)
        ]
        return min((time for time in times if time is not None), default=None)

    @cached_property
    def last_time(self) -> float | None:
        times = [track.time_of(line) for track in self.tracks for line in track.timed[-20:]]
        return max((time for time in times if time is not None), default=None)

    @cached_property
    def last_epoch(self) -> int | None:
        return max(
            (event.epoch for track in self.tracks for event in track.events if event.epoch), default=None
        )

    @cached_property
    def has_banner(self) -> bool:
        """One of glog's, which every rank prints."""
        return any(
            fact.says == "banner" and glog_id(fact.line) for track in self.tracks for fact in track.facts
        )

    @cached_property
    def stated_world(self) -> int:
        """By a banner. NCCL's own lines may be of a smaller group."""
        banners = (fact for track in self.tracks for fact in track.facts if fact.says == "banner")
        return max((fact.number("world") or 0 for fact in banners), default=0)

    @cached_property
    def shows_start_up(self) -> bool:
        return any(
            track.progress or any(fact.says in ("start", "banner") for fact in track.facts)
            for track in self.tracks
        )


def glog_id(line: Line) -> int | None:
    """A thread's kernel id, which is the PID for the main thread. Newer glog prints a pointer instead."""
    tid = line.prefix.tid
    return tid if tid is not None and tid <= LARGEST_PID else None
