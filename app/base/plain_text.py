"""Make text from outside fit to show: harmless to a terminal, and no longer than there is room for."""

import re
import shlex

from ..parsers.lines.decoding import strip_escapes

_DIGITS = re.compile(r"([0-9]{1,18})")
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Without terminal escapes, and with other control characters spelled out. Tabs and newlines stay."""
    return _INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], strip_escapes(text))


def blank_controls(text: str) -> str:
    """For a row of a table: a space for each character that does not print, tabs and newlines too."""
    return "".join(each if each.isprintable() else " " for each in text)


def spreadsheet_cell(text: str) -> str:
    """Make text safe for a CSV file: a spreadsheet would run a cell that begins like a formula."""
    text = blank_controls(text)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts `workerlog.2` before `workerlog.10`."""
    return [int(part) if place % 2 else part for place, part in enumerate(_DIGITS.split(name))]


def clip(text: str, length: int) -> str:
    """The ellipsis also lets redaction know the first half of a secret."""
    return text if len(text) <= length else text[: length - 1] + "…"


def split_words(text: str) -> list[str]:
    """As a shell would, but a backslash is part of a Windows path. Raises ValueError on an open quote."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    return list(lexer)
