"""Find the checkpoint to resume from, and the work that would be done again."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..base.progress import Checkpoint
from ..config.steps import step_reader
from ..diagnosis.model import Diagnosis
from ..parsers.lines.excerpt import Excerpt
from ..parsers.steps.model import Step
from .courses import Course
from .observing import Observations, SaveLine, SeenLog

_FAILED_SAVE = r"(?i)\bsav(e|ing)|_save|serializ|no space left|quota exceeded"


class SavePoint(NamedTuple):
    checkpoint: Checkpoint
    steps_since: int | None = None


def saves_in(excerpts: Iterable[Excerpt]) -> Iterator[tuple[str, int, Checkpoint]]:
    """The file and line of each checkpoint that the excerpts show, in all attempts."""
    for excerpt in excerpts:
        for line in excerpt.lines:
            if (saved := step_reader().checkpoint(line.message)) and not saved.resumed:
                yield excerpt.file, line.number, Checkpoint(path=saved.path, step=saved.step)


def find_save_point(seen: Observations, diagnosis: Diagnosis, is_saving: bool) -> SavePoint | None:
    """The newest checkpoint that was written whole, and before any NaN."""
    log = max(
        seen.logs,
        key=lambda log: (any(not each.saved.resumed for each in log.saves), len(log.saves)),
        default=None,
    )
    if log is None or not log.saves:
        return None
    own = (course for course in seen.courses if course.file == log.file)
    course = max(own, key=lambda course: len(course.readings), default=None)
    occasions = list(_occasions(log, course))
    incident = diagnosis.first_incident
    hung_saving = is_saving and diagnosis.verdict.outcome != "ok"
    was_cut_short = hung_saving or (incident is not None and re.search(_FAILED_SAVE, incident.text))
    if was_cut_short and _is_unconfirmed(occasions[-1], log):
        occasions.pop()
    if course and (spoilt := course.first_lasting_nan):
        occasions = [group for group in occasions if group[0].line.number < spoilt.line.number]
    if not occasions:
        return None
    # A final model, or a copy of the best, is often saved right after the checkpoint proper.
    save = max(
        reversed(occasions[-1]), key=lambda each: (each.saved.step is not None, each.saved.path is not None)
    )
    before = _step_before(save, log, course)
    number = save.saved.step
    # `checkpoint-30` may count epochs.
    if before and (number is None or (before.epoch is not None and abs(number - before.epoch) <= 1)):
        number = before.number
    return SavePoint(
        Checkpoint(path=save.saved.path, step=number), _steps_since(number, before, seen.furthest)
    )


def _is_unconfirmed(occasion: list[SaveLine], log: SeenLog) -> bool:
    """The log says that saving began, and no later step or line shows that it ended."""
    is_last = max(log.step_lines, default=0) <= occasion[-1].line.number
    return is_last and all(step_reader().phase(each.line.message) == "saving" for each in occasion)


def _occasions(log: SeenLog, course: Course | None) -> Iterator[list[SaveLine]]:
    """Group the lines that speak of one save: no new step and no unread line lies between them."""
    places = {line.number: place for place, line in enumerate(log.lines)}
    steps = [each.line.number for each in course.advances] if course else []
    group = log.saves[:1]
    for save in log.saves[1:]:
        first, second = group[-1].line.number, save.line.number
        all_read = places[second] - places[first] == second - first
        if not all_read or bisect_left(steps, first + 1) < bisect_left(steps, second + 1):
            yield group
            group = []
        group.append(save)
    yield group


def _step_before(save: SaveLine, log: SeenLog, course: Course | None) -> Step | None:
    """None if a later step may lie among unread lines."""
    if course is None or save.saved.resumed:
        return None
    number = save.line.number
    count = bisect_left(course.numbered, number + 1, key=lambda each: each.line.number)
    if not count:
        return None
    step, line = course.numbered[count - 1]
    first, second = (
        bisect_left(log.lines, each, key=lambda line: line.number) for each in (line.number, number)
    )
    return step if second - first == number - line.number else None


def _steps_since(number: int | None, before: Step | None, course: Course | None) -> int | None:
    if course is None or (last := course.last.step).number is None:
        return None
    if course.counts_by_epoch:
        steps = course.steps_between(before, last) if before else None
    else:
        steps = None if number is None else last.number - number
    return steps if steps is not None and steps >= 0 else None
