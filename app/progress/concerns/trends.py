"""A pace or a loss that has become worse than the run's own past."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median, quantiles

from ...base.phrases import Phrase
from ...base.progress import Concern
from ..courses import RECENT_STRETCHES, Course, Reading
from ..wording import describe_number

_SLOWDOWN = 2.0
_FEWEST_STRETCHES = 8
_WINDOW, _LAST_LOSSES = 10, 5
"""Losses are judged by the ten, since one batch's says little."""
_DIVERGENCE, _SPIKE = 2.0, 2.5
_SHARE_GIVEN_BACK = 1 / 3
"""A loss near zero doubles all the time. It must also give back this much of all that it has gained."""
_CALM = 1.5
"""The highest loss of a calm window, over its median. Only a calm curve can be said to spike."""


def slowdown(course: Course) -> Concern | None:
    """Nearly every recent stretch is slow, which saving and evaluating now and then cannot explain."""
    stretches = course.stretches
    if len(stretches) < _FEWEST_STRETCHES + RECENT_STRETCHES:
        return None
    recent = quantiles(each.pace for each in stretches[-RECENT_STRETCHES:])
    start = len(stretches) - RECENT_STRETCHES
    while start > _FEWEST_STRETCHES and stretches[start - 1].pace * _SLOWDOWN**0.5 > recent[1]:
        start -= 1
    past = quantiles(each.pace for each in stretches[:start])
    # A quick start is a warm-up, or steps that were skipped: the past must be a fair part of the run.
    is_fair = 4 * sum(each.steps for each in stretches[:start]) > sum(
        each.steps for each in stretches[start:]
    )
    if not is_fair or recent[0] < _SLOWDOWN * past[2]:
        return None
    first = next(each.end for each in stretches[start:] if each.pace >= _SLOWDOWN * past[2])
    text = Phrase(
        "Since {place}, a step takes {now} s; it used to take {before} s",
        place=_place(first),
        now=describe_number(recent[1]),
        before=describe_number(past[1]),
    )
    return Concern(kind="slowdown", text=text, file=course.file, line=first.line.number)


def bad_loss(course: Course) -> Concern | None:
    if first := course.first_lasting_nan:
        return _loss_concern(
            course, first, Phrase("The loss is not a number since {place}", place=_place(first))
        )
    readings = _one_curve([each for each in course.readings if each.step.should_fall and not each.step.nan])
    losses = [each.step.loss or 0.0 for each in readings]
    if len(losses) < _WINDOW + _LAST_LOSSES or min(losses) < 0:
        return None
    return _divergence(course, readings, losses) or _spike(course, readings, losses)


def _one_curve(readings: list[Reading]) -> list[Reading]:
    """Without the summaries of epochs, and what came before a new fold or stage began to count."""
    # A bar draws one loss many times, which would make any curve look calm.
    readings = [next(same) for _, same in groupby(readings, key=_drawn_loss)]
    numbered = [each for each in readings if each.step.number is not None]
    readings = numbered if 2 * len(numbered) > len(readings) else readings
    restarts = [
        place
        for place, (before, after) in enumerate(pairwise(readings), 1)
        if (after.step.epoch or 0) < (before.step.epoch or 0)
        or (
            after.step.epoch == before.step.epoch and 2 * (after.step.number or 0) < (before.step.number or 0)
        )
    ]
    return readings[max(restarts, default=0) :]


def _drawn_loss(reading: Reading) -> object:
    return reading.step.loss if "%|" in reading.line.message else reading


def _divergence(course: Course, readings: Sequence[Reading], losses: list[float]) -> Concern | None:
    starts = range(0, len(losses) - _WINDOW - _LAST_LOSSES + 1, _LAST_LOSSES)
    best = min((losses[start : start + _WINDOW] for start in starts), key=max)
    floor = max(_DIVERGENCE * max(best), _given_back(losses, median(best)))
    if min(losses[-_LAST_LOSSES:]) <= floor or not floor:
        return None
    first = readings[max(place for place, loss in enumerate(losses) if loss <= floor) + 1]
    text = Phrase(
        "The loss diverges: it was down to {best}, rose at {place}, and is now {now}",
        best=describe_number(median(best)),
        place=_place(first),
        now=describe_number(losses[-1]),
    )
    return _loss_concern(course, first, text)


def _spike(course: Course, readings: Sequence[Reading], losses: list[float]) -> Concern | None:
    """The last one, in a curve that is calm for most of its length."""
    windows = [losses[start : start + _WINDOW] for start in range(0, len(losses) - _WINDOW + 1, _WINDOW)]
    if median(max(window) / (median(window) or 1) for window in windows) > _CALM:
        return None
    for place in range(len(losses) - 1, _WINDOW - 1, -1):
        before = losses[place - _WINDOW : place]
        if not losses[place] > _SPIKE * max(before) > 0:
            continue
        usual, reading = median(before), readings[place]
        # A running mean starts afresh with each epoch.
        same_epoch = int(reading.step.epoch or 0) == int(readings[place - 1].step.epoch or 0)
        if same_epoch and max(before) < _CALM * usual and losses[place] > _given_back(losses, usual):
            text = Phrase(
                "The loss spiked from {usual} to {peak} at {place}",
                usual=describe_number(usual),
                peak=describe_number(losses[place]),
                place=_place(reading),
            )
            return _loss_concern(course, reading, text)
    return None


def _given_back(losses: list[float], reached: float) -> float:
    return reached + _SHARE_GIVEN_BACK * (median(losses[:_LAST_LOSSES]) - reached)


def _place(reading: Reading) -> Phrase:
    step = reading.step
    if step.number is not None:
        return Phrase("step {step}", step=f"{step.number:,}")
    if step.epoch is not None:
        return Phrase("epoch {epoch}", epoch=f"{step.epoch:g}")
    return Phrase("line {line}", line=reading.line.number)


def _loss_concern(course: Course, reading: Reading, text: Phrase) -> Concern:
    return Concern(kind="loss", text=text, rank=course.rank, file=course.file, line=reading.line.number)
