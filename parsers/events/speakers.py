"""The rank that a script puts before its own messages."""

import re

from ..lines.line import Line

_SPEAKER = re.compile(r"\[(?i:rank)[ :=_]{0,2}(\d{1,6})(?:/\d+)?\]")


def speaker_of(line: Line) -> int | None:
    """The rank that a script's own message begins with. In c10's messages that is a group's rank."""
    found = _SPEAKER.match(line.message) if line.prefix.format != "c10" else None
    return int(found[1]) if found else None
