"""The numpy steps that every pass over a block of lines is made of."""

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint64]
Indexes = NDArray[np.int64]

_CACHE_BYTES = 1 << 18


def line_starts(data: Bytes) -> Indexes:
    """Where each line begins, and then the end of the last. `data` ends with a newline."""
    parts = [np.zeros(1, np.int64)]
    for start in range(0, len(data), _CACHE_BYTES):
        ends = (data[start : start + _CACHE_BYTES] == 10).nonzero()[0]
        ends += start + 1
        parts.append(ends)
    return np.concatenate(parts)


def split_heads(buffer: Bytes, starts: Indexes, width: int) -> tuple[Words, Bytes]:
    """The first `width` bytes of each line as its shape, in words, and the values of its digits."""
    windows: NDArray[np.void] = np.ndarray(len(buffer) - width + 1, f"V{width}", buffer, strides=(1,))
    heads = windows[starts].view(np.uint8).reshape(-1, width)
    digits = heads - np.uint8(48)
    digits *= (digits < 10).view(np.uint8)
    heads -= digits
    return heads.view("<u8"), digits
