"""Mean ratings: a film's as the baseline, and a user's as the fallback of every method."""

from typing import NamedTuple

import numpy as np

from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.interface import Pairs
from recs_cli.movies.settings import Settings


class FilmMeans(NamedTuple):
    """Predicts the same rating of a film for everyone."""

    means: np.ndarray  # NaN for a film with no ratings

    def score(self, pairs: Pairs) -> np.ndarray:
        """The mean rating of each pair's film."""
        return self.means[pairs.films]


def fit(data: Dataset, _settings: Settings) -> FilmMeans:
    return FilmMeans(data.means)


def fill_and_clip(data: Dataset, predicted: np.ndarray, users: np.ndarray) -> np.ndarray:
    """The predictions, with the user's mean in place of NaN, and within the range of ratings."""
    missing = np.isnan(predicted)
    ratings = data.by_user.take(users[missing])
    means = ratings.sums(ratings.values) / np.maximum(ratings.lengths, 1)
    filled = predicted.astype(np.float64)
    filled[missing] = np.where(ratings.lengths, means, data.moments.mean)
    return np.clip(filled, *data.rating_range)
