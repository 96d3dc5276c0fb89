"""What people have rated, and when: the queries that a model for people scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows


class Event(NamedTuple):
    """One rating in a person's history."""

    film: int
    rating: float
    time: float = np.nan  # Unix seconds; NaN if unknown


@dataclass(frozen=True, eq=False)
class Histories:
    """A batch of people, one row each.

    A row is stored in film order, so that sums do not depend on the order of a file's lines.
    `in_time_order` gives the order in which things happened.
    """

    ratings: SparseRows  # people by films
    times: np.ndarray | None = None  # of each rating, in Unix seconds; NaN if unknown
    order: np.ndarray | None = None  # each rating's place as it was given, such as typed likes
    visitor: bool = False  # one person who is no user of the data, and brings their own taste

    @classmethod
    def of_person(
        cls, events: Sequence[Event], film_count: int, visitor: bool = False
    ) -> "Histories":
        """A batch of one. Of several events for one film, the last stands."""
        last = {event.film: place for place, event in enumerate(events)}
        order = np.array([last[film] for film in sorted(last)], np.intp)
        films, ratings, times = np.array(events, float).reshape(-1, 3)[order].T
        starts = np.array([0, len(order)])
        rows = SparseRows(starts, films.astype(np.int32), ratings.astype(np.float32), film_count)
        return cls(rows, times, order, visitor)

    def __len__(self) -> int:
        return len(self.ratings)

    def take(self, people: np.ndarray) -> "Histories":
        """Just these rows."""
        times, order = (
            None if values is None else replace(self.ratings, values=values).take(people).values
            for values in (self.times, self.order)
        )
        return Histories(self.ratings.take(people), times, order, self.visitor)

    def in_time_order(self) -> np.ndarray:
        """The positions of the ratings, with each person's from the oldest to the newest.

        Those with no time come last. Ties keep the order given, or else that of the films.
        """
        keys = (self.order, self.times, self.ratings.entry_rows())
        return np.lexsort([key for key in keys if key is not None])

    def events(self, person: int) -> list[Event]:
        """One person's history, from the oldest rating to the newest."""
        own = self.take(np.array([person]))
        films, ratings = own.ratings.row(0)
        times = np.full(len(films), np.nan) if own.times is None else own.times
        return [
            Event(int(films[entry]), float(ratings[entry]), float(times[entry]))
            for entry in own.in_time_order()
        ]
