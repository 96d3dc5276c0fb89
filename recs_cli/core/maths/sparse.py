"""Compressed sparse rows in plain NumPy, so that a query can use them without importing SciPy."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BLOCK_CELLS = 1 << 22  # 16 MB of scores at a time
_WORTH_SCIPY = 20_000  # entries from which a sparse product repays the import
SCIPY_TRANSPOSES_FROM = 300_000  # entries; NumPy is done with fewer before SciPy has loaded


class SparseRows(Struct, frozen=True, dict=True):
    """Row r holds `columns[starts[r] : starts[r + 1]]`, and the same slice of `values`."""

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    width: int

    @classmethod
    def of(
        cls, rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int]
    ) -> "SparseRows":
        """From entries that are already sorted by row."""
        starts = np.searchsorted(rows, np.arange(shape[0] + 1, dtype=rows.dtype))
        return cls(starts, columns.astype(np.int32, copy=False), values, shape[1])

    @classmethod
    def from_scipy(cls, matrix: "csr_array") -> "SparseRows":
        """The same entries as a SciPy matrix, whose arrays it shares."""
        return cls(matrix.indptr, matrix.indices, matrix.data, int(matrix.shape[1]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each row's number of entries."""
        return np.diff(self.starts)

    def entry_rows(self) -> np.ndarray:
        """The row of every entry."""
        return self.per_entry(np.arange(len(self), dtype=np.int32))

    def per_entry(self, per_row: np.ndarray) -> np.ndarray:
        """A row's number, repeated for each of its entries."""
        return np.repeat(per_row, self.lengths)

    def sums(self, numbers: np.ndarray) -> np.ndarray:
        """Each row's total of a number given for every entry."""
        totals, filled = np.zeros(len(self)), self.lengths > 0
        totals[filled] = np.add.reduceat(numbers, self.starts[:-1][filled], dtype=np.float64)
        return totals

    def row(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """One row's columns and values."""
        span = slice(self.starts[row], self.starts[row + 1])
        return self.columns[span], self.values[span]

    def take(self, rows: np.ndarray) -> "SparseRows":
        """These rows, in the order given."""
        first = self.starts[rows]
        lengths = self.starts[rows + 1] - first
        starts = np.concatenate(([0], np.cumsum(lengths)))
        entries = np.repeat(first - starts[:-1], lengths) + np.arange(starts[-1])
        return SparseRows(starts, self.columns[entries], self.values[entries], self.width)

    def first(self, count: int) -> "SparseRows":
        """So many rows from the top, without a copy."""
        end = self.starts[count]
        return replace(
            self,
            starts=self.starts[: count + 1],
            columns=self.columns[:end],
            values=self.values[:end],
        )

    def where(self, kept: np.ndarray) -> "SparseRows":
        """The same rows, with only the marked entries."""
        entries = np.flatnonzero(kept)
        starts = np.searchsorted(entries, self.starts)
        return SparseRows(starts, self.columns[entries], self.values[entries], self.width)

    def with_values(self, values: np.ndarray) -> "SparseRows":
        """The same entries with other values, as 32-bit floats."""
        return replace(self, values=values.astype(np.float32, copy=False))

    def select_columns(self, columns: np.ndarray) -> "SparseRows":
        """Just these columns, numbered from 0 in the order given."""
        places = positions(columns, self.width)[self.columns]
        return SparseRows(self.starts, places, self.values, len(columns)).where(
            places < len(columns)
        )

    def dense(self) -> np.ndarray:
        """The same matrix with its zeros written out."""
        matrix = np.zeros((len(self), self.width), np.float32)
        matrix.reshape(-1)[self.per_entry(np.arange(len(self)) * self.width) + self.columns] = (
            self.values
        )
        return matrix

    def sparse(self) -> "csr_array":
        """The same matrix in SciPy's form."""
        from scipy.sparse import csr_array

        parts = (self.values, self.columns, self.starts.astype(np.int32))
        return csr_array(parts, shape=(len(self), self.width))

    def times(self, matrix: np.ndarray) -> np.ndarray:
        """The product with a dense matrix."""
        if len(self.columns) > _WORTH_SCIPY:
            return self.sparse() @ matrix
        used = np.flatnonzero(np.bincount(self.columns, minlength=self.width))
        return self.select_columns(used).dense() @ matrix[used]

    def weighted_sum(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The sum of a few rows, each times its weight, as a dense vector."""
        total = np.zeros(self.width, np.float32)
        for row, weight in zip(rows.tolist(), weights.tolist(), strict=True):
            columns, values = self.row(row)
            np.add.at(total, columns, values * weight)
        return total

    def transposed(self) -> "SparseRows":
        if len(self.columns) <= SCIPY_TRANSPOSES_FROM and self.width <= 1 << 16:
            order = np.argsort(self.columns.astype(np.uint16), kind="stable")  # a radix sort
            entries = self.columns[order], self.entry_rows()[order], self.values[order]
            return SparseRows.of(*entries, (self.width, len(self)))
        flipped = self.sparse().tocsc()
        return SparseRows(flipped.indptr.astype(np.int64), flipped.indices, flipped.data, len(self))


def positions(chosen: np.ndarray, count: int) -> np.ndarray:
    """For each number below `count`, its place in `chosen`, or len(chosen) if it is not there."""
    places = np.full(count, len(chosen), np.int32)
    places[chosen] = np.arange(len(chosen))
    return places


def blocks(rows: np.ndarray, width: int) -> Iterator[np.ndarray]:
    """The rows, as many at a time as make a modest dense matrix of this width."""
    size = max(_BLOCK_CELLS // max(width, 1), 16)
    return (rows[start : start + size] for start in range(0, len(rows), size))
