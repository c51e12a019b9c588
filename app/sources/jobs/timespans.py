"""Roughly when a log was written, from its ends: enough to tell which files belong together."""

import re
from typing import NamedTuple

from ...parsers.lines.clock import SECOND, Stamp

_TIME = re.compile(
    rb"(?:[IWEF](?:\d{4})?|\d{4}[-/]|\[)(0[1-9]|1[0-2])[-/]?([0-3]\d)[ T]"
    rb"([0-2]\d):([0-5]\d):([0-5]\d)(?:[.,](\d{1,6}))?"
)
_EDGE_BYTES = 8192


class TimeSpan(NamedTuple):
    """A log's first and last time, in seconds since New Year on its writer's clock: glog gives no year."""

    first: float
    last: float

    def overlap(self, other: "TimeSpan") -> float:
        """Seconds that both cover; if negative, the gap between them."""
        return min(self.last, other.last) - max(self.first, other.first)


def find_span(head: bytes, tail: bytes) -> TimeSpan | None:
    """The earliest and latest time in a log's first and last bytes."""
    found = _TIME.findall(head[:_EDGE_BYTES] + tail[-_EDGE_BYTES:])
    return TimeSpan(_seconds(*min(found)), _seconds(*max(found))) if found else None


def _seconds(month: bytes, day: bytes, hour: bytes, minute: bytes, second: bytes, fraction: bytes) -> float:
    of_day = (int(hour) * 60 + int(minute)) * 60 + int(second)
    micros = of_day * SECOND + int(fraction.ljust(6, b"0"))
    return Stamp(None, int(month), int(day), micros, precision_micros=1).clock / SECOND
