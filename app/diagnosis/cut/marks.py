"""The lines of a file that bear on where a job starts again, and what one run has shown of them so far."""

import bisect
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..observe.model import Claim, Observation, Origin, SeenError, SeenLog, SeenStep, Track, thread_of

_DIGITS = re.compile(r"\d+")
_OPENING_LINES, _OPENING_STREAMS, _FEWEST_LETTERS = 3, 4, 12
_ENDINGS = ("exit", "end", "success", "signalled")


class OpeningAgain(NamedTuple):
    """A line that reads like one of those with which the file began."""

    first: int
    place: int
    """Which of them, from 0."""
    shape: str


CutMark = Observation | OpeningAgain


class ThreadSpans:
    """From which line to which each thread of a stream appears."""

    def __init__(self, track: Track) -> None:
        self._spans: dict[int, list[int]] = {}
        for line in track.lines:
            if (thread := thread_of(line)) is not None:
                self._spans.setdefault(thread, [line.number, 0])[1] = line.number
        self._firsts = [first for first, _ in self._spans.values()]
        self._reach = list(itertools.accumulate((last for _, last in self._spans.values()), max))

    def __contains__(self, thread: int) -> bool:
        return thread in self._spans

    def first_line(self, thread: int) -> int:
        return self._spans[thread][0]

    def outlive(self, number: int) -> bool:
        """Whether a thread from before this line is still there."""
        place = bisect.bisect_left(self._firsts, number)
        return place > 0 and self._reach[place - 1] >= number

    def count_between(self, start: int, stop: int) -> int:
        return bisect.bisect_left(self._firsts, stop) - bisect.bisect_left(self._firsts, start)


class FileTraits:
    """What holds for a whole file."""

    def __init__(self, log: SeenLog) -> None:
        self._log = log
        self._threads: dict[Origin, ThreadSpans] = {}
        self.tracks = {track.origin: track for track in log.tracks}
        launchers = [(claim, claim.launcher) for claim in log.claims if claim.launcher]
        self.one_process = log.place.one_process
        self.is_plain = len(log.tracks) == 1 and not launchers
        self.announces_starts = any(
            claim.says == "start" and not launcher.restarts_silently for claim, launcher in launchers
        )
        self.has_several_nodes = sum(track.node_launcher is not None for track in log.tracks) > 1
        self.has_last_word = any(claim.says == "end" for claim in log.claims)

    def threads(self, origin: Origin) -> ThreadSpans:
        if origin not in self._threads:
            self._threads[origin] = ThreadSpans(self.tracks[origin])
        return self._threads[origin]

    @cached_property
    def repeated_banners(self) -> set[object]:
        """Those that one thread prints again and again, so that they show no start."""
        banners = (claim for claim in self._log.claims if claim.says == "banner")
        counts = Counter((banner_key(claim), thread_of(claim.line)) for claim in banners)
        return {key for (key, thread), count in counts.items() if thread and count > 1}

    @cached_property
    def openings(self) -> dict[str, tuple[int, int]]:
        """The shapes of the first lines that only a start prints, each with its place and its line."""
        found: dict[str, tuple[int, int]] = {}
        for track in self._log.tracks[:_OPENING_STREAMS]:
            for place, (shape, number) in enumerate(itertools.islice(_opening_lines(track), _OPENING_LINES)):
                found.setdefault(shape, (place, number))
        return found

    def marks(self) -> list[CutMark]:
        marks: list[CutMark] = []
        starts = {shape[:2] for shape in self.openings}
        for track in self._log.tracks:
            for line in track.lines if starts else ():
                if line.message[:1].isdigit() or line.message[1:2].isdigit() or line.message[:2] in starts:
                    shape = _shape_of(line.message)
                    if shape in self.openings and line.number > self.openings[shape][1]:
                        marks.append(OpeningAgain(line.number, self.openings[shape][0], shape))
            marks += [*track.errors, *track.claims, *track.steps]
        return sorted(marks, key=lambda mark: mark.first)


def _shape_of(message: str) -> str:
    return _DIGITS.sub("0", message[:200])


def _opening_lines(track: Track) -> Iterator[tuple[str, int]]:
    """What stands just above an error may be its beginning, in a log that was cut."""
    ends = [*(error.first - 3 for error in track.errors[:1]), *(step.first for step in track.steps[:1])]
    repeated = {claim.first for claim in track.claims[:20] if claim.says != "banner"}
    for line in itertools.takewhile(lambda line: not line.skipped_before, track.lines[:20]):
        if ends and line.number >= min(ends):
            return
        if line.number not in repeated and sum(map(str.isalpha, line.message[:200])) >= _FEWEST_LETTERS:
            yield _shape_of(line.message), line.number


