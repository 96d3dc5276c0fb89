"""A person's own ratings, as Letterboxd and IMDb export them, matched to the catalogue."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.text import TOTALS, fold
from recs_cli.movies.data import titles
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Event
from recs_cli.movies.data.matching import TitleMatcher
from recs_cli.movies.readers.catalogue import TITLES, YEARS, year_in
from recs_cli.movies.readers.schema import RATINGS, TIMES
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import Source, files_in
from recs_cli.storage.tables.reader import Schema, Table, read_table

MAX_ROWS = 100_000

_SCHEMA = Schema(
    "histories",
    {
        "title": (*TITLES, "film", "movie"),
        "original": ("original title",),
        "year": YEARS,
        "rating": ("your rating", "my rating", "rating10", *RATINGS),
        "time": ("watched date", "date rated", *TIMES),
        "kind": ("title type",),
    },
    required=("title",),
    shared=("title", "year", "rating"),
    limit=MAX_ROWS,
)
_EXPORTED = ("ratings.csv", "watched.csv")  # of a Letterboxd zip
_NOT_FILM = re.compile("series|episode|game", re.IGNORECASE)
_OUT_OF_TEN = ("your rating", "rating10")  # IMDb's header, and Letterboxd's for imports


class Entry(NamedTuple):
    """One film of the file, as it is written there."""

    title: str
    original: str
    year: int
    share: float  # of the top rating; NaN when watched but not rated
    time: float  # Unix seconds; NaN if unknown


class History(NamedTuple):
    """What a history file says, in the catalogue's terms."""

    events: list[Event]  # one for each film that was found, rated on the data's scale
    entries: int  # the number of films in the file
    missed: list[Entry]
    notes: list[str]


def read_history(data: Dataset, settings: Settings, path: Path) -> History:
    """Reads a file or a whole export. Raises DataError if none of its films is in the data."""
    notes: list[str] = []
    entries = {
        (entry.title, entry.year): entry
        for source in _sources(path)
        for entry in _entries(read_table(source, _SCHEMA, settings), notes)
    }
    matcher, missed = TitleMatcher(data), []
    shares: dict[int, list[float]] = defaultdict(list)
    times: dict[int, float] = {}  # of a film's latest entry
    for entry in sorted(entries.values(), key=lambda each: each[:3]):
        films = matcher.films(entry.title, entry.year) or matcher.films(entry.original, entry.year)
        for film in films:
            shares[film].append(entry.share)
            times[film] = float(np.fmax(times.get(film, np.nan), entry.time))
        if not films:
            missed.append(entry)
    if not shares:
        raise DataError(
            f"None of the {len(entries):,} films in {path.name} is in {data.name}. "
            "Films are matched by title and year; --data ml-32m has the most."
        )
    rated = [share for own in shares.values() for share in own if not np.isnan(share)]
    floor, top = data.scale.bottom, data.scale.top
    # A film that was watched but not rated gets the person's mean, or with no ratings, a like.
    usual = floor + np.mean(rated) * (top - floor) if rated else data.liked_from
    ratings = {
        film: float(np.nan_to_num(floor + np.fmax.reduce(own) * (top - floor), nan=usual))
        for film, own in shares.items()
    }
    events = [Event(film, ratings[film], times[film]) for film in sorted(ratings)]
    return History(events, len(entries), missed, notes)


def _sources(path: Path) -> list[Source]:
    """The file itself, or those of a whole export, with the ratings last so that they win."""
    files = files_in(path)
    if len(files) == 1:
        return files
    named = (next((f for f in files if f.name.lower() == name), None) for name in _EXPORTED[::-1])
    if found := list(filter(None, named)):
        return found
    raise DataError(f"{path} holds neither {' nor '.join(_EXPORTED)}. Name the file itself.")


def _entries(table: Table, notes: list[str]) -> list[Entry]:
    blank = [""] * len(table)
    names, originals, years, kinds = (
        table.text(role) if table.has(role) else blank
        for role in ("title", "original", "year", "kind")
    )
    is_film = [
        bool(name)
        and (bool(year) or not TOTALS.fullmatch(fold(name)))
        and not _NOT_FILM.search(kind)
        for name, year, kind in zip(names, years, kinds, strict=True)
    ]
    if not any(is_film):
        raise DataError(f"{table.name} names no film in its column '{table.header('title')}'.")
    notes += table.notes
    shares, entries = _shares(table, np.array(is_film), notes), []
    times = _times(table)
    for row in np.flatnonzero(is_film):
        title, own_year = titles.split_year(names[row])
        year = year_in(years[row]) or own_year
        entries.append(Entry(title, originals[row], year, shares[row], times[row]))
    if skipped := len(table) - len(entries):
        notes.append(
            f"{table.name}: rows left out for naming no film, such as series: {skipped:,}."
        )
    # A diary has a row for every viewing. The best rating stands, whatever the order.
    return sorted(entries, key=lambda each: np.nan_to_num([each.share, each.time], nan=-1).tolist())


def _times(table: Table) -> np.ndarray:
    """When each row was rated. A history is of use without dates, so bad ones count as unknown."""
    if table.has("time"):
        with suppress(DataError):
            return table.times("time")
    return np.full(len(table), np.nan)


def _shares(table: Table, is_film: np.ndarray, notes: list[str]) -> np.ndarray:
    """Each rating as a share of the top one, which is 5, 10 or 100."""
    if not table.has("rating"):
        return np.full(len(table), np.nan)
    cells, rows = table.distinct("rating")
    if all(not cell.strip("★½") for cell in cells):
        ratings = np.array([c.count("★") + c.count("½") / 2 or np.nan for c in cells])[rows]
    else:
        ratings = table.numbers("rating")
    ratings = np.where(is_film, ratings, np.nan)
    if fold(table.header("rating")) in _OUT_OF_TEN:
        top = 10
    else:
        # One rating past the usual scale is a slip of the finger, not another scale.
        given = ratings[~np.isnan(ratings)]
        top = next((top for top in (5, 10) if (given > top).sum() <= (len(given) >= 5)), 100)
        if top != 5:
            notes.append(f"{table.name}: ratings were read as out of {top}.")
    if (wrong := (ratings < 0) | (ratings > top)).any():
        row = int(wrong.argmax())
        problem = f"{ratings[row]:g} does not fit the others, which are out of {top}."
        raise table.error(
            row, "rating", f"{problem} If all are out of 10, head the column Rating10."
        )
    return ratings / top
