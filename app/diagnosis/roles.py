"""Class each process by the first thing that went wrong with it and that it did not outlive."""

import bisect
from typing import Literal, cast

from ..base.verdict import FailureKind, Role
from ..parsers.events.model import Event
from ..parsers.events.progress import Progress
from ..parsers.events.signals import STOPPING
from ..parsers.lines.formats import Level
from .attribution import Attribution
from .processes import Process, Sighting

Weight = Literal["outlived", "doubtful", "fatal"]
_STEPS_IN_FLIGHT = 3
_BUFFERED_LINES = 200
"""Output that was buffered, or that peers wrote meanwhile, can follow a fatal error."""
_LINES_OF_CLEAN_UP, _LINES_OF_SUMMING_UP = 12, 60
_CLOSING_BARS = 4
_READER_THREADS = ("_thread_loop", "_pin_memory_loop", "__thread_main__", "_worker_loop")


def meaning(event: Event) -> str:
    """One of the roles of `resources/causes.toml`."""
    if event.signal in STOPPING:
        return "stopped"
    return event.signature.role if event.signature else "cause"


def role_of(event: Event) -> Role:
    roles: dict[str, Role] = {
        "victim": "victim",
        "either": "victim",
        "stopped": "stopped",
        "interrupted": "stopped",
    }
    return "fine" if meaning(event) in ("harmless", "launcher") else roles.get(meaning(event), "cause")


def kind_of(event: Event) -> FailureKind:
    if event.signature and event.signature.kind:
        return cast(FailureKind, event.signature.kind)
    if event.form == "dump":
        return "hang"
    if event.signal in STOPPING:
        return "killed"
    return "signal" if event.form == "signal" else "exception"


def assign_roles(processes: list[Process], attribution: Attribution, succeeded: bool) -> None:
    exited = any(each.code != 0 for each in attribution.exits)
    troubled = exited or any(
        meaning(event) in ("victim", "stopped") and event.handling == "uncaught" and not _is_weak(event)
        for process in processes
        for _, event in process.sightings[-1:]
    )
    for process in processes:
        process.sightings.sort(
            key=lambda each: (each.track.file.endswith(".json"), each.track.file, each.event.first)
        )
        weights = {
            each.event: "outlived" if succeeded else _weigh(each, process, troubled)
            for each in process.sightings
            if each.event.form != "dump"
        }
        _drop_superseded(process, weights)
        process.outlived = {event for event, weight in weights.items() if weight == "outlived"}
        standing = [each for each in process.sightings if weights.get(each.event, "outlived") != "outlived"]
        process.lead = _choose_lead(standing, weights, process.maybe_several)
        if process.lead is not None:
            process.role, process.doubtful = (
                role_of(process.lead.event),
                weights[process.lead.event] == "doubtful",
            )
        elif (process.exit and process.exit.signal in STOPPING) or process.told_to_stop:
            process.role = "stopped"
    _demote_aborts_without_a_message(processes)


def _later_steps(sighting: Sighting, process: Process) -> list[Progress]:
    """The same writer's next steps in the same file."""
    track, event = sighting
    steps: list[Progress] = []
    for each in [each for each in process.tracks if each.file == track.file] or [track]:
        start = bisect.bisect_right(each.progress, event.last, key=lambda step: step.line.number)
        steps += each.progress[start : start + _BUFFERED_LINES]
    return steps


def _steps_after(sighting: Sighting, process: Process) -> int:
    """How many lines show that the writer went on, those left out of the excerpt included."""
    track, event = sighting
    later = _later_steps(sighting, process)
    # Progress bars redraw themselves as a dying process closes them.
    bars = sum("%|" in step.line.message for step in later)
    count = sum(1 + step.line.skipped_before for step in later) - min(bars, _CLOSING_BARS)
    if not later and (time := track.time_of(event.intro or event.lines[0])) is not None and process.steps:
        last = process.steps[-1]
        if last.track.file != track.file and (last.track.time_of(last.progress.line) or 0) > time + 1:
            return _BUFFERED_LINES
    return count


def _weigh(sighting: Sighting, process: Process, troubled: bool) -> Weight:
    """`troubled`: something else shows that the job failed."""
    track, event = sighting
    if meaning(event) == "harmless" or (process.exit and process.exit.code == 0 and not troubled):
        return "outlived"
    if event.signal == "SIGTERM" and process.pid is not None and event.sender == process.pid != event.pid:
        return "outlived"  # The process stopped a child of its own.
    done = process.done.fact.line.number if process.done and process.done.track.file == track.file else None
    if _is_weak(event) or not (event.handling in ("uncaught", "quoted") or _killed_reader(event)):
        finished = done and (done > event.last or not troubled)
        return "outlived" if finished else _weigh_caught(sighting, process, troubled)
    if track.pasted:
        return "fatal"
    if done and done > event.last and not troubled:
        return "outlived"
    if (done and done < event.first and event.form == "signal") or not (
        event.summary or event.form == "signal"
    ):
        return "doubtful"
    steps = _steps_after(sighting, process)
    if steps >= _BUFFERED_LINES:
        return "outlived"
    if steps < _STEPS_IN_FLIGHT or _killed_reader(event) or _explains_exit(event, process):
        return "fatal"
    return "doubtful" if troubled or _may_be_buffered(sighting, process) else "outlived"


