"""Where a step line keeps its numbers. Lines that differ only in their digits share the answer."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from ...base.cache import parse_shipped
from ...config.steps import step_reader
from ...parsers.lines.formats import ZERO_DIGITS, FormatSet
from ...parsers.lines.prefix import parse_prefix
from ...resources import RESOURCES

Kind = Literal["loss", "learning_rate", "step_time", "throughput", "data_time", "other"]
Span = tuple[int, int]

EVALUATION_SUFFIX = " (eval)"
COUNTERS = ("step", "epoch", "rank")
LONGEST_RECORD, LONGEST_NUMBER = 8192, 32

_SHORTHANDS = {
    "{word}": r"[A-Za-z_\x80-\xff][\w./@\x80-\xff-]{0,63}",
    # What follows tells a number from the start of a time, date, address, version or hash.
    "{value}": r"(?P<value>[-+]?(?:(?>(?:(?:0{1,3}(?:,000)+(?!,?0)|0+)(?:\.0*)?|\.0+)(?:[eE][-+]?0+)?)"
    r"(?![:/.-]0|x|,000|%\||[A-Za-z]+0)"
    r"|(?i:nan|inf)(?=xxx|\b)))",
}
_WIDE_PUNCTUATION = {"，": b", ", "：": b": ", "；": b", ", "、": b", "}
_COLOURS = re.compile(rb"\x1b\[[0;]*[A-Za-z]")
_PLACE = re.compile(rb":0+(?![.0eE])")
"""As in `cuda:0`, `train.py:12` and `localhost:6170`."""


class Field(NamedTuple):
    name: Span
    value: Span


class FieldLayout(NamedTuple):
    fields: tuple[Field, ...]
    counters: dict[str, Span]
    """Of `step`, `epoch` and `rank`, those that the line gives."""
    is_evaluation: bool


def _compile(pattern: str) -> re.Pattern[bytes]:
    for shorthand, expansion in _SHORTHANDS.items():
        pattern = pattern.replace(shorthand, expansion)
    return re.compile(pattern.encode())


def _with_narrow_punctuation(text: bytes) -> bytes:
    """Offsets must hold, so each replacement is as long as what it replaces."""
    for wide, narrow in _WIDE_PUNCTUATION.items():
        text = text.replace(wide.encode(), narrow.rjust(len(wide.encode())))
    return text


class Vocabulary:
    def __init__(self) -> None:
        tables = parse_shipped((RESOURCES / "metrics.toml").read_text("utf-8"))
        self._fields = [_compile(table["pattern"]) for table in tables["field"]]
        self.classify = lru_cache(4096)(self._classify)
        self._ignored = _compile(tables["names"]["ignored"])
        self._settings = _compile(tables["names"]["settings"])
        self._kinds: list[tuple[Kind, re.Pattern[str]]] = [
            (kind, re.compile(pattern, re.IGNORECASE))
            for kind, patterns in tables["kinds"].items()
            for pattern in patterns
        ]

    def _classify(self, name: str) -> tuple[Kind, int]:
        """What a name means, and its place in a list of names."""
        for place, (kind, pattern) in enumerate(self._kinds):
            if pattern.fullmatch(name.removesuffix(EVALUATION_SUFFIX)):
                return kind, place
        return "other", len(self._kinds)

    def is_main_loss(self, name: str) -> bool:
        return self.classify(name) == ("loss", 0)

    def layout(self, record: bytes, formats: FormatSet) -> FieldLayout:
        """`record` is a line, or one state of a progress bar."""
        start = parse_prefix(record, formats).message_start
        text = _COLOURS.sub(lambda found: b" " * len(found[0]), record[start:].translate(ZERO_DIGITS))
        text = text if text.isascii() else _with_narrow_punctuation(text)

        def span(found: re.Match[bytes], group: str) -> Span:
            return found.start(group) + start, found.end(group) + start

        fields: dict[int, Field] = {}
        taken: set[int] = set()
        for pattern in () if self._settings.search(text) else self._fields:
            for found in pattern.finditer(text):
                if found.start("value") in taken or len(found["value"]) > LONGEST_NUMBER:
                    continue
                taken.add(found.start("value"))
                is_ignored = self._ignored.fullmatch(found["name"].rpartition(b" ")[2])
                if not is_ignored and not _PLACE.match(text, found.end("name")):
                    fields[found.start("value")] = Field(span(found, "name"), span(found, "value"))
        if not fields:
            return FieldLayout((), {}, False)
        message = text.decode("latin-1")  # a character for each byte, so that offsets hold
        counters = {
            name: (first + start, last + start)
            for name, (first, last) in step_reader().counters(message).items()
            if name in COUNTERS and last - first < LONGEST_NUMBER // 2
        }
        return FieldLayout(
            tuple(fields[at] for at in sorted(fields)), counters, step_reader().is_evaluation(message)
        )


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()
