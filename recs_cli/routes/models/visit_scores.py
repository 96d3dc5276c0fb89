"""A user's score for a visited place, and the baseline that predicts it for MAE and RMSE."""

import numpy as np

from recs_cli.routes.data.city import City
from recs_cli.routes.settings import Settings

DAMPING = 5.0  # made-up average visits behind a user's or a place's mean score


def visit_scores(counts: np.ndarray, most: float) -> np.ndarray:
    """A user's score for a place: the log of their visit count, scaled to 0..1."""
    return np.minimum(np.log1p(counts) / np.log1p(most), 1)


def predict_from_biases(
    city: City, _: Settings, users: np.ndarray, places: np.ndarray
) -> np.ndarray:
    """Each (user, place) pair's score as the mean, plus damped biases of the place and the user."""
    known_users, known_places, counts = city.cells
    known = visit_scores(counts, counts.max())
    by_place = known.mean() + _damped_means(known_places, known - known.mean(), city.size)
    by_user = _damped_means(known_users, known - by_place[known_places], len(city.users))
    return by_place[places] + by_user[users]


def _damped_means(groups: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(groups, values, size) / (np.bincount(groups, minlength=size) + DAMPING)
