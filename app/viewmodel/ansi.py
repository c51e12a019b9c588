"""Terminal colours as styled spans of plain text."""

import re
from typing import TYPE_CHECKING, NamedTuple

from ..parsers.lines.decoding import strip_escapes

if TYPE_CHECKING:
    from rich.color import Color

_COLOUR_CODE = re.compile(r"(\x1b\[[0-9;:]{0,60}m)")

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


def split_styles(text: str) -> tuple[str, list[StyledSpan]]:
    """Give the text without its escape sequences, and the parts of it that they style."""
    if "\x1b" not in text:
        return strip_escapes(text), []
    from rich.ansi import AnsiDecoder

    # Rich gets only the codes: from the text it would drop control characters, and all before a `\r`.
    decoder, plain, spans = AnsiDecoder(), "", []
    for number, part in enumerate(_COLOUR_CODE.split(text)):
        if number % 2:
            decoder.decode_line(re.sub("::?", ";", part))
        elif piece := strip_escapes(part):
            now = decoder.style
            style = Style(_colour(now.color), _colour(now.bgcolor), bool(now.bold), bool(now.underline))
            if style != Style():
                spans.append(StyledSpan(len(plain), len(plain) + len(piece), style))
            plain += piece
    return plain, spans


def _colour(colour: "Color | None") -> Colour | None:
    if colour is None or colour.is_default:
        return None
    if colour.number is not None and colour.number < 16:
        return colour.number % 8  # a theme has no separate bright colours
    return colour.get_truecolor().hex
