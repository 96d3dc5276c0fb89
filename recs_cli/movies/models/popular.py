"""The baseline: the films that most people like, whatever was asked."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.interface import FilmModel, Mapper
from recs_cli.movies.models.linear import Linear, Weights
from recs_cli.movies.settings import Settings


class Popular(FilmModel, frozen=True):
    """Gives every query the same scores."""

    shares: np.ndarray  # of all users, those who like each film

    def film_rows(self, films: np.ndarray, _mapper: Mapper = map) -> Iterator[np.ndarray]:
        return (self.shares.copy() for _ in films)


def fit(data: Dataset, _settings: Settings) -> Popular:
    return Popular((data.likes / len(data.by_user)).astype(np.float32))


def fit_for_people(data: Dataset, settings: Settings) -> Linear:
    """A linear model with no weights, so that its prior alone decides."""
    return replace(Linear.of(data, Weights()), prior=fit(data, settings).shares)
