"""Round numbers for axes, and heights for values of any size."""

import math
from typing import NamedTuple

import numpy as np

from ..parsers.lines.clock import DAY, SECOND, describe_clock
from .metrics.series import Floats

_LARGEST, _SMALLEST_SPAN, _FARTHEST_OUT_OF_VIEW = 1e300, 1e-300, 1000
_CLOCK_STEPS = [
    *(step * 1000 for step in (1, 2, 5, 10, 20, 50, 100, 200, 500)),
    *(step * unit * SECOND for unit in (1, 60) for step in (1, 2, 3, 5, 10, 15, 30)),
    *(step * 3600 * SECOND for step in (1, 2, 3, 6, 12)),
    DAY,
]


def round_step(least: float) -> float:
    """The first of …, 0.5, 1, 2, 5, 10, 20, … that is no less."""
    power: float = 10.0 ** math.floor(math.log10(least))
    return next(power * each for each in (1, 2, 5, 10, 20) if power * each >= least)


def whole_step(least: float) -> int:
    return round(round_step(max(1, least)))


def clock_ticks(start: float, stop: float, most: float) -> list[tuple[int, str]]:
    """Round times between two on a timebase, each with its label. A long span's labels have the date."""
    least = (stop - start) / max(1, most)
    step = next((each for each in _CLOCK_STEPS if each >= least), whole_step(least / DAY) * DAY)
    shown = slice(6, 18) if step < SECOND else slice(11) if stop - start > DAY else slice(6, 14)
    times = range(math.ceil(start / step) * step, int(stop) + 1, step)
    return [(time, describe_clock(time)[shown]) for time in times]


class Scale(NamedTuple):
    """Puts values between 0 and 1. Qt's transforms fail on the range of a loss that has exploded."""

    low: float
    high: float
    logarithmic: bool = False
    """Then `low` and `high` are powers of ten."""

    @classmethod
    def around(cls, values: Floats, logarithmic: bool = False) -> "Scale":
        """Fit a scale to finite values. It is linear after all if none of them is above 0."""
        if logarithmic and np.any(values > 0):
            return cls.around(np.log10(values[values > 0]))._replace(logarithmic=True)
        values = np.clip(values, -_LARGEST, _LARGEST)
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        if high - low > max(abs(high) * 1e-9, _SMALLEST_SPAN):
            return cls(low, high)
        margin = abs(high) / 10 if abs(high) > _SMALLEST_SPAN else 1
        return cls(low - margin, high + margin)

    def heights(self, values: Floats) -> Floats:
        """Place values on the scale; NaN for one that has no place there."""
        if self.logarithmic:
            with np.errstate(divide="ignore", invalid="ignore"):
                values = np.log10(values)
        with np.errstate(over="ignore"):
            heights = (np.clip(values, -_LARGEST, _LARGEST) - self.low) / (self.high - self.low)
        heights = np.clip(heights, -_FARTHEST_OUT_OF_VIEW, _FARTHEST_OUT_OF_VIEW)
        return np.where(np.isfinite(values), heights, np.nan)

    def ticks(self, most: float) -> list[tuple[float, str]]:
        span = self.high - self.low
        if self.logarithmic:
            return self._logarithmic_ticks(most)
        step = round_step(span / most)
        numbers = range(
            math.ceil((self.low - span / 20) / step), math.floor((self.high + span / 20) / step) + 1
        )
        if len(numbers) < 2:
            return [(0, f"{self.low:.3g}"), (1, f"{self.high:.3g}")]
        digits = 6 if max(abs(numbers[0]), abs(numbers[-1])) < 1e5 else 11
        return [((n * step - self.low) / span, f"{n * step:.{digits}g}") for n in numbers]

    def _logarithmic_ticks(self, most: float) -> list[tuple[float, str]]:
        span = self.high - self.low
        if span < 1:
            linear = Scale(10 ** min(self.low, 300), 10 ** min(self.high, 301))
            labels = [text for _, text in linear.ticks(most) if float(text) > 0]
        else:
            stride = whole_step(span / most)
            powers = range(math.floor(self.low / stride) * stride, min(308, math.ceil(self.high) + 1), stride)
            factors = (1, 2, 5) if 3 * span <= most else (1, 3) if 2 * span <= most else (1,)
            labels = [f"{factor * 10.0**power:.3g}" for power in powers for factor in factors]
        heights = self.heights(np.array(labels, np.float64)).tolist()
        return [
            (height, text) for height, text in zip(heights, labels, strict=True) if -0.05 <= height <= 1.05
        ]
