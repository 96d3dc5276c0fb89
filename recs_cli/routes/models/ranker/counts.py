"""How often places are visited, alone and in pairs: the evidence that both rankers weigh."""

from collections.abc import Iterator

import numpy as np

from recs_cli.routes.data.city import City, Model
from recs_cli.storage.memo import memoised

PAIRED_PLACES = 1500  # pairs are counted among the most visited places; the rest go by distance
WINDOW = 30  # visits further apart in a trip or a history are no pair, which keeps the work linear
PARTS = 10


def _pair_slots(city: City) -> np.ndarray:
    """Each place's row in the tables of pairs. Places beyond the limit share a row of zeros."""
    head = np.argsort(-city.visitors, kind="stable")[:PAIRED_PLACES]
    slots = np.full(city.size, len(head))
    slots[head] = np.arange(len(head))
    return slots


@memoised
def city_counts(city: City) -> Model:
    """The counts of all the city's visits, with the `slots` that index the tables of pairs."""
    slots = _pair_slots(city)
    return {"slots": slots, **count(city, slots)}


def count(city: City, slots: np.ndarray) -> Model:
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
    return {
        "visitors": per_place(seen),
        "explorers": per_place(seen[np.bincount(users)[users] > 1]),  # who went elsewhere too
        "alone": per_place(visits.place[lengths == 1]),
        "toured": per_place(visits.place[lengths > 1]),
        "inner": per_place(visits.place[1:-1][inner]),
        "next": per_pair(visits.trip, visits.place, 1),
        "later": per_pair(visits.trip, visits.place, WINDOW),
        "later_share": per_pair(visits.trip, visits.place, WINDOW, share),
        "same_user": per_pair(users, seen, WINDOW),
    }


def cross_fitted(city: City, groups: np.ndarray) -> Iterator[tuple[City, Model]]:
    """Each part of the visits, split by `groups`, with the counts of all the other parts.

    A ranker that learned from counts which include the answer would trust them too much.
    """
    counts = city_counts(city)
    parts = np.cumsum(np.diff(groups, prepend=-1) != 0) % PARTS
    for part in np.flatnonzero(np.bincount(parts)):
        own = city.keeping(parts == part)
        tables = count(own, counts["slots"]).items()
        yield own, counts | {name: np.maximum(counts[name] - table, 0) for name, table in tables}


def smoothed(
    pairs: np.ndarray, totals: np.ndarray, prior: np.ndarray, strength: float
) -> np.ndarray:
    """Rows of counts as probabilities, with `strength` made-up observations of the prior."""
    return (pairs + strength * prior) / (totals[:, None] + strength)


def paired(counts: Model) -> np.ndarray:
    """Marks the places whose pairs are counted. For the others, a zero is no evidence."""
    return counts["slots"] < PAIRED_PLACES
