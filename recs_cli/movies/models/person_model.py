"""What every model for people does: score each film for a history, and say why."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from recs_cli.core.maths.sparse import SparseRows, blocks
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.data.scale import RatingScale
from recs_cli.movies.models.interface import Mapper


class Because(IntEnum):
    """What added most to a film's score."""

    POPULAR = 0
    TRENDING = 1
    GENRES = 2
    RATED = 3  # a film of the person's history


class Reasons(NamedTuple):
    """Two arrays in the shape of the lists that they explain."""

    kinds: np.ndarray  # of `Because`
    entries: np.ndarray  # where the kind is RATED, that rating's position in the histories

    @classmethod
    def by_largest(cls, ratings: SparseRows, shares: np.ndarray, otherwise: int) -> "Reasons":
        """Names the rating with the largest share of each score, if any has a positive one.

        `shares` has a row for each rating, and a column for each place of its person's list.
        """
        entries = np.zeros((len(ratings), shares.shape[1]), np.intp)
        adds = np.zeros(entries.shape, bool)
        for person, (start, stop) in enumerate(pairwise(ratings.starts.tolist())):
            if stop > start:
                entries[person] = start + shares[start:stop].argmax(axis=0)
        rated = ratings.lengths > 0
        adds[rated] = np.take_along_axis(shares, entries[rated], axis=0) > 0
        return cls(np.where(adds, Because.RATED, otherwise), entries)


class Ranking(NamedTuple):
    """People by films, in numbers that sort as the scores do, and how to turn them into scores."""

    keys: np.ndarray
    to_scores: Callable[[np.ndarray], np.ndarray] = np.asarray


class PersonModel(Struct, frozen=True, eq=False):
    """A model whose queries are histories. They need not be those that it was fitted to."""

    scale: RatingScale
    film_count: int

    @abstractmethod
    def score(self, people: Histories) -> np.ndarray:
        """A row for each person, and a column for each film."""

    @abstractmethod
    def reasons(self, people: Histories, lists: np.ndarray) -> Reasons:
        """Why each film is on its person's list."""

    def ranking(self, people: Histories) -> Ranking:
        """All that a list needs. A model may have something cheaper to sort by than its scores."""
        return Ranking(self.score(people))

    def for_visitor(self, _person: Histories) -> "PersonModel":
        """The model for someone who asks what fits their taste, not what the data's users do."""
        return self

    def film_rows(self, films: np.ndarray, _mapper: Mapper = map) -> Iterator[np.ndarray]:
        """For each film, the scores of a person whose one rating is the top one for it."""
        for block in blocks(films, self.film_count):
            ratings = np.full(len(block), self.scale.top, np.float32)
            rows = SparseRows(np.arange(len(block) + 1), block, ratings, self.film_count)
            yield from self.score(Histories(rows))
