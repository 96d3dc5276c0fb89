"""Joins a catalogue to the ratings, through a links file if each has ids of its own."""

from __future__ import annotations

from collections.abc import Iterator

from recs_cli.core.errors import DataError
from recs_cli.core.text import counted, first_few, natural_sorted
from recs_cli.movies.data.dataset import MAX_FILMS
from recs_cli.movies.readers.catalogue import IDS, Film, read_films
from recs_cli.movies.readers.log import LogReader
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import Source
from recs_cli.storage.tables.reader import Schema, read_table

_LINKS = Schema("links", {"item": IDS}, shared=("item",), limit=MAX_FILMS)

Films = dict[str, Film]


def films_for(reader: LogReader, ratings: str, catalogue: Source, links: Source | None) -> Films:
    """The catalogue's films by the ratings' ids, joined in the way that describes most of them."""
    rated = reader.items.numbers.keys()
    films: Films = {}
    notes: list[str] = []
    for joined, remarks in _joins(reader, catalogue, links):
        if not films or len(rated & joined.keys()) > len(rated & films.keys()):
            films, notes = joined, remarks
        if rated <= films.keys():
            break
    missing = natural_sorted(rated - films.keys())
    common = len(rated) - len(missing)
    if not common:
        raise DataError(
            f"{catalogue.name} describes none of the films in {ratings}: its ids are like "
            f"{first_few(list(films), 2)}, and those are like {first_few(missing, 2)}."
        )
    # Two unrelated ways of numbering films always have some numbers in common.
    if 2 * common <= min(len(rated), len(films)) and all(map(str.isdigit, missing)):
        raise DataError(
            f"{catalogue.name} and {ratings} seem to number films differently: they share only "
            f"{common:,} of {len(films):,} and {len(rated):,} ids. Put a links.csv with both kinds "
            "of id beside them, or give --catalogue a file of just the films that are the same."
        )
    reader.notes += notes
    if missing:
        reader.notes.append(
            f"{catalogue.name} lacks {counted(len(missing), 'rated film')}: {first_few(missing)}."
        )
    return films


def _joins(
    reader: LogReader, catalogue: Source, links: Source | None
) -> Iterator[tuple[Films, list[str]]]:
    """Each way to key the catalogue by the ratings' ids, the most usual first, with its notes."""
    settings, notes = reader.settings, list[str]()
    header = reader.headers["item"]
    like_ratings = settings.change({"columns.item": None if header.isdigit() else header})
    films = read_films(catalogue, settings if settings.columns["item"] else like_ratings, notes)
    yield films, notes
    if not settings.columns["item"]:
        films = read_films(catalogue, settings, notes := [])
        yield films, notes
    for column, linked in _linked(films, links, like_ratings) if links else ():
        yield linked, [*notes, f"{catalogue.name} was joined to the ratings through {column}."]


def _linked(films: Films, links: Source, settings: Settings) -> Iterator[tuple[str, Films]]:
    """The films by the links file's own ids, through each of its other columns."""
    table = read_table(links, _LINKS, settings)
    if not table.has("item"):
        return
    by_number = {_number(name): film for name, film in films.items()}
    ids = table.text("item")
    for column in table.others():
        pairs = zip(ids, map(_number, table.text(column)), strict=True)
        linked = {own: by_number[other] for own, other in pairs if own and other in by_number}
        yield f"'{table.header(column)}' of {table.name}", linked


def _number(name: str) -> str:
    """An id as a links file may spell it: `tt0114709`, `0114709` and `114709.0` are one."""
    return name.removeprefix("tt").removesuffix(".0").lstrip("0")
