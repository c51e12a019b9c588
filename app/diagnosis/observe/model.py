"""Observations: what the logs show, before anyone asks whose it is or what it means for the job."""

import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple, TypeVar

from ...base.verdict import Evidence, SourceFrame
from ...parsers.events.kinds import FailureKind
from ...parsers.events.launchers import Launcher
from ...parsers.events.model import Event, read_field
from ...parsers.events.patterns import Fields, Meaning, Saying, Signature, Statement
from ...parsers.lines.clock import Stamp
from ...parsers.lines.line import Line
from ...parsers.lines.prefix import Tag
from ...parsers.steps.model import Step
from .times import Interval

END_OF_FILE = 2**40
_LARGEST_PID = 2**22
_FIRST = attrgetter("first")

Site = Literal["own code", "collective", "synchronising"]
"""Where a process was. `synchronising` is a call that waits for other ranks among much else."""


class Origin(NamedTuple):
    """One stream of one file."""

    file: str
    tag: Tag


@dataclass(frozen=True, kw_only=True, eq=False)
class Observation:
    origin: Origin
    line: Line
    """The line to go to."""
    first: int
    last: int
    """The numbers of its first and last lines."""
    when: Interval
    """By its stream's own clock."""
    stamp: Stamp | None
    """Its time as written, if it has one of its own."""
    speaker: int | None = None
    """The rank that its message begins with."""

    @property
    def is_timed(self) -> bool:
        return self.stamp is not None

    def evidence(self, text: str) -> Evidence:
        return Evidence(text=text, file=self.origin.file, line=self.line.number)


@dataclass(frozen=True, kw_only=True, eq=False)
class SeenError(Observation):
    """An error, a crash, a signal to stop, or a dump of a living process's stacks."""

    event: Event
    meaning: Meaning | None
    """What its words prove. None if no list knows them."""
    kind: FailureKind
    site: Site | None
    fields: Fields
    """What it says of who raised it: `rank`, `local_rank`, `pid`, `host`, `device`."""
    is_quoted: bool = False
    """A parent or launcher prints it for the process that `fields` name."""
    words: str = ""
    """The error in one line, without boilerplate."""
    operator: str | None = None
    places: tuple[str, ...] = ()
    """The innermost functions that it can have arisen in."""
    frame: SourceFrame | None = None

    @property
    def is_timed(self) -> bool:
        return self.stamp is not None or self.event.epoch is not None

    @property
    def signature(self) -> Signature | None:
        return self.event.signature

    @property
    def is_dump(self) -> bool:
        return self.event.form == "dump"

    @property
    def is_weak(self) -> bool:
        """A line that jobs often outlive."""
        return self.signature is not None and self.signature.weak and self.event.form == "line"

    @property
    def is_uncaught(self) -> bool:
        return self.event.handling in ("uncaught", "quoted") and not (self.is_weak or self.is_dump)

    @cached_property
    def likeness(self) -> object:
        """Equal for errors that differ only in their numbers."""
        if self.event.form == "signal":
            return self.event.signal, self.places[:3]
        return "".join(letter for letter in self.words[:100] if not letter.isdigit())


@dataclass(frozen=True, kw_only=True, eq=False)
class Claim(Observation):
    """What a line states: a launch, an identity, an exit, a fault."""

    statement: Statement
    fields: Fields
    launcher: Launcher | None
    words: str = ""
    """Of a fault, a warning or a signal: its message without boilerplate."""
    complaint: Line | None = None
    """Of an exit: the line just before it, if that reads like its reason."""

    @property
    def says(self) -> Saying:
        return self.statement.says

    @property
    def message(self) -> str:
        return self.line.message.strip(" *=")[:1000]

    def number(self, name: str) -> int | None:
        return read_field(self.fields, name)


@dataclass(frozen=True, kw_only=True, eq=False)
class SeenStep(Observation):
    step: Step


Seen = TypeVar("Seen", bound=Observation)


def between(observations: Sequence[Seen], start: int, stop: int = END_OF_FILE) -> Sequence[Seen]:
    """Those of one stream that begin in this range of lines."""
    places = (bisect.bisect_left(observations, number, key=_FIRST) for number in (start, stop))
    return observations[slice(*places)]


def following(observations: Sequence[Seen], number: int, count: int) -> Sequence[Seen]:
    """The first few of one stream that begin after this line."""
    start = bisect.bisect_right(observations, number, key=_FIRST)
    return observations[start : start + count]


