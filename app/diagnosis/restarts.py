"""Find the lines of a file at which a job starts again."""

import bisect
import itertools
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..parsers.events.model import Event, Fact
from ..parsers.events.progress import Progress
from ..parsers.events.reading import Stream
from ..parsers.lines.line import Line
from .places import Place
from .times import seconds_of
from .tracks import NODE_LAUNCHERS, glog_id

_START_UP_SECONDS = 15
"""Ranks that share a stream start about this close together."""
_LONGEST_START_UP_SECONDS = 600
_DIGITS = re.compile(r"\d+")


class _Mark(NamedTuple):
    line: Line
    stream: Stream
    what: Event | Fact | Progress | Literal["opening"]


class _Life:
    """What has been seen since the last cut."""

    def __init__(self, first: int) -> None:
        self.first = first
        self.busy_until = 0
        """The last line that is surely this life's."""
        self.progressed = False
        self.last_step: Progress | None = None
        self.started_at: float | None = None
        self.banners: dict[object, int | None] = {}
        self.ids: set[int] = set()
        self.deaths: list[Event] = []
        self.bereaved: set[Stream] = set()
        """The streams that hold those deaths."""
        self.exit: Fact | None = None
        self.starts: set[object] = set()
        self.opening_recurs = False
        self.opening_again: int | None = None
        """Where the file's first line came again."""


class _Threads:
    """From which line to which each glog id of a stream appears."""

    def __init__(self, stream: Stream) -> None:
        ends: dict[int, list[int]] = {}
        for line in stream.lines:
            if (tid := glog_id(line)) is not None:
                ends.setdefault(tid, [line.number, 0])[1] = line.number
        self._firsts = [first for first, _ in ends.values()]
        self._reach = list(itertools.accumulate((last for _, last in ends.values()), max))

    def span(self, number: int) -> bool:
        """Whether a thread from before this line is still there."""
        place = bisect.bisect_left(self._firsts, number)
        return place > 0 and self._reach[place - 1] >= number

    def count_between(self, start: int, stop: int) -> int:
        return bisect.bisect_left(self._firsts, stop) - bisect.bisect_left(self._firsts, start)


