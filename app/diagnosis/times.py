"""Put times that lack a year or a zone on one scale: seconds on the writer's wall clock."""

import math
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from ..parsers.lines.clock import SECOND, Stamp

DAY = 86_400
ZONE_STEP = 1800
WIDEST_ZONES = 26 * 3600
_UNIX_DAY = date(1970, 1, 1).toordinal()
_HALF_YEAR = 183 * DAY
UNDATED = (date(2024, 7, 1).toordinal() - _UNIX_DAY) * DAY
"""An anchor for logs that never give a year: in a leap year, so that 29 February exists."""


class Interval(NamedTuple):
    earliest: float = -math.inf
    latest: float = math.inf


@lru_cache(maxsize=4096)
def _midnight(year: int, month: int, day: int) -> int:
    return (date(min(max(year, 1), 9999), month, 1).toordinal() + day - 1 - _UNIX_DAY) * DAY


def seconds_of(stamp: Stamp, anchor: float) -> float:
    """A stamp without a year is put in the year that brings it nearest to the anchor."""
    of_day = stamp.micros_of_day / SECOND
    if stamp.year is not None:
        return _midnight(stamp.year, stamp.month, stamp.day) + of_day - (stamp.utc_offset_seconds or 0)
    year = 1970 + int(anchor / DAY / 365.2425)
    midnight = _midnight(year, stamp.month, stamp.day)
    if abs(midnight - anchor) > _HALF_YEAR:
        midnight = _midnight(year + (1 if midnight < anchor else -1), stamp.month, stamp.day)
    return midnight + of_day


def zone_part(difference: float, slack: float = 300) -> int:
    """The part of a difference between two clocks that zones explain, if that is nearly all of it."""
    zone = round(difference / ZONE_STEP) * ZONE_STEP
    return zone if abs(difference - zone) <= slack and abs(zone) <= WIDEST_ZONES else 0
