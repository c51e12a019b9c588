"""Scan a block for patterns without holding the GIL: with hyperscan, or re2 where that has no wheel."""

import re
import threading
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any, Protocol

import numpy as np

from .blocks import Indexes
from .excerpt import Marker


class UnsupportedPattern(ValueError):
    """The engine has no way to run this pattern."""


class Detector(Protocol):
    def present(self, block: memoryview) -> list[int]:
        """The numbers of the markers that occur in the block."""


class Finder(Protocol):
    def find(self, block: memoryview) -> Indexes:
        """The offset of each match's last byte."""


def expression_of(marker: Marker) -> bytes:
    return (marker.text if marker.is_regex else re.escape(marker.text)).encode()


class _Hyperscan:
    def __init__(self, expressions: list[bytes], *flag_names: str) -> None:
        import hyperscan

        self._database = hyperscan.Database()
        self._new_scratch = hyperscan.Scratch
        self._local = threading.local()
        flags = sum(getattr(hyperscan, f"HS_FLAG_{name}") for name in flag_names)
        try:
            self._database.compile(expressions, list(range(len(expressions))), flags=flags)
        except hyperscan.error as error:
            raise UnsupportedPattern(str(error)) from None

    def scan(self, block: Any, on_match: Callable[[int, int, int, int, object], None]) -> None:
        if not hasattr(self._local, "scratch"):
            self._local.scratch = self._new_scratch(self._database)
        self._database.scan(block, on_match, scratch=self._local.scratch)


class HyperscanDetector(_Hyperscan):
    def __init__(self, markers: Sequence[Marker]) -> None:
        super().__init__([expression_of(marker) for marker in markers], "MULTILINE", "SINGLEMATCH")

    def present(self, block: memoryview) -> list[int]:
        found: list[int] = []
        self.scan(block, lambda number, _start, _end, _flags, _context: found.append(number))
        return found


class HyperscanFinder(_Hyperscan):
    def __init__(self, expression: bytes, ignore_case: bool) -> None:
        super().__init__([expression], "MULTILINE", *["CASELESS"] * ignore_case)

    def find(self, block: memoryview) -> Indexes:
        ends: list[int] = []
        self.scan(block, lambda _number, _start, end, _flags, _context: ends.append(end))
        return np.array(ends, np.int64) - 1


def _re2_options(ignore_case: bool = False) -> Any:
    import re2

    options = re2.Options()
    options.case_sensitive, options.log_errors, options.max_mem = not ignore_case, False, 64 << 20
    options.encoding = re2.Options.Encoding.LATIN1
    return options


class Re2Detector:
    def __init__(self, markers: Sequence[Marker]) -> None:
        import re2

        self._set = re2.Set.SearchSet(_re2_options())
        try:
            for marker in markers:
                self._set.Add(b"(?m)" + expression_of(marker))
            self._set.Compile()
        except re2.error as error:
            raise UnsupportedPattern(str(error)) from None

    def present(self, block: memoryview) -> list[int]:
        return list(self._set.Match(bytes(block)) or ())


class Re2Finder:
    def __init__(self, expression: bytes, ignore_case: bool) -> None:
        import re2

        try:
            self._pattern = re2.compile(b"(?m)" + expression, _re2_options(ignore_case))
        except re2.error as error:
            raise UnsupportedPattern(str(error)) from None

    def find(self, block: memoryview) -> Indexes:
        data, ends = bytes(block), []
        start = 0
        # From each line anew: a match that ran over a line's end must not hide the next line's own.
        while start < len(data) and (found := self._pattern.search(data, start)):
            ends.append(found.end())
            start = data.find(b"\n", found.start()) + 1 or len(data)
            ends += [start] if found.end() > start else []
        return np.array(ends, np.int64) - 1


def make_detector(markers: Sequence[Marker]) -> Detector:
    return HyperscanDetector(markers) if find_spec("hyperscan") else Re2Detector(markers)


def make_finder(expression: bytes, ignore_case: bool = False) -> Finder:
    return (HyperscanFinder if find_spec("hyperscan") else Re2Finder)(expression, ignore_case)
