"""From sightings of users at places to visits and trips (the paper's section 3.1)."""

from typing import NamedTuple

import numpy as np

from recs_cli.routes.data.city import Visits


class Sightings(NamedTuple):
    """Stretches of time in which a user checked in at a place, in any order."""

    user: np.ndarray
    place: np.ndarray
    first: np.ndarray  # Unix seconds
    last: np.ndarray
    check_ins: np.ndarray
    utc_offset: np.ndarray  # minutes that the local clock was ahead at `first`

    def where(self, keep: np.ndarray) -> "Sightings":
        return Sightings(*(column[keep] for column in self))


def merge_repeats(sightings: Sightings, gap: float) -> Sightings:
    """Join a user's sightings at one place that lie at most `gap` seconds apart.

    The result is the same however the input was divided and merged before, which is what lets
    a file be matched piece by piece, in any order, in memory that follows the visits.
    """
    if not len(sightings.user):
        return sightings
    pairs = sightings.user.astype(np.int64) * (int(sightings.place.max()) + 1) + sightings.place
    order, starts = _runs(pairs, sightings.first, sightings.last, gap)
    leading = order[starts]
    return Sightings(
        sightings.user[leading],
        sightings.place[leading],
        sightings.first[leading],
        np.maximum.reduceat(sightings.last[order], starts),
        np.add.reduceat(sightings.check_ins[order], starts),
        sightings.utc_offset[leading],
    )


def cut_trips(sightings: Sightings, gap: float) -> np.ndarray:
    """A trip number for each sighting: a new trip starts after `gap` seconds without any."""
    trips = np.zeros(len(sightings.user), np.int32)
    if len(trips):
        order, starts = _runs(sightings.user.astype(np.int64), sightings.first, sightings.last, gap)
        trips[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(trips)))
    return trips


def to_visits(sightings: Sightings, trips: np.ndarray) -> Visits:
    """One visit for each place of each trip. `trips` number them from 0, in the users' order."""
    owners = np.zeros(trips.max(initial=-1) + 1, np.int32)
    owners[trips] = sightings.user
    merged = merge_repeats(sightings._replace(user=trips), np.inf)
    # Ties stay in order of place.
    trip, *rest = merged.where(_order(merged.user.astype(np.int64), merged.first, stable=True))
    return Visits(owners[trip], trip, *rest)


def _order(groups: np.ndarray, times: np.ndarray, stable: bool = False) -> np.ndarray:
    """The order by group, then time."""
    if not len(groups):
        return groups
    span = int(times.max()) - int(times.min()) + 1
    if (int(groups.max()) + 1) * span < 2**63:  # one key sorts several times faster than two
        return np.argsort(groups * span + (times - times.min()), stable=stable)
    return np.lexsort((times, groups))


def _runs(
    groups: np.ndarray, first: np.ndarray, last: np.ndarray, gap: float
) -> tuple[np.ndarray, np.ndarray]:
    """The order by group and time, and where in it each unbroken run of one group starts."""
    order = _order(groups, first)
    groups = groups[order]
    starts = np.ones(len(order), bool)
    starts[1:] = groups[1:] != groups[:-1]
    if gap < np.inf:
        # Lifting each group above the one before it makes one running maximum serve them all.
        lift = np.cumsum(starts) * (int(last.max()) - int(first.min()) + 1)
        reached = np.maximum.accumulate(last[order] + lift) - lift
        starts[1:] |= first[order[1:]] - reached[:-1] > gap
    return order, np.flatnonzero(starts)
