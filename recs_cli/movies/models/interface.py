"""What the models of movies have in common.

Each is a frozen record of arrays whose `score` takes a batch: of films (`FilmModel`), of people's
histories (`PersonModel`), or of (user, film) pairs (`Pairs`, for the models of ratings).
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from msgspec import Struct

# Runs a function on each job and yields the results in order: `map`, or a pool of threads.
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
# Turns one row of scores into another to rank by. In both, -inf marks what may not be listed.
Steer = Callable[[np.ndarray], np.ndarray]


class ListModel(Protocol):
    """The model of any method that makes lists."""

    def score(self, queries: Any, /) -> np.ndarray:
        """A row for each query, and a column for each film."""

    def film_rows(self, films: np.ndarray, mapper: Mapper = map, /) -> Iterator[np.ndarray]:
        """Every film's score for each query film in turn, so that a long batch fits in memory."""


class FilmModel(Struct, frozen=True, eq=False):
    """A model whose queries are films."""

    @abstractmethod
    def film_rows(self, films: np.ndarray, mapper: Mapper = map, /) -> Iterator[np.ndarray]:
        """Every film's score, for each query film in turn."""

    def score(self, films: np.ndarray) -> np.ndarray:
        """A row for each query film, and a column for each film."""
        return np.array(list(self.film_rows(films)))


class Pairs(NamedTuple):
    """Ratings to predict. `score` gives one for each pair, or NaN with nothing to go on."""

    users: np.ndarray
    films: np.ndarray
