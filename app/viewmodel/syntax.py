"""The frames of a stack, highlighted."""

import re
from functools import lru_cache

from ..base.verdict import SourceFrame
from ..parsers.stacks.model import Frame
from .ansi import Style, StyledSpan
from .text import Text

_LONGEST_HIGHLIGHTED = 600
_INDENT = "  "
_PYTHON_FRAME = re.compile(
    r'\s*File "(?P<folder>[^"]*[/\\])?(?P<file>[^"]*)", line (?P<line>\d+),? in (?P<name>.*)'
)
_LAST_NAME = re.compile(r"~?\w+(?=(?:<[^<>]*>)?$)")
_MUTED, _NAME = Style("muted"), Style(4, bold=True)
_TOKEN_STYLES = {
    "Keyword": Style(5),
    "Operator.Word": Style(5),
    "Literal.String": Style(2),
    "Literal.Number": Style(6),
    "Name.Builtin": Style(6),
    "Name.Exception": Style(1),
    "Comment": _MUTED,
}


@lru_cache(maxsize=4096)
def _highlight(code: str, python: bool) -> tuple[StyledSpan, ...]:
    from pygments.lexers import get_lexer_by_name

    lexer = get_lexer_by_name("python" if python else "cpp")
    spans = []
    for start, token, value in lexer.get_tokens_unprocessed(code[:_LONGEST_HIGHLIGHTED]):
        name = ".".join(token)
        style = next((style for kind, style in _TOKEN_STYLES.items() if name.startswith(kind)), None)
        if style and value:
            spans.append(StyledSpan(start, start + len(value), style))
    return tuple(spans)


def native_frame(frame: Frame) -> Text:
    code = _INDENT + frame.symbol
    spans = list(_highlight(code, python=False))
    if name := _LAST_NAME.search(code[:_LONGEST_HIGHLIGHTED]):
        spans = [span for span in spans if span.end <= name.start()] + [StyledSpan(*name.span(), _NAME)]
    if not frame.location:
        return Text(code, spans)
    line = f"{code}  {frame.location.rpartition('/')[2]}"
    return Text(line, [*spans, StyledSpan(len(code), len(line), _MUTED)])


def source_of(frame: Frame) -> SourceFrame | None:
    """The file and line that a Python frame names; None for such as `<string>`."""
    path, _, line = frame.location.rpartition(":")
    is_file = bool(path) and not path.startswith("<") and line.isdecimal()
    return SourceFrame(path=path, line=int(line), function=frame.symbol) if is_file else None


def link_in(message: str) -> range:
    """The characters of a Python frame's line that lead to its code: the path and the line number."""
    found = _PYTHON_FRAME.search(message)
    return range(message.index('"', found.start()), found.end("line")) if found else range(0)


def python_frame(message: str) -> Text:
    """Either line of a frame: its place, or its source."""
    found = _PYTHON_FRAME.match(message)
    if found is None:
        return Text(message, _highlight(message, python=True))
    file_start, file_end = found.span("file")
    return Text(
        message,
        [
            StyledSpan(0, file_start, _MUTED),
            StyledSpan(file_start, file_end, Style(underline=True)),
            StyledSpan(file_end, found.start("line"), _MUTED),
            StyledSpan(*found.span("line"), Style(6)),
            StyledSpan(found.end("line"), found.start("name"), _MUTED),
            StyledSpan(*found.span("name"), _NAME),
        ],
    )
