"""Rewrite a regular expression on one line of text as one on a block of UTF-8 lines."""

import re
from typing import NamedTuple

from .matching import UnsupportedPattern

_TOKEN = re.compile(r"(\\x[0-9a-fA-F]{2}|\\.|\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*\]|.)([*+]?)", re.DOTALL)
_WITHIN_A_LINE = {r"\s": r"[^\S\r\n]", r"\W": r"[^\w\r\n]", r"\D": r"[^\d\r\n]", "$": r"\r?$"}
_MAY_BE_A_NEWLINE = re.compile(r"(?<!\\)(?:\\\\)*\\(?:[sWDnvRHN0-7]|t-|x0)|\[:|\n")
_ONE_CHARACTER = r"(?:[^\n\x80-\xbf][\x80-\xbf]*)"


class BlockExpression(NamedTuple):
    expression: bytes
    may_cross_lines: bool
    """Its matches are only candidates."""
    may_repeat: bool
    """It can match a line more than once."""


def _rewrite(token: str, is_repeated: bool, ignore_case: bool) -> str:
    if token in (r"\A", r"\Z", r"\z") or (not token.isascii() and token.startswith("[")):
        raise UnsupportedPattern(token)
    if not token.isascii():
        letter = token[-1]
        return (
            f"(?:{'|'.join(sorted({letter, letter.lower(), letter.upper()} if ignore_case else {letter}))})"
        )
    if token == "." and not is_repeated:
        return _ONE_CHARACTER
    token = _WITHIN_A_LINE.get(token, token)
    if token.startswith("[^"):
        token = rf"[^\n{token[2:]}" if token[2] not in "]-" else rf"[^\n\{token[2:]}"
    takes_wide_characters = token.startswith("[^") or token == r"\S"
    return rf"(?:{token}[\x80-\xbf]*)" if takes_wide_characters and not is_repeated else token


def for_blocks(source: str, ignore_case: bool) -> BlockExpression:
    """Raises UnsupportedPattern for what only a text engine can run."""
    if not source.isascii() and re.search(r"\\[wWbB]", source):
        raise UnsupportedPattern(source)
    tokens = _TOKEN.findall(source)
    crosses = bool(re.search(r"\(\?[a-z]*s", source)) or any(
        _MAY_BE_A_NEWLINE.search(token) and token not in _WITHIN_A_LINE and not token.startswith("[^")
        for token, _ in tokens
    )
    rewritten = "".join(_rewrite(token, bool(repeat), ignore_case) + repeat for token, repeat in tokens)
    if any(token == "$" for token, _ in tokens):
        return BlockExpression(rewritten.encode(), crosses, may_repeat=True)
    # Running on to the line's end makes an engine that reports every match report each line once.
    return BlockExpression(rf"(?:{rewritten})[^\n]*$".encode(), crosses, may_repeat=crosses)