class Cutter:
    def __init__(self, streams: Sequence[Stream], place: Place, anchor: float) -> None:
        self._streams = streams
        self._own = place.one_process
        self._anchor = anchor
        self._life = _Life(1)
        self._threads_by_stream: dict[Stream, _Threads] = {}
        facts = [fact for stream in streams for fact in stream.facts]
        self._announced = any(
            fact.says == "start" and fact.statement.launcher != "torchrun" for fact in facts
        )
        self._plain = len(streams) == 1 and not any(fact.statement.launcher for fact in facts)
        self._last_end = max((fact.line.number for fact in facts if fact.says == "end"), default=0)
        self._several_nodes = len({each.tag for each in streams if _has_node_launcher(each)}) > 1

    def find_cuts(self) -> list[int]:
        cuts: list[int] = []
        for mark in sorted(self._marks(), key=lambda mark: mark.line.number):
            if self._begins_life(mark):
                cut = min(self._life.opening_again or self._life.busy_until + 1, mark.line.number)
                if isinstance(mark.what, Fact) and mark.what.says == "start":
                    cut = mark.line.number
                if cut > (cuts[-1] if cuts else 1):
                    cuts.append(cut)
                self._life = _Life(mark.line.number if mark.what == "opening" else cut)
            self._note(mark)
        # A line that merely resembles the first proves no start, if nothing of a job follows it.
        life = self._life
        return cuts if life.busy_until or life.banners or life.starts else cuts[:-1]

    def _marks(self) -> list[_Mark]:
        marks = []
        for stream in self._streams:
            opening = _DIGITS.sub("0", stream.lines[0].message[:200])
            if _is_telling_opening(stream, opening):
                again = (line for line in stream.lines[1:] if line.message[:2] == stream.lines[0].message[:2])
                marks += [
                    _Mark(line, stream, "opening")
                    for line in again
                    if _DIGITS.sub("0", line.message[:200]) == opening
                ]
            marks += [_Mark(event.lines[0], stream, event) for event in stream.events]
            marks += [_Mark(fact.line, stream, fact) for fact in stream.facts]
            marks += [_Mark(step.line, stream, step) for step in stream.progress]
        return marks

    def _time(self, line: Line) -> float | None:
        return line.prefix.stamp and seconds_of(line.prefix.stamp, self._anchor)

    def _begins_life(self, mark: _Mark) -> bool:
        what, life = mark.what, self._life
        if isinstance(what, Fact) and what.says == "start":
            key = mark.stream.tag, what.statement.id, tuple(what.fields)
            over = bool(life.exit) or life.progressed or bool(life.deaths)
            again = key in life.starts
            return (over and (again or not self._several_nodes)) or (again and self._is_late(mark))
        if self._announced:
            return False
        if isinstance(what, Fact):
            return self._is_new_banner(mark, what) or self._is_second_blame(what)
        if isinstance(what, Event):
            return self._own and self._is_another_death(what)
        if isinstance(what, Progress):
            return self._goes_on_after_exit(mark) or self._counts_anew(what)
        if life.opening_recurs:
            return False
        return (bool(life.deaths) and (self._own or self._plain)) or (
            self._is_over() and not self._several_nodes
        )

    def _is_over(self) -> bool:
        """The launcher's last word has been said."""
        exit_ = self._life.exit
        if exit_ is None:
            return False
        launcher = exit_.statement.launcher
        return (
            exit_.says == "end"
            or launcher == "shell"
            or (launcher in ("mpirun", "spawn") and exit_.statement.blames)
        )

    def _is_late(self, mark: _Mark, seconds: float = _START_UP_SECONDS) -> bool:
        time, started = self._time(mark.line), self._life.started_at
        return time is not None and started is not None and abs(time - started) > seconds

    def _is_new_banner(self, mark: _Mark, fact: Fact) -> bool:
        """A process prints each banner once, so the same one again is a new start, or another thread."""
        life, tid, key = self._life, glog_id(fact.line), _banner_key(mark, fact)
        if fact.says != "banner":
            return False
        if self._is_over() or (self._own and life.deaths):
            return tid not in life.ids or key in life.banners
        threads = self._threads(mark.stream)
        if tid in life.ids or threads.span(mark.line.number):
            return False
        if key not in life.banners:
            # A rerun on another device, or on more of them, prints other banners.
            return self._own and bool(tid and life.ids) and self._is_late(mark, _LONGEST_START_UP_SECONDS)
        if (tid is None) != (life.banners[key] is None):
            return False
        steps = mark.stream.progress
        place = bisect.bisect_left(steps, mark.line.number, key=lambda step: step.line.number)
        counts = [step.position for step in steps[max(place - 1, 0) : place + 1]]
        if life.progressed and 0 < place < len(steps) and counts[1] < counts[0]:
            return True
        if self._own:
            return threads.count_between(life.first, mark.line.number) < 3 and (
                life.progressed or self._is_late(mark)
            )
        return mark.stream in life.bereaved and self._is_late(mark)

    def _threads(self, stream: Stream) -> "_Threads":
        if stream not in self._threads_by_stream:
            self._threads_by_stream[stream] = _Threads(stream)
        return self._threads_by_stream[stream]

    def _is_second_blame(self, fact: Fact) -> bool:
        """torchrun restarts its workers without a word."""
        exit_ = self._life.exit
        return (
            exit_ is not None
            and exit_.statement.id == "torchrun-failed"
            and fact.statement.id in ("torchrun-failed", "torchrun-stop")
            and fact.line.prefix.tid == exit_.line.prefix.tid
            and fact.line.prefix.tag == exit_.line.prefix.tag
            and fact.line.prefix.tid is not None
        )

    def _goes_on_after_exit(self, mark: _Mark) -> bool:
        """Buffered steps can follow the launcher's report, but they bear earlier times."""
        exit_ = self._life.exit
        if exit_ is None or self._several_nodes or exit_.statement.launcher == "srun":
            return False
        time, ended = self._time(mark.line), self._time(exit_.line)
        if time is not None and ended is not None:
            return time > ended + 2
        return (
            exit_.statement.id == "torchrun-failed"
            and mark.line.number > self._last_end
            and self._last_end == 0
        )

    def _counts_anew(self, step: Progress) -> bool:
        """After a death, the steps begin again. Buffered ones would bear earlier times."""
        life, last = self._life, self._life.last_step
        if last is None or self._several_nodes or step.position >= last.position:
            return False
        time, before = self._time(step.line), self._time(last.line)
        ended = life.exit is not None or any(each.first > last.line.number for each in life.deaths)
        return ended and time is not None and before is not None and time > before + _START_UP_SECONDS

    def _is_another_death(self, event: Event) -> bool:
        """A process dies once, so a second death with no start-up lines before it is another run's."""
        deaths = self._life.deaths
        if not deaths or not _is_death(event):
            return False
        if event.epoch and deaths[-1].epoch:
            strangers = event.sender != deaths[-1].sender and event.sender not in {
                each.pid for each in deaths
            }
            return event.pid != deaths[-1].pid and event.epoch - deaths[-1].epoch > (3 if strangers else 120)
        if _never_ran(event) or _never_ran(deaths[-1]):
            return True
        if event.form == "line":
            return None not in (event.tid, deaths[-1].tid) and event.tid != deaths[-1].tid
        if event.form != "traceback" or not event.lines[0].message.startswith("Traceback"):
            return False
        if event.signature is None or event.signature.role == "cause":
            return any(each.form in ("traceback", "signal") for each in deaths)
        return _left_main_thread(event) and any(map(_left_main_thread, deaths))

    def _note(self, mark: _Mark) -> None:
        what, life = mark.what, self._life
        if life.started_at is None:
            life.started_at = self._time(mark.line)
        if isinstance(what, str):
            life.opening_again = life.opening_again or mark.line.number
            # Ranks that share a stream each print it, but only as they start.
            if mark.line.number > life.first + 1 and (self._own or life.progressed):
                life.opening_recurs = True
            return
        if isinstance(what, Fact):
            if what.says == "banner" and not life.progressed:
                life.banners[_banner_key(mark, what)] = glog_id(what.line)
                life.ids.update(filter(None, [glog_id(what.line)]))
            elif what.says == "start":
                life.starts.add((mark.stream.tag, what.statement.id, tuple(what.fields)))
            elif what.says in ("exit", "end", "success") and what.statement.id != "torchrun-entry":
                life.exit = what
            if what.says in ("banner", "waiting", "identity"):
                return
        elif isinstance(what, Event):
            if _is_death(what) and not (what.sender in life.ids and what.sender != what.pid):
                life.deaths.append(what)
                life.bereaved.add(mark.stream)
        else:
            life.progressed, life.last_step = True, what
        last = what.last if isinstance(what, Event) else mark.line.number
        life.busy_until, life.opening_again = max(life.busy_until, last), None


