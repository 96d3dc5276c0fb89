"""A person's own ratings, as Letterboxd and IMDb export them, matched to the catalogue."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.names import Names
from recs_cli.core.text import TOTALS, fold
from recs_cli.movies.data import lookup, titles
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.readers.catalogue import TITLES, YEARS, year_in
from recs_cli.movies.readers.ratings import RATINGS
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
        "kind": ("title type",),
    },
    required=("title",),
    shared=("title", "year", "rating"),
    limit=MAX_ROWS,
)
_EXPORTED = ("ratings.csv", "watched.csv")  # of a Letterboxd zip
_NOT_FILM = re.compile("series|episode|game", re.IGNORECASE)
_OUT_OF_TEN = ("your rating", "rating10")  # IMDb's header, and Letterboxd's for imports
_MISSPELT = 92  # least similarity, of 100, between two spellings of one title


class Entry(NamedTuple):
    title: str
    original: str
    year: int
    share: float  # of the top rating; NaN when watched but not rated


class History(NamedTuple):
    ratings: dict[int, float]  # film: rating, on the data's scale
    entries: int
    missed: list[Entry]
    notes: list[str]


def read_history(data: Dataset, settings: Settings, path: Path) -> History:
    notes: list[str] = []
    entries = {
        (entry.title, entry.year): entry
        for source in _sources(path)
        for entry in _entries(read_table(source, _SCHEMA, settings), notes)
    }
    matcher, missed = _Matcher(data), []
    shares: dict[int, list[float]] = defaultdict(list)
    for entry in sorted(entries.values(), key=lambda each: each[:3]):
        films = matcher.films(entry.title, entry.year) or matcher.films(entry.original, entry.year)
        for film in films:
            shares[film].append(entry.share)
        missed += [] if films else [entry]
    if not shares:
        raise DataError(
            f"None of the {len(entries):,} films in {path.name} is in {data.name}. "
            "Films are matched by title and year; --data ml-32m has the most."
        )
    rated = [share for own in shares.values() for share in own if not np.isnan(share)]
    floor, top = data.no_marks, data.full_marks
    # A film that was watched but not rated gets the person's mean, or with no ratings, a like.
    usual = floor + np.mean(rated) * (top - floor) if rated else data.liked_from
    ratings = {
        film: float(np.nan_to_num(floor + np.fmax.reduce(own) * (top - floor), nan=usual))
        for film, own in shares.items()
    }
    return History(ratings, len(entries), missed, notes)


def _sources(path: Path) -> list[Source]:
    """The file itself, or those of a whole export, with the ratings last so that they stand."""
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
    for row in np.flatnonzero(is_film):
        title, own_year = titles.split_year(names[row])
        entries.append(Entry(title, originals[row], year_in(years[row]) or own_year, shares[row]))
    if skipped := len(table) - len(entries):
        notes.append(
            f"{table.name}: rows left out for naming no film, such as series: {skipped:,}."
        )
    # A diary has a row for every viewing. The best rating stands, whatever the order.
    return sorted(entries, key=lambda entry: np.nan_to_num(entry.share, nan=-1))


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
        notes += [f"{table.name}: ratings were read as out of {top}."] * (top != 5)
    if (wrong := (ratings < 0) | (ratings > top)).any():
        row = int(wrong.argmax())
        problem = f"{ratings[row]:g} does not fit the others, which are out of {top}."
        raise table.error(
            row, "rating", f"{problem} If all are out of 10, head the column Rating10."
        )
    return ratings / top


class _Matcher:
    """Stricter than a typed title: with nobody to ask, a miss is better than a wrong film."""

    def __init__(self, data: Dataset) -> None:
        index: Names = lookup.names(data)
        self.catalogue, self.years = data.catalogue, data.catalogue.years.tolist()
        self.named: dict[str, list[int]] = defaultdict(list)
        self.of_year: dict[int, dict[str, int]] = defaultdict(dict)
        self.pieces: dict[int, dict[str, list[int]]] = {}
        for key, film in zip(index.spellings, map(int, index.owners), strict=True):
            self.named[key].append(film)
            self.of_year[self.years[film]].setdefault(key, film)

    def films(self, title: str, year: int) -> list[int]:
        """The film, with any copies of it in the catalogue; or nothing."""
        key = titles.key(title)
        same = [film for each in titles.keys(title)[:1] for film in self.named.get(each, [])]
        same = self.named.get(key) or same
        if not year:
            return same if len({self.years[film] for film in same}) == 1 else []
        # Sources differ by a year on films that opened at a festival or abroad.
        for years in ([year], [year - 1, year + 1], [0]):
            if found := [film for film in same if self.years[film] in years]:
                return found
        return (self._by_piece(title, key, year) or self._misspelt(key, year)) if key else []

    def _by_piece(self, title: str, key: str, year: int) -> list[int]:
        """`Star Wars` for `Star Wars: Episode IV - A New Hope` of the same year, or the reverse."""
        films = self.of_year[year]
        if year not in self.pieces:
            self.pieces[year] = defaultdict(list)
            for film in set(films.values()):
                for piece in set(titles.part_keys(self.catalogue.titles[film])):
                    self.pieces[year][piece].append(film)
        found = self.pieces[year].get(key) or [
            films[p] for p in titles.part_keys(title) if p in films
        ]
        return found if len(found) == 1 else []

    def _misspelt(self, key: str, year: int) -> list[int]:
        from rapidfuzz import fuzz, process

        films = self.of_year[year]
        best = process.extractOne(key, list(films), scorer=fuzz.ratio, score_cutoff=_MISSPELT)
        # "Vol. 1" and "Vol. 2" are nearly the same text, and may share a year.
        if best and [*filter(str.isdigit, key)] == [*filter(str.isdigit, best[0])]:
            return [films[best[0]]]
        return []
