"""Files with a list on each line, such as one shopping basket: read as a row for each cell."""

import re
from collections.abc import Iterable, Sequence

from recs_cli.storage.tables.delimited import Block
from recs_cli.storage.tables.header import Layout, Rows
from recs_cli.storage.tables.values import are_numbers, are_words

_MANY_LENGTHS = 5  # a table whose rows leave out their last cells has fewer
_NUMBERED = re.compile(r"(\D*)(\d+)")


def holds_lists(rows: Rows) -> bool:
    """Whether these first rows are lists: ragged, or with the same words in any column."""
    lists = [cells for row in rows if (cells := _cells(row))]
    lengths = {len(cells) for cells in lists}
    everything = [cell for cells in lists for cell in cells]
    if max(lengths, default=0) < 3:
        return False
    if are_numbers(everything):
        return len(lengths) >= _MANY_LENGTHS
    firsts = {cells[0] for cells in lists}
    shared = not firsts.isdisjoint(cell for cells in lists for cell in cells[1:])
    return are_words(everything) and (shared or len(lengths) >= _MANY_LENGTHS)


def list_layout(rows: Rows, roles: tuple[str, str], name: str) -> Layout:
    """Two columns, the line and the cell, below a header such as `Item 1, Item 2` if any."""
    numbered = [_NUMBERED.fullmatch(cell) for cell in _cells(rows[0])]
    steps = {found and (found[1], int(found[2]) - i) for i, found in enumerate(numbered)}
    headed = len(numbered) == max(map(len, rows)) and len(steps) == 1 and None not in steps
    note = f"{name} was read as one basket a line. Each counts as a {roles[0]}."
    return Layout(int(headed), list(roles), {roles[0]: 0, roles[1]: 1}, False, [note])


def list_block(rows: Iterable[tuple[int, Sequence[str]]]) -> Block:
    """A row for each cell of each list, which is given with its line."""
    pairs = [(line, cell) for line, row in rows for cell in _cells(row)]
    spelled = [(str(line), cell) for line, cell in pairs]
    return Block.of_rows(spelled, [line for line, _ in pairs], 2)


def _cells(row: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]
