"""The frames of a traceback as Rich draws them in a box, and as IPython lists them."""

import re

from ..lines.line import Line
from ..stacks.frames import extend
from ..stacks.model import Frame
from .cursor import Cursor, is_filler
from .model import Event

_BOXED = re.compile(r"[^│]{0,20}│ ([^\s│❱]{1,1000}):(\d+) in(?: (\S+))? *│\s*$")
_CELL = re.compile(
    r"Cell In ?\[\d+\], line \d+|Input In \[\d+\], in |(?:<ipython-input-|\S{0,200}ipykernel_)\S{1,200} in <"
)
_LISTED = re.compile(
    r"File (\S{1,1000}:\d+), in ([\w.<>]+)|(\S{1,1000}(?:\.py[cx]?|>)) in ([\w.<>]+)(?:\(|\s*$)"
)
_SOURCE = re.compile(r"[^│]{0,20}[│╰]|\s*(?:(?:-*> *)?\d+(?: |$)|\(\.\.\.\)|\[\.\.\. skipping )")
_MOST_STRAYS, _MOST_BREAKS = 4, 12


def _styled_frame(text: str, line: Line, following: Line | None) -> Frame | None:
    if boxed := _BOXED.match(text):
        # A long path pushes the function's name to the next line.
        symbol = boxed[3] or (following.message.strip(" │") if following else "")
        location = f"{boxed[1]}:{boxed[2]}"
    elif _CELL.match(text):
        symbol, location = "<module>", "<cell>"
    elif listed := _LISTED.match(text):
        symbol, location = listed[2] or listed[4], listed[1] or listed[3]
    else:
        return None
    return Frame(symbol, location, text.strip(" │"), (line.number,))


def is_styled(cursor: Cursor, behind_header: str) -> bool:
    """Whether the traceback whose header was just taken is of either style."""
    following = cursor.peek(cursor.next_text()[0])
    texts = (behind_header, following.message if following else "")
    return "─" in behind_header or any(_CELL.match(text) or _LISTED.match(text) for text in texts)


def read_styled_frames(
    cursor: Cursor, event: Event, frames: list[Frame], behind_header: str, exception: re.Pattern[str]
) -> Line | None:
    """Adds to `frames`, and returns the exception's line, which it does not take."""
    frames += filter(None, [_styled_frame(behind_header, event.lines[-1], None)])
    strays = 0
    while (line := cursor.peek()) is not None and strays < _MOST_STRAYS:
        if frame := _styled_frame(line.message, line, cursor.peek(1)):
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
