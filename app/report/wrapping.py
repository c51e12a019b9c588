"""Wrap text to a terminal's width, where a Chinese character takes two cells."""

import re

from rich.cells import cell_len

_WIDE = "\u2e80-\u9fff\uff00-\uffef"
_UNBROKEN = re.compile(rf" ?[（“]?(?:[{_WIDE}]|[^ {_WIDE}]+)[，。；：、）”！？]*")
"""A word or a Chinese character, with the space before it and the punctuation that must stay beside it."""


def wrap(text: str, width: int) -> list[str]:
    """Break a line at spaces and between Chinese characters. Paths and links are never broken."""
    rows: list[str] = []
    for piece in _UNBROKEN.findall(text):
        if rows and cell_len(rows[-1] + piece) <= width:
            rows[-1] += piece
        else:
            rows.append(piece.lstrip())
    return rows


def pad(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))
