"""The films that the rows of a history or a watchlist name, found in the catalogue."""

import re
from typing import NamedTuple

from recs_cli.core.names import loose_match_note
from recs_cli.core.text import TOTALS, fold, printable
from recs_cli.movies.data import titles
from recs_cli.movies.data.matching import Match, TitleMatcher
from recs_cli.movies.readers.catalogue import year_in
from recs_cli.movies.readers.cells import imdb_number
from recs_cli.movies.readers.history_columns import A_FILM, IMDB_ID, NOT_A_FILM
from recs_cli.storage.tables.table import Table

ROLES = ("title", "year", "original", "imdb", "tmdb", "kind", "extra")

# Netflix names an episode `Show: Season 1: Pilot`, in the profile's language.
_EPISODE_OR_TRAILER = re.compile(
    r": (season|series|staffel|saison|temporada|stagione|seizoen|sezon|book|collection) \d"
    r"|: (limited series|miniserie\w*):|\bs\d\d?e\d|[(\[](trailer|teaser|clip)\b"
    r"|(:| -) (trailer|teaser)( \d+)?$|_(hook|trailer)_",
    re.IGNORECASE,
)


class Named(NamedTuple):
    """A film as a row writes it."""

    title: str
    year: int = 0
    original: str = ""
    imdb_id: int = 0
    tmdb_id: int = 0

    def __str__(self) -> str:
        name = self.title or self.original or f"id {self.imdb_id or self.tmdb_id}"
        return f"{name} ({self.year})" if self.year else name


def named_films(table: Table, matcher: TitleMatcher) -> list[Named | None]:
    """Each row's film. None for a series, game, trailer, total or blank."""
    columns = (table.text(role) if table.has(role) else [""] * len(table) for role in ROLES)
    films: list[Named | None] = []
    for row, (name, date, original, imdb, tmdb, kind, extra) in enumerate(
        zip(*columns, strict=True)
    ):
        title, year = titles.split_year(printable(name))
        found = IMDB_ID.search(imdb)
        imdb_id = int(found[1]) if found else imdb_number(imdb)
        film = Named(title, year_in(date) or year, original, imdb_id, imdb_number(tmdb))
        blank, words = not (title or original or imdb_id or film.tmdb_id), fold(kind)
        total = not film.year and TOTALS.fullmatch(fold(title))
        other = extra or _EPISODE_OR_TRAILER.search(title) or NOT_A_FILM.search(words)
        if imdb_id and matcher.match("", imdb_id=imdb_id).films:
            films.append(film)  # of whatever type: catalogues hold some miniseries
        elif blank or total or other:
            films.append(None)
        elif not words or A_FILM.search(words):
            films.append(film)
        elif imdb_id and matcher.catalogue.imdb_ids.any():
            films.append(None)  # its id says that it is none of ours
        else:
            problem = f"can't tell whether '{kind[:40]}' is a film or, say, a series."
            hint = "Write Movie or Series, or count every row with --set columns.kind=none."
            raise table.error(row, "kind", f"{problem}\n{hint}")
    return films


def find(matcher: TitleMatcher, film: Named, notes: list[str]) -> Match:
    """The film in the catalogue, by either of its titles. A loose match is added to `notes`."""
    ids = film.imdb_id, film.tmdb_id
    match = matcher.match(film.title, film.year, *ids)
    if film.original not in ("", film.title) and not match.exact:
        other = matcher.match(film.original, film.year, *ids)
        match = other if other.exact or (other.films and not match.films) else match
    if match.films and not match.exact:
        catalogue, found = matcher.catalogue, match.films[0]
        clash = ", though its IMDb id differs" if film.imdb_id and catalogue.imdb_ids[found] else ""
        notes.append(loose_match_note(str(film), catalogue.full_title(found) + clash))
    return match
