"""A place in one stream's lines, shared by the readers of each kind of block."""

import re
from collections.abc import Sequence

from ..lines.line import Line
from ..stacks.folding import Folder
from ..stacks.frames import FrameFormats

_FILLER = re.compile(r'[\s\-=*|+"`]*(?:\d+ -{4,})?$')


def is_filler(line: Line) -> bool:
    """Blank, or a rule."""
    return _FILLER.match(line.message) is not None


def indent_of(line: Line) -> int:
    return len(line.message) - len(line.message.lstrip(" \t|"))


class Cursor:
    def __init__(self, lines: Sequence[Line], frames: FrameFormats, folder: Folder) -> None:
        self.lines = lines
        self.frames = frames
        self.folder = folder
        self.at = 0

    def peek(self, ahead: int = 0) -> Line | None:
        """None at the end, and where the excerpt leaves lines out."""
        place = self.at + ahead
        return self.lines[place] if place < len(self.lines) and not self.lines[place].skipped_before else None

    def take(self, count: int = 1) -> list[Line]:
        self.at += count
        return list(self.lines[self.at - count : self.at])

    def next_text(self) -> tuple[int, str]:
        """How many blank lines and rules come next, and the text behind them."""
        for ahead in range(8):
            if (line := self.peek(ahead)) is None:
                break
            if not is_filler(line):
                return ahead, line.message.strip(" \t|+")
        return 0, ""
