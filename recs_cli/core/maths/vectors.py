"""Arithmetic on rows of feature vectors."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def unit(rows: NDArray) -> NDArray:
    """Rows scaled to length 1. A row of zeros stays as it is."""
    scaled: NDArray = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)
    return scaled


def unit_sparse(matrix: "csr_array") -> "csr_array":
    """`unit` for a sparse matrix."""
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    scaled = matrix.copy()
    scaled.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(scaled.indptr))
    return scaled


def squared_distances(a: NDArray, b: NDArray) -> NDArray:
    """The squared Euclidean distance from each row of `a` to each row of `b`."""
    distances: NDArray = (a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T
    return np.maximum(distances, 0, out=distances)


def softmax(scores: NDArray) -> NDArray:
    """Each row of scores as shares that add up to 1."""
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: NDArray = raised / raised.sum(axis=1, keepdims=True)
    return shares


def evenly_spaced(rows: NDArray, most: int) -> NDArray:
    """At most `most` rows, evenly spaced."""
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)]


def blocks(rows: NDArray) -> list[NDArray]:
    """Rows a few hundred at a time, so that their product with a large matrix stays small."""
    return np.array_split(rows, len(rows) // 512 + 1)
