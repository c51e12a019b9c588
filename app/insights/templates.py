"""What a message says once its numbers, addresses and paths are masked."""

import re

from ..index.search import SearchPattern
from ..parsers.lines.decoding import last_drawn, strip_escapes

ADDRESSES = re.compile(rb"0x[0-9a-f]+")

_LONGEST = 240
_PATH_PART = r"[^\s/\\'\"(),;:=<>\[\]{}]"
_VARIABLE = re.compile(
    r"(?P<path>(?<![\w./\\~-])(?:"
    rf"(?:[a-z]+:/|~|\.\.?)?/{_PATH_PART}+(?:/{_PATH_PART}*)*"
    rf"|[A-Za-z]:(?:\\{_PATH_PART}*)+"
    rf"|[A-Za-z_][\w.-]*(?:(?:/[\w.-]+)+\.[A-Za-z]\w*|(?:/[\w.-]+){{2,}})"
    r"))"
    r"|(?P<id>0x[0-9a-fA-F]+|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"
    r"|\b(?![0-9]+(?:e[0-9]+)?\b)(?=[a-f]*[0-9])[0-9a-f]{8,}\b)"
    r"|(?P<number>(?:(?<![\w.])-)?[0-9]+(?:\.[0-9]+)*(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<bar>(?<=%\|)[^|]*(?=\|))"
    r"|(?P<gap>(?<=[\[(]) *(?=[0-9])|\s+)",
    re.ASCII,
)
_MASKS = {"path": "<path>", "id": "<id>", "number": "#", "bar": "", "gap": " "}
_COLOUR = r"\x1b\[[0-9;]*m"
_EXPRESSIONS = {
    "path": r"[^\s'\x22]*[/\\][^\s'\x22]*",
    "id": r"(?:0x)?[0-9a-fA-F-]+",
    "number": r"-?[0-9][0-9.]*(?:[eE][-+]?[0-9]+)?",
    "bar": r"[^|\n]*",
    "gap": rf"(?:[ \t]|{_COLOUR})*",
}
# Docker's JSON wrapper ends a message with the text `\n"`.
_END = rf"(?:[ \t\r]|{_COLOUR})*(?:$|\\n\x22)"


def last_state(message: str) -> str:
    return strip_escapes(last_drawn(message) if "\r" in message else message).strip()


def _mask(found: re.Match[str]) -> str:
    is_padding = found.lastgroup == "gap" and found.string[found.start() - 1] in "[("
    return "" if is_padding else _MASKS[found.lastgroup or ""]


def template_of(message: str) -> str:
    """Equal for messages that one print statement made. `nan` is kept: it is news."""
    return _VARIABLE.sub(_mask, last_state(message)[: 4 * _LONGEST])[:_LONGEST]


def pattern_for(message: str) -> SearchPattern:
    """Finds the lines like this one, whatever their prefix. Every search engine can run it."""
    text = last_state(message)
    if not text:
        return SearchPattern(r"^[ \t\r]*$", is_regex=True)
    parts, at = [], 0
    for found in _VARIABLE.finditer(text[: 4 * _LONGEST]):
        if found.start() > _LONGEST:
            break
        parts += [re.escape(text[at : found.start()]), _EXPRESSIONS[found.lastgroup or ""]]
        at = found.end()
    rest = text[at : max(at, _LONGEST)]
    is_whole = at + len(rest) == len(text)
    return SearchPattern("".join(parts) + re.escape(rest) + (_END if is_whole else ""), is_regex=True)
