"""Read the times of many lines that have them in the same place."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .blocks import Bytes
from .clock import DAY, DAYS_BEFORE_MONTH, EPOCHS, SECOND
from .shapes import TimeLayout

_NO_SUCH_DATE = -1000 * DAY
_UNITS = {"hour": 3600 * SECOND, "minute": 60 * SECOND, "second": SECOND}
_MASK_BY_DIGITS = (0, 0x00FF, 0xFFFF)
_SCALE_BY_DIGITS = (0, 10, 1)


class _DigitPlan(NamedTuple):
    """How to read a time two digits at a step. The first two pairs are the month and the day."""

    places: list[int]
    masks: NDArray[np.uint16]
    weights: NDArray[np.float64]
    dates: NDArray[np.int64]
    """By `month * 100 + day`, as the pairs give them."""


@lru_cache(maxsize=64)
def _date_table(month_scale: int, day_scale: int, fixed_month: int) -> NDArray[np.int64]:
    dates = np.full(100 * 100, _NO_SUCH_DATE)
    for month in range(1, 13) if month_scale else [fixed_month]:
        for day in range(1, 32) if day_scale else [1]:
            if max(month * month_scale, day * day_scale) < 100:
                dates[month * month_scale * 100 + day * day_scale] = (
                    DAYS_BEFORE_MONTH[month] + day - 1
                ) * DAY
    return dates


@lru_cache(maxsize=1024)
def _plan(layout: TimeLayout) -> _DigitPlan:
    """A lone digit is read as a pair that ends in 0, so it comes out ten times too large."""
    pairs = {"month": (0, 0), "day": (0, 0)}
    weights = []
    for field, start, end in layout.spans:
        if field in ("month", "day"):
            pairs[field] = (max(start, end - 2), min(2, end - start))
            continue
        end = min(end, start + 6)
        unit = _UNITS.get(field, 10 ** (6 - (end - start)))
        for at in range(start, end, 2):
            pairs[f"{field} {at}"] = (at, min(2, end - at))
            weights.append(unit * 10 ** (end - at) / 100)
    masks = np.array([[_MASK_BY_DIGITS[digits]] for _, digits in pairs.values()], np.uint16)
    month_scale, day_scale = (_SCALE_BY_DIGITS[pairs[field][1]] for field in ("month", "day"))
    dates = _date_table(month_scale, day_scale, 1 if month_scale else layout.month)
    return _DigitPlan([at for at, _ in pairs.values()], masks, np.array(weights), dates)


def _read_numbers(digits: Bytes, start: int, end: int) -> NDArray[np.int64]:
    return (digits[:, start:end] @ 10.0 ** np.arange(end - start)[::-1]).astype(np.int64)


def _read_epochs(digits: Bytes, spans: dict[str, tuple[int, int]]) -> NDArray[np.int64]:
    seconds = _read_numbers(digits, *spans["epoch"])
    is_time = (seconds >= EPOCHS.start) & (seconds < EPOCHS.stop)
    days = (seconds * is_time).astype("datetime64[s]").astype("datetime64[D]")
    months = days.astype("datetime64[M]")
    day_of_year = np.take(DAYS_BEFORE_MONTH, months.view(np.int64) % 12 + 1) + (days - months).view(np.int64)
    start, end = spans.get("fraction", (0, 0))
    end = min(end, start + 6)
    micros = seconds * SECOND % DAY + _read_numbers(digits, start, end) * 10 ** (6 - (end - start))
    return np.where(is_time, day_of_year * DAY + micros, _NO_SUCH_DATE)


def read_clocks(digits: Bytes, layout: TimeLayout) -> NDArray[np.int64]:
    """`Stamp.clock` of each row of digit values; negative where the date does not exist."""
    if "epoch" in (spans := {field: (start, end) for field, start, end in layout.spans}):
        return _read_epochs(digits, spans)
    plan = _plan(layout)
    pairs = np.empty((len(plan.places), len(digits)), np.uint16)
    for pair, at in zip(pairs, plan.places, strict=True):
        pair[:] = digits[:, at : at + 2].view("<u2")[:, 0] if at + 1 < digits.shape[1] else digits[:, at]
    pairs &= plan.masks
    pairs *= np.uint16(10 << 8 | 1)
    pairs >>= np.uint16(8)
    clocks: NDArray[np.int64] = np.einsum("p,pl->l", plan.weights, pairs[2:].astype(float)).astype(np.int64)
    clocks += plan.dates.take(pairs[0] * np.uint16(100) + pairs[1])
    return clocks
