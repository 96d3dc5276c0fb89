"""EASE, bounded so that it fits any catalogue.

Steck, "Embarrassingly Shallow Autoencoders for Sparse Data" (2019). The model is exact among the
most-rated films. A pair with a rarer film gets its weight from a low-rank model of tastes, so
that film can still be asked about and recommended.
"""

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.ease import ease_weights
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.linear import Dense, Linear, Weights
from recs_cli.movies.models.parts.cooccurrence import head_gram
from recs_cli.movies.models.parts.svd import tastes
from recs_cli.movies.settings import Settings


def fit(data: Dataset, settings: Settings) -> Linear:
    options = settings.ease

    def build() -> Weights:
        head, gram = head_gram(data, settings, options.films, discount=0)
        exact = exact_weights(gram, options.regularisation)
        if len(head) == np.count_nonzero(data.counts):
            return Weights(Dense(head, exact))
        low_rank = tastes(data, settings, options.films, 0, options.rank)
        exact -= low_rank.among(head)
        return Weights(Dense(head, exact), low_rank)

    return Linear.of(data, data.fitted("ease", [options, settings.seed], Weights, build))


def exact_weights(gram: np.ndarray, regularisation: float | np.ndarray) -> np.ndarray:
    """EASE's closed form. Raises UsageError if the matrix can't be inverted."""
    try:
        return ease_weights(gram, regularisation)
    except np.linalg.LinAlgError:
        raise UsageError("The regularisation is too small for these ratings. Raise it.") from None
