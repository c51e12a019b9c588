"""Find the lines that hold a text or match a regular expression."""

import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from ..errors import InputError
from ..parsers.decoding import decode_line
from ..parsers.excerpt import Marker
from ..parsers.matching import Matcher, UnsupportedPattern, make_matcher
from ..phrases import Phrase
from .log import Indexes, Log

_SECONDS_FOR_A_LINE = 2.0


class Cancelled(Exception):
    """The answer is no longer wanted."""


class Pattern(NamedTuple):
    text: str
    is_regex: bool = False
    ignore_case: bool = False


class Searcher:
    def __init__(self, pattern: Pattern) -> None:
        self._pattern = pattern
        source = pattern.text if pattern.is_regex else regex.escape(pattern.text)
        try:
            self._exact = regex.compile(source, regex.IGNORECASE if pattern.ignore_case else 0)
        except (regex.error, RecursionError) as error:
            raise InputError(Phrase("Bad regular expression: {reason}", reason=str(error))) from None
        self._matcher: Matcher | None
        try:
            self._matcher = make_matcher(
                [Marker(pattern.text, is_regex=pattern.is_regex)], pattern.ignore_case
            )
        except UnsupportedPattern:
            self._matcher = None

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where to highlight. Gives up quickly, so the window's thread may call it."""
        try:
            return [found.span() for found in self._exact.finditer(text, timeout=0.002) if found[0]]
        except TimeoutError:
            return []

    def mask(
        self, log: Log, start: int, stop: int, cancel: threading.Event | None = None
    ) -> NDArray[np.bool_]:
        """Which of the lines `start` to `stop` match."""
        found = np.zeros(stop - start, np.bool_)
        for first, offsets, data in log.blocks(start, stop):
            if cancel is not None and cancel.is_set():
                raise Cancelled
            found[self._matching_lines(data, offsets, log.file.encoding) + (first - start)] = True
        return found

    def _matching_lines(self, data: bytes, offsets: Indexes, encoding: str | None) -> Indexes:
        if self._matcher is not None:
            return np.searchsorted(offsets, self._matcher.find(memoryview(data))[0], side="right") - 1
        lines = data.split(b"\n")[: len(offsets) - 1]
        try:
            found = [
                self._exact.search(decode_line(raw, encoding), timeout=_SECONDS_FOR_A_LINE) for raw in lines
            ]
        except TimeoutError:
            raise InputError(Phrase("This regular expression takes too long to run")) from None
        return np.flatnonzero([each is not None for each in found])


@lru_cache(maxsize=32)
def searcher_for(pattern: Pattern) -> Searcher:
    """Raises InputError for a bad expression. Compiling can take a while."""
    return Searcher(pattern)
