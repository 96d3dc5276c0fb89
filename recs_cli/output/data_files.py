"""A report's rows as a Parquet file or an Excel workbook."""

import io
import math
from typing import Any

from recs_cli.core.errors import DataError
from recs_cli.core.report import Report
from recs_cli.output.formats import Write, chunks, keys_of

_EXCEL_ROWS = 1_048_576  # with the header


def write_parquet(report: Report, write: Write) -> None:
    import pyarrow as pa
    import pyarrow.parquet

    def column(values: list[Any]) -> pa.Array:
        try:
            return pa.array(values, from_pandas=True)
        except pa.ArrowException:  # several types in one column, as in `config show`
            return pa.array([None if value is None else str(value) for value in values])

    tables = [
        pa.table({key: column([row.get(key) for row in rows]) for key in keys_of(rows)})
        for rows in chunks(report)
    ]
    table = pa.concat_tables(tables, promote_options="permissive") if tables else pa.table({})
    pyarrow.parquet.write_table(table, content := io.BytesIO())
    write(content.getvalue())


def write_excel(report: Report, write: Write) -> None:
    from xlsxwriter import Workbook

    content, keys, line = io.BytesIO(), list[str](), 0
    with Workbook(content, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("results")
        for rows in chunks(report):
            if line + len(rows) >= _EXCEL_ROWS:
                raise DataError(
                    "The results have more rows than Excel holds. Write .parquet or .csv."
                )
            if not keys:
                keys = keys_of(rows)
                _write_row(sheet, 0, keys)
            for row in rows:
                line += 1
                _write_row(sheet, line, [row.get(key) for key in keys])
    write(content.getvalue())


def _write_row(sheet: Any, line: int, values: list[Any]) -> None:
    """Text is written as text, so that it never becomes a formula, a number or a link."""
    for column, given in enumerate(values):
        value = given.tolist() if hasattr(given, "tolist") else given
        if isinstance(value, int | float):
            if math.isfinite(value):
                sheet.write(line, column, value)
        elif value is not None:
            sheet.write_string(line, column, str(value))
