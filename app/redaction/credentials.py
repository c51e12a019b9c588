"""Find secrets in text by the names beside them, their shape and their randomness, in linear time."""

import re
from collections.abc import Iterator

from ..base.phrases import Phrase
from .randomness import find_random
from .secret_names import HINT, Secrecy, is_secret, looks_generated, secrecy_of
from .shapes import Secret, find_shaped

_LONGEST_NAME = 100
_JUDGED_CHARACTERS = 200
"""A value is judged by its start, so that a long line of `key=key=...` is not scanned again and again."""
_NAME_CHARACTERS = b"abcdefghijklmnopqrstuvwxyz0123456789_.-"
_NAME_END = re.compile(rb"[a-z0-9_.-]*")
_QUOTE = r"""\\{0,3}["']"""
_ASSIGNMENT = re.compile(
    rf"""(?:{_QUOTE},\ ?{_QUOTE}value)?(?:{_QUOTE}\]?)?[ \t]{{0,80}}+(?:=>|:=|=(?!=)|:(?!:)|：)[ \t]{{0,80}}+
    | [ ]\.{{3,80}}+[ ]""",
    re.VERBOSE,
)
_NEXT_ITEM = re.compile(rf"{_QUOTE},\s{{0,80}}+(?=[bu]?{_QUOTE}(?!--))")
_NEXT_WORD = re.compile(r"[ \t]{1,80}+(?!--)")
_NEXT_COLUMN = re.compile(r"[ \t]{0,80}+[|│┃║][ \t]{0,80}+|[ \t]{2,80}+|\t")
_VALUE_FIELD = re.compile(
    r"""</(?:name|key)>(?:[^\n<]{0,80}+\n)?[^\n<]{0,120}+<(?:value|string)>  # Hadoop's XML
    | "[ ]value=(?=") | >(?=[^<\n]{1,200}+</)                                # other XML
    | ["']?[ ]{0,9}+\n[^\n]{0,120}?\bvalue:[ ]                               # Kubernetes, on the next line
    """,
    re.VERBOSE,
)
_ELEMENT_TEXT = re.compile(r"[^<\n]*")
_OPENING = re.compile(rf"(?:\[?[bu]?(?P<quote>{_QUOTE}))?(?:(?i:bearer|basic|token) +(?=\S))?")
_BARE = re.compile(r"""(?:[^\s"'\\,;&│┃║]|\\(?![nrt"'\\])|[,;&](?![\w.-]{1,40}=))*+""")
_QUOTED = {quote: re.compile(rf"(?:[^{quote}\\\n]|\\.)*+") for quote in "\"'"}
_NESTED = re.compile(r"""(?:[^\\\n]|\\(?!\\{0,2}["']))*+""")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_HEADER = re.compile(r"""[^\r\n"']*""")

_URL_USER = re.compile(r"://(?P<user>[^\s:/@\"']{0,200}+)(?::(?P<password>[^\s\"']{1,300})|(?=@))")
_PORT_AND_PATH = re.compile(r"\d{1,5}(?:[/,;?]|$)")
_PLAIN_HOST = re.compile(r"@[\w-]++(?:\.[\w.-]++|:\d++)(?!@)")


def find_secrets(text: str) -> Iterator[Secret]:
    """Find secrets by every means, the surest first. They may overlap."""
    yield from _named(text)
    yield from _in_urls(text)
    yield from find_shaped(text)
    yield from find_random(text)


def _named(text: str) -> Iterator[Secret]:
    lowered = text.encode("ascii", "replace").lower()  # one byte a character, so positions carry over
    at = 0
    while hint := HINT.search(lowered, at):
        before = lowered[max(at, hint.start() - _LONGEST_NAME) : hint.start()]
        start = hint.start() - (len(before) - len(before.rstrip(_NAME_CHARACTERS)))
        at = _end_of(_NAME_END, lowered, hint.end())
        if at - start <= _LONGEST_NAME and (found := _value_of(text, start, at)):
            yield found
            at = found.end


def _end_of(pattern: re.Pattern[str] | re.Pattern[bytes], text: str | bytes, start: int) -> int:
    return pattern.match(text, start).end()  # type: ignore[arg-type, union-attr]


def _value_of(text: str, name_start: int, name_end: int) -> Secret | None:
    name = text[name_start:name_end]
    if secrecy_of(name) is Secrecy.NONE:
        return None
    is_flag, is_variable = name.startswith("-"), name.isupper()
    separator = _separator(text, name_start, name_end)
    opening = separator and _OPENING.match(text, separator.end())
    if not separator or not opening:
        return None
    start, quote = opening.end(), opening["quote"]
    if not quote and separator[0].startswith("= "):
        return None  # an empty variable, and then the next word
    in_element = separator[0].endswith(">") and "=" not in separator[0]
    extent = (_QUOTED.get(quote) or _NESTED) if quote else _ELEMENT_TEXT if in_element else _BARE
    value = text[start : start + _JUDGED_CHARACTERS]
    value = value[: _end_of(extent, value, 0)]
    if not is_secret(
        name,
        value if quote else _without_closers(value),
        may_be_code=not (quote or is_flag or is_variable)
        and ("=" in separator[0] or separator[0][0] in _QUOTED),
    ):
        return None
    if extent is _BARE:
        extent = _unquoted_extent(text, name_start, name, separator[0])
    value = text[start : _end_of(extent, text, start)]
    return Secret(start, start + len(_without_closers(value) if extent is _BARE else value), name)


def _separator(text: str, name_start: int, name_end: int) -> re.Match[str] | None:
    """Find what stands between a name and its value: in an assignment, a list, a command or a table."""
    is_flag = text.startswith("-", name_start)
    is_in_pair = text[name_start:name_end].isupper() and text[name_start - 2 : name_start - 1] == "("
    kinds = [_ASSIGNMENT, _VALUE_FIELD, *[_NEXT_ITEM] * (is_flag or is_in_pair)]
    kinds.append(_NEXT_WORD if is_flag else _NEXT_COLUMN)
    return next(filter(None, (kind.match(text, name_end) for kind in kinds)), None)


def _unquoted_extent(text: str, name_start: int, name: str, separator: str) -> re.Pattern[str]:
    before = text[name_start - 1] if name_start else "\n"
    if separator == "=" and before in _QUOTED:
        return _QUOTED[before]
    if separator == "=" and before == "\n" and name.isupper():
        return _REST_OF_LINE  # `env` quotes nothing, whatever a value holds
    return _HEADER if name.lower().endswith("cookie") else _BARE


def _without_closers(value: str) -> str:
    return value.rstrip(",;)]}")


def _in_urls(text: str) -> Iterator[Secret]:
    at = 0
    while found := _URL_USER.search(text, at):
        at = found.end("user")
        if found["password"] is None:
            if looks_generated(found["user"]):
                yield Secret(*found.span("user"), Phrase("token in a URL"))
            continue
        rest, start = found["password"], found.start("password")
        is_port = _PORT_AND_PATH.match(rest)
        if "@" in rest and not is_port:
            # People leave `@` and `/` unescaped in passwords, and a path may hold `@` too.
            host = _PLAIN_HOST.search(rest)
            length = host.start() if host else rest.rfind("@")
        elif rest.endswith(("…", "...")) and not is_port and not found["user"].startswith("["):
            length = len(rest.rstrip("….")) if not rest[0].isdigit() else 0
        else:
            continue
        if is_secret("password", rest[:length], may_be_code=False):
            yield Secret(start, start + length, Phrase("password in a URL"))
        if looks_generated(found["user"]):
            yield Secret(*found.span("user"), Phrase("token in a URL"))
