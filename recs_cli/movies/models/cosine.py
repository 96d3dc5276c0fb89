"""Item-based collaborative filtering: the cosine between two films' columns of ratings.

Sarwar, Karypis, Konstan and Riedl, "Item-Based Collaborative Filtering Recommendation
Algorithms" (2001).
"""

from collections.abc import Iterator

import numpy as np

from recs_cli.movies.data.dataset import Arrays, Dataset
from recs_cli.movies.models.parts.cooccurrence import gram_rows
from recs_cli.movies.settings import Settings


def film_scores(data: Dataset, settings: Settings, films: np.ndarray) -> Iterator[np.ndarray]:
    def fit() -> Arrays:
        norms = np.sqrt(data.by_film.sums(data.strength(data.by_film.values) ** 2))
        return {"scale": (1 / np.where(norms > 0, norms, np.inf)).astype(np.float32)}

    scale = data.fitted("cosine", [], fit)["scale"]
    for film, row in zip(films, gram_rows(data, settings, films, discount=0), strict=True):
        yield row * scale * scale[film]
