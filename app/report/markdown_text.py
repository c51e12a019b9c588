"""Put text from logs into Markdown so that it stays text, on GitHub too."""

import re
from collections.abc import Iterable

from ..base.language import say

_MARKUP = re.compile(r"[\\`*\[\]<>|~&$#]|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARKER = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= |$))")
_LINKED_BY_GITHUB = re.compile(r"@\w|#\d|://|:[a-z_+-]+:|\bGH-\d|\bwww\.")


def _longer_than_any_in(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    text = " ".join(say(text).split())
    ticks, padding = _longer_than_any_in(text, 1), " " * ("`" in text)
    return f"{ticks}{padding}{text}{padding}{ticks}" if text else ""


def prose(text: str) -> str:
    """Make one line. No escape stops GitHub from linking `#3` or notifying `@name`, but a code span does."""
    words = (
        code(word) if _LINKED_BY_GITHUB.search(word) else _MARKUP.sub(r"\\\g<0>", word)
        for word in say(text).split()
    )
    return _LIST_MARKER.sub(r"\1\\\2", " ".join(words))


def table_row(cells: Iterable[str]) -> str:
    # In a table, a bar needs its backslash even inside a code span.
    return "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", prose(cell)) for cell in cells) + " |"


def fenced(lines: Iterable[str]) -> str:
    text = "\n".join(map(say, lines))
    fence = _longer_than_any_in(text, 3)
    return f"{fence}text\n{text}\n{fence}" if text.strip() else ""


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in markdown.splitlines())


def folded(title: str, *blocks: str) -> str:
    """Hide blocks under a title, which must be our own words: it is HTML."""
    body = "\n\n".join(filter(None, blocks))
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>" if body else ""


def section(title: str, blocks: Iterable[str], separator: str = "\n\n") -> str:
    body = separator.join(filter(None, blocks))
    return f"### {prose(title)}\n\n{body}" if body else ""
