"""How often places are visited, alone and in pairs: the evidence that both rankers weigh."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from recs_cli.routes.data.city import City
from recs_cli.storage.memo import memoised

PAIRED_PLACES = 1500  # pairs are counted among the most visited places; the rest go by distance
WINDOW = 30  # visits further apart in a trip or a history are no pair, which keeps the work linear
PARTS = 10


class Counts(NamedTuple):
    """Counts of visits. Tables of pairs are slots x slots, from the earlier place to the later."""

    slots: np.ndarray  # each place's row and column in the tables of pairs
    visitors: np.ndarray  # for each place: its distinct users
    explorers: np.ndarray  # those of them who went elsewhere too
    alone: np.ndarray  # trips to this place only
    toured: np.ndarray  # trips with other stops too
    inner: np.ndarray  # trips on which it was neither first nor last
    follows: np.ndarray  # for each pair: trips that went straight from one to the other
    later: np.ndarray  # trips that had both, in this order
    later_share: np.ndarray  # the same, with each trip divided by its number of legs
    same_user: np.ndarray  # users who visited both

    @property
    def paired(self) -> np.ndarray:
        """Marks the places whose pairs are counted. For the others, a zero is no evidence."""
        return self.slots < PAIRED_PLACES

    def without(self, part: "Counts") -> "Counts":
        """These counts less those of a part of the visits."""
        tables = zip(self[1:], part[1:], strict=True)
        return Counts(self.slots, *(np.maximum(whole - own, 0) for whole, own in tables))


def _pair_slots(city: City) -> np.ndarray:
    """Each place's row in the tables of pairs. Places beyond the limit share a row of zeros."""
    head = np.argsort(-city.visitors, kind="stable")[:PAIRED_PLACES]
    slots = np.full(city.size, len(head))
    slots[head] = np.arange(len(head))
    return slots


@memoised
def city_counts(city: City) -> Counts:
    """The counts of all the city's visits."""
    return count(city, _pair_slots(city))


def count(city: City, slots: np.ndarray) -> Counts:
    """Counts that add up over disjoint sets of users."""
    visits, lengths, first = city.visits, city.trip_lengths, city.first_visits
    width = min(city.size, PAIRED_PLACES) + 1

    def per_place(places: np.ndarray) -> np.ndarray:
        return np.bincount(places, minlength=city.size).astype(np.float32)

    def per_pair(
        groups: np.ndarray, places: np.ndarray, window: int, weight: np.ndarray | None = None
    ) -> np.ndarray:
        table = np.zeros((width, width), np.float32)
        earlier = np.arange(len(groups))
        for lag in range(1, window + 1):
            earlier = earlier[earlier + lag < len(groups)]
            earlier = earlier[groups[earlier + lag] == groups[earlier]]
            if not len(earlier):
                break
            cells = slots[places[earlier]] * width + slots[places[earlier + lag]]
            np.add.at(
                table.reshape(-1), cells, np.float32(1) if weight is None else weight[earlier]
            )
        table[-1] = table[:, -1] = 0
        return table

    users, seen = visits.user[first], visits.place[first]
    inner = visits.trip[:-2] == visits.trip[2:]
    share = (1 / np.maximum(lengths - 1, 1)).astype(np.float32)
    return Counts(
        slots=slots,
        visitors=per_place(seen),
        explorers=per_place(seen[np.bincount(users)[users] > 1]),
        alone=per_place(visits.place[lengths == 1]),
        toured=per_place(visits.place[lengths > 1]),
        inner=per_place(visits.place[1:-1][inner]),
        follows=per_pair(visits.trip, visits.place, 1),
        later=per_pair(visits.trip, visits.place, WINDOW),
        later_share=per_pair(visits.trip, visits.place, WINDOW, share),
        same_user=per_pair(users, seen, WINDOW),
    )


def cross_fitted(city: City, groups: np.ndarray) -> Iterator[tuple[City, Counts]]:
    """Each part of the visits, split by `groups`, with the counts of all the other parts.

    A ranker that learned from counts which include the answer would trust them too much.
    """
    counts = city_counts(city)
    parts = np.cumsum(np.diff(groups, prepend=-1) != 0) % PARTS
    for part in np.flatnonzero(np.bincount(parts)):
        own = city.with_visits(parts == part)
        yield own, counts.without(count(own, counts.slots))


def smoothed(
    pairs: np.ndarray, totals: np.ndarray, prior: np.ndarray, strength: float
) -> np.ndarray:
    """Rows of counts as probabilities, with `strength` made-up observations of the prior."""
    return (pairs + strength * prior) / (totals[..., None] + strength)
