"""Reads titles, years, genres and content: from MovieLens, RecBole or any table."""

import re
from collections import Counter, defaultdict
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from recs_cli.core.text import counted
from recs_cli.movies.data.catalogue import Catalogue
from recs_cli.movies.data.content import Content, Label
from recs_cli.movies.data.dataset import MAX_FILMS
from recs_cli.movies.data.titles import split_year
from recs_cli.movies.readers.cells import (
    CONTENT_ROLES,
    IMDB_IDS,
    imdb_number,
    labels_of,
    plain_text,
)
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import Source
from recs_cli.storage.tables.reader import Clue, Schema, Table, read_table
from recs_cli.storage.texts import Texts

MAX_GENRES = 200

IDS = ("movie id", "item id", "film id", "movie", "item", "film", "product id", "iid", "tconst")
TITLES = ("title", "movie title", "film title", "primary title", "movie name", "film name", "name")
YEARS = ("year", "release year", "start year", "release date", "released")
GENRES = ("genres", "genre", "class", "categories", "category")

_SCHEMA = Schema(
    "films",
    {
        "item": (*IDS, "id", *TITLES),
        "title": TITLES,
        "year": YEARS,
        "genres": GENRES,
        "imdb": IMDB_IDS,
        **CONTENT_ROLES,
    },
    required=("item",),
    positional=("item", "title", "genres"),
    shared=("item", "imdb", *CONTENT_ROLES),
    limit=MAX_FILMS,
    prefixes=("movie", "film", "item", "product", "book", "song", "track", "game", "show"),
    clues=(
        Clue("item", r"\w id$|^(isbn|asin|sku)", leftmost=True),
        Clue("title", r"\btitle$", leftmost=True),
        Clue("year", r"\byear\b", leftmost=True),
    ),
)
_ML_100K = replace(_SCHEMA, positional=("item", "title", "year"), separator="|", encoding="latin-1")
# The last 19 columns of u.item, as its README lists them.
_ML_100K_GENRES = (
    "unknown Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy "
    "Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western"
)
_YEAR = re.compile(r"(?<!\d)(1[89]\d\d|2[01]\d\d)(?!\d)")
_NAMED = re.compile(r"""["']name["']:\s*["']([^"']+)""")
_NO_GENRE = {"", "(no genres listed)", "\\n", "n/a", "nan", "null", "none", "-"}


class Film(NamedTuple):
    title: str
    year: int
    genres: tuple[str, ...]
    labels: tuple[tuple[str, str], ...] = ()  # each a kind and a text, such as a director's name
    description: str = ""
    imdb_id: int = 0
    own_id: str = ""  # in the catalogue's file


def read_films(source: Source, settings: Settings, notes: list[str]) -> dict[str, Film]:
    """The films of a catalogue file, by id. What was dropped is added to `notes`."""
    schema = _ML_100K if source.name.lower() == "u.item" else _SCHEMA
    table = read_table(source, schema, settings)
    ids, rows = table.codes("item")
    if table.has("genres"):
        genres = genres_of(table)
    else:
        genres = _flagged_genres(table, _ML_100K_GENRES.split() if schema is _ML_100K else [])
    films = zip(rows.tolist(), _with_content(table, films_of(table, genres)), strict=True)
    # Sorted, so that which of two rows for one id is kept does not depend on their order.
    found = {ids[row]: film for row, film in sorted(films) if row >= 0}
    if not source.name.lower().endswith(".dat"):  # that format has no header to miss
        notes += table.notes
    if extra := len(table) - len(found):
        notes.append(f"{table.name}: dropped {counted(extra, 'row')} with a blank or repeated id.")
    return found


def films_of(table: Table, genres: list[tuple[str, ...]]) -> list[Film]:
    """One for each row. A year in the title comes before the year column."""
    blank = [""] * len(table)
    titles, dates = (table.text(role) if table.has(role) else blank for role in ("title", "year"))
    return [
        Film(" ".join(title.split()), split_year(title)[1] or year_in(date), own)
        for title, date, own in zip(titles, dates, genres, strict=True)
    ]


