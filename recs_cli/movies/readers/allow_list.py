"""The films of `--only`: ids or titles, one a line, or a table such as a watchlist."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from recs_cli.core.errors import DataError
from recs_cli.core.text import counted, first_few, guess_encoding
from recs_cli.movies.data import titles
from recs_cli.movies.data.dataset import MAX_FILMS, Dataset
from recs_cli.movies.data.matching import TitleMatcher
from recs_cli.movies.readers.film_rows import ROLES, Named, find, named_films
from recs_cli.movies.readers.headerless import read_headerless
from recs_cli.movies.readers.history import is_plain_list
from recs_cli.movies.readers.history_columns import IMDB_ID, SCHEMA
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import reading
from recs_cli.storage.tables.formats import refuse_other_formats
from recs_cli.storage.tables.reader import Table, read_table
from recs_cli.storage.tables.roles import header_key

_SCHEMA = replace(
    SCHEMA,
    what="films",
    roles={
        "item": ("movie id", "item id", "film id", "item", "product id", "iid", "id"),
        **{role: SCHEMA.roles[role] for role in ROLES},
    },
    shared=("item", *SCHEMA.shared),
    limit=MAX_FILMS,
    clues=[clue for clue in SCHEMA.clues if clue.role in ROLES],
)
_NAMING_ROLES = ("item", "title", "imdb", "tmdb")
_ID_HEADERS = set(map(header_key, _SCHEMA.roles["item"]))
_LARGEST_LIST = 100 << 20  # bytes


class _Line(NamedTuple):
    id: str
    film: Named | None  # none for a series or the like


def read_allow_list(data: Dataset, settings: Settings, path: Path) -> tuple[np.ndarray, list[str]]:
    """The films, and notes on misses and loose matches. Raises DataError if none is in the data."""
    matcher, notes = TitleMatcher(data), list[str]()
    lines = _lines(path, matcher, settings)
    places = {name: film for film, name in enumerate(data.catalogue.ids)}
    films, missed = list[int](), list[str]()
    for line in lines:
        if line.id in places:
            films.append(places[line.id])
        elif line.film and (found := find(matcher, line.film, notes).films):
            films += found
        elif line.film:
            missed.append(str(line.film))
    if not films:
        raise DataError(
            f"{path.name} names no film of {data.name}. Give an id or a title on each line, or a "
            "table with an id or title column."
        )
    if missed:
        count = counted(len(missed), "film")
        notes.append(f"{path.name}: {count} not in {data.name}: {first_few(missed)}.")
    return np.unique(films), notes


def _lines(path: Path, matcher: TitleMatcher, settings: Settings) -> list[_Line]:
    listed = read_headerless(path, settings)
    if listed and is_plain_list(listed):
        return [_line(cell) for cell in listed.text(0) if header_key(cell) not in _ID_HEADERS]
    table = _with_header(path, settings)
    if table is None and listed and len(listed.headers) > 1:
        table = listed
    if table is None:
        return _plain_lines(path)
    if not any(map(table.has, ("title", "imdb", "tmdb"))):
        return [_line(cell) for cell in table.text("item") if cell]
    ids = table.text(next(filter(table.has, _NAMING_ROLES)))
    # A title beside a year or an IMDb id is no id, though it be `1917`.
    rows = zip(ids, named_films(table, matcher), strict=True)
    return [
        _Line(cell if table.has("item") or (film and film == Named(cell)) else "", film)
        for cell, film in rows
    ]


def _with_header(path: Path, settings: Settings) -> Table | None:
    """None, unless the file has a header that names its ids or titles."""
    try:
        table = read_table(path, _SCHEMA, settings)
    except DataError:
        return None
    return table if any(map(table.has, _NAMING_ROLES)) else None


def _line(text: str) -> _Line:
    """An id, or else a title or IMDb id."""
    imdb_id = IMDB_ID.search(text)
    return _Line(text, Named(*titles.split_year(text), imdb_id=int(imdb_id[1]) if imdb_id else 0))


def _plain_lines(path: Path) -> list[_Line]:
    with reading(path) as file:
        content = file.read(_LARGEST_LIST + 1)
    if len(content) > _LARGEST_LIST:
        raise DataError(f"{path.name} is over 100 MB, the limit for a list of films.")
    refuse_other_formats(content, path.name)
    text = content.decode(guess_encoding(content), "replace")
    lines = [bare for line in text.splitlines() if (bare := line.strip().strip('"'))]
    if len(lines) > MAX_FILMS:
        raise DataError(f"{path.name} has over {MAX_FILMS:,} lines, the limit for a list of films.")
    return list(map(_line, lines))
