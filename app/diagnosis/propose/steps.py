"""What the steps show: a loss that turned NaN, a rank that fell behind, a job that stood still."""

import math
from collections.abc import Iterator, Sequence

from ...parsers.lines.clock import zone_part
from ..end.model import JobEnd, ProcessEnd
from ..end.survival import PAGE
from ..identify.clocks import Clocks
from ..identify.model import Census, Process
from ..observe.model import Observation, SeenStep
from .model import Clue

_RECENT_STEPS, _FEWEST_STEPS = 8, 4
_LONG_PAUSE_STEPS, _SHORTEST_PAUSE_SECONDS = 20, 10
"""A pause is long if it lasts as long as this many step lines usually take, and at least this long."""
_SHORTEST_LAG_SECONDS = 60
"""A network file system may show one rank's file this much later than another's."""


def first_nans(job: JobEnd) -> Iterator[Clue]:
    """The processes whose last loss is NaN, each with the step from which it was."""
    firsts: dict[ProcessEnd, SeenStep] = {}
    for end in job.ends:
        for step in reversed([each for each in _latest_steps(end.process) if each.step.nan is not None]):
            if not step.step.nan:
                break
            firsts[end] = step
    if firsts:
        yield Clue("nan", [*firsts], [*firsts.values()])


def fallen_behind(job: JobEnd) -> Iterator[Clue]:
    """Ranks that logged every step and then nothing, while most of their node's went on for long."""
    logging = [(end, step) for end in job.members if (step := end.process.last_step) and step.stamp]
    fronts: dict[str, SeenStep] = {}
    for end, step in sorted(logging, key=lambda pair: pair[1].step.position):
        fronts[end.process.node] = step
    behind = [(end, step) for end, step in logging if _is_far_behind(end, step, fronts[end.process.node])]
    if behind and 2 * len(behind) <= len(logging):
        behind.sort(key=lambda pair: pair[1].step.position)
        yield Clue("behind", [end for end, _ in behind], [step for _, step in behind])


def _is_far_behind(end: ProcessEnd, last: SeenStep, front: SeenStep) -> bool:
    if (
        last.step.position >= front.step.position
        or end.how != "running"
        or last.step.number == last.step.total
    ):
        return False
    pause = _long_pause(end.process)
    times = (time for track in end.process.tracks for time in track.times if time)
    silence = front.when.earliest - max(times, default=last.when.earliest)
    is_read = all(track.is_whole(last.last) for track in end.process.tracks if track.origin == last.origin)
    return (
        is_read
        and pause is not None
        and silence > max(pause, _SHORTEST_LAG_SECONDS)
        and not zone_part(silence, pause)
    )


def still_seconds(census: Census, clocks: Clocks, last_words: Sequence[Observation]) -> float | None:
    """How long the job had written nothing before the first of its last words, if that is a long pause."""
    logger = max(census.processes, key=lambda each: len(each.steps), default=None)
    ended = min((clocks.when(each).earliest for each in last_words if each.is_timed), default=None)
    if logger is None or logger.last_step is None or ended is None or (pause := _long_pause(logger)) is None:
        return None
    last, track = logger.last_step, census.tracks[logger.last_step.origin]
    shift = clocks.when(last).earliest - last.when.earliest
    times = [time + shift for time in track.times_after(last.last)]
    if not last.stamp or track.output_after(last.last) - len(times) > PAGE:
        return None
    still = ended - max([clocks.when(last).earliest, *(time for time in times if time < ended - 1)])
    # A scheduler's clock may be in another zone than the job's.
    return still if pause < still < math.inf and not zone_part(still, pause) else None


def _latest_steps(process: Process) -> list[SeenStep]:
    """Those of the stream that got furthest, since a console may copy another."""
    last = process.last_step
    return [step for step in process.steps if last and step.origin == last.origin]


def _long_pause(process: Process) -> float | None:
    steps = [step for step in _latest_steps(process)[-_RECENT_STEPS:] if step.stamp]
    if len(steps) < _FEWEST_STEPS:
        return None
    usual = (steps[-1].when.earliest - steps[0].when.earliest) / (len(steps) - 1)
    return max(_SHORTEST_PAUSE_SECONDS, _LONG_PAUSE_STEPS * usual)
