"""Take the named numbers out of a batch of lines, with no Python code run for each line.

A *record* is a line, or one state of a progress bar. Its *shape* is its text with every digit made 0.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...index.line_ids import INDEX_BITS, LineIds
from ...parsers.lines.blocks import Indexes
from ...parsers.lines.decoding import decode_line
from ...parsers.lines.formats import ZERO_DIGITS, FormatSet
from ...runs.snapshot import Snapshot
from ..scanning import NO_RANK, Batch
from ..templates import ADDRESSES
from .fields import COUNTERS, EVALUATION_SUFFIX, LONGEST_RECORD, vocabulary

READING = np.dtype([("line_id", "i8"), ("value", "f8"), ("step", "f8"), ("epoch", "f8")])
"""A step or an epoch that the line does not give is NaN."""
Readings = NDArray[np.void]
Bytes = NDArray[np.uint8]

_MOST_SHAPES, _MOST_NAMES = 50_000, 20_000
_EXACT_DIGITS = 15
_MOST_SOUGHT = 4
"""With more names than this, looking at every record is quicker than searching for each name."""
_UNWANTED, _HAS_DIGITS = -1, -2
_BAR_NEIGHBOURS = (-2, -1, 2, 1)
"""Where a progress bar stands around a record that interrupts it; the last is the most exact."""


class NamedReadings(NamedTuple):
    """Readings in the order of their lines, and what else is known of each."""

    readings: Readings
    names: Indexes
    """Places in `Extractor.names`."""
    ranks: NDArray[np.int32]


class _Plan(NamedTuple):
    """Where the records of one shape keep their numbers, as offsets and widths."""

    fields: Indexes
    """A row for each field: its name's number, whether it is of an evaluation, its name, and its value."""
    counters: list[int]


def _find(buffer: Bytes, text: bytes) -> Indexes:
    """Hyperscan calls back into Python for each match, and here every step line has one."""
    starts = np.flatnonzero((buffer[: -len(text)] == text[0]) & (buffer[len(text) - 1 : -1] == text[-1]))
    for offset in range(1, len(text) - 1):
        starts = starts[buffer[starts + offset] == text[offset]]
    return starts


def _texts(buffer: Bytes, starts: Indexes, widths: Indexes) -> NDArray[np.bytes_]:
    width = int(widths.max())
    texts = np.lib.stride_tricks.sliding_window_view(buffer, width)[starts]
    texts *= np.arange(width) < widths[:, None]
    return texts.view(f"S{width}")[:, 0]


def _numbers(buffer: Bytes, starts: Indexes, widths: Indexes) -> NDArray[np.float64]:
    """Read the numbers at these places; NaN where the width is 0."""
    numbers = np.full(len(starts), np.nan)
    if len(present := np.flatnonzero(widths)):
        numbers[present] = _read_plain(buffer, starts[present], widths[present])
    if len(others := present[np.isnan(numbers[present])]):
        texts = np.char.replace(_texts(buffer, starts[others], widths[others]), b",", b"")
        with np.errstate(over="ignore"):
            numbers[others] = texts.astype(np.float64)
    return numbers


def _read_plain(buffer: Bytes, starts: Indexes, widths: Indexes) -> NDArray[np.float64]:
    """Digits with at most a point, by arithmetic, which is exact and beats numpy's parser. Else NaN."""
    whole, scale = np.zeros(len(starts)), np.zeros(len(starts))
    is_plain = widths <= _EXACT_DIGITS
    for column in range(min(int(widths.max()), _EXACT_DIGITS)):
        characters, inside = buffer[starts + column], widths > column
        is_digit, is_point = (characters - np.uint8(48) < 10) & inside, (characters == 46) & inside
        is_plain &= is_digit | is_point | ~inside
        whole = np.where(is_digit, whole * 10 + (characters & 15), whole)
        scale = np.where(is_digit, scale * 10, scale) + is_point
    return np.where(is_plain, whole / np.maximum(scale, 1), np.nan)


