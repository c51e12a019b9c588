"""The training steps of one rank, and the pace that they show."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from ..parsers.lines.clock import SECOND
from ..parsers.lines.line import Line
from ..parsers.steps.model import Step

RECENT_STRETCHES = 12
_FEWEST_TICKS = 8
"""A stretch lasts this many ticks of its clock, or its length would be mostly rounding."""


class Reading(NamedTuple):
    step: Step
    line: Line


class Stretch(NamedTuple):
    """Some steps that were timed together."""

    end: Reading
    steps: int
    seconds: float

    @property
    def pace(self) -> float:
        return self.seconds / self.steps


@dataclass(frozen=True, eq=False)
class Course:
    file: str
    rank: int | None
    readings: list[Reading]

    @cached_property
    def numbered(self) -> list[Reading]:
        """Without Trainer's loss lines and the summaries of epochs."""
        return [each for each in self.readings if each.step.number is not None]

    @cached_property
    def advances(self) -> list[Reading]:
        """The first reading of each step, which a bar draws again and other ranks repeat."""
        steps = groupby(self.numbered or self.readings, key=lambda each: each.step.position)
        return [next(readings) for _, readings in steps]

    @property
    def last(self) -> Reading:
        return (self.numbered or self.readings)[-1]

    @property
    def loss_count(self) -> int:
        return sum(each.step.nan is not None for each in self.readings)

    @cached_property
    def first_lasting_nan(self) -> Reading | None:
        """Where the loss turned NaN for good."""
        first = None
        for reading in reversed(self.readings):
            if reading.step.nan is False:
                break
            first = reading if reading.step.nan else first
        return first

    @property
    def epoch(self) -> float | None:
        return next(
            (each.step.epoch for each in reversed(self.readings) if each.step.epoch is not None), None
        )

    @property
    def reach(self) -> tuple[bool, int, int]:
        """Orders courses by how far they got."""
        step = self.last.step
        return step.number is not None, int(step.epoch or 0) * self.counts_by_epoch, step.number or 0

    @property
    def total(self) -> int | None:
        """The last step's, or that of a bar which is drawn beside it."""
        last = self.last.step
        near = (each.step for each in reversed(self.numbered[-4:]))
        return next((step.total for step in near if step.total and step.total >= (last.number or 0)), None)

    @cached_property
    def counts_by_epoch(self) -> bool:
        """Its steps start again with each epoch. Within the first, a total beside the epoch suggests so."""
        steps = [each.step for each in self.advances]
        if any(_starts_again(before, after) for before, after in pairwise(steps)):
            return True
        epochs = {step.epoch for step in steps if step.epoch is not None}
        return len(epochs) == 1 and epochs.pop().is_integer() and self.total is not None

    @cached_property
    def stretches(self) -> list[Stretch]:
        stretches: list[Stretch] = []
        start: Reading | None = None
        for reading in self.numbered:
            if (timing := _timing(reading)) is None:
                continue
            now, tick = timing
            steps = self.steps_between(start.step, reading.step) if start else None
            began = _timing(start) if start else None
            if steps is None or began is None or steps < 0 or now < began[0] or tick != began[1]:
                start = reading
            elif steps and now - began[0] >= _FEWEST_TICKS * tick:
                stretches.append(Stretch(reading, steps, now - began[0]))
                start = reading
        return stretches

    @cached_property
    def seconds_per_step(self) -> float | None:
        """Lately, by the lines' clocks; else as the lines state it."""
        paces = [each.pace for each in self.stretches[-RECENT_STRETCHES:]]
        stated = [each.step.seconds for each in self.readings[-RECENT_STRETCHES:] if each.step.seconds]
        # One or two stretches may be mostly the warm-up.
        chosen = paces if len(paces) > 2 else stated or paces
        return float(f"{median(chosen):.4g}") if chosen else None

    def steps_between(self, first: Step, second: Step) -> int | None:
        """None where epochs of unknown length lie between."""
        steps = (second.number or 0) - (first.number or 0)
        epochs = int(second.epoch or 0) - int(first.epoch or 0)
        if not epochs or not self.counts_by_epoch:
            return steps
        return steps + epochs * second.total if second.total else None


def _starts_again(before: Step, after: Step) -> bool:
    """Ranks that share a console also step back, but only a little."""
    if before.number is None or after.number is None:
        return False
    if int(after.epoch or 0) > int(before.epoch or 0):
        return after.number <= before.number
    return after.number + 1 < before.number / 2


def _timing(reading: Reading) -> tuple[float, float] | None:
    """Its time and its clock's tick, in seconds."""
    if reading.step.elapsed is not None:
        return reading.step.elapsed, 1.0
    stamp = reading.line.prefix.stamp
    return (stamp.clock / SECOND, stamp.precision_micros / SECOND) if stamp else None


def make_course(
    file: str, rank: int | None, readings: list[Reading], planned_steps: int | None, run_has_loss: bool
) -> Course:
    """Leave out the untitled bars that do not count training steps."""
    total = _training_bar_total(readings, planned_steps, run_has_loss)
    kept = [each for each in readings if not each.step.is_bare_bar or (total and each.step.total == total)]
    if any(each.step.elapsed is not None for each in kept):
        # Beside a bar, a count with no loss is an optimiser's or a scheduler's own.
        kept = [each for each in kept if each.step.elapsed is not None or each.step.nan is not None]
    return Course(file, rank, kept)


def _training_bar_total(
    readings: Sequence[Reading], planned_steps: int | None, run_has_loss: bool
) -> int | None:
    bars = {each.step.total: each for each in readings if each.step.is_bare_bar}
    if not bars or (planned_steps and planned_steps in bars):
        return planned_steps
    if any(each.step.number is not None and not each.step.is_bare_bar for each in readings):
        # Step lines count for themselves. A bar adds their total only if it counts along with them.
        agreeing = (
            bar.total
            for (bar, _), (step, _) in pairwise(readings)
            if bar.is_bare_bar and not step.is_bare_bar and step.number and step.number == bar.number
        )
        return next(agreeing, None)
    if not run_has_loss:
        last = next(each.step for each in reversed(readings) if each.step.is_bare_bar)
        return last.total if last.number != last.total else None
    # Bars that were over before the first loss prepared the data, and training's outlasts each evaluation's.
    first_loss = next((each.line.number for each in readings if each.step.nan is not None), 0)
    later = [bar for bar in bars.values() if bar.line.number >= first_loss] or list(bars.values())
    return max(later, key=lambda bar: bar.step.elapsed or 0).step.total
