"""What makes days pleasant beyond their scores: variety, short ways, no waits, and balance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Protocol

import numpy as np

SAME_AGAIN_MIN = 6  # the strain of a second stop of a kind in a row; the third costs four times it
IMBALANCE = 0.5  # the strain of each minute by which one day has more time to spare than another
NEXT_DOOR_MIN = 8  # sights this close belong on one day; the strain is what they fall short by
IDLE_DAY_MIN = 240  # the strain of a day without a sight


class Timed(Protocol):
    """A day's nodes, and when the stay at each begins."""

    @property
    def nodes(self) -> list[int]: ...
    @property
    def begin(self) -> list[float]: ...


@dataclass(frozen=True)
class Comfort:
    """Judges tours. Its arrays have an entry for each node."""

    kind: np.ndarray  # equal numbers for sights of one kind; -1 for what nobody tires of
    meal: np.ndarray
    repeat: float  # what a sight counts, for each better one of its kind on the same day
    travel_cost: float  # a minute of strain, in average minutes of the plan

    @cached_property
    def _kinds(self) -> list[int]:
        return list(self.kind.tolist())

    def freshness(self, sights: list[int], others: np.ndarray) -> np.ndarray:
        """The share of their scores that other nodes would add to a day with these sights."""
        seen = np.bincount(self.kind[sights] + 1, minlength=len(self.kind) + 1)
        seen[0] = 0
        return self.repeat ** seen[self.kind[others] + 1]

    def strain(self, tour: Timed, travel: list[list[float]], stay: list[float]) -> float:
        """Minutes of travel and waiting, and some for each stop that is like the one before."""
        nodes, begin, kinds = tour.nodes, tour.begin, self._kinds
        # A day that has to wait for its first place sets out later instead.
        first = begin[0] if stay[nodes[0]] else begin[1] - travel[nodes[0]][nodes[1]]
        minutes = begin[-1] - first - sum(stay[node] for node in nodes[:-1])
        run = 0
        for here, there in pairwise(nodes):
            run = run + 1 if kinds[here] == kinds[there] >= 0 else 0
            minutes += SAME_AGAIN_MIN * run * run
        return round(minutes, 6)

    def worth(
        self,
        tours: Sequence[Timed],
        score: np.ndarray,
        travel: list[list[float]],
        stay: list[float],
        lengths: list[float],
    ) -> float:
        """The sum of the scores, less what repeats, strain and uneven days take from it."""
        total, strain, spare = 0.0, 0.0, []
        for tour, length in zip(tours, lengths, strict=True):
            stops = tour.nodes[1:-1]
            shares: dict[int, float] = {}
            for points, node in sorted(zip(score[stops].tolist(), stops, strict=True))[::-1]:
                kind = self._kinds[node]
                total += points * shares.get(kind, 1)
                if kind >= 0:
                    shares[kind] = shares.get(kind, 1) * self.repeat
            strain += self.strain(tour, travel, stay) + IDLE_DAY_MIN * bool(self.meal[stops].all())
            spare.append(length - sum(stay[node] for node in tour.nodes))
        strain += IMBALANCE * (max(spare) - min(spare)) + self._overlap(tours, travel)
        return total / (1 + self.travel_cost * strain / sum(lengths))

    def _overlap(self, tours: Sequence[Timed], travel: list[list[float]]) -> float:
        """The strain of coming back to where another day has been."""
        days = [[node for node in tour.nodes[1:-1] if not self.meal[node]] for tour in tours]
        strain = 0.0
        for day, sights in enumerate(days):
            others = [node for other in days[:day] + days[day + 1 :] for node in other]
            for node in sights if others else ():
                strain += max(NEXT_DOOR_MIN - min(map(travel[node].__getitem__, others)), 0)
        return strain
