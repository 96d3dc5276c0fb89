"""One column of a user's table, and the ways in which its text can be read."""

import re
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.text import counted, first_few
from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.readers.headers import header_words
from recs_cli.destinations.readers.strings import distinct_strings, lengths, scalar, take
from recs_cli.storage.tables.cells import MISSING
from recs_cli.storage.tables.table import Table

_TICK = re.compile(r"(?i)x+|y|yes|ja|oui|s[ií]|true|t|1(\.0)?|[✓✔☑✅•*]\ufe0f?")
_NO_TICK = re.compile(r"(?i)n|no|nein|non|false|f|0(\.0)?|[✗✘❌☐]|")
_MISSING = f"^(?:{MISSING.pattern})$"
_SAMPLE = 2000
_MOSTLY = 0.9  # the share of cells that must fit for a column to count as of one kind

CatalogueFields = dict[str, Any]  # some of the arguments of `Catalogue`, by name


class Cells(Struct, frozen=True, eq=False, dict=True):
    """A column of a table, with its rows in the catalogue's order."""

    table: Table
    position: int
    distinct: Future[tuple[pa.Array, NDArray]]  # from `start_reading`
    order: NDArray  # the rows of the table that are wanted, in the order wanted

    @property
    def header(self) -> str:
        return self.table.headers[self.position]

    @cached_property
    def words(self) -> str:
        """The header as plain English words."""
        return header_words(self.header)

    @cached_property
    def written(self) -> tuple[pa.Array, NDArray]:
        """The distinct cells as in the file, where "NA" may be Namibia, and each row's code."""
        values, codes = self.distinct.result()
        return values, codes[self.order]

    @property
    def codes(self) -> NDArray:
        return self.written[1]

    @cached_property
    def values(self) -> pa.Array:
        """The distinct cells, with "N/A" and its like made empty."""
        values = self.written[0]
        missing = pc.match_substring_regex(values, _MISSING)
        return pc.if_else(missing, scalar(""), values) if missing.true_count else values

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        filled: NDArray[np.bool_] = (lengths(self.values) > 0)[self.codes]
        return filled

    @cached_property
    def raw(self) -> Coded:
        """`written` as Python's strings."""
        return Coded(self.written[0].to_pylist(), self.codes)

    @cached_property
    def text(self) -> Coded:
        """`values` as Python's strings."""
        return Coded(self.values.to_pylist(), self.codes)

    def is_grades(self, top: int) -> bool:
        """Whether the column holds numbers from 0 to `top`."""
        return self.is_numbers() and not ((self.numbers() < 0) | (self.numbers() > top)).any()

    def countries(self) -> Coded:
        """The text, but with "NA" kept among two-letter codes, where it is Namibia."""
        if self.share(lambda cell: len(cell) != 2) > 0.5:
            return self.text
        pairs = zip(self.raw.values, self.text.values, strict=True)
        return Coded([raw if raw == "NA" else text for raw, text in pairs], self.raw.codes)

    def numbers(self) -> NDArray:
        numbers: NDArray = self.table.numbers(self.position, strict=False)[self.order]
        return numbers

    def share(self, test: Callable[[str], Any]) -> float:
        """The share of filled cells that pass a test, judged on a sample spread over the rows."""
        values, counts = self._sample
        return sum(n for v, n in zip(values, counts, strict=True) if test(v)) / (sum(counts) or 1)

    def is_ticks(self) -> bool:
        """Whether the column holds marks for yes and no."""
        return self.share(lambda cell: _TICK.fullmatch(cell) or _NO_TICK.fullmatch(cell)) >= _MOSTLY

    def is_numbers(self) -> bool:
        return self.share(re.compile(r"[-−]?\d+([.,]\d+)?").fullmatch) >= _MOSTLY

    def ticks(self) -> NDArray:
        """1 for each cell that is filled and is not a mark for no; else 0."""
        return self.text.map(lambda cell: not _NO_TICK.fullmatch(cell), float)

    def unread_notes(self, read: NDArray, role: str) -> list[str]:
        """A note on the filled cells that were not read, if there are any."""
        lost = self.codes[self.filled & ~read]
        if not len(lost):
            return []
        spellings = sorted(set(take(self.values, np.unique(lost)).to_pylist()))
        examples = first_few([f"'{cell[:30]}'" for cell in spellings], 3)
        cells = counted(len(lost), "cell")
        return [f"{cells} of '{self.header}' could not be read as {role}: {examples}."]

    @cached_property
    def _sample(self) -> tuple[list[str], list[int]]:
        """Distinct cells, and how many sampled rows each fills."""
        rows = self.codes[self.filled]
        codes, counts = np.unique(rows[:: len(rows) // _SAMPLE + 1], return_counts=True)
        return take(self.values, codes).to_pylist(), counts.tolist()


def start_reading(table: Table, pool: Executor) -> list[Cells]:
    """Every column in the file's order. The pool finds their distinct cells meanwhile."""
    rows = np.arange(len(table))
    return [
        Cells(table, at, pool.submit(distinct_strings, column), rows)
        for at, column in enumerate(table.columns)
    ]


def text_of(cells: Cells | None, count: int) -> Coded:
    """A column's text, or so many blanks for a column that the table lacks."""
    return cells.text if cells else Coded([""], np.zeros(count, np.int8))
