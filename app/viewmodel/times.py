"""Times as a user types them."""

import re

import numpy as np

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..parsers.lines.clock import DAY, DAYS_BEFORE_MONTH, SECOND, YEAR, describe_clock
from ..runs.snapshot import Snapshot

_TIME = re.compile(
    r"(?:(?:\d{4}[-/])?(?P<month>\d\d?)[-/]?(?P<day>\d\d)[ T]+)?"
    r"(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,](?P<fraction>\d+))?)?",
    re.ASCII,
)


def run_span(snapshot: Snapshot) -> tuple[int, int]:
    """The first and last time in the logs; both 0 if they have none."""
    first = np.zeros(1, np.int64)
    timebase = snapshot.timebase
    starts = [
        int(timebase.of_lines(number, first)[0]) for number, log in enumerate(snapshot.logs) if len(log)
    ]
    return min(starts, default=0), timebase.end


def parse_time(text: str, span: tuple[int, int], near: int) -> range:
    """The minute, second or moment that is meant. Of several days in `span`, the one nearest to `near`."""
    found = _TIME.fullmatch(text.strip().replace("：", ":"))
    if found is None or not (1 <= int(found["month"] or 1) <= 12 and 1 <= int(found["day"] or 1) <= 31):
        raise InputError(Phrase("{text} is not a time such as 04:02:33 or 12-25 04:02", text=repr(text)))
    if not span[1]:
        raise InputError(Phrase("These logs have no times"))
    fraction = (found["fraction"] or "")[:6]
    seconds = int(found["hour"]) * 3600 + int(found["minute"]) * 60 + int(found["second"] or 0)
    clock, period = seconds * SECOND + int(fraction.ljust(6, "0")), DAY
    length = 10 ** (6 - len(fraction)) if found["second"] else 60 * SECOND
    if found["month"]:
        clock, period = clock + (DAYS_BEFORE_MONTH[int(found["month"])] + int(found["day"]) - 1) * DAY, YEAR
    candidates = [near - near % period + clock + shift * period for shift in (-1, 0, 1)]
    start = min(candidates, key=lambda at: (max(span[0] - at - length, at - span[1], 0), abs(at - near)))
    return range(start, start + length)


def describe_time(time: range) -> str:
    """With its date, and as precise as it was typed."""
    text = describe_clock(time.start)
    return text[:11] if len(time) > SECOND else text[: 22 - len(str(len(time)))].rstrip(".")
