"""Add a run's progress, concerns and advice to its verdict."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..base.durations import describe_duration
from ..base.phrases import Phrase
from ..base.progress import Concern, JobState, Progress
from ..base.verdict import RankState, Verdict
from ..config.steps import step_reader
from ..diagnosis.model import Diagnosis
from ..parsers.lines.clock import describe_stamp
from ..parsers.lines.excerpt import Excerpt
from ..parsers.lines.line import Line
from ..parsers.steps.model import Phase
from ..sources.listing import Listing
from .advice import advise
from .checkpoints import find_save_point
from .concerns.errors import error_flood
from .concerns.ranks import ranks_behind, slow_ranks
from .concerns.trends import bad_loss, slowdown
from .courses import Course
from .observing import Observations, Observer
from .silence import Silence, longest_pause, signs_of_life

_PHASE_LINES = 32
"""How far from a log's end a line may still say what the job is doing."""


class ProgressAssessor:
    """Lives as long as a run is open."""

    def __init__(self, stall_after: float | None = None) -> None:
        self._observer, self._stall_after = Observer(), stall_after

    def assess(
        self, diagnosis: Diagnosis, excerpts: Sequence[Excerpt], listing: Listing, silence: Silence | None
    ) -> Verdict:
        """`silence` is what a watch has measured. Without it, the files' own times count."""
        verdict, seen = diagnosis.verdict, self._observer.observe(excerpts, diagnosis)
        progress = _read_progress(seen, diagnosis)
        if progress.last_modified is None:
            # A paste has no time, and a pipe is alive for as long as it is open.
            is_open = not listing.closed and any(file.piped for file in listing.files)
            silence = (silence or Silence()) if is_open else None
        elif silence is None:
            seconds = time.time() - progress.last_modified
            silence = Silence(
                seconds=seconds, longest_pause=longest_pause(seen), stall_after=self._stall_after
            )
        progress = replace(progress, state=_state(verdict, seen, progress, silence))
        save_point = find_save_point(seen, diagnosis, is_saving=progress.phase == "saving")
        progress = replace(progress, checkpoint=save_point and save_point.checkpoint)
        if progress.state != "running":
            progress = replace(progress, seconds_left=None)
        # While a log cannot be read, the silence may be our own.
        concerns = _concerns(seen, diagnosis, progress, None if listing.gaps else silence)
        courses = {course.rank: course for course in seen.courses}
        verdict = replace(
            verdict,
            progress=progress,
            concerns=tuple(filter(None, concerns)),
            ranks=tuple(_with_progress(each, courses.get(each.rank), seen) for each in verdict.ranks),
        )
        return replace(verdict, advice=advise(replace(diagnosis, verdict=verdict), save_point))


def _read_progress(seen: Observations, diagnosis: Diagnosis) -> Progress:
    verdict, last_lines = diagnosis.verdict, seen.last_timed_lines.values()
    telling = signs_of_life(diagnosis)
    times = (log.modified for log in seen.logs if not telling or log.file in telling)
    progress = Progress(
        phase=None if verdict.finished or verdict.outcome == "failed" else _phase(seen),
        last_output=_time_of(max(last_lines, key=lambda line: (line.prefix.stamp or ())[1:4], default=None)),
        last_modified=max(filter(None, times), default=None),
    )
    if (course := seen.furthest) is None:
        return progress
    step, epoch, total = course.last.step.number, course.epoch, course.total
    if (
        total is None
        and step is not None
        and not course.counts_by_epoch
        and step <= (seen.planned_steps or 0)
    ):
        total = seen.planned_steps
    return replace(
        progress,
        step=step,
        total_steps=total,
        epoch=int(epoch) if epoch is not None and epoch.is_integer() else epoch,
        seconds_per_step=course.seconds_per_step,
        seconds_left=_seconds_left(course, total),
    )


