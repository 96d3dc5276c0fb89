"""How much each rating of a history counts: less if it is old, and against if it is low."""

from typing import NamedTuple

import numpy as np

from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.data.scale import RatingScale

_DISLIKE = 0.45  # of the scale: under 2.5 stars of 5, or 5 of 10
_NEGLIGIBLE = 0.03


class Interest(NamedTuple):
    """Turns ratings into signed weights."""

    scale: RatingScale
    dislike: float  # a strength below this counts against a film

    @classmethod
    def of(cls, data: Dataset) -> "Interest":
        def build() -> Interest:
            scale = data.scale
            # Counts have no top. Like any amount, a small one is weak interest, not dislike.
            if scale.amounts or np.mean(data.by_user.values > scale.top) > 0.05:
                return cls(scale, 0.0)
            like = float(scale.strength(np.array([data.liked_from], np.float32))[0])
            return cls(scale, min(_DISLIKE, like))

        return data.fitted("interest", [], Interest, build)

    def weights(self, ratings: np.ndarray) -> np.ndarray:
        """Each rating's strength, or for a dislike, how far it lies below the line (negative)."""
        strength = self.scale.strength(ratings)
        if self.scale.amounts:
            return np.where(ratings < 0, np.float32(-_DISLIKE), strength)
        return np.where(strength >= self.dislike, strength, strength - self.dislike)


def recency(people: Histories, decays: tuple[float, ...]) -> list[np.ndarray]:
    """For each decay, each rating's weight: 1 for a person's last, the decay for the one before.

    Ratings with no time are the latest. Those with the same time, or with none, share their
    weights equally, so the order of a file's rows or of typed likes does not matter.
    """
    rows = people.ratings
    owners, times = rows.entry_rows(), np.zeros(len(rows.values))
    if people.times is not None and (dated := np.isfinite(people.times)).any():
        known = people.times[dated].astype(float)
        times[~dated], times[dated] = np.ptp(known) + 1, known - known.min()
    # One key sorts several times faster than two.
    keys = owners * (times.max(initial=0) + 1) + times
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    sizes = np.diff(starts, append=len(order))
    later = rows.starts[owners[starts] + 1] - starts - sizes
    found = []
    for decay in decays:
        kept = later < np.log(_NEGLIGIBLE) / np.log(decay)
        totals = decay ** later[kept] * (1 - decay ** sizes[kept]) / (1 - decay)
        weights = np.zeros(len(order), np.float32)
        weights[order[np.repeat(kept, sizes)]] = np.repeat(totals / sizes[kept], sizes[kept])
        found.append(weights)
    return found
