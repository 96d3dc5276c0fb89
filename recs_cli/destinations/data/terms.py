"""A sparse matrix of places by terms (categories or words) that needs only NumPy to query."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.maths.sparse import SparseRows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_FEW_TERMS = 64  # up to so many, most places share some, and a batch is quicker with dense rows


class TermMatrix(Struct, frozen=True, dict=True):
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

    def dot_places(self, places: NDArray) -> NDArray:
        """A row for each of these places: every place's dot product with it.

        Each way adds the terms in the same order, so a batch equals its single queries exactly.
        """
        if len(places) == 1:
            return self.dot(*self.by_place.row(places[0]))[None]
        total = np.zeros((len(places), len(self.by_place)), np.float32)
        for place, products in zip(places.tolist(), total, strict=True):
            terms, weights = self.by_place.row(place)
            if len(self.by_term) <= _FEW_TERMS:
                (weights[:, None] * self._dense_by_term[terms]).sum(axis=0, out=products)
            elif len(terms):
                holders, values = zip(*map(self._term_row, terms.tolist()), strict=True)
                weights = weights.repeat(self.by_term.lengths[terms])
                np.add.at(products, np.concatenate(holders), np.concatenate(values) * weights)
        return total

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

    @cached_property
    def _dense_by_term(self) -> NDArray:
        return self.by_term.dense()

    @cached_property
    def _term_row(self) -> Callable[[int], tuple[NDArray, NDArray]]:
        return cache(self.by_term.row)
