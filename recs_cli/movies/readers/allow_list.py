"""The films of `--only`: ids or titles, one a line, or a table such as a watchlist."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.text import counted, first_few, guess_encoding
from recs_cli.movies.data import titles
from recs_cli.movies.data.dataset import MAX_FILMS, Dataset
from recs_cli.movies.data.matching import TitleMatcher
from recs_cli.movies.readers.catalogue import IDS, TITLES, YEARS, year_in
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import reading
from recs_cli.storage.tables.reader import Schema, read_table

_SCHEMA = Schema(
    "films",
    {"item": (*IDS, "id"), "title": (*TITLES, "film", "movie"), "year": YEARS},
    shared=("item", "title", "year"),
    limit=MAX_FILMS,
)
_LARGEST_LIST = 100 << 20  # bytes


class _Line(NamedTuple):
    id: str
    title: str
    year: int


def read_allow_list(data: Dataset, settings: Settings, path: Path) -> tuple[np.ndarray, list[str]]:
    """The films, and a note on those not found. Raises DataError if none is in the data."""
    lines = _table(path, settings) or _plain_lines(path)
    places = {name: film for film, name in enumerate(data.catalogue.ids)}
    matcher, films, missed = None, [], []
    for line in lines:
        if line.id in places:
            films.append(places[line.id])
            continue
        matcher = matcher or TitleMatcher(data)
        title, year = titles.split_year(line.title)
        found = matcher.films(title, line.year or year) if title else []
        films += found
        if not found:
            missed.append(line.title or line.id)
    if not films:
        raise DataError(
            f"{path.name} names no film of {data.name}. Give an id or a title on each line, or a "
            "table with an id or title column."
        )
    note = f"{path.name}: {counted(len(missed), 'film')} not in {data.name}: {first_few(missed)}."
    return np.unique(films), [note] if missed else []


def _table(path: Path, settings: Settings) -> list[_Line]:
    """Nothing, unless the file has a header that names its ids or titles."""
    with suppress(DataError):
        table = read_table(path, _SCHEMA, settings)
        if table.has("item") or table.has("title"):
            ids, names, years = (
                table.text(role) if table.has(role) else [""] * len(table) for role in _SCHEMA.roles
            )
            rows = zip(ids, names, years, strict=True)
            return [_Line(id, name or id, year_in(year)) for id, name, year in rows if id or name]
    return []


def _plain_lines(path: Path) -> list[_Line]:
    with reading(path) as file:
        content = file.read(_LARGEST_LIST + 1)
    if len(content) > _LARGEST_LIST:
        raise DataError(f"{path.name} is over 100 MB, the limit for a list of films.")
    text = content.decode(guess_encoding(content), "replace")
    lines = (line.strip().strip('"') for line in text.splitlines())
    return [_Line(line, line, 0) for line in lines if line]
