"""Times as logs write them, and when two stretches of time belong to different runs."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

SECOND = 1_000_000
DAY = 86_400 * SECOND
YEAR = 366 * DAY
MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
DAYS_BEFORE_MONTH = (0, 0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335)
_START_OF_A_LEAP_YEAR = datetime(2000, 1, 1)

SEPARATE_SECONDS = 600
"""Logs that begin this long after others fell silent are of another run."""
EPOCHS = range(1_000_000_000, 2_200_000_000)
"""The seconds since 1970 that are taken for a time: the years 2001 to 2039."""
ZONE_STEP_SECONDS = 1800
WIDEST_ZONES_SECONDS = 26 * 3600


class Stamp(NamedTuple):
    year: int | None
    month: int
    day: int
    micros_of_day: int
    precision_micros: int
    utc_offset_seconds: int | None = None

    @property
    def clock(self) -> int:
        """Microseconds into a 366-day year: comparable between lines that state a year and glog's."""
        return (DAYS_BEFORE_MONTH[self.month] + self.day - 1) * DAY + self.micros_of_day


def describe_clock(clock: int) -> str:
    """`MM-DD HH:MM:SS.ffffff` for a `Stamp.clock`, or for an index time, which adds whole years."""
    seconds, fraction = divmod(clock % YEAR, SECOND)
    return f"{_describe_second(seconds)}.{fraction:06}"


def describe_stamp(stamp: Stamp) -> str:
    """With the year and the fraction only if they were written."""
    return (f"{stamp.year}-" if stamp.year else "") + describe_clock(stamp.clock).removesuffix(".000000")


@lru_cache(maxsize=4096)
def _describe_second(seconds: int) -> str:
    return f"{_START_OF_A_LEAP_YEAR + timedelta(seconds=seconds):%m-%d %H:%M:%S}"


def zone_part(seconds: float, slack: float = 300) -> int:
    """The part of a difference between two clocks that zones explain, if that is nearly all of it."""
    zone = round(seconds / ZONE_STEP_SECONDS) * ZONE_STEP_SECONDS
    return zone if abs(seconds - zone) <= slack and abs(zone) <= WIDEST_ZONES_SECONDS else 0


def are_separate_runs(gap_seconds: float, seconds_between_starts: float) -> bool:
    """Whether logs with such a gap between them are of two runs, and not of one job's hosts in two zones."""
    if gap_seconds <= SEPARATE_SECONDS:
        return False
    return gap_seconds > DAY / SECOND or not zone_part(seconds_between_starts)
