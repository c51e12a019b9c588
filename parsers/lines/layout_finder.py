"""Find the layout of every line of a block."""

import numpy as np
from numpy.typing import NDArray

from .blocks import Bytes, Indexes, Words, split_heads
from .formats import PREFIX_LIMIT
from .shapes import ShapeBook

HEAD_TOO_SHORT = -1
_SLOT_BITS, _ANSWER_BITS = 17, 20
_MULTIPLIERS = np.array([pow(0x9E3779B97F4A7C15, n + 1, 2**64) for n in range(PREFIX_LIMIT // 8)], np.uint64)
_FEW_LINES = 12
_FRUITLESS_ROUNDS = 64


def _begin_with(shapes: Words, text: bytes) -> NDArray[np.bool_]:
    agree = np.ones(len(shapes), np.bool_)
    for column, at in enumerate(range(0, len(text), 8)):
        part = text[at : at + 8]
        agree &= shapes[:, column] & np.uint64(256 ** len(part) - 1) == int.from_bytes(part, "little")
    return agree


class LayoutFinder:
    """Remembers the answer for each head it has seen, in a table that numpy looks lines up in."""

    def __init__(self, book: ShapeBook) -> None:
        self._book = book
        # Key and answer share a word, so that threads need no lock.
        self._table = np.zeros(1 << _SLOT_BITS, np.uint64)

    def find(self, buffer: Bytes, starts: Indexes, shapes: Words) -> Indexes:
        """Each line's layout number, or HEAD_TOO_SHORT. Overwrites `shapes`."""
        shapes ^= shapes >> np.uint64(32)
        keys = shapes @ _MULTIPLIERS[: shapes.shape[1]]
        keys += np.uint64(shapes.shape[1])  # NULs add nothing, and a narrower head has another answer.
        slots = (keys >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        keys <<= np.uint64(_ANSWER_BITS)
        found = self._table.take(slots)
        found ^= keys
        found -= np.uint64(1)
        missed = (found >= np.uint64(1 << _ANSWER_BITS) - 1).nonzero()[0]
        found -= np.uint64(1)
        answers = found.view(np.int64)
        if len(missed):
            answers[missed] = learned = self._learn(buffer, starts[missed], 8 * shapes.shape[1])
            self._table[slots[missed]] = keys[missed] | (learned + 2).view(np.uint64)
        return answers

    def _answer(self, buffer: Bytes, start: int, width: int) -> tuple[bytes, int]:
        shape = self._book.shape_of(buffer[start : start + PREFIX_LIMIT].tobytes())
        return shape.text[:width], HEAD_TOO_SHORT if len(shape.text) > width else shape.layout_number

    def _learn(self, buffer: Bytes, starts: Indexes, width: int) -> Indexes:
        """One line's shape settles all that begin alike, whatever else is in their heads."""
        answers = np.empty(len(starts), np.int64)
        rest, fruitless = np.arange(len(starts)), 0
        shapes = split_heads(buffer, starts, width)[0]
        while len(rest) > _FEW_LINES and fruitless < _FRUITLESS_ROUNDS:
            text, answer = self._answer(buffer, starts[rest[0]], width)
            agree = _begin_with(shapes, text)
            answers[rest[agree]] = answer
            others = (~agree).nonzero()[0]
            fruitless += len(rest) - len(others) <= len(rest) >> 10
            rest, shapes = rest[others], shapes.take(others, axis=0)
        answers[rest] = [self._answer(buffer, start, width)[1] for start in starts[rest].tolist()]
        return answers
