"""Predicts ratings by biased matrix factorisation, trained by stochastic gradient descent."""

from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.factorisation import Factors, factorise
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.interface import Pairs
from recs_cli.movies.settings import Settings


class Factorised(NamedTuple):
    """A model of ratings as biases and factors, however they were fitted."""

    factors: Factors

    def score(self, pairs: Pairs) -> np.ndarray:
        """The rating of each pair."""
        return self.factors.predict(pairs.users, pairs.films)


def fit(data: Dataset, settings: Settings) -> Factorised:
    rows, options = data.by_user, settings.mf

    def build() -> Factors:
        return factorise(
            rows.entry_rows(),
            rows.columns,
            rows.values,
            (len(rows), data.film_count),
            factors=options.factors,
            epochs=min(options.epochs, max(options.max_steps // len(rows.values), 1)),
            learning_rate=options.learning_rate,
            regularisation=options.regularisation,
            seed=settings.seed,
        )

    return Factorised(data.fitted("mf", [options, settings.seed], Factors, build))
