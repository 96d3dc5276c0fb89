"""The fallback for a query film that nobody has rated."""

import numpy as np

from recs_cli.movies.data.dataset import Dataset


def genre_scores(data: Dataset, film: int) -> np.ndarray:
    """Every film's score: those of the same genres first, and among them the best liked."""
    directions = data.catalogue.genre_directions
    return directions @ directions[film] + 0.05 * data.likes / max(data.likes.max(), 1)
