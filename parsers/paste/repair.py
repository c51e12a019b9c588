"""Repair a log that was pasted through a web page, a chat or a terminal, in time linear in its size."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from .restoring import restore_lines
from .signs import (
    BREAK_TAG,
    CTIME,
    ESCAPED,
    FENCE,
    INDENTED_IN_LOGS,
    MARGIN,
    begins_with_landmark,
    display_width,
    has_break_tags,
    wrap_width,
)
from .splitting import HEAD, split_lines

_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|nbsp|#\d{2,5}|#x[0-9a-fA-F]{2,4});")
_CURLY_PATH = re.compile(r"File “([^”\n]{1,400})”")
_EATEN_CHANNEL = re.compile(rf"(?<![^ \n])((?:{CTIME})?\[\d{{1,6}},\d{{1,6}}\]|{CTIME}):")
_INLINE_FENCE = re.compile(r"(?:^| )```[a-z]{0,10}(?= |$)")
_NUMBERED_FRAME = re.compile(r"(?P<title>[^#]{0,120})#(?P<number>\d{1,6}) (?:\((?:closed|merged)\) )?")
_NO_TITLE = re.compile(r"^(?:from|at) /|0x[0-9a-f]{4}|^frame $")
_LAMBDA_NUMBER = re.compile(r"#(\d{1,6})\}")


def repair_paste(data: bytes) -> bytes:
    """UTF-8 in and out. It drops markup and moves white space, but keeps the words, prose included."""
    text = data.decode(errors="surrogateescape").removeprefix("\ufeff").replace("\r\n", "\n")
    if has_break_tags(text):
        text = BREAK_TAG.sub("\n", text.replace("\n", ""))
    if ESCAPED.search(text):
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = _CURLY_PATH.sub(r'File "\1"', text.replace("\xa0", " "))
    lines = [line for line in text.removesuffix("\n").split("\n") if not FENCE.fullmatch(line)]
    lines = _unwrap([*_without_margins(lines)])
    pieces = (
        piece
        for line in _without_titles(lines)
        for piece in split_lines(_EATEN_CHANNEL.sub(r"\1<stderr>:", _INLINE_FENCE.sub("", line)))
    )
    return "".join(f"{line}\n" for line in restore_lines(pieces)).encode(errors="surrogateescape")


def _without_margins(lines: Sequence[str]) -> Iterator[str]:
    """Quote marks, bullets, and the indentation that a list or a code block adds."""
    margins = [MARGIN.match(line) for line in lines]
    marked = {
        _margin_kind(margin)
        for line, margin in zip(lines, margins, strict=True)
        if margin and begins_with_landmark(line[margin.end() :])
    }
    indent = min((len(line) - len(line.lstrip(" ")) for line in lines if line.strip()), default=0)
    for line, margin in zip(lines, margins, strict=True):
        if margin and _margin_kind(margin) in marked:
            line = line[margin.end() :]
        text = line.lstrip(" ")
        is_flush_in_logs = begins_with_landmark(text) and not text.startswith(INDENTED_IN_LOGS)
        if is_flush_in_logs or text.startswith("(gdb) "):
            indent = len(line) - len(text)
        yield line[min(indent, len(line) - len(text)) :]


def _margin_kind(margin: re.Match[str]) -> str:
    return margin[0].strip()[-1]


def _unwrap(lines: list[str]) -> list[str]:
    width = wrap_width(lines)
    if width is None:
        return lines
    joined: list[list[str]] = []
    room = width
    for line in lines:
        if room == 0 and line and not (begins_with_landmark(line) and _is_line_start(line, joined[-1][-1])):
            joined[-1].append(line)
        elif room == 1 and line[:1].strip() and not begins_with_landmark(line):
            # The last cell held a space that was trimmed, or was too narrow for a Chinese character.
            joined[-1].append(line if display_width(line[0]) == 2 else f" {line}")
        else:
            joined.append([line])
        room = width - display_width(line)
    return ["".join(parts) for parts in joined]


def _is_line_start(line: str, previous: str) -> bool:
    """The line before may have been just as wide as the terminal, unless it is all prefix."""
    head = HEAD.match(previous)
    is_all_prefix = head is not None and head.end() >= len(previous.rstrip())
    return not (is_all_prefix and line.lstrip().startswith(INDENTED_IN_LOGS))


def _without_titles(lines: Iterable[str]) -> Iterator[str]:
    """A bug tracker takes a debugger's `#3` for a link, and writes the title of issue 3 before it."""
    titles: dict[str, str] = {}
    expected = 0
    for line in lines:
        frame = _NUMBERED_FRAME.match(line)
        if frame and (int(frame["number"]) == expected or line.startswith("0x", frame.end())):
            title, head = frame["title"], HEAD.match(line)
            if expected and title.strip() and not _NO_TITLE.search(title) and not (head and head.end()):
                titles[frame["number"]] = title
                line = f"#{frame['number']} {line[frame.end() :]}"
            expected = int(frame["number"]) + 1
        elif frame and frame["number"] == "0":
            expected = 1
        yield _without_lambda_titles(line, titles) if titles else line


def _without_lambda_titles(line: str, titles: dict[str, str]) -> str:
    parts = _LAMBDA_NUMBER.split(line)
    for place in range(1, len(parts), 2):
        parts[place - 1] = parts[place - 1].removesuffix(titles.get(parts[place], ""))
        parts[place] = f"#{parts[place]}}}"
    return "".join(parts)
