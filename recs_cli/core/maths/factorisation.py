"""Biased matrix factorisation, trained by stochastic gradient descent.

Koren, Bell and Volinsky, "Matrix Factorization Techniques for Recommender Systems" (2009).
"""

from typing import NamedTuple

import numpy as np

BATCH = 1024
INITIAL_SPREAD = 0.05


class Factors(NamedTuple):
    """A fitted model: value = mean + user bias + item bias + user factors . item factors."""

    mean: float
    user_bias: np.ndarray
    item_bias: np.ndarray
    user_factors: np.ndarray
    item_factors: np.ndarray

    def predict(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        """The value of each (user, item) pair."""
        taste = np.einsum("ij,ij->i", self.user_factors[users], self.item_factors[items])
        return self.mean + self.user_bias[users] + self.item_bias[items] + taste

    def scores(self, users: np.ndarray) -> np.ndarray:
        """The value of every item, one row a user."""
        taste = self.user_factors[users] @ self.item_factors.T
        return self.mean + self.user_bias[users, None] + self.item_bias + taste


def factorise(
    users: np.ndarray,
    items: np.ndarray,
    values: np.ndarray,
    shape: tuple[int, int],
    *,
    factors: int,
    epochs: int,
    learning_rate: float,
    regularisation: float,
    seed: int,
    weights: np.ndarray | None = None,
) -> Factors:
    """Fit (user, item, value) examples, each with an optional weight on its squared error.

    Values are standardised first, so one learning rate suits stars, percentages and counts.
    A user or item without examples has no bias and no factors.
    """
    rng = np.random.default_rng(seed)
    weights = np.ones(len(values), np.float32) if weights is None else weights.astype(np.float32)
    mean = float(np.average(values, weights=weights))
    spread = float(np.sqrt(np.average((values - mean) ** 2, weights=weights))) or 1.0
    targets = ((values - mean) / spread).astype(np.float32)

    # Column 0 of each side is its bias.
    left = _initial(rng, users, shape[0], factors)
    right = _initial(rng, items, shape[1], factors)
    load = np.zeros(max(shape))
    for _ in range(epochs):
        order = rng.permutation(len(targets))
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            user, item, weight = users[batch], items[batch], weights[batch]
            p, q = left.take(user, axis=0), right.take(item, axis=0)
            error = targets[batch] - p[:, 0] - q[:, 0] - np.einsum("ij,ij->i", p[:, 1:], q[:, 1:])
            for side, rows, own, other in ((left, user, p, q), (right, item, q, p)):
                gradient = error[:, None] * other
                gradient[:, 0] = error
                gradient -= regularisation * own
                _descend(side, rows, gradient, learning_rate * weight, load)

    root = np.float32(np.sqrt(spread))
    return Factors(
        mean, left[:, 0] * spread, right[:, 0] * spread, left[:, 1:] * root, right[:, 1:] * root
    )


def _initial(rng: np.random.Generator, ids: np.ndarray, count: int, factors: int) -> np.ndarray:
    side = rng.normal(0, INITIAL_SPREAD, (count, factors + 1)).astype(np.float32)
    side[:, 0] = 0
    side[np.bincount(ids, minlength=count) == 0] = 0
    return side


def _descend(
    side: np.ndarray, rows: np.ndarray, gradient: np.ndarray, rates: np.ndarray, load: np.ndarray
) -> None:
    """Add a batch's steps to their rows.

    All the steps of one row start from the same point, so their sum would overshoot for a row
    that fills the batch; it is damped as a run of single steps would damp itself. `load` is
    room to add up each row's rates in: all zeros, before and after.
    """
    np.add.at(load, rows, rates.astype(float))
    total, load[rows] = load[rows], 0
    gradient *= (rates / (1 + 2 * total)).astype(np.float32)[:, None]
    width = side.shape[1]
    cells = rows.astype(np.intp)[:, None] * width + np.arange(width)
    np.add.at(side.reshape(-1), cells.reshape(-1), gradient.reshape(-1))
