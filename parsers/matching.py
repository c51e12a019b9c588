"""Find many patterns in a block at once, without holding the GIL."""

import re
import threading
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .excerpt import Marker

Matches = tuple[NDArray[np.int64], NDArray[np.int64]]
"""The offset of a byte inside each match, and the number of its pattern."""


class UnsupportedPattern(ValueError):
    """The engine has no way to run this pattern."""


class Matcher(Protocol):
    def find(self, block: memoryview) -> Matches: ...


def _as_matches(flat: list[int]) -> Matches:
    pairs = np.array(flat, np.int64).reshape(-1, 2)
    return pairs[:, 0] - 1, pairs[:, 1]


def _expression(marker: Marker) -> bytes:
    return (marker.text if marker.is_regex else re.escape(marker.text)).encode()


class HyperscanMatcher:
    def __init__(self, markers: Sequence[Marker], ignore_case: bool = False) -> None:
        import hyperscan

        self._database = hyperscan.Database()
        self._scratch = threading.local()
        flags = hyperscan.HS_FLAG_MULTILINE | (hyperscan.HS_FLAG_CASELESS if ignore_case else 0)
        try:
            self._database.compile(
                [_expression(each) for each in markers], list(range(len(markers))), flags=flags
            )
        except hyperscan.error as error:
            raise UnsupportedPattern(str(error)) from None

    def find(self, block: memoryview) -> Matches:
        import hyperscan

        if not hasattr(self._scratch, "space"):
            self._scratch.space = hyperscan.Scratch(self._database)
        flat: list[int] = []

        def on_match(pattern: int, _start: int, end: int, _flags: int, _context: object) -> None:
            flat.extend((end, pattern))

        data: Any = block
        self._database.scan(data, on_match, scratch=self._scratch.space)
        return _as_matches(flat)


class Re2Matcher:
    """For platforms that hyperscan has no wheel for."""

    def __init__(self, markers: Sequence[Marker], ignore_case: bool = False) -> None:
        import re2

        options = re2.Options()
        options.case_sensitive, options.log_errors = not ignore_case, False
        options.encoding = re2.Options.Encoding.LATIN1
        expressions = [b"(?m:%s)" % _expression(each) for each in markers]
        try:
            self._any = re2.compile(b"|".join(expressions), options)
            self._each = [re2.compile(expression, options) for expression in expressions]
        except re2.error as error:
            raise UnsupportedPattern(str(error)) from None

    def find(self, block: memoryview) -> Matches:
        data, at = bytes(block), 0
        flat: list[int] = []
        while at < len(data) and (found := self._any.search(data, at)):
            start = data.rfind(b"\n", 0, found.start()) + 1
            at = data.find(b"\n", found.start()) + 1 or len(data)
            for number, pattern in enumerate(self._each):
                if pattern.search(data[start:at]):
                    flat += (start + 1, number)
        return _as_matches(flat)


def make_matcher(markers: Sequence[Marker], ignore_case: bool = False) -> Matcher:
    engine = HyperscanMatcher if find_spec("hyperscan") else Re2Matcher
    return engine(markers, ignore_case)
