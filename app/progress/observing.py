"""Gather what the excerpts and samples of one attempt show of its progress."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..config.steps import step_reader
from ..diagnosis.model import Diagnosis, Identity
from ..parsers.lines.excerpt import Excerpt
from ..parsers.lines.line import Line
from ..parsers.steps.model import Saved, Step
from .courses import Course, Reading, make_course

_BARS_READ_WHOLE = 8
"""Of a log's earlier bars, only the last state counts."""


class _Said(NamedTuple):
    step: Step | None
    saved: Saved | None
    planned_steps: int | None


class SaveLine(NamedTuple):
    saved: Saved
    line: Line


@dataclass
class SeenLog:
    """The lines of one log that were read, in order. There are gaps between them."""

    file: str
    lines: list[Line]
    modified: float | None
    saves: list[SaveLine] = field(default_factory=list)
    step_lines: set[int] = field(default_factory=set)


@dataclass
class Observations:
    logs: list[SeenLog] = field(default_factory=list)
    courses: list[Course] = field(default_factory=list)
    """One for each rank, and one for each log's steps of no known rank."""
    last_timed_lines: dict[int | None, Line] = field(default_factory=dict)
    """By rank."""
    planned_steps: int | None = None

    @property
    def furthest(self) -> Course | None:
        return max(self.courses, key=lambda course: (course.reach, len(course.readings)), default=None)


class Observer:
    """Remembers what each message said, since a tailed run shows most of them again."""

    def __init__(self) -> None:
        self._said: dict[str, _Said] = {}

    def observe(self, excerpts: Sequence[Excerpt], diagnosis: Diagnosis) -> Observations:
        earlier, self._said = self._said, {}
        seen = Observations(logs=[_seen_log(excerpt, diagnosis) for excerpt in excerpts])
        readings: dict[tuple[str, int | None], list[Reading]] = defaultdict(list)
        for log in seen.logs:
            redrawn = {
                line.number
                for line in [each for each in log.lines if "\r" in each.message][-_BARS_READ_WHOLE:]
            }
            for line, identity in _with_writers(log, diagnosis):
                said = self._said.get(line.message) or earlier.get(line.message) or _read(line.message)
                self._said[line.message] = said
                rank = identity.rank
                steps = step_reader().steps(line.message) if line.number in redrawn else [said.step]
                for step in filter(None, steps):
                    rank = step.rank if identity.rank is None else identity.rank
                    readings[log.file, rank].append(Reading(step, line))
                    log.step_lines.add(line.number)
                if said.saved:
                    log.saves.append(SaveLine(said.saved, line))
                seen.planned_steps = said.planned_steps or seen.planned_steps
                if line.prefix.stamp and identity.label != "launcher":
                    _keep_later(seen.last_timed_lines, rank, line)
        has_loss = any(each.step.nan is not None for found in readings.values() for each in found)
        courses = (make_course(*key, found, seen.planned_steps, has_loss) for key, found in readings.items())
        seen.courses = _without_echoes([course for course in courses if course.readings])
        return seen


def _read(message: str) -> _Said:
    reader = step_reader()
    return _Said(reader.last(message), reader.checkpoint(message), reader.planned_steps(message))


def _seen_log(excerpt: Excerpt, diagnosis: Diagnosis) -> SeenLog:
    lines = sorted((*excerpt.lines, *excerpt.sample), key=lambda line: line.number)
    if (numbers := diagnosis.attempt_lines.get(excerpt.file)) is not None:
        lines = [line for line in lines if line.number in numbers]
    return SeenLog(excerpt.file, lines, excerpt.modified)


def _with_writers(log: SeenLog, diagnosis: Diagnosis) -> Iterator[tuple[Line, Identity]]:
    return ((line, diagnosis.identify(log.file, line.prefix.tag, line.prefix.tid)) for line in log.lines)


def _keep_later(lines: dict[int | None, Line], rank: int | None, line: Line) -> None:
    known = lines.get(rank)
    if known is None or (known.prefix.stamp or ())[1:4] <= (line.prefix.stamp or ())[1:4]:
        lines[rank] = line


def _without_echoes(courses: list[Course]) -> list[Course]:
    """Of a rank's own log and a console's copy of it, keep the one that tells more."""
    best: dict[int | str, Course] = {}
    for course in sorted(courses, key=lambda course: (course.reach, len(course.readings))):
        best[course.file if course.rank is None else course.rank] = course
    return sorted(best.values(), key=lambda course: (course.rank is None, course.rank or 0))
