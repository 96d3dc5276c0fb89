"""What the reports of all queries share: a film's row, the table's columns, and batches."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import isnan

import numpy as np

from recs_cli.core.columnar import Lookup
from recs_cli.core.report import Column, Report, Row
from recs_cli.core.text import counted
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.titles import spoken
from recs_cli.movies.settings import Settings

WHY = Column("why", below=True)


class FilmRows(dict[int, Row]):
    """Each film's own fields, made once however many lists it is on."""

    def __init__(self, data: Dataset) -> None:
        self.data = data

    def __missing__(self, film: int) -> Row:
        data, films = self.data, self.data.catalogue
        mean = float(data.means[film])
        self[film] = row = {
            "id": films.ids[film],
            "title": films.full_title(film),
            "year": int(films.years[film]) or None,
            "genres": "|".join(films.named_genres(films.genres[film])),
            "mean_rating": round(mean, 2) if data.graded and not isnan(mean) else None,
            "ratings": int(data.counts[film]),
        }
        return row


class SpokenTitles(dict[int, str]):
    """Each film's name as a reason says it."""

    def __init__(self, data: Dataset) -> None:
        self.titles = data.catalogue.titles

    def __missing__(self, film: int) -> str:
        self[film] = name = spoken(self.titles[film])
        return name


def popularity(data: Dataset, film: int) -> str:
    """The reason for a film that is listed only because many like it."""
    return f"popular: {counted(int(data.likes[film]), 'person likes', 'people like')} it"


def query_field(ids: Sequence[str]) -> Callable[[list[int]], list[Lookup]]:
    """Makes the `query` field of a batch's rows, from the position of the id that each answers."""
    fields = cache(lambda position: {"query": ids[position]})
    return lambda positions: [Lookup(positions, fields)]


def new_report(data: Dataset, settings: Settings, command: str = "movies") -> Report:
    """A report with no results yet."""
    return Report(command, data.describe(), settings.params(), notes=list(data.notes))


def film_columns(data: Dataset, batch: bool = False) -> list[Column]:
    """The columns with which every table of films starts."""
    return [
        *([Column("query")] if batch else []),
        Column("rank", "#"),
        Column("id"),
        *([Column("title")] if data.catalogue.has_titles else []),
        *([Column("mean_rating", "rating", "{:.1f}")] if data.graded else []),
    ]


def list_length(data: Dataset, settings: Settings) -> int:
    """`k`, where 0 means all films."""
    return min(settings.k or data.film_count, data.film_count)


def batch_positions(
    ids: Sequence[str], typed: Iterable[str] | None, what: str, report: Report
) -> np.ndarray:
    """The positions of a batch's ids, or of all. The unknown ones become the report's failures."""
    if typed is None:
        return np.arange(len(ids))
    places, found = {name: place for place, name in enumerate(ids)}, []
    for name in filter(None, map(str.strip, typed)):
        if name in places:
            found.append(places[name])
        else:
            report.failures.append(f"No {what} has the id '{name}'.")
    return np.array(found, np.intp)


def list_scores(rows: list[Row]) -> Row:
    """How well rated and how well known a list's films are."""
    means = [row["mean_rating"] for row in rows if row["mean_rating"] is not None]
    return {
        "mean_rating": round(float(np.mean(means)), 2) if means else None,
        "median_ratings": int(np.median([row["ratings"] for row in rows])) if rows else None,
    }


def why_short(found: int, barred: np.ndarray, besides: str) -> str:
    """The note for a list with fewer films than were asked for."""
    left = f"Only {counted(found, 'film')} left" if found else "No film is left"
    if len(barred):
        return f"{left} after the filters and {besides}. Loosen the filters."
    return f"{left} besides {besides}."
