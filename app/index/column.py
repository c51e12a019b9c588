"""An array that only grows, so that a snapshot of it is a view and costs nothing."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Column:
    def __init__(self, dtype: DTypeLike) -> None:
        self._array: NDArray[Any] = np.empty(0, dtype)
        self.length = 0

    @property
    def values(self) -> NDArray[Any]:
        return self._array[: self.length]

    def reserve(self, capacity: int, dtype: DTypeLike | None = None) -> None:
        """Pages that are reserved but never written take no memory."""
        if capacity > len(self._array) or dtype is not None:
            array = np.empty(max(capacity, len(self._array)), dtype or self._array.dtype)
            array[: self.length] = self.values
            self._array = array

    def append(self, values: NDArray[Any]) -> None:
        end = self.length + len(values)
        if values.dtype.itemsize > self._array.dtype.itemsize:
            self.reserve(end, values.dtype)
        elif end > len(self._array):
            self.reserve(end + end // 2)
        self._array[self.length : end] = values
        self.length = end
