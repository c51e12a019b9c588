"""Parse the prefixes of a whole block of lines with numpy."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .blocks import Bytes, Indexes, Words, split_heads
from .formats import PREFIX_LIMIT, TAG_FIELDS, FormatSet
from .layout_finder import HEAD_TOO_SHORT, LayoutFinder
from .records import find_values
from .shapes import PrefixLayout, ShapeBook
from .time_columns import read_clocks

PADDING = PREFIX_LIMIT
"""Spare bytes that a buffer needs behind its last line."""
_LINES_AT_ONCE = 200_000
"""Smaller steps would fit a cache, but threads lose more by passing the GIL at each numpy call."""
_SAMPLE_LINES = 16
_MIX = 0x9E3779B97F4A7C15


class Columns(NamedTuple):
    writer_keys: Words
    """The same key means the same tag and thread; 0 is a line with neither."""
    levels: Bytes
    clocks: NDArray[np.int64]
    """`Stamp.clock`, or negative."""
    records: NDArray[np.bool_]


def no_columns(count: int) -> Columns:
    """What `tags_only` gives for that many lines with no tag."""
    return Columns(
        np.zeros(count, np.uint64), np.empty(0, np.uint8), np.empty(0, np.int64), np.zeros(count, np.bool_)
    )


class _LayoutTables:
    """The layouts as arrays, to be looked up by number. The last entry serves HEAD_TOO_SHORT."""

    def __init__(self, layouts: Sequence[PrefixLayout]) -> None:
        self.count = len(layouts)
        layouts = [*layouts, PrefixLayout()]
        self.times = list(dict.fromkeys([None, *(layout.time for layout in layouts)]))
        self.time_numbers = np.array([self.times.index(layout.time) for layout in layouts], np.uint16)
        self.levels = np.array([layout.level for layout in layouts], np.uint8)
        self.records = np.array([layout.record for layout in layouts])
        salts = [hash(layout.writer_fields) % 2**64 if layout.writer_fields else 0 for layout in layouts]
        self.salts = np.array(salts, np.uint64)
        masks = np.zeros((len(layouts), PREFIX_LIMIT), np.uint8)
        for mask, layout in zip(masks, layouts, strict=True):
            for _, start, text, _ in layout.writer_fields:
                mask[start : start + len(text)] = (np.frombuffer(text, np.uint8) == ord("0")) * 255
        words = masks.view("<u8").T.copy()
        self.writer_masks = {column: masks for column, masks in enumerate(words) if masks.any()}


class ColumnParser:
    """Gives the same tags, threads, levels and times as `parse_prefix`. Threads may share one."""

    def __init__(self, formats: FormatSet, tags_only: bool = False) -> None:
        self._tags_only = tags_only
        self._record_fields = {
            key: inner
            for key, inner in (formats.records.fields if formats.records else ())
            if not tags_only or any(each.has(*TAG_FIELDS) for each in inner.formats)
        }
        self._book = ShapeBook(formats, tags_only)
        self._finder = LayoutFinder(self._book)
        self._tables = _LayoutTables(self._book.layouts)

    def parse(self, buffer: Bytes, starts: Indexes) -> Columns:
        """`starts` ends with the end of the last line. With `tags_only`, the levels and clocks are empty."""
        columns = self._parse_at(buffer, starts[:-1])
        if columns.records.any():
            places = find_values(buffer, starts, [*self._record_fields])
            for (key, formats), (lines, values) in zip(self._record_fields.items(), places, strict=True):
                if (in_record := columns.records[lines]).any():
                    field = parser_for(formats, self._tags_only)._parse_at(buffer, values[in_record])
                    self._overlay(columns, lines[in_record], field, key)
        return columns

    def _overlay(self, columns: Columns, lines: Indexes, field: Columns, key: bytes) -> None:
        """Take what a field of these lines' records gives."""
        columns.writer_keys[lines] += field.writer_keys * np.uint64(hash(key) % 2**64 | 1)
        if not self._tags_only:
            columns.levels[lines] = np.where(field.levels, field.levels, columns.levels[lines])
            columns.clocks[lines] = np.where(field.clocks >= 0, field.clocks, columns.clocks[lines])

    def _parse_at(self, buffer: Bytes, starts: Indexes) -> Columns:
        width = self._usual_width(buffer, starts)
        steps = np.array_split(starts, 1 + len(starts) * width // (32 * _LINES_AT_ONCE))
        parts = [self._parse(buffer, step, width) for step in steps]
        return parts[0] if len(parts) == 1 else Columns(*map(np.concatenate, zip(*parts, strict=True)))

    def _usual_width(self, buffer: Bytes, starts: Indexes) -> int:
        sample = starts[:: len(starts) // _SAMPLE_LINES + 1].tolist()
        lengths = sorted(
            len(self._book.shape_of(buffer[at : at + PREFIX_LIMIT].tobytes()).text) for at in sample
        )
        return max(16, -(-lengths[len(lengths) * 9 // 10] // 16) * 16)

    def _parse(self, buffer: Bytes, starts: Indexes, width: int) -> Columns:
        shapes, digits = split_heads(buffer, starts, width)
        numbers = self._finder.find(buffer, starts, shapes)
        tables = self._tables
        if numbers.max() >= tables.count:
            tables = self._tables = _LayoutTables(self._book.layouts[:])
        keys = _writer_keys(tables, numbers, digits)
        records = tables.records.take(numbers) if self._record_fields else np.zeros(len(keys), np.bool_)
        if self._tags_only:
            columns = Columns(keys, np.empty(0, np.uint8), np.empty(0, np.int64), records)
        else:
            columns = Columns(keys, tables.levels.take(numbers), _clocks(tables, numbers, digits), records)
        longer = (numbers == HEAD_TOO_SHORT).nonzero()[0]
        if len(longer):
            wider = self._parse(buffer, starts[longer], min(PREFIX_LIMIT, 2 * width))
            keys[longer], records[longer] = wider.writer_keys, wider.records
            if not self._tags_only:
                columns.levels[longer], columns.clocks[longer] = wider.levels, wider.clocks
        return columns


@lru_cache(maxsize=64)
def parser_for(formats: FormatSet, tags_only: bool) -> ColumnParser:
    """The parser that all logs with these formats share, with the shapes that it has learned."""
    return ColumnParser(formats, tags_only)


def _writer_keys(tables: _LayoutTables, numbers: Indexes, digits: Bytes) -> Words:
    """A sum, to which a word without digits adds nothing: new layouts leave the old keys as they are."""
    keys: Words = tables.salts.take(numbers)
    words = digits.view("<u8")
    for column, masks in tables.writer_masks.items():
        if column < words.shape[1]:
            word = masks.take(numbers)
            word &= words[:, column]
            word ^= word >> np.uint64(28)
            word *= np.uint64(pow(_MIX, column + 1, 2**64))
            keys += word
    return keys


def _clocks(tables: _LayoutTables, numbers: Indexes, digits: Bytes) -> NDArray[np.int64]:
    clocks = np.full(len(numbers), -1)
    time_numbers = tables.time_numbers.take(numbers)
    while layout := tables.times[number := int(time_numbers.max())]:
        chosen = time_numbers == number
        time_numbers *= ~chosen
        rows = chosen.nonzero()[0]
        clocks[rows] = read_clocks(digits.take(rows, axis=0), layout)
    return clocks
