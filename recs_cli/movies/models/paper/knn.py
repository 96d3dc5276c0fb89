"""The paper's list N1: the films nearest in genres and popularity.

Zubi, Elrowayati and Abu Fanas (2022), section 6 and equation 6.
"""

from collections.abc import Iterator

import numpy as np

from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.settings import Settings


def distances(data: Dataset, film: int, others: np.ndarray | slice = slice(None)) -> np.ndarray:
    """The Euclidean distance of genre flags, plus the gap in min-max-normalised rating counts."""
    films, counts = data.catalogue, data.counts
    shared = films.genre_flags[others] @ films.genre_flags[film]
    differing = films.genre_counts[others] + films.genre_counts[film] - 2 * shared
    gap = np.abs(counts[others] - counts[film]) / data.count_range
    return np.sqrt(differing, dtype=np.float64) + gap


def film_scores(data: Dataset, _settings: Settings, films: np.ndarray) -> Iterator[np.ndarray]:
    return (-distances(data, film) for film in films)
