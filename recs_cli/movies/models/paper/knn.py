"""The paper's list N1: the films nearest in genres and popularity.

Zubi, Elrowayati and Abu Fanas (2022), section 6 and equation 6.
"""

from collections.abc import Iterator

import numpy as np

from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.interface import FilmModel, Mapper
from recs_cli.movies.settings import Settings


class Knn(FilmModel, frozen=True):
    """Scores a film by minus its distance from the query."""

    genre_flags: np.ndarray  # films by genres, 0 or 1
    genre_counts: np.ndarray  # each film's number of genres
    counts: np.ndarray  # each film's number of ratings
    count_range: int  # the largest of those less the smallest, and at least 1

    def distances(self, film: int, others: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The Euclidean distance of genre flags, plus the gap in min-max-normalised counts."""
        shared = self.genre_flags[others] @ self.genre_flags[film]
        differing = self.genre_counts[others] + self.genre_counts[film] - 2 * shared
        gap = np.abs(self.counts[others] - self.counts[film]) / self.count_range
        return np.sqrt(differing, dtype=np.float64) + gap

    def film_rows(self, films: np.ndarray, _mapper: Mapper = map) -> Iterator[np.ndarray]:
        return (-self.distances(film) for film in films)


def fit(data: Dataset, _settings: Settings | None = None) -> Knn:
    films = data.catalogue
    return Knn(films.genre_flags, films.genre_counts, data.counts, data.count_range)