class _Records:
    """A batch, cut into its records."""

    def __init__(self, batch: Batch, snapshot: Snapshot) -> None:
        self.data, self._logs = batch.data, snapshot.logs
        self.buffer = np.frombuffer(batch.data + b" " * LONGEST_RECORD, np.uint8)
        breaks = np.flatnonzero(self.buffer <= 13)
        breaks = breaks[(self.buffer[breaks] == 10) | (self.buffer[breaks] == 13)]
        self.starts = np.append(0, breaks[:-1] + 1)
        self._ends = np.minimum(breaks, self.starts + LONGEST_RECORD)
        ends_line = self.buffer[breaks] == 10
        lines = np.cumsum(ends_line) - ends_line
        self.line_ids: LineIds = batch.line_ids[lines]
        self.ranks: NDArray[np.int32] = batch.ranks[lines]

    def holding(self, texts: Collection[bytes]) -> Indexes:
        """Find the records that hold one of these texts."""
        hits = np.concatenate([_find(self.buffer, text) for text in texts])
        return np.flatnonzero(np.bincount(np.searchsorted(self.starts, hits, "right") - 1))

    def shapes(self, records: Indexes) -> list[bytes]:
        zeroed = (self.buffer - (digits := self.buffer - np.uint8(48)) * (digits < 10)).tobytes()
        return list(
            map(zeroed.__getitem__, map(slice, self.starts[records].tolist(), self._ends[records].tolist()))
        )

    def text_and_formats(self, record: int) -> tuple[bytes, FormatSet]:
        log = self._logs[self.line_ids[record] >> INDEX_BITS]
        return self.data[self.starts[record] : self._ends[record]], log.formats


