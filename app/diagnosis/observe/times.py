"""Put times that lack a year or a zone on one scale: seconds on the writer's wall clock."""

import math
import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from ...parsers.lines.clock import SECOND, Stamp

DAY_SECONDS = 86_400
_UNIX_DAY = date(1970, 1, 1).toordinal()
_HALF_YEAR = 183 * DAY_SECONDS
UNDATED = (date(2024, 7, 1).toordinal() - _UNIX_DAY) * DAY_SECONDS
"""An anchor for logs that never give a year: in a leap year, so that 29 February exists."""
_TIME_IN_TEXT = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-([0-2]\d|3[01])[T_ ](\d\d):(\d\d):(\d\d)", re.ASCII)


class Interval(NamedTuple):
    """When something can have happened."""

    earliest: float = -math.inf
    latest: float = math.inf


@lru_cache(maxsize=4096)
def _midnight(year: int, month: int, day: int) -> int:
    return (date(min(max(year, 1), 9999), month, 1).toordinal() + day - 1 - _UNIX_DAY) * DAY_SECONDS


def seconds_of(stamp: Stamp, anchor: float) -> float:
    """The stamp in seconds. One without a year is put in the year that brings it nearest to the anchor."""
    of_day = stamp.micros_of_day / SECOND
    if stamp.year is not None:
        return _midnight(stamp.year, stamp.month, stamp.day) + of_day - (stamp.utc_offset_seconds or 0)
    year = 1970 + int(anchor / DAY_SECONDS / 365.2425)
    midnight = _midnight(year, stamp.month, stamp.day)
    if abs(midnight - anchor) > _HALF_YEAR:
        midnight = _midnight(year + (1 if midnight < anchor else -1), stamp.month, stamp.day)
    return midnight + of_day


def interval_of(stamp: Stamp, anchor: float) -> Interval:
    seconds = seconds_of(stamp, anchor)
    return Interval(seconds, seconds + stamp.precision_micros / SECOND)


def read_stamp(text: str) -> Stamp | None:
    """A time that a launcher gives inside a message, such as `2025-03-14_09:07:40`."""
    if (found := _TIME_IN_TEXT.match(text)) is None:
        return None
    year, month, day, hour, minute, second = map(int, found.groups())
    return Stamp(year, month, day, (hour * 3600 + minute * 60 + second) * SECOND, SECOND)
