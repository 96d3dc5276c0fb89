"""Item-based collaborative filtering: the cosine between two films' columns of ratings.

Sarwar, Karypis, Konstan and Riedl, "Item-Based Collaborative Filtering Recommendation
Algorithms" (2001).
"""

from collections.abc import Iterator

import numpy as np

from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.interface import FilmModel, Mapper
from recs_cli.movies.models.parts.cooccurrence import Cooccurrence
from recs_cli.movies.settings import Settings


class Cosine(FilmModel, frozen=True):
    """Scores two films by the cosine of their ratings."""

    products: Cooccurrence  # the dot products of the films' columns
    inverse_norms: np.ndarray  # 1 over the length of each column; 0 for a film with no ratings

    def film_rows(self, films: np.ndarray, mapper: Mapper = map) -> Iterator[np.ndarray]:
        for film, row in zip(films, self.products.rows(films, mapper), strict=True):
            scores = row * self.inverse_norms
            scores *= self.inverse_norms[film]
            yield scores


def fit(data: Dataset, _settings: Settings) -> Cosine:
    def inverse_norms() -> np.ndarray:
        norms = np.sqrt(data.by_film.sums(data.scale.strength(data.by_film.values) ** 2))
        return (1 / np.where(norms > 0, norms, np.inf)).astype(np.float32)

    return Cosine(Cooccurrence.of(data, 0), data.fitted_array("cosine", [], inverse_norms))
