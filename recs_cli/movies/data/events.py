"""The rows of a log as they happened, and how a user's repeats of one film become one entry."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from recs_cli.core.maths.sparse import SparseRows


class Events(Struct, frozen=True, eq=False):
    """Ratings or amounts, sorted by user, film and time. A film may repeat in a user's row."""

    rows: SparseRows
    times: np.ndarray | None  # Unix seconds, aligned with `rows`

    def __len__(self) -> int:
        return len(self.rows.values)

    def where(self, kept: np.ndarray) -> "Events":
        """Just the marked events."""
        return Events(self.rows.where(kept), None if self.times is None else self.times[kept])

    def firsts(self) -> np.ndarray:
        """Marks each user's first event with each film."""
        films, first = self.rows.columns, np.ones(len(self) + 1, bool)
        first[1:-1] = films[1:] != films[:-1]
        first[self.rows.starts] = True
        return first[:-1]

    def merged(self, add_up: bool) -> "Events":
        """One entry for each user and film, at the time of its last event.

        Amounts add up. Of ratings the latest stands, or the mean of those that tie for it.
        """
        first = self.firsts()
        if first.all():
            return self
        starts = np.flatnonzero(first)
        lengths = np.diff(starts, append=len(self))
        times, counts = None, np.ones(len(self), np.float32)
        if self.times is not None:
            times = self.times[starts + lengths - 1]
            if not add_up:
                counts[self.times != np.repeat(times, lengths)] = 0
        values = np.add.reduceat(self.rows.values * counts, starts, dtype=np.float64)
        if not add_up:
            values /= np.add.reduceat(counts, starts)
        return Events(replace(self.rows.where(first), values=values.astype(np.float32)), times)