def thread_of(line: Line) -> int | None:
    """A thread's kernel id, which is the PID for the main thread. Newer glog prints a pointer instead."""
    tid = line.prefix.tid
    return tid if tid is not None and tid <= _LARGEST_PID else None


@dataclass(frozen=True, kw_only=True, eq=False)
class Track:
    """One stream, or its part in one attempt, with what was observed in it."""

    origin: Origin
    lines: Sequence[Line]
    numbers: Sequence[int]
    times: Sequence[float | None]
    output: Sequence[int]
    """Beside each line, as `numbers` and `times` are: how many routine lines the stream has had by then."""
    errors: Sequence[SeenError]
    claims: Sequence[Claim]
    steps: Sequence[SeenStep]
    zone: float | None = None
    """What to add to a time since 1970 to get this stream's clock."""

    @cached_property
    def node_launcher(self) -> Launcher | None:
        """The launcher of a node's workers, if it writes here."""
        return next((each.launcher for each in self.claims if each.launcher and each.launcher.per_node), None)

    def output_after(self, number: int) -> int:
        """How many routine lines follow, those that the excerpt leaves out included."""
        return self.output[-1] - self.output[max(0, bisect.bisect_right(self.numbers, number) - 1)]

    def times_after(self, number: int) -> list[float]:
        """Of the routine lines that follow."""
        places = range(max(1, bisect.bisect_right(self.numbers, number)), len(self.numbers))
        return [time for at in places if (time := self.times[at]) and self.output[at] > self.output[at - 1]]

    def is_whole(self, after: int, until: int = END_OF_FILE) -> bool:
        """Whether the excerpt leaves out no line between the two."""
        start, stop = (bisect.bisect_right(self.numbers, number) for number in (after, until))
        return not any(line.skipped_before for line in self.lines[start:stop])

    def cut_at(self, starts: Sequence[int]) -> Iterator[tuple[int, "Track"]]:
        """Its part in each of the stretches that begin at these lines, with the stretch's place."""
        begin = 0
        while begin < len(self.numbers):
            place = bisect.bisect_right(starts, self.numbers[begin]) - 1
            span = starts[place], starts[place + 1] if place + 1 < len(starts) else END_OF_FILE
            part = slice(begin, bisect.bisect_left(self.numbers, span[1]))
            track = Track(
                origin=self.origin,
                lines=self.lines[part],
                numbers=self.numbers[part],
                times=self.times[part],
                output=self.output[part],
                errors=between(self.errors, *span),
                claims=between(self.claims, *span),
                steps=between(self.steps, *span),
                zone=self.zone,
            )
            yield place, track
            begin = part.stop


@dataclass(frozen=True, kw_only=True)
class Place:
    """What a file's name says about who wrote it."""

    folder: str
    """Of a launcher's files, the one that holds all of a node's."""
    rank: int | None = None
    local_rank: int | None = None
    node_rank: int | None = None
    pid: int | None = None
    host: str | None = None
    label: str | None = None
    job: str | None = None
    restart: int | None = None
    """The launcher's count, from the name of a folder."""
    inferred: bool = False
    """The rank is only a number by which the name differs from others."""

    @property
    def of_launcher(self) -> bool:
        return self.local_rank is not None or self.label is not None

    @property
    def one_process(self) -> bool:
        return self.of_launcher or self.rank is not None or self.pid is not None


@dataclass(frozen=True, kw_only=True, eq=False)
class SeenLog:
    """A file, or its part in one attempt."""

    file: str
    place: Place
    tracks: Sequence[Track] = ()
    span: range = range(1, END_OF_FILE)
    pasted: bool = False
    is_record: bool = False
    """A launcher's record of an error that the worker's log may hold too."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """Of a launcher's side file: what it says of the latest start, such as `rank` and `world`."""
    is_side_file: bool = False

    @cached_property
    def claims(self) -> list[Claim]:
        return sorted((claim for track in self.tracks for claim in track.claims), key=_FIRST)

    @cached_property
    def has_node_launcher(self) -> bool:
        return any(track.node_launcher for track in self.tracks)

    def cut_at(self, cuts: Sequence[int]) -> list["SeenLog"]:
        """The parts before, between and after these lines."""
        if not cuts:
            return [self]
        starts = [1, *cuts]
        tracks: list[list[Track]] = [[] for _ in starts]
        for track in self.tracks:
            for place, part in track.cut_at(starts):
                tracks[place].append(part)
        spans = map(range, starts, [*cuts, END_OF_FILE])
        return [replace(self, tracks=own, span=span) for own, span in zip(tracks, spans, strict=True)]
