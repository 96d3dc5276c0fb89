"""The paper's equation 5: the mean rating of the most similar users who rated the film.

Zubi, Elrowayati and Abu Fanas (2022), section 6. The paper names no similarity between users, so
this uses the Euclidean distance that it uses for films, over the films that both have rated.
"""

import numpy as np
from msgspec import Struct

from recs_cli.core.maths.ranking import top_k
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.interface import Pairs
from recs_cli.movies.settings import Settings


class SimilarUsers(Struct, frozen=True, eq=False):
    """Keeps the ratings, and looks for a user's neighbours when asked."""

    by_user: SparseRows  # ratings, a row a user
    by_film: SparseRows  # the same, a row a film
    spread: float  # their standard deviation
    neighbours: int  # how many users are averaged
    shrinkage: float  # the number of shared films at which a similarity counts half
    weighted: bool  # whether the more similar users count more

    def score(self, pairs: Pairs) -> np.ndarray:
        """The rating of each pair, or NaN where no similar user rated the film."""
        users, films = pairs
        predicted, order = np.full(len(users), np.nan), np.argsort(users, kind="stable")
        for cases in np.split(order, np.flatnonzero(np.diff(users[order])) + 1):
            similarity = self.similarities(users[cases[0]])
            for case in cases:
                raters, ratings = self.by_film.row(films[case])
                weights = similarity[raters]
                nearest = top_k(np.where(weights > 0, weights, -np.inf), self.neighbours)
                if len(nearest):
                    weights = weights[nearest] if self.weighted else np.ones(len(nearest))
                    predicted[case] = ratings[nearest] @ weights / weights.sum()
        return predicted

    def similarities(self, user: int) -> np.ndarray:
        """From 0 to 1 for every user; lower when few films are shared, and 0 for `user`."""
        films, ratings = self.by_user.row(user)
        raters = self.by_film.take(films)
        gaps = (raters.values - raters.per_entry(ratings)) / self.spread
        shared = np.bincount(raters.columns, minlength=len(self.by_user))
        squares = np.bincount(raters.columns, gaps**2, len(self.by_user))
        shared[user] = 0
        closeness = 1 / (1 + squares / np.maximum(shared, 1))
        return closeness * shared / np.maximum(shared + self.shrinkage, 1)


def fit(data: Dataset, settings: Settings, weighted: bool = False) -> SimilarUsers:
    options, spread = settings.similar_users, data.moments.spread
    return SimilarUsers(
        data.by_user, data.by_film, spread, options.neighbours, options.shrinkage, weighted
    )
