"""Scan a block for patterns with hyperscan, which never backtracks and does not hold the GIL."""

import re
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..compiled import compiled
from .blocks import Indexes
from .excerpt import Marker


class UnsupportedPattern(ValueError):
    """Hyperscan has no way to run this pattern."""


def _compile(expressions: list[bytes], flags: int) -> Any:
    import hyperscan

    database = hyperscan.Database()
    try:
        database.compile(expressions, list(range(len(expressions))), flags=flags)
    except hyperscan.error as error:
        raise UnsupportedPattern(str(error)) from None
    return database


def _serialised(expressions: list[bytes], flags: int) -> bytes:
    import hyperscan

    return hyperscan.dumpb(_compile(expressions, flags))


def _compile_once(expressions: list[bytes], flags: int) -> Any:
    import hyperscan

    try:
        return hyperscan.loadb(compiled(_serialised, expressions, flags), hyperscan.HS_MODE_BLOCK)
    except hyperscan.error:  # Hosts with other processors may share the user's folders.
        return _compile(expressions, flags)


class _Scanner:
    """Compiled expressions that threads may share."""

    def __init__(self, expressions: list[bytes], *flag_names: str, is_knowledge: bool = False) -> None:
        import hyperscan

        flags = sum(getattr(hyperscan, f"HS_FLAG_{name}") for name in flag_names)
        self._database = (_compile_once if is_knowledge else _compile)(expressions, flags)
        self._new_scratch = hyperscan.Scratch
        self._local = threading.local()

    def scan(self, block: Any, on_match: Callable[[int, int, int, int, object], None]) -> None:
        if not hasattr(self._local, "scratch"):
            self._local.scratch = self._new_scratch(self._database)
        self._database.scan(block, on_match, scratch=self._local.scratch)


class Detector(_Scanner):
    """Tells which of many markers a block holds."""

    def __init__(self, markers: Sequence[Marker]) -> None:
        expressions = [(each.text if each.is_regex else re.escape(each.text)).encode() for each in markers]
        super().__init__(expressions, "MULTILINE", "SINGLEMATCH", is_knowledge=True)

    def present(self, block: memoryview) -> list[int]:
        """The numbers of the markers that occur in the block."""
        found: list[int] = []
        self.scan(block, lambda number, _start, _end, _flags, _context: found.append(number))
        return found


class Finder(_Scanner):
    """Finds every match of one expression in a block."""

    def __init__(self, expression: bytes, ignore_case: bool = False) -> None:
        super().__init__([expression], "MULTILINE", *["CASELESS"] * ignore_case)

    def find(self, block: memoryview) -> Indexes:
        """The offset of each match's last byte."""
        ends: list[int] = []
        self.scan(block, lambda _number, _start, end, _flags, _context: ends.append(end))
        return np.array(ends, np.int64) - 1