def is_death(error: SeenError) -> bool:
    """Whether a process can print this only once."""
    if error.event.form == "line":
        return error.signature is not None and error.kind == "exit" and not error.is_weak
    return error.event.handling == "uncaught" and not error.is_dump and bool(error.event.summary)


def banner_key(claim: Claim) -> object:
    return claim.origin.tag.rank, claim.origin.tag.host, claim.statement.id, claim.fields.get("device")


def start_key(claim: Claim) -> object:
    return claim.origin.tag, claim.statement.id, tuple(claim.fields)


def rank_key(claim: Claim) -> object:
    """Equal for the statements that say which process one rank is. None for other statements."""
    if claim.says == "identity" and claim.fields.keys() >= {"rank", "pid"}:
        return claim.statement.id, claim.fields["rank"], claim.fields.get("world")
    return None


def writer_key(step: SeenStep) -> object:
    """Equal for the steps of one rank, though a rerun gives it another PID."""
    return step.origin.tag._replace(pid=None), step.speaker


@dataclass
class RunSoFar:
    """What has been seen since the last cut."""

    first: int
    opened: set[str]
    """The opening lines that this run has printed."""
    busy_until: int = 0
    """The last line that is surely this run's."""
    started_at: float | None = None
    job: str | None = None
    starts: set[object] = field(default_factory=set)
    banners: dict[object, int | None] = field(default_factory=dict)
    """The thread that printed each."""
    main_threads: set[int] = field(default_factory=set)
    pids: dict[object, str] = field(default_factory=dict)
    last_steps: dict[object, SeenStep] = field(default_factory=dict)
    deaths: list[SeenError] = field(default_factory=list)
    bereaved: set[Origin] = field(default_factory=set)
    """The streams that hold those deaths."""
    ending: Claim | None = None
    """The latest word that a process, or the job, has ended."""
    openings_again: dict[str, int] = field(default_factory=dict)
    """The opening lines that have come again since `busy_until`."""
    recurring: set[str] = field(default_factory=set)
    """Those that came again and began nothing."""

    @property
    def has_ended(self) -> bool:
        return bool(self.ending or self.deaths)

    @property
    def is_over(self) -> bool:
        """Whether the launcher's or the scheduler's last word has been said."""
        ending = self.ending
        if ending is None or ending.launcher is None:
            return ending is not None and ending.says == "end"
        if ending.says == "exit":
            return ending.launcher.exit_is_final and (
                ending.statement.blames or ending.launcher.runs_one_command
            )
        return ending.says == "end" or "job" in ending.fields

    def add(self, mark: CutMark, traits: FileTraits) -> None:
        if isinstance(mark, OpeningAgain):
            if mark.shape in self.opened or self.busy_until:
                self.openings_again.setdefault(mark.shape, mark.first)
            self.opened.add(mark.shape)
            return
        if self.started_at is None and mark.stamp:
            self.started_at = mark.when.earliest
        was_training = bool(self.last_steps)
        if isinstance(mark, SeenStep):
            self.last_steps[writer_key(mark)] = mark
        elif isinstance(mark, SeenError):
            self._add_error(mark)
        elif isinstance(mark, Claim):
            self._add_claim(mark)
            if mark.says in ("banner", "waiting", "identity", "warning"):
                return
        # Ranks that share a stream each print the opening, but only as they start.
        if traits.one_process or was_training:
            self.recurring.update(self.openings_again)
        self.busy_until, self.openings_again = max(self.busy_until, mark.last), {}

    def _add_error(self, error: SeenError) -> None:
        of_a_child = error.event.sender in self.main_threads and error.event.sender != error.event.pid
        if is_death(error) and not of_a_child:
            self.deaths.append(error)
            self.bereaved.add(error.origin)

    def _add_claim(self, claim: Claim) -> None:
        self.job = claim.fields.get("job", self.job)
        if key := rank_key(claim):
            self.pids.setdefault(key, claim.fields["pid"])
        if claim.says == "banner" and not self.last_steps:
            self.banners[banner_key(claim)] = thread = thread_of(claim.line)
            self.main_threads.update(filter(None, [thread]))
        elif claim.says == "start":
            self.starts.add(start_key(claim))
        elif claim.says in _ENDINGS and not claim.statement.recap:
            self.ending = claim
