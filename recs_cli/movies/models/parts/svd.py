"""The leading eigenvectors of a large symmetric matrix, by randomised subspace iteration.

Halko, Martinsson and Tropp, "Finding Structure with Randomness" (2011).
"""

from collections.abc import Callable

import numpy as np

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.threads import serial_blas

_SPARE = 8  # extra directions, which make the wanted ones converge sooner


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
