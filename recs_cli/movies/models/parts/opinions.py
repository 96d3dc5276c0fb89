"""The main ways in which people disagree about films, and where each film stands on them."""

from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.scale import Moments
from recs_cli.movies.models.parts.svd import column_directions, damping

_RANK = 16
_ROUNDS = 3
_PRIOR = 5  # ratings' worth of belief that a film or a person is average


class Opinions(NamedTuple):
    """Turns a person's ratings into their place on each direction of disagreement."""

    moments: Moments
    bias: np.ndarray  # how far each film's ratings lie above the mean, in standard deviations
    inputs: np.ndarray  # films by directions

    def of(self, ratings: SparseRows) -> np.ndarray:
        """People by directions."""
        residuals = _residuals(self.moments, ratings, self.bias)
        return residuals.times(self.inputs) * damping(ratings.lengths + 20, 0.5)[:, None]


def fit_opinions(data: Dataset, seed: int) -> tuple[Opinions, np.ndarray]:
    """The directions, and how far each raises each film's rating."""
    rows, counts = data.by_user, data.counts
    bias = np.bincount(rows.columns, data.moments.standardised(rows.values), data.film_count)
    bias = (bias / (counts + _PRIOR)).astype(np.float32)
    residuals = _residuals(data.moments, rows, bias)
    film_scale, user_scale = (damping(n + 10, 0.25) for n in (counts, rows.lengths))
    damped = rows.with_values(
        residuals.values * film_scale[rows.columns] * rows.per_entry(user_scale)
    )
    inputs = column_directions(damped, _RANK, _ROUNDS, seed)[1] * film_scale[:, None]
    opinions = Opinions(data.moments, bias, inputs)
    people = opinions.of(rows)
    typical = np.average(people**2, axis=0, weights=rows.lengths)
    # Each film's residuals, regressed on each direction alone.
    return opinions, residuals.sparse().T @ people / (counts[:, None] + 30) / (typical + 1e-12)


def _residuals(moments: Moments, ratings: SparseRows, bias: np.ndarray) -> SparseRows:
    """What is left of each rating after the film's and the person's usual level."""
    left = moments.standardised(ratings.values) - bias[ratings.columns]
    level = (ratings.sums(left) / (ratings.lengths + _PRIOR)).astype(np.float32)
    return ratings.with_values(left - ratings.per_entry(level))
