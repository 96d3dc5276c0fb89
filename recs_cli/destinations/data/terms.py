"""A sparse matrix of places by terms (categories or words) that needs only NumPy to query."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.maths.sparse import SparseRows

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class TermMatrix:
    """Stored both ways round, so that a product touches only the places that share a term."""

    by_place: SparseRows  # a row for each place: its terms and their weights
    by_term: SparseRows  # the transpose

    @classmethod
    def of(cls, matrix: "csr_array") -> "TermMatrix":
        """From a SciPy matrix with a row for each place."""
        weights = matrix.astype(np.float32)
        weights.eliminate_zeros()
        weights.sort_indices()
        by_place = SparseRows.from_scipy(weights)
        return cls(by_place, by_place.transposed())

    def dot(self, terms: NDArray, weights: NDArray) -> NDArray:
        """Every place's dot product with a sparse vector."""
        return self.by_term.weighted_sum(terms, weights)

    def dot_place(self, place: int) -> NDArray:
        """Every place's dot product with this one."""
        return self.dot(*self.by_place.row(place))

    def highest(self, terms: list[int]) -> NDArray:
        """Every place's highest weight among these terms, or 0."""
        weights = np.zeros(len(self.by_place), np.float32)
        for term in terms:
            places, values = self.by_term.row(term)
            weights[places] = np.maximum(weights[places], values)
        return weights

    def has_terms(self) -> NDArray[np.bool_]:
        """Marks the places that have any term."""
        return self.by_place.lengths > 0