def _explains_exit(event: Event, process: Process) -> bool:
    exit_ = process.exit
    if exit_ is None or exit_.code == 0 or exit_.signal in (*STOPPING, "SIGKILL"):
        return False
    return (exit_.signal is None) == (event.form == "traceback")


def _is_weak(event: Event) -> bool:
    return event.signature is not None and event.signature.weak and event.form == "line"


def _may_be_buffered(sighting: Sighting, process: Process) -> bool:
    """What a script prints reaches a file after its traceback, unless a launcher or a logger unbuffers it."""
    track, event = sighting
    later = _later_steps(sighting, process)
    if track.place.of_launcher or not later or later[-1].line.prefix.stamp:
        return False
    earlier = next((step for step in reversed(track.progress) if step.line.number < event.first), None)
    return earlier is None or earlier.position <= later[0].position


def _weigh_caught(sighting: Sighting, process: Process, troubled: bool) -> Weight:
    """For an error that a handler printed, a thread's, and a lone line."""
    track, event = sighting
    level = event.intro.prefix.level if event.intro and event.handling == "logged" else Level.NONE
    after = track.ordinary_lines_after(event.last)
    # In a shared stream, what follows may be other ranks'.
    telling = not troubled or (bool(process.tracks) and not process.maybe_several)
    if Level.NONE < level <= Level.WARNING and (after or not troubled):
        return "outlived"
    if _steps_after(sighting, process) >= (1 if telling else _BUFFERED_LINES):
        return "outlived"
    if track.pasted and not _is_weak(event):
        return "doubtful"
    # A wrapper such as Hydra prints the traceback that ends a job, and trackers sum the run up after it.
    wrapped = event.handling == "logged" and not troubled
    if after > (_LINES_OF_SUMMING_UP if wrapped else _LINES_OF_CLEAN_UP) and telling:
        return "outlived"
    # An exception on a log's first line has only lost its traceback to the cut.
    bare = event.handling == "unsure" and not event.stacks and (event.first > 1 or bool(track.progress))
    if after and not troubled and (_is_weak(event) or bare):
        return "outlived"
    died = process.exit is not None and process.exit.code != 0 and process.exit.signal is None
    last_word = level >= Level.ERROR or died or (telling and not after)
    unannounced = level == Level.NONE and not after
    return "fatal" if event.handling == "logged" and (unannounced or (troubled and last_word)) else "doubtful"


def _killed_reader(event: Event) -> bool:
    """A process lingers after its reader thread has died, but it gets no more data."""
    frames = (frame for stack in event.stacks for frame in stack.frames)
    return event.handling == "thread" and any(frame.symbol in _READER_THREADS for frame in frames)


def _drop_superseded(process: Process, weights: dict[Event, Weight]) -> None:
    """An error that steps follow, and then another error, was outlived."""
    if not process.tracks or process.maybe_several:
        return
    last = next((each for each in reversed(process.sightings) if weights.get(each.event) == "fatal"), None)
    if last is None or meaning(last.event) in ("stopped", "symptom"):
        return
    remaining = _steps_after(last, process)
    for each in process.sightings:
        if (
            each.event in weights
            and not _killed_reader(each.event)
            and _steps_after(each, process) > remaining
        ):
            weights[each.event] = "outlived"


def _choose_lead(
    standing: list[Sighting], weights: dict[Event, Weight], maybe_several: bool
) -> Sighting | None:
    """What follows a signal to stop comes of it. Before that, a symptom gives way to the error behind it."""
    stop = next((at for at, each in enumerate(standing) if role_of(each.event) == "stopped"), len(standing))
    before = standing[:stop]
    if maybe_several and stop < len(standing) and all(meaning(each.event) != "cause" for each in before):
        before = []
    if not before:
        return standing[stop] if standing else None

    def telling(each: Sighting) -> bool:
        bare_abort = each.event.form == "signal" and each.event.signal in ("SIGABRT", None)
        return meaning(each.event) != "symptom" and not bare_abort and bool(each.event.summary)

    choices = [each for each in before if telling(each)] or before
    if maybe_several:
        choices = [each for each in choices if meaning(each.event) == "cause"] or choices
    fatal = next((each for each in choices if weights[each.event] == "fatal"), None)
    first = choices[0]
    explains = meaning(first.event) == "cause" and first.event.handling in ("thread", "logged", "uncaught")
    if fatal is None and stop < len(standing) and first.event.handling == "unsure" and not first.event.stacks:
        return standing[stop]
    return first if fatal is None or (explains and meaning(fatal.event) != "cause") else fatal


def _demote_aborts_without_a_message(processes: list[Process]) -> None:
    """Where victims abort, an abort whose message is lost or torn is most likely one more of them."""
    if not any(
        each.role == "victim" and any(seen.event.signal == "SIGABRT" for seen in each.sightings)
        for each in processes
    ):
        return
    for process in processes:
        event = process.lead.event if process.lead and process.role == "cause" else None
        if event is None or (event.signature and event.signature.kind not in (None, "signal")):
            continue
        torn = (
            event.form == "abort" and event.summary.startswith("terminate") and "what()" not in event.summary
        )
        symbols = {frame.symbol for stack in event.stacks[:1] for frame in stack.frames}
        thrown = any("terminate" in symbol or "ThrowException" in symbol for symbol in symbols)
        unowned = not process.tracks and event.signal == "SIGABRT" and event.form == "signal"
        if (
            torn
            or unowned
            or (event.form == "signal" and (event.signal is None or (event.signal == "SIGABRT" and thrown)))
        ):
            process.role = "victim"
