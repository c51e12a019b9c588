"""Number the (tag, thread) pairs that lines name, so that a column can hold them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..parsers.lines.prefix import UNTAGGED, Tag

_SLOTS = 1 << 16


class Writer(NamedTuple):
    tag: Tag = UNTAGGED
    tid: int | None = None


class WriterTable:
    def __init__(self) -> None:
        self.writers = [Writer()]
        """By number. It only grows, so snapshots share it."""
        self._by_writer = {Writer(): 0}
        self._by_key = {0: 0}
        self._cached_keys = np.zeros(_SLOTS, np.uint64)
        self._cached_numbers = np.zeros(_SLOTS, np.uint32)

    def number(self, keys: NDArray[np.uint64], read_writer: Callable[[int], Writer]) -> NDArray[Any]:
        """`read_writer` parses the line at an index; it is called once for each new key."""
        if not keys.any():
            return np.zeros(len(keys), np.uint16)
        slots = (keys >> np.uint64(48)).view(np.int64)
        numbers = self._cached_numbers.take(slots)
        missed = np.flatnonzero(self._cached_keys.take(slots) != keys)
        if len(missed):
            distinct, first, inverse = np.unique(keys[missed], return_index=True, return_inverse=True)
            for key, line in zip(distinct.tolist(), missed[first].tolist(), strict=True):
                if key not in self._by_key:
                    self._by_key[key] = self._intern(read_writer(line))
            found = np.array([self._by_key[key] for key in distinct.tolist()], np.uint32)
            numbers[missed] = found[inverse]
            self._cached_keys[slots[missed[first]]] = distinct
            self._cached_numbers[slots[missed[first]]] = found
        return numbers.astype(np.uint16) if len(self.writers) <= 1 << 16 else numbers

    def _intern(self, writer: Writer) -> int:
        if writer not in self._by_writer:
            self._by_writer[writer] = len(self.writers)
            self.writers.append(writer)
        return self._by_writer[writer]