def _is_telling_opening(stream: Stream, opening: str) -> bool:
    """Whether a stream's first line is one that only a start prints."""
    first = stream.lines[0]
    of_event = bool(stream.events) and stream.events[0].first <= first.number + 3
    of_step = bool(stream.progress) and stream.progress[0].line is first
    of_wait = any(fact.line is first and fact.says != "banner" for fact in stream.facts[:3])
    return sum(map(str.isalpha, opening)) >= 12 and not (of_event or of_step or of_wait)


def _banner_key(mark: _Mark, fact: Fact) -> object:
    return mark.stream.tag.rank, mark.stream.tag.host, fact.statement.id, fact.fields.get("device")


def _is_death(event: Event) -> bool:
    if event.form == "line":
        return event.signature is not None and event.signature.kind == "exit"
    return event.handling == "uncaught" and event.form != "dump" and bool(event.summary)


def _never_ran(event: Event) -> bool:
    """Python could not open or parse the script, or the script refused its arguments."""
    unparsed = event.summary.startswith(("SyntaxError", "IndentationError", "TabError"))
    if unparsed and not event.lines[0].message.startswith("Traceback"):
        return True
    return event.has_signature("usage-error")


def _left_main_thread(event: Event) -> bool:
    """A spawned child's traceback begins in `<string>`, and a script's in its file."""
    outermost = [stack.frames[-1] for stack in event.stacks if stack.language == "python" and stack.frames]
    return any(each.symbol == "<module>" and "<string>" not in each.location for each in outermost)


def _has_node_launcher(stream: Stream) -> bool:
    return any(fact.statement.launcher in NODE_LAUNCHERS for fact in stream.facts)
