"""The numpy steps that every pass over a block of lines is made of."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint64]
Indexes = NDArray[np.int64]

_CACHE_BYTES = 1 << 20
_PAST_LOWEST_BIT = np.zeros(1 << 16, np.uint8)
for _bit in range(16):
    _PAST_LOWEST_BIT[1 << _bit :: 2 << _bit] = _bit + 1


def _past_each(length: int, test: Callable[[int, int], NDArray[np.bool_]]) -> Indexes:
    """0, and then one more than each position for which `test(start, stop)` is true."""
    # numpy finds true values much faster where they are dense, so look at 16 positions at a time.
    bits = np.zeros((length + 15) // 16 * 2, np.uint8)
    for start in range(0, length, _CACHE_BYTES):
        packed = np.packbits(test(start, min(length, start + _CACHE_BYTES)), bitorder="little")
        bits[start // 8 :][: len(packed)] = packed
    groups = bits.view("<u2")
    places = (groups != 0).nonzero()[0]
    groups, rounds = groups.take(places), [np.zeros(1, np.int64)]
    while len(groups):
        rounds.append((places << 4) + _PAST_LOWEST_BIT.take(groups))
        groups &= groups - np.uint16(1)
        more = (groups != 0).nonzero()[0]
        places, groups = places.take(more), groups.take(more)
    starts = np.concatenate(rounds)
    if len(rounds) > 2:
        starts.sort(kind="stable")
    return starts


def line_starts(data: Bytes) -> Indexes:
    """Where each line begins, and then the end of the last. `data` ends with a newline."""
    return _past_each(len(data), lambda start, stop: data[start:stop] == 10)


def find_text(data: Bytes, text: bytes, ignore_case: bool) -> Indexes:
    """Where `text` begins. For a word on every few lines, this beats an engine that reports each match."""

    def equal(values: Bytes, at: int) -> NDArray[np.bool_]:
        folds = ignore_case and text[at : at + 1].isalpha()
        same: NDArray[np.bool_] = (values | 32) == text[at] | 32 if folds else values == text[at]
        return same

    def ends_match(start: int, stop: int) -> NDArray[np.bool_]:
        return equal(data[start:stop], 0) & equal(data[start + last : stop + last], last)

    last = len(text) - 1
    found = _past_each(max(0, len(data) - last), ends_match)[1:] - 1
    if not len(found):
        return found
    candidates = _gather(data, found, len(text))
    if ignore_case:
        candidates |= np.array([32 * text[at : at + 1].isalpha() for at in range(len(text))], np.uint8)
    matches: Indexes = found[
        candidates.view(f"S{len(text)}")[:, 0] == (text.lower() if ignore_case else text)
    ]
    return matches


def _gather(buffer: Bytes, starts: Indexes, width: int) -> Bytes:
    """A row of `width` bytes from each start."""
    windows: NDArray[np.void] = np.ndarray(len(buffer) - width + 1, f"V{width}", buffer, strides=(1,))
    return windows[starts].view(np.uint8).reshape(-1, width)


def split_heads(buffer: Bytes, starts: Indexes, width: int) -> tuple[Words, Bytes]:
    """The first `width` bytes of each line as its shape, in words, and the values of its digits."""
    heads = _gather(buffer, starts, width)
    digits = heads - np.uint8(48)
    digits *= (digits < 10).view(np.uint8)
    heads -= digits
    return heads.view("<u8"), digits
