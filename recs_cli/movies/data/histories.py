"""What people have rated, and when: the queries that a model for people scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from recs_cli.core.maths.sparse import SparseRows


class Event(NamedTuple):
    """One rating in a person's history."""

    film: int
    rating: float
    time: float = np.nan  # Unix seconds; NaN if unknown


class Histories(Struct, frozen=True, eq=False):
    """A batch of people, one row each.

    A row is stored in film order, so that sums do not depend on the order of a file's lines.
    """

    ratings: SparseRows  # people by films
    times: np.ndarray | None = None  # of each rating, in Unix seconds; NaN if unknown
    visitor: bool = False  # one person who is no user of the data, and brings their own taste

    @classmethod
    def of_person(
        cls, events: Sequence[Event], film_count: int, visitor: bool = False
    ) -> "Histories":
        """A batch of one. Of several events for one film, the last stands."""
        last = {event.film: event for event in events}
        films, ratings, times = np.array(sorted(last.values()), float).reshape(-1, 3).T
        starts = np.array([0, len(last)])
        rows = SparseRows(starts, films.astype(np.int32), ratings.astype(np.float32), film_count)
        return cls(rows, times, visitor)

    def __len__(self) -> int:
        return len(self.ratings)

    def take(self, people: np.ndarray) -> "Histories":
        """Just these rows."""
        times = self.times
        if times is not None:
            times = replace(self.ratings, values=times).take(people).values
        return Histories(self.ratings.take(people), times, self.visitor)

    def events(self, person: int) -> list[Event]:
        """One person's history, in film order."""
        own = self.take(np.array([person]))
        films, ratings = own.ratings.row(0)
        times = np.full(len(films), np.nan) if own.times is None else own.times
        return list(map(Event, films.tolist(), ratings.tolist(), times.astype(float).tolist()))
