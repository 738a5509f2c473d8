"""An array that can be added to."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray


class Growing:
    """`values` are the items so far. Unlike `array.array`, it can grow while a view of it is still around."""

    def __init__(self, dtype: DTypeLike, first: ArrayLike = ()) -> None:
        self._room = np.array(first, dtype)
        self.values: NDArray[Any] = self._room

    def extend(self, items: NDArray[Any] | list[int]) -> None:
        start, end = len(self.values), len(self.values) + len(items)
        if end > len(self._room):
            self._room = np.empty(2 * end, self._room.dtype)
            self._room[:start] = self.values
        self._room[start:end] = items
        self.values = self._room[:end]
