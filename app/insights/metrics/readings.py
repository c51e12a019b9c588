"""Take one metric's numbers out of a batch of lines, with no Python code run for each line."""

import re

import numpy as np
from numpy.typing import NDArray

from ...parsers.lines.decoding import decode_line
from ...parsers.lines.formats import ZERO_DIGITS, FormatSet
from ..scanning import NO_RANK, Batch
from .fields import EVALUATION_SUFFIX, LONGEST_NUMBER, LONGEST_RECORD, vocabulary

READING = np.dtype([("line_id", "i8"), ("value", "f8"), ("step", "f8"), ("epoch", "f8")])
"""A step or an epoch that the line does not give is NaN."""
Readings = NDArray[np.void]

_MOST_SHAPES = 50_000
_COUNTERS = ("step", "epoch", "rank")


def _find(buffer: NDArray[np.uint8], text: bytes) -> NDArray[np.int64]:
    """Hyperscan calls back into Python for each match, and here every step line has one."""
    starts = np.flatnonzero((buffer[: -len(text)] == text[0]) & (buffer[len(text) - 1 : -1] == text[-1]))
    for offset in range(1, len(text) - 1):
        starts = starts[buffer[starts + offset] == text[offset]]
    return starts


def _numbers(
    buffer: NDArray[np.uint8], starts: NDArray[np.int64], widths: NDArray[np.int64]
) -> NDArray[np.float64]:
    """NaN where the width is 0."""
    numbers = np.full(len(starts), np.nan)
    present = np.flatnonzero(widths)
    if len(present):
        width = int(widths.max())
        texts = np.lib.stride_tricks.sliding_window_view(buffer, width)[starts[present]]
        texts *= np.arange(width) < widths[present, None]
        with np.errstate(over="ignore"):
            numbers[present] = texts.view(f"S{width}")[:, 0].astype(np.float64)
    return numbers


class Extractor:
    """Parses one record of each shape in Python, and reads the others at the same offsets."""

    def __init__(self, name: str, formats: FormatSet) -> None:
        self._formats = formats
        self._is_evaluation = name.endswith(EVALUATION_SUFFIX)
        self._name = name.removesuffix(EVALUATION_SUFFIX)
        self._name_shape = re.sub("[0-9]", "0", self._name)
        self._name_digits = [ord(each) for each in re.findall("[0-9]", self._name)]
        self._plans: dict[bytes, list[list[int]]] = {}

    def _plan(self, shape: bytes, record: bytes) -> list[list[int]]:
        """For each field that may be ours: the offset and width of each number, then its name's digits."""
        if shape not in self._plans:
            if len(self._plans) >= _MOST_SHAPES:
                self._plans.clear()
            layout = vocabulary().layout(record, self._formats)
            counters = [layout.counters.get(name, (0, 0)) for name in _COUNTERS]
            self._plans[shape] = plans = []
            for field in layout.fields if layout.is_evaluation == self._is_evaluation else ():
                name = shape[slice(*field.name)]
                if decode_line(name) == self._name_shape:
                    spans = [n for start, end in (field.value, *counters) for n in (start, end - start)]
                    digits = [at for at in range(*field.name) if shape[at] == ord("0")]
                    if len(digits) == len(self._name_digits):
                        plans.append(spans + digits)
        return self._plans[shape]

    def extract(self, batch: Batch) -> tuple[Readings, NDArray[np.int32]]:
        """The readings in the order of their lines, and the rank of each."""
        buffer = np.frombuffer(batch.data + b" " * LONGEST_NUMBER, np.uint8)
        hits = _find(buffer, self._name.encode(errors="replace") or b"\n")
        if not len(hits):
            return np.empty(0, READING), np.empty(0, np.int32)
        breaks = np.flatnonzero(buffer <= 13)
        breaks = breaks[(buffer[breaks] == 10) | (buffer[breaks] == 13)]
        records = np.flatnonzero(np.bincount(np.searchsorted(breaks, hits))[: len(breaks)])
        starts = np.append(0, breaks + 1)[records]
        ends = np.minimum(breaks[records], starts + LONGEST_RECORD)
        zeroed = batch.data.translate(ZERO_DIGITS)
        shapes = list(map(zeroed.__getitem__, map(slice, starts.tolist(), ends.tolist())))
        examples = dict(zip(shapes, range(len(shapes)), strict=True))
        example_of = np.fromiter(map(examples.__getitem__, shapes), np.int64, len(shapes))
        plans = {at: self._plan(shape, batch.data[starts[at] : ends[at]]) for shape, at in examples.items()}

        # Names that differ only in digits, as top1 and top5 do, have one shape: try each in turn.
        chosen = np.zeros((len(shapes), 8 + len(self._name_digits)), np.int64)
        for turn in reversed(range(max(map(len, plans.values())))):
            table = np.zeros_like(chosen)
            for at, fields in plans.items():
                if turn < len(fields):
                    table[at] = fields[turn]
            table = table[example_of]
            fits = (table[:, 1] > 0) & (buffer[table[:, 8:] + starts[:, None]] == self._name_digits).all(1)
            chosen[fits] = table[fits]
        kept = np.flatnonzero(chosen[:, 1])
        chosen, starts = chosen[kept], starts[kept]
        lines = np.searchsorted(breaks[buffer[breaks] == 10], starts)
        readings = np.empty(len(kept), READING)
        readings["line_id"] = batch.line_ids[lines]
        for column, name in enumerate(("value", "step", "epoch")):
            readings[name] = _numbers(buffer, starts + chosen[:, 2 * column], chosen[:, 2 * column + 1])
        ranks = batch.ranks[lines]
        stated = _numbers(buffer, starts + chosen[:, 6], chosen[:, 7] * (ranks == NO_RANK))
        return readings, np.where(stated < 2**31, stated, ranks).astype(np.int32)
