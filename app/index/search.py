"""Find the lines that hold a text or match a regular expression."""

import re
import threading
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..parsers.lines.blocks import Indexes, find_text, line_starts
from ..parsers.lines.decoding import decode_line
from ..parsers.lines.expressions import for_blocks
from ..parsers.lines.guarded import GuardedPattern, PatternError
from ..parsers.lines.matching import Finder, UnsupportedPattern
from .log import Log

_SECONDS_TO_HIGHLIGHT = 0.002
_BYTES_A_HIT_WHEN_DENSE = 1500


class Cancelled(Exception):
    """The answer is no longer wanted."""


class SearchPattern(NamedTuple):
    text: str
    is_regex: bool = False
    ignore_case: bool = False


class Searcher:
    """Scans whole blocks where the fast engine can, and tries line by line where it cannot."""

    def __init__(self, pattern: SearchPattern) -> None:
        source = pattern.text if pattern.is_regex else re.escape(pattern.text)
        is_ascii = source.isascii()
        flags = (regex.IGNORECASE if pattern.ignore_case else 0) | (regex.ASCII if is_ascii else 0)
        try:
            self._exact = GuardedPattern(source, flags)
        except PatternError as error:
            problem = Phrase("Bad regular expression {pattern}: {reason}", pattern=source, reason=str(error))
            raise InputError(problem) from None
        self._must_confirm = self._may_repeat = False
        self._is_plain = not pattern.is_regex or not re.search(r"[\\^$.|?*+()\[\]{}]", source)
        self._plain_text = pattern.text.encode() if self._is_plain and is_ascii else b""
        self._ignore_case, self._is_dense = pattern.ignore_case, False
        self._finder: Finder | None = None
        if not self._exact.fullmatch(""):
            with suppress(UnsupportedPattern, UnicodeError):
                expression, self._must_confirm, self._may_repeat = for_blocks(source, pattern.ignore_case)
                self._finder = Finder(expression, pattern.ignore_case)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where to highlight. Gives up quickly, so the window's thread may call it."""
        # The limit counts other threads' time too. Plain text needs none, and an expression gets two tries.
        for seconds in (None,) if self._is_plain else (_SECONDS_TO_HIGHLIGHT,) * 2:
            with suppress(TimeoutError):
                matches = self._exact.compiled.finditer(text, timeout=seconds, concurrent=False)
                return [found.span() for found in matches if found[0]]
        return []

    def mask(
        self, log: Log, start: int, stop: int, cancel: threading.Event | None = None
    ) -> NDArray[np.bool_]:
        """Which of the lines `start` to `stop` match."""
        found = np.zeros(stop - start, np.bool_)
        for first, starts, data in log.blocks(start, stop):
            if cancel is not None and cancel.is_set():
                raise Cancelled
            block = memoryview(data)
            found[self._lines(block, starts, self._scan(block)) + (first - start)] = True
        return found

    def count(self, block: memoryview) -> int:
        """How many lines match. The block ends with a newline."""
        may_repeat = self._may_repeat or (self._plain_text and self._is_dense)
        offsets = self._scan(block)
        if offsets is not None and not (may_repeat and len(offsets)):
            return len(offsets)
        return len(self._lines(block, line_starts(np.frombuffer(block, np.uint8)), offsets))

    def _scan(self, block: memoryview) -> Indexes | None:
        """An offset in each line that may match; None if any may."""
        if self._finder is None:
            return None
        if self._plain_text and self._is_dense:
            offsets = find_text(np.frombuffer(block, np.uint8), self._plain_text, self._ignore_case)
        else:
            offsets = self._finder.find(block)
        self._is_dense = len(offsets) * _BYTES_A_HIT_WHEN_DENSE > len(block)
        return offsets

    def _lines(self, block: memoryview, starts: Indexes, offsets: Indexes | None) -> Indexes:
        if offsets is None:
            lines = np.arange(len(starts) - 1)
        else:
            lines = np.sort(np.searchsorted(starts, offsets, side="right") - 1, kind="stable")
            lines = lines[np.diff(lines, prepend=-1) > 0]
            if not self._must_confirm:
                return lines
        spans = zip(starts[lines].tolist(), starts[lines + 1].tolist(), strict=True)
        texts = (decode_line(bytes(block[start:end])).rstrip("\r\n") for start, end in spans)
        found = [self._exact.search(text) is not None for text in texts]
        if self._exact.too_slow:
            raise InputError(
                Phrase("The expression {pattern} takes too long to run", pattern=self._exact.source)
            )
        return lines[np.array(found, np.bool_)]


@lru_cache(maxsize=32)
def searcher_for(pattern: SearchPattern) -> Searcher:
    """Raises InputError for a bad expression. Compiling can take a while."""
    return Searcher(pattern)
