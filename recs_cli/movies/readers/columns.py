"""A log while it is read: arrays with an entry for each row, by role."""

from functools import partial
from typing import Any

import numpy as np

from recs_cli.core.threads import in_threads
from recs_cli.movies.settings import Settings

_WORTH_THREADS = 200_000  # rows
_GROWTH = 4  # times the rows so far; room that is never written to costs no memory

Columns = dict[str, Any]


class GrowingColumns:
    """Blocks joined as they come. Keeping them all to join at the end takes twice the memory."""

    def __init__(self, most_rows: int) -> None:
        self.arrays: Columns = {}
        self._rows, self._most_rows = 0, most_rows

    def append(self, block: Columns) -> None:
        start = self._rows
        for role, values in block.items():
            self._rows = end = start + len(values)
            held = self.arrays.get(role, values[:0])
            if end > len(held) or role not in self.arrays:
                self.arrays[role] = np.empty(min(_GROWTH * end, self._most_rows), values.dtype)
                self.arrays[role][:start] = held[:start]
            self.arrays[role][start:end] = values

    def filled(self) -> Columns:
        """The rows so far."""
        return {role: values[: self._rows] for role, values in self.arrays.items()}


def without(columns: Columns, rows: np.ndarray) -> Columns:
    """The columns with the marked rows left out."""
    return {role: values[~rows] for role, values in columns.items()} if rows.any() else columns


def mapper_for(rows: int, settings: Settings) -> Any:
    """`map`, in threads if there are enough rows to repay them."""
    return partial(in_threads, settings=settings) if rows > _WORTH_THREADS else map
