"""The paper's equation 5: the mean rating of the most similar users who rated the film.

Zubi, Elrowayati and Abu Fanas (2022), section 6. The paper names no similarity between users, so
this uses the Euclidean distance that it uses for films, over the films that both have rated.
"""

import numpy as np

from recs_cli.core.maths.ranking import top_k
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.settings import Settings


def similarities(data: Dataset, user: int, shrinkage: float) -> np.ndarray:
    """From 0 to 1 for every user; lower when few films are shared, and 0 for the user themself."""
    films, ratings = data.by_user.row(user)
    raters = data.by_film.take(films)
    gaps = (raters.values - raters.per_entry(ratings)) / data.moments[1]
    shared = np.bincount(raters.columns, minlength=len(data.by_user))
    squares = np.bincount(raters.columns, gaps**2, len(data.by_user))
    shared[user] = 0
    closeness = 1 / (1 + squares / np.maximum(shared, 1))
    return closeness * shared / np.maximum(shared + shrinkage, 1)


def predict(
    data: Dataset, settings: Settings, users: np.ndarray, films: np.ndarray, weighted: bool
) -> np.ndarray:
    """The rating of each (user, film), or NaN where no similar user rated the film."""
    options, predicted = settings.similar_users, np.full(len(users), np.nan)
    order = np.argsort(users, kind="stable")
    for cases in np.split(order, np.flatnonzero(np.diff(users[order])) + 1):
        similarity = similarities(data, users[cases[0]], options.shrinkage)
        for case in cases:
            raters, ratings = data.by_film.row(films[case])
            weights = similarity[raters]
            nearest = top_k(np.where(weights > 0, weights, -np.inf), options.neighbours)
            if len(nearest):
                weights = weights[nearest] if weighted else np.ones(len(nearest))
                predicted[case] = ratings[nearest] @ weights / weights.sum()
    return predicted
