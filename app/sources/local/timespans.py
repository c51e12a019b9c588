"""Roughly when a log was written, from its ends: enough to tell which files belong together."""

import re
from typing import NamedTuple

_TIME = re.compile(
    rb"(?:[IWEF](?:\d{4})?|\d{4}[-/]|\[)([01]\d)[-/]?([0-3]\d)[ T]"
    rb"([0-2]\d):([0-5]\d):([0-5]\d)(?:[.,](\d{1,6}))?"
)
_DAYS_BEFORE_MONTH = (0, 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)
_EDGE_BYTES = 8192


class TimeSpan(NamedTuple):
    """In seconds since New Year on the writer's clock, since glog gives no year."""

    first: float
    last: float

    def overlap(self, other: "TimeSpan") -> float:
        """Negative: the gap between them."""
        return min(self.last, other.last) - max(self.first, other.first)


def find_span(head: bytes, tail: bytes) -> TimeSpan | None:
    times = [
        (((_DAYS_BEFORE_MONTH[int(month)] + int(day)) * 24 + int(hour)) * 60 + int(minute)) * 60
        + float(b"%s.%s0" % (second, fraction))
        for month, day, hour, minute, second, fraction in _TIME.findall(
            head[:_EDGE_BYTES] + tail[-_EDGE_BYTES:]
        )
        if int(month) <= 12
    ]
    return TimeSpan(min(times), max(times)) if times else None
