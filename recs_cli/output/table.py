"""A report as Rich tables. A narrow terminal wraps cells; a pipe gets whole lines."""

import io
import math
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from recs_cli.core.report import Column, Report, Row, Section
from recs_cli.core.text import duration, printable
from recs_cli.output.formats import Write, chunks

_GAP = 2
_NARROWEST = 10  # text is not squeezed below this while anything else can give way
_UNLIMITED = 1_000_000


def _cell_text(value: Any, template: str = "") -> str:
    """A value as a table's cell."""
    if isinstance(value, str):
        return printable(value)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return "-"
    if isinstance(value, bool) and "{" not in template:
        return (template or "yes") if value else ""
    if isinstance(value, list | tuple):
        return ", ".join(_cell_text(each, template) for each in value)
    if template:
        return template.format(value)
    return f"{value:.3f}" if isinstance(value, float) else printable(str(value))


def _cell(column: Column, row: Row) -> str:
    return _cell_text(column.spell(row) if column.spell else row.get(column.key), column.format)


class _Grid(Struct):
    """The columns of one table: which stay in the row, which go below it, and how wide."""

    columns: list[Column]
    below: list[Column]
    widths: list[int]
    numeric: list[bool]


class TableWriter:
    """Lays text out for `width` columns, or for any length of line when that is None."""

    def __init__(self, write: Write, width: int | None, terminal: bool) -> None:
        self.write, self.width = write, width or _UNLIMITED
        self.buffer = io.StringIO()
        self.console = Console(
            file=self.buffer,
            width=self.width,
            force_terminal=terminal,
            highlight=False,
            emoji=False,
        )

    def report(self, report: Report) -> None:
        rows = chunks(report)
        first = next(rows, [])
        heading = Text(printable(report.title), "bold")
        heading.append(f" ({printable(report.source)})", "not bold dim")
        if report.title:
            self.console.print(heading)
        if first:
            self.table(report.columns, first, rows)
        else:
            self.console.print(Text("No results."))
        if report.caption:
            self.console.print(Text(printable(report.caption), "dim"))
        known = {key: value for key, value in report.scores.items() if value is not None}
        self._scores({key: value for key, value in known.items() if key not in report.untold})
        for section in report.details:
            if section.rows and section.shown:
                self.console.print(Text(f"\n{printable(section.title)}", "bold"))
                self._section(section)
        self._flush()

    def _section(self, section: Section) -> None:
        if len(section.columns) != 1:
            self.table(section.columns, section.rows, ())
            return
        # The title is its header, and a line is not wrapped, so that a command can be copied.
        (column,) = section.columns
        for row in section.rows:
            self.buffer.write(_cell(column, row) + "\n")

    def table(self, columns: Sequence[Column], first: list[Row], rest: Iterable[list[Row]]) -> None:
        grid = self._fit(list(columns or map(Column, first[0])), first)
        self._wrapped(grid, [_header(column) for column in grid.columns], "bold")
        rule = "─" * min(self.width, sum(grid.widths) + _GAP * (len(grid.widths) - 1))
        self.console.print(Text(rule, "dim"))
        self._rows(grid, first)
        for chunk in rest:
            self._rows(grid, chunk)

    def _fit(self, columns: list[Column], rows: list[Row]) -> _Grid:
        """Fit the width: move columns below their row, the marked ones first, then wrap texts."""
        natural, least, numeric = {}, {}, {}
        for column in columns:
            values = [row.get(column.key) for row in rows]
            longest = max(column.width, *(cell_len(_cell(column, row)) for row in rows))
            header = _header(column)
            natural[column] = max(longest, cell_len(header))
            numeric[column] = not any(isinstance(v, str | bool | list | tuple) for v in values)
            body = longest if numeric[column] else min(longest, _NARROWEST)
            least[column] = max(body, *map(cell_len, header.split() or [""]), 1)

        def excess(widths: dict[Column, int]) -> int:
            return sum(widths[column] + _GAP for column in columns) - _GAP - self.width

        below = [column for column in columns if column.below and excess(natural) > 0]
        columns = [column for column in columns if column not in below]
        while excess(least) > 0 and len(columns) > 1:
            below.insert(0, columns.pop())
        for _ in range(excess(natural)):
            loose = [column for column in columns if natural[column] > least[column]] or columns
            # Wrapping a header costs one line, and wrapping a text costs one in every row.
            natural[max(loose, key=lambda column: (numeric[column], natural[column]))] -= 1
        return _Grid(columns, below, [natural[c] for c in columns], [numeric[c] for c in columns])

    def _rows(self, grid: _Grid, rows: list[Row]) -> None:
        indent = grid.widths[0] + _GAP if grid.widths[0] < _NARROWEST else _GAP
        for row in rows:
            cells = [_cell(column, row) for column in grid.columns]
            spare = [width - cell_len(cell) for cell, width in zip(cells, grid.widths, strict=True)]
            if min(spare) >= 0 or self.width == _UNLIMITED:
                # Rich takes a millisecond a row, too long for a batch. A row that fits is padded.
                padded = zip(cells, spare, grid.numeric, strict=True)
                line = (" " * _GAP).join(
                    " " * n + c if right else c + " " * n for c, n, right in padded
                )
                self.buffer.write(line.rstrip() + "\n")
            else:
                self._wrapped(grid, cells, "")
            if extra := " · ".join(
                filter(None, (_text_below(column, row) for column in grid.below))
            ):
                self.console.print(Padding(Text(extra, "dim"), (0, 0, 0, indent), expand=False))
        self._flush()

    def _wrapped(self, grid: _Grid, cells: list[str], style: str) -> None:
        table = Table.grid()
        row: list[Text | None] = []
        for cell, width, numeric in zip(cells, grid.widths, grid.numeric, strict=True):
            if row:
                table.add_column(width=_GAP)
                row.append(None)
            table.add_column(width=width, justify="right" if numeric else "left", overflow="fold")
            row.append(Text(cell, style))
        table.add_row(*row)
        self.console.print(table)

    def _scores(self, scores: Row) -> None:
        line = Text()
        for key, value in scores.items():
            number = type(value) is int or (isinstance(value, float) and math.isfinite(value))
            text = f"{round(value, 3):,}" if number else _cell_text(value) or "no"
            if number and key.endswith("_min"):
                key, text = key.removesuffix("_min"), duration(value)
            elif number and key.endswith("_km"):
                key, text = key.removesuffix("_km"), f"{value:,.1f} km"
            elif number and key.endswith("_mb"):
                key, text = key.removesuffix("_mb"), f"{value:,.1f} MB"
            item = Text.assemble((f"{printable(key).replace('_', ' ')} ", "dim"), text)
            if line and line.cell_len + item.cell_len + 3 > self.width:
                self.console.print(line)
                line = Text()
            line = Text(" · ").join([line, item]) if line else item
        if line:
            self.console.print(line)

    def _flush(self) -> None:
        lines = self.buffer.getvalue().split("\n")
        self.write("\n".join(line.rstrip(" ") for line in lines).encode(errors="replace"))
        self.buffer.seek(0)
        self.buffer.truncate()


def _header(column: Column) -> str:
    return printable(column.header or column.key.replace("_", " "))


def _text_below(column: Column, row: Row) -> str:
    """A cell on the line below its row, named unless it is the reason."""
    text = "" if row.get(column.key) is None else _cell(column, row)
    return f"{_header(column)}: {text}" if text and column.key != "why" else text
