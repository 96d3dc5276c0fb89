"""Ratings and films in memory, with what has been fitted to them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Row
from recs_cli.movies.data.catalogue import Catalogue
from recs_cli.storage.cache import cached
from recs_cli.storage.texts import Texts

Arrays = dict[str, Any]

FILM_BITS = 20
MAX_FILMS = 1_000_000
MAX_USERS = 5_000_000
MAX_RATINGS = 100_000_000
LIKE = 0.8  # a like's place on the rating scale: four stars of five
_OUTLYING = 6  # standard deviations


@dataclass(frozen=True, eq=False)
class Dataset:
    """Users and films are numbered in the natural order of their ids, so ties break by id."""

    name: str
    simulated: bool
    catalogue: Catalogue
    user_ids: Texts
    by_user: SparseRows  # ratings, each user's in film order
    by_film: SparseRows
    times: np.ndarray | None  # Unix seconds, aligned with by_user
    graded: bool  # false when the data only says who watched what, and every rating is 1
    scale: tuple[float, float]  # the lowest and highest rating
    full_marks: float  # the top of the scale, which one stray rating does not move
    liked_from: float
    notes: list[str]
    key: str | None  # names these ratings in the cache; a training part has none
    progress: Progress = silent
    _memory: dict[str, tuple[Any, Arrays]] = field(default_factory=dict, repr=False)

    def remembered(self, name: str, parameters: list[Any], build: Callable[[], Arrays]) -> Arrays:
        """What `build` gives, kept until it is asked for with other parameters.

        This is how the runs of a sweep share whatever the swept parameter does not touch.
        """
        kept = self._memory.get(name)
        if kept is None or kept[0] != parameters:
            kept = self._memory[name] = parameters, build()
        return kept[1]

    def fitted(self, name: str, parameters: list[Any], build: Callable[[], Arrays]) -> Arrays:
        """`remembered`, and for whole data sets kept in the cache too."""

        def shown() -> Arrays:
            self.progress(f"Fitting {name}", 0, None)
            return build()

        if self.key is None:
            return self.remembered(name, parameters, build)
        key = [self.key, self.liked_from, parameters]
        return self.remembered(name, parameters, lambda: cached(f"movies/{name}", key, shown))

    def only(self, kept: np.ndarray) -> "Dataset":
        """The same users and films, with just the marked entries of `by_user`."""
        rows, times = self.by_user.where(kept), None if self.times is None else self.times[kept]
        return replace(
            self,
            by_user=rows,
            by_film=rows.transposed(),
            times=times,
            key=None,
            progress=silent,
            _memory={},
        )

    def describe(self) -> Row:
        return {
            "name": self.name,
            "simulated": self.simulated,
            "users": len(self.by_user),
            "films": self.film_count,
            "ratings": len(self.by_user.values),
        }

    @property
    def film_count(self) -> int:
        return len(self.by_film)

    @property
    def counts(self) -> np.ndarray:
        """Each film's number of ratings."""
        return self.by_film.lengths

    @cached_property
    def count_range(self) -> int:
        return max(int(np.ptp(self.counts)), 1)

    @property
    def likes(self) -> np.ndarray:
        """Each film's number of fans."""
        return self._summary["likes"]

    @property
    def means(self) -> np.ndarray:
        """Each film's mean rating, or NaN."""
        return self._summary["means"]

    @property
    def moments(self) -> tuple[float, float]:
        """The mean of all ratings, and their standard deviation (1 if they are all alike)."""
        return self._summary["mean"], self._summary["spread"]

    @cached_property
    def _summary(self) -> Arrays:
        def build() -> Arrays:
            rows, counts = self.by_film, self.counts
            totals = rows.sums(rows.values)
            return {
                "likes": rows.sums(rows.values >= self.liked_from).astype(np.int64),
                "means": totals / np.where(counts, counts, np.nan),
                "mean": float(totals.sum() / counts.sum()),
                "spread": float(rows.values.std()) or 1.0,
            }

        return self.fitted("summary", [], build)

    def most_rated(self, count: int) -> np.ndarray:
        """Up to `count` of the films with most ratings, in id order."""
        order = np.argsort(-self.counts, kind="stable")[:count]
        return np.sort(order[self.counts[order] > 0])

    @property
    def no_marks(self) -> float:
        return min(self.scale[0], 0)

    def strength(self, ratings: np.ndarray) -> np.ndarray:
        """Ratings from 0 to 1. For five stars, that is rating / 5."""
        reach = self.full_marks - self.no_marks
        if reach <= 0:
            return np.ones(len(ratings), np.float32)
        return np.minimum((ratings - np.float32(self.no_marks)) / np.float32(reach), 1)

    def standardised(self, ratings: np.ndarray) -> np.ndarray:
        mean, spread = self.moments
        return np.clip((ratings - np.float32(mean)) / np.float32(spread), -_OUTLYING, _OUTLYING)


def usual_like(ratings: np.ndarray) -> float:
    """Four fifths of the way up the scale; or the median, where hardly a rating gets that far.

    That happens with play counts, and with one mistyped 55.
    """
    floor, top = min(float(ratings.min()), 0), float(ratings.max())
    threshold = round(floor + LIKE * (top - floor), 6)
    if np.count_nonzero(ratings >= threshold) < 0.05 * len(ratings):
        return float(np.median(ratings[ratings > floor]))
    return threshold
