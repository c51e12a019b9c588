"""Round numbers for axes, and heights for values of any size."""

import math
from typing import NamedTuple

import numpy as np

from .metrics.series import Floats

_LARGEST, _SMALLEST_SPAN, _FARTHEST_OUT_OF_VIEW = 1e300, 1e-300, 1000


def round_step(least: float) -> float:
    """The first of …, 0.5, 1, 2, 5, 10, 20, … that is no less."""
    power: float = 10.0 ** math.floor(math.log10(least))
    return next(power * each for each in (1, 2, 5, 10, 20) if power * each >= least)


def whole_step(least: float) -> int:
    return round(round_step(max(1, least)))


class Scale(NamedTuple):
    """Puts values between 0 and 1. Qt's transforms fail on the range of a loss that has exploded."""

    low: float
    high: float

    @classmethod
    def around(cls, values: Floats) -> "Scale":
        """`values` are finite."""
        values = np.clip(values, -_LARGEST, _LARGEST)
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        if high - low > max(abs(high) * 1e-9, _SMALLEST_SPAN):
            return cls(low, high)
        margin = abs(high) / 10 if abs(high) > _SMALLEST_SPAN else 1
        return cls(low - margin, high + margin)

    def heights(self, values: Floats) -> Floats:
        """NaN for a value that is not finite."""
        with np.errstate(over="ignore"):
            heights = (np.clip(values, -_LARGEST, _LARGEST) - self.low) / (self.high - self.low)
        heights = np.clip(heights, -_FARTHEST_OUT_OF_VIEW, _FARTHEST_OUT_OF_VIEW)
        return np.where(np.isfinite(values), heights, np.nan)

    def ticks(self, most: float) -> list[tuple[float, str]]:
        span = self.high - self.low
        step = round_step(span / most)
        numbers = range(
            math.ceil((self.low - span / 20) / step), math.floor((self.high + span / 20) / step) + 1
        )
        if len(numbers) < 2:
            return [(0, f"{self.low:.3g}"), (1, f"{self.high:.3g}")]
        digits = 6 if max(abs(numbers[0]), abs(numbers[-1])) < 1e5 else 11
        return [((n * step - self.low) / span, f"{n * step:.{digits}g}") for n in numbers]