def _with_content(table: Table, films: list[Film]) -> list[Film]:
    ids, rows = table.codes("item")
    own_ids = [ids[row] if row >= 0 else "" for row in rows.tolist()]
    labels: list[list[tuple[str, str]]] = [[] for _ in films]
    for kind, cells in labels_of(table):
        for own, texts in zip(labels, cells, strict=True):
            own += [(kind, text) for text in texts]
    descriptions, numbers = [""] * len(films), [0] * len(films)
    if table.has("description"):
        descriptions = list(map(plain_text, table.text("description")))
    if table.has("imdb"):
        numbers = list(map(imdb_number, table.text("imdb")))
    elif ids and ids[-1].startswith("tt"):
        numbers = list(map(imdb_number, own_ids))
    columns = zip(films, labels, descriptions, numbers, own_ids, strict=True)
    return [
        Film(*film[:3], tuple(own), text, number, name) for film, own, text, number, name in columns
    ]


def year_in(cell: str) -> int:
    """The year in a cell such as `01-Jan-1995`, or 0."""
    found = _YEAR.search(cell)
    return int(found[1]) if found else 0


def genres_of(table: Table) -> list[tuple[str, ...]]:
    """Each row's genres."""
    if not table.has("genres"):
        return [()] * len(table)
    spaced = table.header("genres").endswith(":token_seq")
    cells, rows = table.distinct("genres")
    lists = [split_genres(cell, spaced) for cell in cells]
    return [lists[row] for row in rows.tolist()]


def split_genres(cell: str, spaced: bool = False) -> tuple[str, ...]:
    """From `A|B`, `A, B`, `['A', 'B']` or TMDB's JSON; with `spaced`, from RecBole's `A B`."""
    if cell.lower() in _NO_GENRE:
        return ()
    parts = _NAMED.findall(cell) or (cell.split() if spaced else re.split(r"[|,;/]", cell))
    return tuple(filter(None, (part.strip(" \t[]\"'") for part in parts)))


def build_catalogue(ids: list[str], films: dict[str, Film], notes: list[str]) -> Catalogue:
    """The catalogue of these ids. Genres that differ only in case are one."""
    listed = [films.get(name) or Film("", 0, ()) for name in ids]
    spellings = Counter(genre for film in listed for genre in film.genres)
    usual: dict[str, str] = {}
    for spelling in sorted(spellings, key=lambda each: (-spellings[each], each)):
        usual.setdefault(spelling.casefold(), spelling)
    if len(usual) > MAX_GENRES:
        notes.append(f"Of {len(usual):,} genres, the {MAX_GENRES} most common are used.")
    columns = {key: column for column, key in enumerate(sorted(list(usual)[:MAX_GENRES]))}
    genres = np.zeros((len(ids), len(columns) + 1), bool)
    cells = [
        row * genres.shape[1] + columns.get(genre.casefold(), len(columns))
        for row, film in enumerate(listed)
        for genre in film.genres
    ]
    genres.reshape(-1)[cells] = True
    titles = [film.title or name for name, film in zip(ids, listed, strict=True)]
    years = [film.year or split_year(title)[1] for title, film in zip(titles, listed, strict=True)]
    labels: dict[str, list[Label]] = defaultdict(list)
    for row, film in enumerate(listed):
        for kind, text in film.labels:
            labels[kind].append((row, text, 1))
    return Catalogue(
        ids=Texts.of(ids),
        titles=Texts.of(titles),
        years=np.array(years, np.int16),
        genre_names=[usual[key] for key in columns],
        genres=genres[:, :-1],
        has_titles=titles != ids,
        imdb_ids=np.array([film.imdb_id for film in listed], np.int32),
        tmdb_ids=np.zeros(len(ids), np.int32),
        own_ids=Texts.of(film.own_id for film in listed),
        content=Content.of(labels, [film.description for film in listed]),
    )


def _flagged_genres(table: Table, last_names: list[str]) -> list[tuple[str, ...]]:
    """From one column of 0 and 1 for each genre. `last_names` stand in for a missing header."""
    names = dict(zip(reversed(table.others()), reversed(last_names), strict=False))
    flags = {}
    for column in table.others():
        cells, rows = table.distinct(column)
        if set(cells) <= {"0", "1", "0.0", "1.0"}:
            flags[names.get(column) or table.header(column)] = np.isin(cells, ["1", "1.0"])[rows]
    if len(flags) < 2:  # one such column is more likely "adult" or "seen"
        return [()] * len(table)
    return [tuple(compress(flags, row)) for row in np.column_stack(list(flags.values())).tolist()]
