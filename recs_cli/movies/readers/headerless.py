"""A history without a header: a title on each line, perhaps with a year, a date or a rating."""

import re

from msgspec.structs import replace

from recs_cli.core.errors import DataError
from recs_cli.movies.readers.history_columns import IMDB_ID, SCHEMA, VERDICTS, may_be_ratings
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import Source
from recs_cli.storage.tables import values
from recs_cli.storage.tables.reader import Clue, Table, TooManyRows, read_table
from recs_cli.storage.tables.roles import header_key

_LINES = replace(
    SCHEMA,
    roles=dict.fromkeys(SCHEMA.roles, ()),
    separator="\t",
    positional=(
        Clue("year", values=values.between(1880, 2100)),
        Clue("time", values=values.are_dates),
        Clue("title", values=lambda cells: any(map(str.isalpha, "".join(cells)))),
        Clue("rating", values=may_be_ratings),
    ),
)
_USUAL_HEADERS = {header_key(header) for headers in SCHEMA.roles.values() for header in headers}
_TOP_ROWS = 10  # a header may stand below a title
# Titles have commas too, but seldom one of these after them.
_NEXT_CELL = rf" ?([\d★⭐]|({'|'.join(VERDICTS)})$)"
_MORE_THAN_A_TITLE = re.compile(rf"[,;|] ?\d[\d.,/]{{0,9}}$|{IMDB_ID.pattern}")


def read_headerless(source: Source, settings: Settings) -> Table | None:
    """None if the file has a header, a column of unclear meaning, or can't be read in this way."""
    if not source.is_file():  # a pipe can be read only once
        return None
    try:
        table = read_table(source, _LINES, settings)
        lines = table.text(0)
        for mark in ";,":
            if values.most(re.search(mark + _NEXT_CELL, line, re.I) for line in lines[1:] or lines):
                table = read_table(source, replace(_LINES, separator=mark), settings)
                break
    except TooManyRows:
        raise
    except DataError:
        return None
    if not table.has("title") or table.others() or _has_header(table, settings):
        return None
    if any(map(_MORE_THAN_A_TITLE.search, table.text("title"))):
        return None
    if len(table.roles) > 1:
        roles = ", ".join(sorted(table.roles, key=table.roles.__getitem__))
        table.notes.append(f"{table.name} has no header. Its columns were read as {roles}.")
    return table


def _has_header(table: Table, settings: Settings) -> bool:
    chosen = (name for name in settings.columns.values() if name and not name.isdigit())
    known = _USUAL_HEADERS | set(map(header_key, chosen))
    top = (text for role in table.roles for text in table.text(role)[:_TOP_ROWS])
    return any(
        header_key(cell) in known or all(header_key(word) in known for word in cell.split())
        for text in top
        for cell in re.split("[,;|]", text)
        if cell.strip()
    )
