"""Find secrets in text by their shape, in linear time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..base.phrases import Phrase
from .secret_names import HINT, Secrecy, is_secret, looks_generated, secrecy_of


class Secret(NamedTuple):
    start: int
    end: int
    label: str
    """The setting's name, or what kind of thing was found."""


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
_NEXT_COLUMN = re.compile(r"[ \t]{2,80}+|\t| \| ")
_OPENING = re.compile(rf"(?:\[?[bu]?(?P<quote>{_QUOTE}))?(?:(?i:bearer|basic|token) +(?=\S))?")
_BARE = re.compile(r"""(?:[^\s"'\\,;&]|\\(?![nrt"'\\])|[,;&](?![\w.-]{1,40}=))*+""")
_QUOTED = {quote: re.compile(rf"(?:[^{quote}\\\n]|\\.)*+") for quote in "\"'"}
_NESTED = re.compile(r"""(?:[^\\\n]|\\(?!\\{0,2}["']))*+""")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_HEADER = re.compile(r"""[^\r\n"']*""")

_URL_USER = re.compile(r"://(?P<user>[^\s:/@\"']{0,200}+)(?::(?P<password>[^\s\"']{1,300})|(?=@))")
_PORT_AND_PATH = re.compile(r"\d{1,5}(?:[/,;?]|$)")
_PLAIN_HOST = re.compile(r"@[\w-]++(?:\.[\w.-]++|:\d++)(?!@)")
_SHAPES = (
    (
        Phrase("access token"),
        (
            "hf_",
            "gh",
            "github_",
            "glpat",
            "sk-",
            "xox",
            "AKIA",
            "ASIA",
            "AIza",
            "LTAI",
            "pypi-",
            "bce-v3",
        ),
        r"(?<![\w-])(hf_[A-Za-z0-9]{30,}|gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}"
        r"|sk-[\w-]{20,}|xox[abeprs]-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{35}|LTAI[A-Za-z0-9]{12,}"
        r"|pypi-[\w-]{50,}|bce-v3/[\w/-]{20,})",
    ),
    (Phrase("access token"), ("eyJ",), r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*)"),
    (Phrase("access token"), ("earer ",), r"\b[Bb]earer ((?=[A-Za-z]{0,40}[\d_-])[\w.~+/=-]{8,})"),
    (
        Phrase("webhook"),
        ("hook",),
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|/bot/v2/hook)/([\w/-]{8,})",
    ),
    (
        Phrase("password"),
        ("curl ",),
        r"\bcurl [^\n]{0,200}?(?:-u|--user)[ =]['\"]?[^\s:]{1,100}:([^\s'\"]+)",
    ),
    (Phrase("password"), ("sshpass",), r"\bsshpass +-p *['\"]?([^\s'\"]+)"),
    (Phrase("password"), ("密码", "密钥", "令牌"), r"(?:密码|密钥|令牌) ?[:：=] ?([!-~]+)"),
    (
        Phrase("private key"),
        ("PRIVATE KEY",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n)*+((?:[\w+/=\s\\:,]|-(?!-))++)",
    ),
)
"""A label, texts of which one must be present, and a pattern, which is compiled only then."""


def find_secrets(text: str) -> Iterator[Secret]:
    """In no order; they may overlap."""
    yield from _named(text)
    yield from _in_urls(text)
    for label, hints, pattern in _SHAPES:
        if any(hint in text for hint in hints):
            yield from (Secret(*found.span(1), label) for found in re.finditer(pattern, text, re.ASCII))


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
    separator = _ASSIGNMENT.match(text, name_end)
    if not separator and (is_flag or (is_variable and text[name_start - 2 : name_start - 1] == "(")):
        separator = _NEXT_ITEM.match(text, name_end)
    if not separator and (is_flag or is_variable):
        separator = (_NEXT_WORD if is_flag else _NEXT_COLUMN).match(text, name_end)
    opening = separator and _OPENING.match(text, separator.end())
    if not separator or not opening:
        return None
    start, quote = opening.end(), opening["quote"]
    if not quote and separator[0].startswith("= "):
        return None  # an empty variable, and then the next word
    extent = (_QUOTED.get(quote) or _NESTED) if quote else _BARE
    value = text[start : start + _JUDGED_CHARACTERS]
    value = value[: _end_of(extent, value, 0)]
    if not is_secret(
        name,
        value if quote else _without_closers(value),
        may_be_code=not (quote or is_flag or is_variable) and "=" in separator[0],
    ):
        return None
    if not quote:
        extent = _unquoted_extent(text, name_start, name, separator[0])
    value = text[start : _end_of(extent, text, start)]
    return Secret(start, start + len(_without_closers(value) if extent is _BARE else value), name)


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
