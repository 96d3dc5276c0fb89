"""The baseline: the films that most people like, whatever was asked."""

from collections.abc import Iterator

import numpy as np

from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.linear import Linear
from recs_cli.movies.settings import Settings


def film_scores(data: Dataset, _settings: Settings, films: np.ndarray) -> Iterator[np.ndarray]:
    return (_shares(data) for _ in films)


def fit(data: Dataset, _settings: Settings) -> Linear:
    return Linear(data, {"prior": _shares(data)})


def _shares(data: Dataset) -> np.ndarray:
    return (data.likes / len(data.by_user)).astype(np.float32)
