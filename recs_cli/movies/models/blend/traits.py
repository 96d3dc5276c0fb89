"""The blend's traits: how known, liked and current a film is, and how it suits a person."""

from typing import NamedTuple

import numpy as np

from recs_cli.movies.data.cuts import has_clock
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models.parts.opinions import Opinions, fit_opinions

# Time is measured as the share of all ratings that came later, so any pace of traffic reads alike.
_HALF_LIVES = {"now": 0.005, "lately": 0.02, "slowly": 0.08}
_CLOCK_STEPS = 1000
_PERIODS = 16
_ERAS = 8
_PRIOR = 5  # ratings' worth of belief that a person is like everyone
_TREND_PRIOR = 0.5  # recent likes added to each count, so that one or two make no trend
_NON_LIKE_WORTH = 0.3  # what a lower rating adds to a trend, where a like adds 1
_YEAR = 365 * 86_400  # seconds

TREND_TRAITS = ("rising now", "rising lately", "rising slowly", "new")


class Traits(NamedTuple):
    """Each term is a few columns of `films` times the same columns of `of(people)`."""

    names: list[str]  # the term of each column
    films: np.ndarray  # films by columns
    shares: np.ndarray  # for a column of genres or eras, its share of all ratings
    opinions: Opinions | None
    clock: np.ndarray | None  # the times that part the ratings into equal shares

    def columns(self, name: str) -> slice:
        """Where a term is. The slice is empty if the data can't give that term."""
        first = self.names.index(name) if name in self.names else 0
        return slice(first, first + self.names.count(name))

    def presence(self, people: Histories) -> np.ndarray:
        """How far the trends apply to each person: 1, halved for each year away after the first.

        The trends' weights are fitted on people who are still active, so they say nothing of
        someone who left long ago. A rating with no time counts as made today.
        """
        if self.clock is None or people.times is None:
            return np.ones(len(people), np.float32)
        rows, last = people.ratings, np.full(len(people), np.inf)
        rated = rows.lengths > 0
        last[rated] = np.maximum.reduceat(people.times, rows.starts[:-1][rated])
        today = self.clock[-2]  # not the very last time, which one wrong date could move
        return np.exp2(-np.fmax((today - last) / _YEAR - 1, 0)).astype(np.float32)

    def of(self, people: Histories, interest: np.ndarray) -> np.ndarray:
        """People by columns, from their ratings and each one's signed weight."""
        ratings = people.ratings
        found = np.ones((len(ratings), len(self.names)), np.float32)
        liked = ratings.with_values(np.maximum(interest, 0))
        totals = liked.sums(liked.values)[:, None] + _PRIOR
        for name in {"genres", "era"}.intersection(self.names):
            span = self.columns(name)
            own, usual = liked.times(self.films[:, span]), self.shares[span]
            found[:, span] = np.log((own + _PRIOR * usual) / (totals * usual) + 0.05)
            if name == "genres" and "disliked genres" in self.names:
                against = ratings.with_values(np.maximum(-interest, 0)).times(self.films[:, span])
                found[:, self.columns("disliked genres")] = -against / (against + own + 0.25)
        if self.opinions is not None:
            found[:, self.columns("opinions")] = self.opinions.of(ratings)
        if self.clock is not None:
            found[:, np.isin(self.names, TREND_TRAITS)] = self.presence(people)[:, None]
            span = self.columns("period")
            found[:, span] = 0
            if people.times is not None:
                dated = ~np.isnan(people.times)
                periods = _periods(_ages(self.clock, people.times[dated]))
                counts = _counts_by_period(ratings.entry_rows()[dated], periods, len(ratings))
                found[:, span] = counts / np.maximum(ratings.lengths, 1)[:, None]
        return found


def fit_traits(data: Dataset, seed: int) -> tuple[Traits, dict[str, np.ndarray]]:
    """The traits, and by name each film's share of all likes and of recent ones."""
    counts, catalogue = data.counts, data.catalogue
    crowd = {"popular": _shares(data.likes)}
    columns = {"ratings": np.log1p(counts)}
    opinions = clock = None
    if data.graded:
        opinions, effects = fit_opinions(data, seed)
        columns |= {"liked": np.log((data.likes + 2) / (counts + 4)), "opinions": effects}
        columns["mean rating"] = opinions.bias
    if catalogue.genre_names:
        columns["genres"] = catalogue.genre_flags / np.maximum(catalogue.genre_counts, 1)[:, None]
        if data.graded:
            columns["disliked genres"] = catalogue.genre_directions
    if catalogue.years.any():
        columns["era"] = _eras(catalogue.years, counts)
    if has_clock(data):
        rows, times = data.events.rows, data.events.times
        assert times is not None
        clock = np.quantile(times, np.linspace(0, 1, _CLOCK_STEPS + 1))
        ages = _ages(clock, times)
        worth = np.where(rows.values >= data.liked_from, 1, _NON_LIKE_WORTH).astype(np.float32)
        for name, half_life in _HALF_LIVES.items():
            recent = np.bincount(rows.columns, worth * np.exp2(-ages / half_life), data.film_count)
            crowd[f"trending {name}"] = _shares(recent)
            steady = counts * recent.sum() / counts.sum()
            columns[f"rising {name}"] = np.log((recent + _TREND_PRIOR) / (steady + _TREND_PRIOR))
        oldest = np.zeros(data.film_count, np.float32)
        np.maximum.at(oldest, rows.columns, ages)
        columns["new"] = -np.log(np.where(counts, oldest, 1) + 0.01)
        columns["period"] = _lift(_counts_by_period(rows.columns, _periods(ages), data.film_count))
    blocks = {name: values.reshape(data.film_count, -1) for name, values in columns.items()}
    films = np.hstack(list(blocks.values()), dtype=np.float32)
    names = [name for name, block in blocks.items() for _ in range(block.shape[1])]
    shares = counts.astype(np.float32) @ films / counts.sum() + 1e-6
    return Traits(names, films, shares.astype(np.float32), opinions, clock), crowd


def _shares(counts: np.ndarray) -> np.ndarray:
    return (counts / max(counts.sum(), 1e-9)).astype(np.float32)


def _eras(years: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Films by eras, each with about as many ratings. A film with no year is in none."""
    before = np.cumsum(np.bincount(years, counts * (years > 0)))
    eras = np.minimum(before[years] / max(before[-1], 1) * _ERAS, _ERAS - 1).astype(int)
    return np.eye(_ERAS)[eras] * (years > 0)[:, None]


def _ages(clock: np.ndarray, times: np.ndarray) -> np.ndarray:
    """For each time, the share of all ratings that came later."""
    return np.interp(times, clock, np.linspace(1, 0, len(clock))).astype(np.float32)


def _periods(ages: np.ndarray) -> np.ndarray:
    return np.minimum(ages * _PERIODS, _PERIODS - 1).astype(np.intp)


def _counts_by_period(rows: np.ndarray, periods: np.ndarray, count: int) -> np.ndarray:
    cells = rows * np.intp(_PERIODS) + periods
    return np.bincount(cells, minlength=count * _PERIODS).reshape(count, _PERIODS)


def _lift(counts: np.ndarray) -> np.ndarray:
    """How much more a film was rated in and around each period than at an even pace."""
    kernel = 0.3 ** np.abs(np.subtract.outer(np.arange(_PERIODS), np.arange(_PERIODS)))
    smooth = counts @ (kernel / kernel.sum(axis=1, keepdims=True))
    even = np.outer(smooth.sum(axis=1), smooth.sum(axis=0)) / smooth.sum()
    return np.log((smooth + 0.5) / (even + 0.5))
