"""Parse the prefixes of a whole block of lines with numpy."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .clock import DAY, DAYS_BEFORE_MONTH, SECOND
from .formats import NESTING_LIMIT, PREFIX_LIMIT, FormatSet
from .shapes import Shape, ShapeBook

Bytes = NDArray[np.uint8]
Indexes = NDArray[np.int64]

PADDING = PREFIX_LIMIT + 64
"""Spare bytes that a buffer needs behind its last line."""
NO_TIME = -1
_HEAD = 32
_MIX = 0x9E3779B97F4A7C15
_MONTH_STARTS = np.full(256, -1000 * DAY, np.int64)
_MONTH_STARTS[1:13] = np.array(DAYS_BEFORE_MONTH[1:]) * DAY


@dataclass
class Columns:
    writer_keys: NDArray[np.uint64]
    """Equal for lines with the same tag and thread; 0 for a line with neither."""
    levels: Bytes
    clocks: NDArray[np.int64]
    """`Stamp.clock`, or negative."""


def line_starts(data: Bytes) -> Indexes:
    """Where each line begins, and then the end of the last. `data` ends with a newline."""
    ends = np.flatnonzero(data == 10)
    starts = np.empty(len(ends) + 1, np.int64)
    starts[0] = 0
    np.add(ends, 1, out=starts[1:])
    return starts


def _gather(buffer: Bytes, positions: Indexes, width: int) -> Bytes:
    windows: NDArray[np.void] = np.ndarray(len(buffer) - width + 1, f"V{width}", buffer, strides=(1,))
    return windows[positions].view(np.uint8).reshape(-1, width)


def _digit_values(heads: Bytes) -> Bytes:
    values = heads - np.uint8(48)
    values *= values < 10
    return values


def _agree(words: NDArray[np.uint64], text: bytes) -> NDArray[np.bool_]:
    """Which rows of `words` begin with `text`."""
    agree: NDArray[np.bool_] | None = None
    for column, at in enumerate(range(0, len(text), 8)):
        part, word = text[at : at + 8], words[:, column]
        if len(part) < 8:
            word = word & np.uint64((1 << 8 * len(part)) - 1)
        equal = word == np.uint64(int.from_bytes(part, "little"))
        agree = equal if agree is None else agree & equal
    assert agree is not None
    return agree


def _number(digits: Bytes, start: int, end: int) -> NDArray[np.int64]:
    value = digits[:, start].astype(np.int64)
    for column in range(start + 1, end):
        value *= 10
        value += digits[:, column]
    return value


def _clocks(shape: Shape, digits: Bytes) -> NDArray[np.int64]:
    clocks = np.zeros(len(digits), np.int64)
    units = {"hour": 3600 * SECOND, "minute": 60 * SECOND, "second": SECOND}
    if not any(field == "month" for field, _, _ in shape.time_spans):
        clocks += _MONTH_STARTS[shape.month]
    for field, start, end in shape.time_spans:
        end = min(end, start + 6)
        value = _number(digits, start, end)
        if field == "month":
            clocks += _MONTH_STARTS[value & 255]
        elif field == "day":
            clocks += np.where((value >= 1) & (value <= 31), value - 1, -1000) * DAY
        else:
            clocks += value * units.get(field, 10 ** (6 - (end - start)))
    return clocks


class ColumnParser:
    """Gives the same tags, threads, levels and times as `parse_prefix`. Threads may share one."""

    def __init__(self, formats: FormatSet) -> None:
        self._book = ShapeBook(formats)

    def parse(self, buffer: Bytes, starts: Indexes, tags_only: bool = False) -> Columns:
        count = len(starts)
        columns = Columns(np.zeros(count, np.uint64), np.zeros(count, np.uint8), np.full(count, NO_TIME))
        ranked = np.zeros(count, np.bool_)
        lines, positions = np.arange(count), starts
        for _ in range(NESTING_LIMIT):
            wrapped: list[tuple[Indexes, Indexes]] = []
            for shape, members in self._group(buffer, positions):
                if shape.format is None:
                    continue
                if shape.format.ambiguous:
                    members = members[~ranked[lines[members]]]
                rows, at = lines[members], positions[members]
                self._fill(columns, shape, buffer, rows, at, tags_only)
                if shape.names_rank:
                    ranked[rows] = True
                if shape.format.wrapper:
                    wrapped.append((rows, at + shape.end))
            if not wrapped:
                break
            lines, positions = (np.concatenate(parts) for parts in zip(*wrapped, strict=True))
        return columns

    def _group(self, buffer: Bytes, positions: Indexes) -> Iterator[tuple[Shape, Indexes]]:
        heads = _gather(buffer, positions, _HEAD)
        words = (heads - _digit_values(heads)).view("<u8")
        rest = np.arange(len(positions))
        while len(rest):
            at = positions[rest[0]]
            shape = self._book.shape_of(buffer[at : at + PREFIX_LIMIT].tobytes())
            agree = _agree(words, shape.text[:_HEAD])
            if tail := shape.text[_HEAD:]:
                tails = _gather(buffer, positions[rest[agree]] + _HEAD, -(-len(tail) // 8) * 8)
                agree[agree.copy()] = _agree((tails - _digit_values(tails)).view("<u8"), tail)
            yield shape, rest[agree]
            others = np.flatnonzero(~agree)
            rest, words = rest[others], words.take(others, axis=0)

    def _fill(
        self, columns: Columns, shape: Shape, buffer: Bytes, rows: Indexes, at: Indexes, tags_only: bool
    ) -> None:
        spans = shape.tag_spans if tags_only or not shape.tid_span else (*shape.tag_spans, shape.tid_span)
        if spans:
            keys = columns.writer_keys[rows] + np.uint64(hash(shape.text) % 2**64)
            for start, end in spans:
                for offset in range(start, end, 8):
                    word = _gather(buffer, at + offset, 8).view("<u8")[:, 0]
                    keys ^= word & np.uint64((1 << 8 * min(8, end - offset)) - 1)
                    keys *= np.uint64(_MIX)
                    keys ^= keys >> np.uint64(29)
            columns.writer_keys[rows] = keys
        if tags_only:
            return
        if shape.level:
            columns.levels[rows] = shape.level
        if shape.time_spans:
            clocks = _clocks(shape, _digit_values(_gather(buffer, at, shape.end)))
            columns.clocks[rows] = np.where(clocks < 0, columns.clocks[rows], clocks)
