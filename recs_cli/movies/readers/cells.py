"""Reads the cells that describe a film: lists of people, tags or countries, and IMDb ids."""

import re
from collections.abc import Iterator

from recs_cli.core.text import printable
from recs_cli.storage.tables.header import header_key
from recs_cli.storage.tables.table import Table

# The roles of such columns, with their usual headers.
CONTENT_ROLES = {
    "description": ("description", "overview", "plot", "synopsis", "summary", "plot summary"),
    "director": ("director", "directors", "directed by", "director name", "crew"),
    "cast": ("cast", "actors", "actor", "starring", "top cast"),
    "franchise": ("franchise", "collection", "belongs to collection"),
    "tags": ("keywords", "tags", "tag", "keyword", "plot keywords"),
    "language": ("original language", "language", "languages", "spoken languages"),
    "country": ("country", "countries", "origin country", "production countries"),
}
IMDB_IDS = ("imdb id", "tconst", "imdb title id", "imdb const", "const")
LEADING_ACTORS = 5

_BLANK = {"", "\\n", "n/a", "nan", "null", "none", "-", "unknown", "[]", "no overview found."}
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""  # a brace in there ends no record
_RECORD = re.compile(rf"""\{{(?:[^{{}}"']++|{_QUOTED})*+\}}""")
_NAME = re.compile(r"""["']name["']:\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')""")
_DIRECTS = re.compile(r"""["']job["']:\s*["']Director["']""")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))")
_SEPARATOR = re.compile(r"[|;]|,(?!\s*[JS]r\b)")
_NUMBERED_ACTOR = re.compile(r"(star|actor)\d(name)?")
_IMDB_ID = re.compile(r"(?:tt)?(\d{1,9})(?:\.0)?")


def labels_of(table: Table) -> Iterator[tuple[str, list[tuple[str, ...]]]]:
    """For each column of labels: their kind, and every row's labels."""
    columns = [(kind, table.roles[kind]) for kind in CONTENT_ROLES if table.has(kind)]
    columns += [
        ("cast", column)
        for column in table.others()
        if _NUMBERED_ACTOR.fullmatch(header_key(table.header(column)))
    ]
    for kind, column in columns:
        if kind != "description":
            cells, rows = table.distinct(column)
            lists = [split_labels(cell, kind, table.header(column)) for cell in cells]
            yield kind, [lists[row] for row in rows.tolist()]


def split_labels(cell: str, kind: str, header: str = "") -> tuple[str, ...]:
    """From `A|B`, `A, B`, `['A', 'B']`, or TMDB's records in JSON's or Python's notation."""
    if records := [record for record in _RECORD.findall(cell) if _NAME.search(record)]:
        if kind == "director" and "job" in cell:
            records = list(filter(_DIRECTS.search, records))
        names = [_ESCAPE.sub(_unescaped, "".join(_NAME.findall(each)[0])) for each in records]
    elif header_key(header) == "crew":  # without jobs, it does not say who directed
        names = []
    elif kind == "franchise" or header_key(header) == "tag":
        names = [cell]
    else:
        names = [part.strip(" \t[]\"'") for part in _SEPARATOR.split(cell)]
    found = tuple(dict.fromkeys(filter(None, map(plain_text, names))))
    return found[:LEADING_ACTORS] if kind == "cast" else found


def plain_text(cell: str) -> str:
    """The cell on one line, or "" if it only marks a missing value."""
    text = " ".join(printable(cell).split())
    return "" if text.lower() in _BLANK else text


def imdb_number(cell: str) -> int:
    """114709 for `tt0114709` or `0114709`; else 0."""
    found = _IMDB_ID.fullmatch(cell)
    return int(found[1]) if found else 0


def _unescaped(escape: re.Match[str]) -> str:
    return escape[3] or chr(int(escape[1] or escape[2], 16))
