"""Decide whether a process outlived an error. What the job did afterwards decides, not the error's words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Literal

from ...parsers.events.signals import STOPPING
from ...parsers.lines.formats import Level
from ..identify.model import Census, Process
from ..observe.model import Claim, Observation, SeenError, SeenStep, Track, between, following

Fate = Literal["outlived", "doubtful", "fatal"]
STEPS_IN_FLIGHT = 3
"""Steps that were under way when a process failed can still be logged."""
PAGE = 30
"""More routine lines than this are no process's clean-up."""
_BUFFERED_STEPS, _CLOSING_BARS = 200, 4
_CLEAN_UP_SECONDS = 600
_HABIT = 5
_READER_THREADS = ("_thread_loop", "_pin_memory_loop", "__thread_main__", "_worker_loop")


class Aftermath:
    """What a job did after a line."""

    def __init__(self, census: Census) -> None:
        self._census = census
        self._by_process: dict[tuple[Process, str], list[SeenStep]] = {}

    @cached_property
    def _tracks_by_file(self) -> Mapping[str, list[Track]]:
        by_file = defaultdict(list)
        for origin, track in self._census.tracks.items():
            by_file[origin.file].append(track)
        return by_file

    @cached_property
    def _by_file(self) -> Mapping[str, list[SeenStep]]:
        return {
            file: _in_order(step for track in tracks for step in track.steps)
            for file, tracks in self._tracks_by_file.items()
        }

    @cached_property
    def _launches(self) -> Mapping[str, int]:
        """Each file's first line that srun or mpirun labelled, or 0."""
        return {
            file: min((each.numbers[0] for each in tracks if _is_labelled(each)), default=0)
            for file, tracks in self._tracks_by_file.items()
        }

    def own_steps(self, seen: Observation, process: Process) -> Sequence[SeenStep]:
        """The writer's next steps in the same file. An error that names no writer may be any step's."""
        file = seen.origin.file
        if (process, file) not in self._by_process:
            self._by_process[process, file] = _in_order(
                each for each in process.steps if each.origin.file == file
            )
        steps: Sequence[SeenStep] = self._by_process[process, file]
        if not steps and not process.tracks:
            steps = self._census.tracks[seen.origin].steps
        return following(steps, seen.last, _BUFFERED_STEPS)

    def own_progress(self, seen: Observation, process: Process) -> int:
        """How many lines show that the writer trained on, those left out of the excerpt included."""
        later, last = self.own_steps(seen, process), process.last_step
        if not later and last and last.origin.file != seen.origin.file and _is_later(last, seen):
            return _BUFFERED_STEPS
        return _count(later)

    def job_went_on(self, seen: Observation) -> bool:
        """Whether any process logged steps afterwards, in the same file or by the same node's clock."""
        if (
            _count(following(self._by_file[seen.origin.file], seen.last, STEPS_IN_FLIGHT + _CLOSING_BARS))
            >= STEPS_IN_FLIGHT
        ):
            return True
        nodes = self._census.nodes
        lasts = (steps[-STEPS_IN_FLIGHT] for steps in self._by_file.values() if len(steps) >= STEPS_IN_FLIGHT)
        return seen.stamp is not None and any(
            nodes[step.origin] == nodes[seen.origin] and _is_later(step, seen) for step in lasts
        )

    def got_past(self, warning: Observation) -> bool:
        """Whether steps, or more lines than any rank writes before it waits, follow in any stream."""
        tracks = self._tracks_by_file[warning.origin.file][:PAGE]
        output = max(track.output_after(warning.last) for track in tracks)
        return output > _BUFFERED_STEPS or self.job_went_on(warning)

    def precedes_launch(self, seen: Observation) -> bool:
        """Where a launcher labels every line of its ranks, what comes before the first is the script's."""
        return self._launches[seen.origin.file] > seen.last

    def output(self, seen: Observation) -> int:
        return self._census.tracks[seen.origin].output_after(seen.last)

    def wrote_on(self, seen: Observation) -> bool:
        """Whether the stream's routine lines go on for longer than any clean-up takes."""
        times = self._census.tracks[seen.origin].times_after(seen.last) if self.output(seen) else []
        return bool(times) and times[-1] - times[0] > _CLEAN_UP_SECONDS


def _in_order(steps: Iterable[SeenStep]) -> list[SeenStep]:
    """Without copies: a launcher may print a worker's lines again, and the same loss again is no progress."""
    firsts: dict[object, SeenStep] = {}
    for seen in sorted(steps, key=lambda each: each.first):
        is_telling = seen.step.number is not None and seen.step.loss and not seen.step.nan
        firsts.setdefault((seen.origin, seen.line.body) if is_telling else seen, seen)
    return [*firsts.values()]


def _is_labelled(track: Track) -> bool:
    tag = track.origin.tag
    return bool(track.numbers and tag.rank is not None and (tag.ambiguous or tag.channel))


def _is_later(step: SeenStep, seen: Observation) -> bool:
    return bool(step.stamp and seen.stamp) and step.when.earliest > seen.when.latest + 1


def _count(steps: Sequence[SeenStep]) -> int:
    # Progress bars redraw themselves as a dying process closes them.
    bars = sum("%|" in step.line.message for step in steps)
    return sum(1 + step.line.skipped_before for step in steps) - min(bars, _CLOSING_BARS)