class Extractor:
    """Parses one record of each shape in Python, and reads the others at the same offsets."""

    def __init__(self, wanted: Collection[str] | None) -> None:
        """It reads the `wanted` names, or all."""
        self.names = list(wanted or ())
        self._takes_all = wanted is None
        self._numbers_of_names = {name: number for number, name in enumerate(self.names)}
        self._plans: dict[bytes, _Plan] = {}
        sought = self.names if len(self.names) <= _MOST_SOUGHT else ()
        self._sought = {
            name.removesuffix(EVALUATION_SUFFIX).encode(errors="replace") or b"\n" for name in sought
        }

    def extract(self, batch: Batch, snapshot: Snapshot) -> NamedReadings:
        # Lines that differ only in an address would each have a shape of their own.
        every = _Records(
            batch if self._sought else batch._replace(data=ADDRESSES.sub(b"0x0", batch.data)), snapshot
        )
        buffer, starts = every.buffer, every.starts
        records = every.holding(self._sought) if self._sought else np.arange(len(starts))
        plans, plan_of = self._plans_of(every, records)
        sizes = np.array([len(plan.fields) for plan in plans], np.int64)
        records, plan_of = records[sizes[plan_of] > 0], plan_of[sizes[plan_of] > 0]

        steps, epochs, stated = self._counters(buffer, starts[records], plans, plan_of)
        if b"%|" in every.data and len(bare := np.flatnonzero(np.isnan(steps))):
            steps[bare] = self._steps_of_bars(every, records[bare])
        ranks = every.ranks[records]
        ranks = np.where((ranks == NO_RANK) & (stated < 2**31), stated, ranks).astype(np.int32)

        # One row for each field of each record.
        counts = sizes[plan_of]
        owner = np.repeat(np.arange(len(records)), counts)
        within = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
        table = np.concatenate([np.empty((0, 6), np.int64), *(plan.fields for plan in plans)])
        fields = table[(np.cumsum(sizes) - sizes)[plan_of][owner] + within]
        names = self._names_of(buffer, starts[records][owner], fields)
        kept = np.flatnonzero(names >= 0)
        owner, fields = owner[kept], fields[kept]
        readings = np.empty(len(kept), READING)
        readings["line_id"] = every.line_ids[records][owner]
        readings["value"] = _numbers(buffer, starts[records][owner] + fields[:, 4], fields[:, 5])
        readings["step"], readings["epoch"] = steps[owner], epochs[owner]
        return NamedReadings(readings, names[kept], ranks[owner])

    def _plans_of(self, every: _Records, records: Indexes) -> tuple[list[_Plan], Indexes]:
        """The different plans of these records, and which of them each record has."""
        shapes = every.shapes(records)
        examples: dict[bytes, int] = {}
        firsts = np.fromiter(map(examples.setdefault, shapes, range(len(shapes))), np.int64, len(shapes))
        if len(self._plans) >= _MOST_SHAPES:
            self._plans.clear()
        for shape in [shape for shape in examples if shape not in self._plans]:
            self._plans[shape] = self._plan(*every.text_and_formats(records[examples[shape]]))
        plan_of = np.searchsorted(list(examples.values()), firsts)
        return [self._plans[shape] for shape in examples], plan_of

    def _plan(self, record: bytes, formats: FormatSet) -> _Plan:
        layout = vocabulary().layout(record, formats)
        rows = []
        for (name_start, name_end), (start, end) in layout.fields:
            name = record[name_start:name_end]
            # Names that differ only in digits, as top1 and top5 do, share a shape.
            has_digits = b"0" in name.translate(ZERO_DIGITS)
            number = _HAS_DIGITS if has_digits else self._number_of(name, layout.is_evaluation)
            if number != _UNWANTED:
                rows.append((number, layout.is_evaluation, name_start, len(name), start, end - start))
        spans = (layout.counters.get(name, (0, 0)) for name in COUNTERS)
        counters = [each for start, end in spans for each in (start, end - start)]
        return _Plan(np.array(rows, np.int64).reshape(-1, 6), counters)

    def _number_of(self, written: bytes, is_evaluation: bool) -> int:
        name = decode_line(written) + EVALUATION_SUFFIX * is_evaluation
        if self._takes_all and name not in self._numbers_of_names and len(self.names) < _MOST_NAMES:
            self._numbers_of_names[name] = len(self.names)
            self.names.append(name)
        return self._numbers_of_names.get(name, _UNWANTED)

    def _names_of(self, buffer: Bytes, starts: Indexes, fields: Indexes) -> Indexes:
        names = fields[:, 0].copy()
        for is_evaluation in (False, True):
            if len(own := np.flatnonzero((names == _HAS_DIGITS) & (fields[:, 1] == is_evaluation))):
                texts = _texts(buffer, starts[own] + fields[own, 2], fields[own, 3]).tolist()
                numbers = {text: self._number_of(text, is_evaluation) for text in dict.fromkeys(texts)}
                names[own] = list(map(numbers.__getitem__, texts))
        return names

    def _counters(
        self, buffer: Bytes, starts: Indexes, plans: list[_Plan], plan_of: Indexes
    ) -> list[NDArray[np.float64]]:
        """The step, epoch and rank that each record states."""
        spans = np.array([plan.counters for plan in plans], np.int64).reshape(-1, len(COUNTERS), 2)[plan_of]
        return [_numbers(buffer, starts + spans[:, at, 0], spans[:, at, 1]) for at in range(len(COUNTERS))]

    def _steps_of_bars(self, every: _Records, records: Indexes) -> NDArray[np.float64]:
        """Trainer prints its numbers with no step, in the middle of the bar that counts the steps."""
        bars, steps = every.holding([b"%|"]), np.full(len(records), np.nan)
        for offset in _BAR_NEIGHBOURS:
            near = np.clip(records + offset, 0, len(every.starts) - 1)
            own = np.flatnonzero(np.isin(near, bars) & (every.ranks[near] == every.ranks[records]))
            found = self._counters(every.buffer, every.starts[near[own]], *self._plans_of(every, near[own]))[
                0
            ]
            steps[own] = np.where(np.isnan(found), steps[own], found)
        return steps


def group_by(keys: Indexes) -> dict[int, Indexes]:
    """For each key, the places that have it, ascending."""
    order = np.argsort(keys, kind="stable")
    distinct, firsts = np.unique(keys[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, firsts[1:]), strict=False))
