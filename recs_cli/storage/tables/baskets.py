"""Files with a list on each line, such as one shopping basket: read as a row for each cell."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
from msgspec import Struct
from msgspec.structs import replace

from recs_cli.storage.tables.cells import as_arrow
from recs_cli.storage.tables.delimited import Block
from recs_cli.storage.tables.header import Layout, Rows
from recs_cli.storage.tables.roles import header_words
from recs_cli.storage.tables.table import Table
from recs_cli.storage.tables.values import are_codes, are_numbers, are_words, most

_MANY_LENGTHS = 5  # a table whose rows leave out their last cells has fewer
_NUMBERED = re.compile(r"(\D*)(\d+)")
_REMARKS = ("```", "# ", "sep=")
_MARKS = re.compile(r"[,;|]")


class Lists(Struct, frozen=True):
    """How a file holds one list on each line."""

    start: int  # the number of rows above the first list
    labelled: bool  # whether a line begins with an id or a count
    packed: bool  # whether a line is a single quoted cell

    @classmethod
    def of(cls, rows: Rows, separator: str = ",") -> "Lists | None":
        """From a file's first rows, if they are lists: ragged, or with one word in any column."""
        filled = [cells for row in rows if (cells := _cells(row))]
        packed = all(len(cells) == 1 for cells in filled) and separator == ","
        shape = cls(_above(rows), False, packed)
        lists = [cells for row in rows[shape.start :] if (cells := shape.items(row))]
        rest = [cell for cells in lists for cell in cells[1:]]
        if are_codes([cells[0] for cells in lists]) and most(not are_codes([c]) for c in rest):
            shape, lists = replace(shape, labelled=True), [c[1:] for c in lists if c[1:]]
        lengths = {len(cells) for cells in lists}
        if max(lengths, default=0) < 3:
            return None
        if len(lengths) >= _MANY_LENGTHS:
            return shape if are_numbers(rest) or are_words(rest) else None
        later = (cell for cells in lists for cell in cells[1 + (len(lengths) == 1) :])
        shared = not {cells[0] for cells in lists}.isdisjoint(later)
        return shape if shared and are_words(rest) else None

    def items(self, row: Sequence[str]) -> list[str]:
        cells = _cells(row)
        return (_cells(cells[0].split(",")) if self.packed and cells else cells)[self.labelled :]

    def layout(self, roles: tuple[str, str], name: str) -> Layout:
        """Two columns, with the roles of the line and of its cell."""
        note = f"{name} was read as one basket a line. Each counts as a {roles[0]}."
        return Layout(self.start, list(roles), {roles[0]: 0, roles[1]: 1}, False, [note])

    def block(self, rows: Iterable[tuple[int, Sequence[str]]]) -> Block:
        """A row for each cell of each list, which is given with its line."""
        pairs = [(line, cell) for line, row in rows for cell in self.items(row)]
        spelled = [(str(line), cell) for line, cell in pairs]
        return Block.of_rows(spelled, [line for line, _ in pairs], 2)


def has_listed_cells(table: Table, roles: tuple[str, str]) -> bool:
    """Whether each owner has one row, with a list such as `tea, milk` under a plural header."""
    owner, item = roles
    if not re.search(r"(s|basket|list)$", header_words(table.header(item))):
        return False
    several = any(map(_MARKS.search, table.distinct(item)[0]))
    return several and len(table.distinct(owner)[0]) == len(table)


def one_row_each(table: Table, role: str) -> Table:
    """The table with a row for each item of the lists in this column."""
    lists = [[part.strip(" []{}'\"") for part in _MARKS.split(cell)] for cell in table.text(role)]
    rows = np.repeat(np.arange(len(table)), list(map(len, lists)))
    columns = [column.take(rows) for column in table.columns]
    columns[table.roles[role]] = pa.chunked_array([as_arrow(c for own in lists for c in own)])
    return replace(table, columns=columns, lines=table.lines[rows])


def _above(rows: Rows) -> int:
    """The number of rows taken by a title, with a blank row below it, and by `Item 1, Item 2`."""
    counts = [len(_cells(row)) for row in rows]
    blank = next((i for i, count in enumerate(counts[:4]) if not count), 0)
    start = blank if max(counts[:blank], default=0) == 1 and 0 not in counts[blank + 1 : 9] else 0
    start = next((i for i in range(start, len(rows)) if counts[i]), 0)
    numbered = [_NUMBERED.fullmatch(cell) for cell in _cells(rows[start])[1:]] if rows else []
    steps = {found and (found[1], int(found[2]) - i) for i, found in enumerate(numbered)}
    counting = len(steps) == 1 and None not in steps and counts[start] == max(counts)
    below = [cell for row in rows[start + 1 :] for cell in _cells(row)]
    return start + (counting and not are_codes(below))


def _cells(row: Sequence[str]) -> list[str]:
    cells = [cell.strip() for cell in row if cell.strip()]
    return [] if cells and cells[0].startswith(_REMARKS) else cells
