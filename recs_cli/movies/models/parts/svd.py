"""Truncated SVDs of the ratings, by randomised subspace iteration.

Halko, Martinsson and Tropp, "Finding Structure with Randomness" (2011).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.threads import serial_blas
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.parts.cooccurrence import Cooccurrence, head_gram
from recs_cli.movies.settings import Settings

_SPARE = 8  # extra directions, which make the wanted ones converge sooner


class LowRank(NamedTuple):
    """Film-to-film weights as a product: from film i to film j, `inputs[i] . outputs[j]`."""

    inputs: np.ndarray  # films by directions
    outputs: np.ndarray  # the same shape

    def among(self, films: np.ndarray) -> np.ndarray:
        """The weights between these films, as a matrix."""
        return self.inputs[films] @ self.outputs[films].T


def leading(
    times: Callable[[np.ndarray], np.ndarray], size: int, rank: int, rounds: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `rank` positive eigenvalues, largest first, and their vectors as columns.

    `times` multiplies by the matrix, which is positive semi-definite.
    """
    shape = (size, min(rank + _SPARE, size))
    image = np.random.default_rng(seed).standard_normal(shape, np.float32)
    with serial_blas:
        for _ in range(rounds):
            basis = np.ascontiguousarray(np.linalg.qr(image)[0])
            image = times(basis)
        values, turn = np.linalg.eigh(basis.T @ image)
        kept = np.flatnonzero(values > max(values[-1] * 1e-5, 1e-12))[::-1][:rank]
        return values[kept], basis @ turn[:, kept]


def column_directions(
    matrix: SparseRows, rank: int, rounds: int, seed: int
) -> tuple[np.ndarray, ...]:
    """`leading` of X'X for a sparse X: its squared singular values and right singular vectors."""
    sparse = matrix.sparse()
    return leading(lambda basis: sparse.T @ (sparse @ basis), matrix.width, rank, rounds, seed)


def damping(counts: np.ndarray, exponent: float) -> np.ndarray:
    """Factors that keep the longest rows or columns from deciding every direction."""
    return counts.astype(np.float32) ** -exponent


def tastes(
    data: Dataset, settings: Settings, films: int, discount: float, rank: int, rounds: int = 10
) -> LowRank:
    """A truncated SVD of the ratings, as film-to-film weights.

    Popularity is damped first, and later directions fade out rather than stop at a cut.
    """

    def build() -> LowRank:
        head, gram = head_gram(data, settings, films, discount)
        matrix = Cooccurrence.of(data, discount).weighted()
        energy = np.bincount(matrix.columns, matrix.values**2, data.film_count)
        scale = ((energy + 5) ** 0.25).astype(np.float32)[:, None]
        damped = gram / scale[head] / scale[head].T
        values, vectors = leading(damped.__matmul__, len(head), rank, rounds, settings.seed)
        directions = _extended(matrix, head, vectors / scale[head]) / values / scale
        fading = (1 - np.arange(len(values), dtype=np.float32) / rank) ** 2
        return LowRank(directions / scale * fading, directions * scale)

    return data.remembered(
        f"tastes {discount > 0}", [films, discount, rank, rounds, settings.seed], build
    )


def _extended(matrix: SparseRows, head: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Nyström's extension: every film is placed by where its raters stand among the head's."""
    padded = np.zeros((matrix.width, vectors.shape[1]), np.float32)
    padded[head] = vectors
    sparse = matrix.sparse()
    return sparse.T @ (sparse @ padded)
