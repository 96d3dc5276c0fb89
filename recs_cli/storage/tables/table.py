"""A table that has been read: its columns, by role or position, as text, ids, numbers or times."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
from msgspec import Struct, field
from numpy.typing import NDArray

from recs_cli.core.errors import DataError
from recs_cli.storage.tables import cells, dates

ColumnKey = str | int  # a role, or a position among `headers`


class Table(Struct):
    name: str
    headers: list[str]
    roles: dict[str, int]
    columns: list[pa.ChunkedArray]
    lines: NDArray[np.int64]  # the line of the file on which each row begins
    notes: list[str] = field(default_factory=list)
    decimal: str | None = None  # as the user set it
    date_order: str | None = None
    commas: bool = False  # whether the file's first rows show decimal commas
    # What each column has shown of its decimal mark or date order; shared by a file's blocks.
    learned: dict[int, str | None] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def has(self, role: str) -> bool:
        return role in self.roles

    def header(self, column: ColumnKey) -> str:
        return self.headers[self._position(column)]

    def others(self) -> list[int]:
        """The positions of the named columns that play no role."""
        return [i for i, name in enumerate(self.headers) if name and i not in self.roles.values()]

    def distinct(self, column: ColumnKey) -> tuple[list[str], NDArray]:
        """The column's spellings, and which each row has: parse the first, index by the second."""
        return cells.distinct(self.columns[self._position(column)])

    def text(self, column: ColumnKey) -> list[str]:
        values, rows = self.distinct(column)
        return [values[row] for row in rows.tolist()]

    def codes(self, column: ColumnKey) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct ids in natural order, and each row's position among them (-1: blank)."""
        return cells.codes(self.columns[self._position(column)])

    def numbers(self, column: ColumnKey, strict: bool = True) -> NDArray[np.float64]:
        """Floats, NaN for a blank. Any other cell is an error or, without `strict`, NaN too."""
        position = self._position(column)
        decimal = self.decimal or self.learned.get(position)
        with self._locating(column):
            values, self.learned[position] = cells.numbers(
                self.columns[position], decimal, strict, self.commas
            )
        return values

    def times(self, column: ColumnKey) -> NDArray[np.float64]:
        """Seconds since 1970, NaN for a blank."""
        position = self._position(column)
        order = self.date_order or self.learned.get(position)
        with self._locating(column):
            values, self.learned[position] = dates.seconds(self.columns[position], order)
        return values

    def error(self, row: int, column: ColumnKey, problem: str) -> DataError:
        """An error that names the file, line and column of a cell."""
        place = f"line {self.lines[row]}, column '{self.header(column)}'"
        return DataError(f"{self.name}, {place}: {problem}")

    def _position(self, column: ColumnKey) -> int:
        return self.roles[column] if isinstance(column, str) else column

    @contextmanager
    def _locating(self, column: ColumnKey) -> Iterator[None]:
        try:
            yield
        except cells.CellError as error:
            raise self.error(error.row, column, str(error)) from None
