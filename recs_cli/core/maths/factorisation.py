"""Biased matrix factorisation, trained by stochastic gradient descent.

Koren, Bell and Volinsky, "Matrix Factorization Techniques for Recommender Systems" (2009).
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import coo_array

BATCH = 1024  # examples, unless that would make more batches than MOST_BATCHES
MOST_BATCHES = 32  # each step rewrites every vector
INITIAL_SPREAD = 0.05
_EXAMPLES_AT_ONCE = 2048  # their vectors stay in the processor's cache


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

    # Users are (bias, 1, factors) and items (1, bias, factors), so a value is one dot product.
    left = _initial(rng, users, shape[0], factors, fixed=1)
    right = _initial(rng, items, shape[1], factors, fixed=0)
    size = max(BATCH, -(-len(targets) // MOST_BATCHES))
    for epoch in range(epochs):
        if epoch == 0 or size == BATCH:  # for large data, a shuffle takes as long as an epoch
            order = rng.permutation(len(targets))
            batches = [
                _batch(
                    users[some], items[some], targets[some], learning_rate * weights[some], shape
                )
                for some in map(np.sort, np.split(order, range(size, len(order), size)))
            ]
        for batch in batches:
            _descend(left, right, batch, regularisation)

    root = np.float32(np.sqrt(spread))
    return Factors(
        mean, left[:, 0] * spread, right[:, 1] * spread, left[:, 2:] * root, right[:, 2:] * root
    )


class _Batch(NamedTuple):
    """Examples whose steps are taken together."""

    errors: "coo_array"  # users by items: room for each example's error times its rate
    targets: np.ndarray
    rates: np.ndarray
    user_loads: np.ndarray  # the sum of each user's rates, as a column
    item_loads: np.ndarray


def _batch(
    users: np.ndarray,
    items: np.ndarray,
    targets: np.ndarray,
    rates: np.ndarray,
    shape: tuple[int, int],
) -> _Batch:
    from scipy.sparse import coo_array

    user_loads, item_loads = (
        np.bincount(ids, rates, count).astype(np.float32)[:, None]
        for ids, count in zip((users, items), shape, strict=True)
    )
    errors = coo_array((np.zeros_like(targets), (users, items)), shape)
    return _Batch(errors, targets, rates, user_loads, item_loads)


def _initial(
    rng: "np.random.Generator", ids: np.ndarray, count: int, factors: int, fixed: int
) -> np.ndarray:
    side = np.zeros((count, factors + 2), np.float32)
    side[:, 1:] = rng.normal(0, INITIAL_SPREAD, (count, factors + 1))
    side[:, 1] = 0
    side[np.bincount(ids, minlength=count) == 0] = 0
    side[:, fixed] = 1
    return side


def _descend(left: np.ndarray, right: np.ndarray, batch: _Batch, regularisation: float) -> None:
    """Take a batch's steps, which two sparse products add up for each user and item.

    All the steps of one row start from the same point, so their sum would overshoot for a row
    that fills the batch; it is damped as a run of single steps would damp itself.
    """
    errors = batch.errors
    for start in range(0, errors.nnz, _EXAMPLES_AT_ONCE):
        span = slice(start, start + _EXAMPLES_AT_ONCE)
        p, q = left.take(errors.row[span], axis=0), right.take(errors.col[span], axis=0)
        errors.data[span] = (batch.targets[span] - np.einsum("ij,ij->i", p, q)) * batch.rates[span]
    for side, steps, loads in (
        (left, errors @ right, batch.user_loads),
        (right, errors.T @ left, batch.item_loads),
    ):
        steps -= regularisation * loads * side
        steps /= 1 + 2 * loads
        side += steps
    left[:, 1] = right[:, 0] = 1