def _steps_left(course: Course, total: int | None) -> int | None:
    """Of the whole job; None if its end is not known."""
    step = course.last.step
    if step.number is None or not total:
        return None
    is_over = step.number == total and step.seconds_left == 0 and step.elapsed is None
    if is_over or not course.counts_by_epoch:
        return max(0, total - step.number)
    if step.epoch is None or step.total_epochs is None:
        return None
    return max(0, total - step.number + total * (step.total_epochs - int(step.epoch)))


def _seconds_left(course: Course, total: int | None) -> float | None:
    """The job's own estimate, unless that is a bar's, which knows only its epoch. Else ours."""
    step, steps_left = course.last.step, _steps_left(course, total)
    if step.seconds_left is not None and step.elapsed is None:
        return step.seconds_left
    if steps_left is None or not course.seconds_per_step:
        return None
    return round(steps_left * course.seconds_per_step)


def _phase(seen: Observations) -> Phase | None:
    """What some log has said since its last step began, and not yet said to be over."""
    reader = step_reader()
    since: dict[str, int] = {}
    for course in seen.courses:
        since[course.file] = max(since.get(course.file, 0), course.advances[-1].line.number)
    for log in seen.logs:
        if since and log.file not in since:
            continue
        for line in reversed(log.lines[-(_PHASE_LINES if since else 1) :]):
            if line.number < since.get(log.file, 0) or reader.ends_phase(line.message):
                break
            phase = reader.phase(line.message)
            # A bar leaves its line open, so the news of a save is often on it.
            if phase and (phase == "saving" or line.number not in log.step_lines):
                return phase
    return None


def _state(verdict: Verdict, seen: Observations, progress: Progress, silence: Silence | None) -> JobState:
    failure = verdict.first_failure
    goes_on_with_nan = failure is not None and failure.kind == "nan" and not verdict.finished
    if verdict.outcome != "ok" and not goes_on_with_nan:
        return "failed"
    course = seen.furthest
    at_last_step = course is not None and _steps_left(course, progress.total_steps) == 0
    if verdict.finished or (at_last_step and not progress.phase):
        return "failed" if failure else "finished"
    if silence is None or silence.is_stall(progress):
        return "finished" if at_last_step else "ends"
    return "running"


def _concerns(
    seen: Observations, diagnosis: Diagnosis, progress: Progress, silence: Silence | None
) -> Iterator[Concern | None]:
    verdict = diagnosis.verdict
    hosts = {each.rank: each.host for each in verdict.ranks}
    may_be_alive = progress.state in ("running", "ends") or verdict.outcome == "hung"
    is_quiet = may_be_alive and not verdict.finished and silence is not None and silence.is_unusual(progress)
    if silence and is_quiet:
        yield _quiet(seen, silence)
    if may_be_alive or (verdict.first_failure and verdict.first_failure.kind == "hang"):
        has_stopped = verdict.outcome != "ok" and all(each.ending != "running" for each in verdict.ranks)
        yield ranks_behind(seen, hosts, is_still=is_quiet or has_stopped)
    yield slow_ranks(seen, hosts)
    if seen.furthest:
        yield slowdown(seen.furthest)
    if seen.courses:
        yield bad_loss(max(seen.courses, key=lambda course: course.loss_count))
    yield error_flood(seen, diagnosis)


def _quiet(seen: Observations, silence: Silence) -> Concern | None:
    logs = [log for log in seen.logs if log.lines]
    log = max(logs, key=lambda log: (bool(log.step_lines), log.modified or 0), default=None)
    text = Phrase("No new line for {duration}", duration=describe_duration(silence.seconds))
    return Concern(kind="quiet", text=text, file=log.file, line=log.lines[-1].number) if log else None


def _with_progress(state: RankState, course: Course | None, seen: Observations) -> RankState:
    if state.rank is None and state.label:
        return state
    return replace(
        state,
        last_step=course.last.step.number if course else None,
        last_output=_time_of(seen.last_timed_lines.get(state.rank)),
        seconds_per_step=course.seconds_per_step if course else None,
    )


def _time_of(line: Line | None) -> str | None:
    stamp = line and line.prefix.stamp
    return describe_stamp(stamp) if stamp else None
