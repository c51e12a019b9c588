"""Terminal colours as styled spans of plain text."""

import re
from typing import NamedTuple

from ..parsers.lines.decoding import strip_escapes

_COLOUR_CODE = re.compile(r"\x1b\[([0-9;:]{0,60})m")
_CUBE_STEPS = (0, 95, 135, 175, 215, 255)

Colour = str | int
"""One of the eight terminal colours by number, a theme's colour by name, or `#rrggbb`."""


class Style(NamedTuple):
    ink: Colour | None = None
    paper: Colour | None = None
    bold: bool = False
    underline: bool = False


class StyledSpan(NamedTuple):
    start: int
    end: int
    style: Style


PLAIN = Style()


def _rgb(red: int, green: int, blue: int) -> str:
    return f"#{min(red, 255):02x}{min(green, 255):02x}{min(blue, 255):02x}"


def _take_extended_colour(codes: list[int]) -> Colour | None:
    """What follows 38 or 48; `codes` is reversed."""
    mode = codes.pop() if codes else 0
    if mode == 2 and len(codes) >= 3:
        return _rgb(codes.pop(), codes.pop(), codes.pop())
    if mode != 5 or not codes:
        return None
    number = min(codes.pop(), 255)
    if number < 16:
        return number % 8
    if number >= 232:
        return _rgb(*[8 + 10 * (number - 232)] * 3)
    return _rgb(*(_CUBE_STEPS[(number - 16) // unit % 6] for unit in (36, 6, 1)))


def _apply(style: Style, parameters: str) -> Style:
    codes = [int(code or 0) for code in reversed(re.split(";|::?", parameters))]
    while codes:
        code = codes.pop()
        if code == 0:
            style = PLAIN
        elif code in (1, 22):
            style = style._replace(bold=code == 1)
        elif code in (4, 24):
            style = style._replace(underline=code == 4)
        elif 30 <= code <= 49 or 90 <= code <= 97 or 100 <= code <= 107:
            colour = _take_extended_colour(codes) if code % 10 == 8 else None if code % 10 == 9 else code % 10
            style = style._replace(ink=colour) if code // 10 in (3, 9) else style._replace(paper=colour)
    return style


def split_styles(text: str) -> tuple[str, list[StyledSpan]]:
    """The text without its escape sequences, and the parts of it that they style."""
    if "\x1b" not in text:
        return strip_escapes(text), []
    pieces: list[str] = []
    spans: list[StyledSpan] = []
    style, length = PLAIN, 0
    for number, part in enumerate(_COLOUR_CODE.split(text)):
        if number % 2:
            style = _apply(style, part)
        elif piece := strip_escapes(part):
            pieces.append(piece)
            if style != PLAIN:
                spans.append(StyledSpan(length, length + len(piece), style))
            length += len(piece)
    return "".join(pieces), spans