class Fates:
    """Weighs the errors of one attempt. `is_troubled`: something besides them shows that the job failed."""

    def __init__(self, census: Census, aftermath: Aftermath, is_troubled: bool) -> None:
        self._census, self._after, self._is_troubled = census, aftermath, is_troubled
        self._files_of_launchers = {log.file for log in census.attempt.logs if log.place.of_launcher}

    def weigh(self) -> dict[Process, dict[SeenError, Fate]]:
        """A kind of error that the job keeps outliving is no failure at its log's end either."""
        fates = {each: self._of_process(each) for each in self._census.processes if each.errors}
        pairs = [(own, error) for own in fates.values() for error in own]
        habits = Counter(_habit_of(error) for own, error in pairs if own[error] == "outlived")
        total = habits.total()
        for own, error in pairs if not self._is_troubled else ():
            is_usual = habits[_habit_of(error)] >= _HABIT or (own[error] == "doubtful" and total >= PAGE)
            if is_usual and not error.is_uncaught and not starves(error):
                own[error] = "outlived"
        return fates

    def _of_process(self, process: Process) -> dict[SeenError, Fate]:
        done = process.done
        fates = {each: self._fate(each, process, done) for each in process.errors if not each.is_dump}
        last = next((each for each in reversed(fates) if fates[each] == "fatal"), None)
        if len(fates) > 1 and process.writes_alone and last and last.meaning not in ("stopped", "symptom"):
            # An error that steps follow, and then another error, was outlived.
            remaining = self._after.own_progress(last, process)
            for each in fates:
                if (
                    fates[each] != "outlived"
                    and not starves(each)
                    and self._after.own_progress(each, process) > remaining
                ):
                    fates[each] = "outlived"
        return fates

    def _fate(self, error: SeenError, process: Process, done: Claim | None) -> Fate:
        event = error.event
        exited_well = process.exit is not None and process.exit.code == 0
        stopped_a_child = event.signal == "SIGTERM" and event.sender == process.identity.pid != event.pid
        if (
            error.meaning == "harmless"
            or (exited_well and not self._is_troubled)
            or (stopped_a_child and event.sender)
        ):
            return "outlived"
        if self._after.precedes_launch(error):
            return "outlived"
        done = done if done and done.origin.file == error.origin.file else None
        finished_after = done is not None and done.first > error.last
        if not (error.is_uncaught or error.is_quoted or starves(error)):
            finished = finished_after or (done is not None and not self._is_troubled)
            return "outlived" if finished else self._fate_of_caught(error, process)
        if error.origin.file in self._census.pasted_files:
            return "fatal"
        if finished_after and not self._is_troubled:
            return "outlived"
        crashed_at_exit = done is not None and not finished_after and event.form == "signal"
        if crashed_at_exit or not (event.summary or event.form == "signal"):
            return "doubtful"
        return self._fate_of_uncaught(error, process)

    def _fate_of_uncaught(self, error: SeenError, process: Process) -> Fate:
        progress = self._after.own_progress(error, process)
        if progress >= _BUFFERED_STEPS:
            return "outlived"
        if starves(error) or _explains_exit(error, process):
            return "fatal"
        if progress >= STEPS_IN_FLIGHT:
            return "doubtful" if self._is_troubled or self._may_be_buffered(error, process) else "outlived"
        lived_on = process.writes_alone and self._after.output(error) > PAGE and self._after.wrote_on(error)
        return "outlived" if lived_on and not self._is_troubled else "fatal"

    def _may_be_buffered(self, error: SeenError, process: Process) -> bool:
        """A script's prints reach a file after its traceback, unless a launcher or logger flushes them."""
        later = self._after.own_steps(error, process)
        if error.origin.file in self._files_of_launchers or not later or later[-1].stamp:
            return False
        earlier = between(self._census.tracks[error.origin].steps, 0, error.first)[-1:]
        return all(each.step.position <= later[0].step.position for each in earlier)

    def _fate_of_caught(self, error: SeenError, process: Process) -> Fate:
        """For an error that a handler printed, a thread's, and a lone line."""
        event, is_troubled, output = error.event, self._is_troubled, self._after.output(error)
        is_logged = event.handling == "logged"
        level = event.intro.prefix.level if event.intro and is_logged else Level.NONE
        if Level.NONE < level <= Level.WARNING and (output or not is_troubled):
            return "outlived"
        # In a stream that several share, what follows may be a peer's.
        sequel_is_own = not is_troubled or process.writes_alone
        if self._after.own_progress(error, process) >= (1 if sequel_is_own else _BUFFERED_STEPS):
            return "outlived"
        if (process.is_member or not is_troubled) and not error.is_weak and self._after.job_went_on(error):
            return "outlived"
        if error.origin.file in self._census.pasted_files and not error.is_weak:
            return "doubtful"
        if sequel_is_own and (output > PAGE or self._after.wrote_on(error)):
            return "outlived"
        # An exception on a log's first line has only lost its traceback to the cut.
        is_bare = event.handling == "unsure" and not event.stacks and (error.first > 1 or bool(process.steps))
        if not is_troubled and (error.is_weak or is_bare) and (output or self._after.job_went_on(error)):
            return "outlived"
        is_last_word = sequel_is_own and not output
        if (
            is_logged
            and is_troubled
            and (level >= Level.ERROR or is_last_word or _explains_exit(error, process))
        ):
            return "fatal"
        return "fatal" if is_logged and level == Level.NONE and not output else "doubtful"


def _habit_of(error: SeenError) -> object:
    """Where it was raised, or else its type: the messages of one fault differ with the data."""
    return error.frame or error.words.partition(":")[0]


def starves(error: SeenError) -> bool:
    """Whether it ended a data loader's thread. The process lingers, but it gets no more data."""
    frames = (frame for stack in error.event.stacks for frame in stack.frames)
    return error.event.handling == "thread" and any(frame.symbol in _READER_THREADS for frame in frames)


def _explains_exit(error: SeenError, process: Process) -> bool:
    exit_ = process.exit
    if exit_ is None or exit_.code == 0 or exit_.signal in (*STOPPING, "SIGKILL"):
        return False
    return (exit_.signal is None) == (error.event.form == "traceback")
