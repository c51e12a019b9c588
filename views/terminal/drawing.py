"""Styles, marks and text for the screen.

Only the terminal's own colours are used, so that it suits a light and a dark one alike. A filled label is
reversed rather than given a background, so that it still stands out with NO_COLOR.
"""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from rich.console import Console
from rich.segment import Segment
from rich.style import Style as RichStyle
from rich.text import Text as RichText
from textual.strip import Strip as ScreenLine
from textual.widget import Widget

from ...viewmodel.ansi import Colour, Style
from ...viewmodel.cells import Cells
from ...viewmodel.ranks_standing import Standing

INKS = {
    "error": "red",
    "warning": "yellow",
    "success": "green",
    "accent": "blue",
    "muted": "dim",
    "neutral": "dim",
}
"""Rich's style for each colour that the view model names."""
MARKS: dict[Standing, tuple[str, str]] = {
    "cause": ("✗", "bold red"),
    "silent": ("◆", "bold magenta"),
    "concern": ("!", "bold yellow"),
    "victim": ("▲", "yellow"),
    "stopped": ("■", "dim"),
    "unseen": ("?", "dim"),
    "ends": ("○", "dim"),
    "fine": ("●", "green"),
    "running": ("●", "green"),
    "finished": ("✓", "green"),
}
_COLOURS = ("default", "red", "green", "yellow", "blue", "magenta", "cyan", "default")
"""Black and white would each vanish on some terminal."""
_BARS = "▁▂▃▄▅▆▇█"
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_CONSOLE = Console()


def ink(colour: Colour | None) -> str:
    if isinstance(colour, int):
        return _COLOURS[colour]
    # An exact colour was chosen for some other background.
    return INKS.get(colour or "", "")


@lru_cache(maxsize=256)
def rich_style(style: Style) -> RichStyle:
    colour = ink(style.ink) or ink(style.paper) or "none"
    return RichStyle.parse(colour) + RichStyle(bold=style.bold or None, underline=style.underline or None)


def mark(standing: Standing | None) -> RichText:
    return RichText(*MARKS[standing]) if standing else RichText(" ")


def label(words: str, style: str = "") -> RichText:
    return RichText.assemble((f" {words} ", f"reverse {style}"))


def joined(parts: Sequence[RichText | str], between: str = "  ") -> RichText:
    return RichText(between).join(RichText(part) if isinstance(part, str) else part for part in parts if part)


def fitted(text: RichText, width: int, pad: bool = False) -> RichText:
    """Cut a text to a width, with an ellipsis."""
    text = text.copy()
    text.truncate(max(1, width), overflow="ellipsis", pad=pad)
    return text


def spread(left: RichText, right: RichText, width: int) -> RichText:
    """Put one text at each end of a line. The right one goes if there is no room for both."""
    if left.cell_len + right.cell_len + 2 > width:
        return fitted(left, width)
    return RichText.assemble(fitted(left, width - right.cell_len, pad=True), right)


def wrapped(text: RichText, width: int) -> list[RichText]:
    """Break a text at its newlines, and where the log's own lines would wrap."""
    lines: list[RichText] = []
    for line in text.split("\n", allow_blank=True):
        lines += line.divide(Cells(line.plain).breaks(max(1, width))[1:])
    return lines


def sparkline(values: Sequence[float], width: int) -> str:
    """Draw values as bars of one character each. One that is no number is a `!`."""
    count = min(width, len(values))
    chosen = [values[(len(values) - 1) * at // max(1, count - 1)] for at in range(count)]
    finite = [value for value in chosen if math.isfinite(value)]
    low, high = min(finite, default=0), max(finite, default=0)
    step = (high - low) / (len(_BARS) - 1) or 1
    return "".join(_BARS[round((value - low) / step)] if math.isfinite(value) else "!" for value in chosen)


class Canvas(Widget):
    """A widget that draws a line at a time. All text reaches the terminal through here, as text alone."""

    ALLOW_SELECT = False

    def draw(self, y: int) -> RichText:
        raise NotImplementedError

    def render_line(self, y: int) -> ScreenLine:
        text = self.draw(y)
        base = self.rich_style + _CONSOLE.get_style(text.style or "none")
        segments = [
            Segment(_CONTROLS.sub(" ", _DIRECTION_MARKS.sub("", segment.text)), base + segment.style)
            for segment in text.render(_CONSOLE)
        ]
        return ScreenLine(segments).adjust_cell_length(self.size.width, self.rich_style)
