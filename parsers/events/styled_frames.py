"""The frames of a traceback as Rich draws them in a box, and as IPython lists them."""

import re
from dataclasses import replace

from ..lines.line import Line
from ..stacks.frames import extend
from ..stacks.model import Frame
from .cursor import Cursor, is_filler
from .model import Event

_SOURCE = re.compile(r"[^│]{0,20}[│╰]|\s*(?:(?:-*> *)?\d+(?: |$)|\(\.\.\.\)|\[\.\.\. skipping )")
_MOST_STRAYS, _MOST_BREAKS = 4, 12


def _styled_frame(cursor: Cursor, line: Line, following: Line | None) -> Frame | None:
    frame = cursor.frames.read(line, "rich", "ipython")
    if frame and following and frame.text.endswith(" in"):  # A long path pushes the name to the next line.
        return replace(frame, symbol=following.message.strip(" │"))
    return frame


def is_styled(cursor: Cursor, behind_header: Line) -> bool:
    """Whether the traceback whose header was just taken is of either style."""
    lines = filter(None, (behind_header, cursor.peek(cursor.next_text()[0])))
    return "─" in behind_header.message or any(cursor.frames.read(line, "ipython") for line in lines)


def read_styled_frames(
    cursor: Cursor, event: Event, frames: list[Frame], behind_header: Line, exception: re.Pattern[str]
) -> Line | None:
    """Adds to `frames`, and returns the exception's line, which it does not take."""
    frames += filter(None, [_styled_frame(cursor, behind_header, None)])
    strays = 0
    while (line := cursor.peek()) is not None and strays < _MOST_STRAYS:
        if frame := _styled_frame(cursor, line, cursor.peek(1)):
            frames.append(frame)
        elif is_filler(line) or _SOURCE.match(line.message):
            if frames and line.message.strip(" │╰─╯"):
                frames[-1] = extend(frames[-1], line)
        elif not line.prefix.format and exception.match(line.message):
            return line
        else:
            strays += 1
            cursor.take()
            continue
        event.lines += cursor.take()
        strays = 0
    cursor.at -= strays
    return None


def take_wrapped(cursor: Cursor, first: Line) -> list[Line]:
    """The rest of a message that Rich broke at the box's width, which leaves a space at each break."""
    rest: list[Line] = []
    last = first
    while last.message.endswith(" ") and len(rest) < _MOST_BREAKS:
        line = cursor.peek()
        if line is None or line.prefix.format or is_filler(line) or "Traceback" in line.message:
            break
        rest += cursor.take()
        last = line
    return rest
