"""Read one printed frame, by the table of `resources/stacks.toml`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..lines.line import Line
from .model import Frame
from .symbols import clean_symbol

TOP_LEVEL = "<module>"
_WRAPPED_PLACE = re.compile(r"(?:^| )(?:at|from) (\S+)$")
_MOST_LINES_OF_A_FRAME = 50


@dataclass(frozen=True)
class FrameFormat:
    style: str
    pattern: str
    python: bool = False
    """The symbol is a Python function's name, which needs no demangling."""
    location: str = ""
    """For frames that print none."""

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def read(self, text: str, number: int) -> Frame | None:
        if (found := self.compiled.match(text)) is None:
            return None
        fields = found.groupdict("")
        symbol = fields.get("symbol", "")
        location = ":".join(filter(None, (fields.get("path"), fields.get("line"))))
        name = (symbol or TOP_LEVEL) if self.python else clean_symbol(symbol)
        return Frame(name, location or self.location, text.strip(" \t│"), (number,))


class FrameFormats:
    def __init__(self, formats: Sequence[FrameFormat]) -> None:
        self._formats = tuple(formats)
        self._by_style: dict[str, list[FrameFormat]] = {}
        for each in formats:
            self._by_style.setdefault(each.style, []).append(each)

    def read(self, line: Line, *styles: str) -> Frame | None:
        """The frame that the line prints in one of these styles."""
        for style in styles:
            for each in self._by_style[style]:
                if frame := each.read(line.message, line.number):
                    return frame
        return None

    def is_frame(self, text: str) -> bool:
        """Whether the text looks like a frame, in any style."""
        return self._any_style.match(text) is not None

    @cached_property
    def _any_style(self) -> re.Pattern[str]:
        unnamed = (re.sub(r"\(\?P<\w+>", "(?:", each.pattern) for each in self._formats)
        return re.compile("|".join(f"(?:{pattern})" for pattern in unnamed))


def extend(frame: Frame, line: Line) -> Frame:
    """The frame with one more of its lines: its source text, or the rest of a wrapped one."""
    text = line.message.strip()
    if len(frame.lines) > _MOST_LINES_OF_A_FRAME:
        return frame
    place = None if frame.location else _WRAPPED_PLACE.search(text[-600:])
    location = place[1] if place else frame.location
    return Frame(frame.symbol, location, f"{frame.text}\n{text}", (*frame.lines, line.number))
