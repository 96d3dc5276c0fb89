"""Which places lie on a trip, given its start, its end and its length.

A conditional logit chooses each next stop from counts and distances, looking ahead to the end.
A beam search over those choices gives every place its probability of being on the trip. The task
is that of Chen, Ong and Xie, "Learning Points and Routes to Recommend Trajectories" (2016).
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from recs_cli.core.geo.geography import EARTH_RADIUS_KM, unit_vectors
from recs_cli.core.maths.logit import Choices, Evidence, fit_choices, gather, log_shares
from recs_cli.core.maths.ranking import top_k
from recs_cli.routes.data.city import City, Sites, Trip
from recs_cli.routes.models.ranker.counts import WINDOW, Counts, city_counts, cross_fitted, smoothed
from recs_cli.routes.settings import Settings
from recs_cli.storage.memo import memoised

SHORTLIST = 64  # places that a trip is chosen from
MAX_TRIPS = 120  # learned from in each cross-fitted part; so few weights need no more
SMOOTHING = 8.0
LOOKAHEAD = 8
NEAR_KM = 0.1  # added before a logarithm: distances below it are all alike
FAR_KM = 5.0

# The features of a candidate for the next stop, in the order that `Neighbourhood` lays them out.
PAIR = ("step", "together", "follows", "later", "log_km", "km", "same_category", "shared_trips")
SINGLE = ("visitors", "inner", "toured", "alone")
WAY = (
    "reach", "together_from_end", "together_to_end", "together_from_start", "together_with_path",
    "log_km_to_path", "log_detour", "log_detour_per_leg", "detour_per_leg", "nearer_end_per_leg",
)  # fmt: skip
FEATURES = (
    *PAIR,  # from the last stop
    *(f"{name}_to_end_per_leg" for name in PAIR),
    *SINGLE,
    *(f"{name}_per_leg" for name in SINGLE),
    *WAY,
)
# What a city with few trips falls back on: popular places that go with both ends, on the way.
RULE_OF_THUMB = {
    "together": 0.4,
    "together_to_end_per_leg": 0.4,
    "log_detour_per_leg": -0.5,
    "visitors": 0.2,
}
PRIOR = np.array([RULE_OF_THUMB.get(name, 0.0) for name in FEATURES])


class Neighbourhood:
    """The features of a shortlist of places, which are addressed by their position in it."""

    def __init__(
        self, km: np.ndarray, categories: np.ndarray, counts: Counts, among: np.ndarray
    ) -> None:
        self.km, slots = km, counts.slots[among]
        cells = slots[:, None] * len(counts.follows) + slots
        follows, later, share = (
            table.take(cells) for table in (counts.follows, counts.later, counts.later_share)
        )
        gravity = (counts.toured[among] + 1) / ((km + 0.15) * np.sqrt(km + 0.15))
        np.fill_diagonal(gravity, 1e-6)
        gravity /= gravity.sum(axis=1, keepdims=True)
        tables = np.array([follows + follows.T / 2, share + share.T, follows, share])
        chances = smoothed(tables, tables @ np.ones(len(km), np.float32), gravity, SMOOTHING)
        self.step, self.together = chances[:2]
        self.pair = np.empty((len(PAIR), *km.shape), np.float32)  # features x from x to
        np.log(chances + 1e-6, out=self.pair[:4])
        np.log(km + NEAR_KM, out=self.pair[4])
        self.pair[5], self.pair[6] = np.minimum(km, FAR_KM), categories[:, None] == categories
        np.log(later + later.T + 1, out=self.pair[7])
        self.single = np.log1p([getattr(counts, name)[among] for name in SINGLE])

    def features(self, paths: np.ndarray, end: int, left: int) -> np.ndarray:
        """Features x paths x places, for a next stop that is `left` legs before the end.

        All the paths have one start.
        """
        km, here, log_together = self.km, paths[:, -1], self.pair[PAIR.index("together")]
        reach = self.step[:, end]
        for _ in range(min(left, LOOKAHEAD) - 1):
            reach = self.step @ reach
        same_for_all: list[ArrayLike] = [
            self.pair[:, :, end] / left,
            self.single,
            self.single / left,
            [_log(reach), log_together[end], log_together[:, end], log_together[paths[0, 0]]],
        ]
        still = km[end, here, None]
        detour = np.maximum(km[here] + km[end] - still, 0)
        log_detour = np.log(detour + NEAR_KM)
        own = [
            _log(self.together[paths.T].sum(axis=0) / paths.shape[1]),
            np.log(km[paths.T].min(axis=0) + NEAR_KM),
            log_detour,
            log_detour / left,
            np.minimum(detour, FAR_KM) / left,
            (km[end] < still) * np.float32(1 / left),
        ]
        features = np.empty((len(FEATURES), *detour.shape), np.float32)
        features[: len(PAIR)] = self.pair[:, here]
        features[len(PAIR) : -len(own)] = np.concatenate(same_for_all)[:, None]
        features[-len(own) :] = own
        return features

    def offered(self, paths: np.ndarray, end: int) -> np.ndarray:
        offered = np.ones((len(paths), len(self.km)), bool)
        offered[np.arange(len(paths))[:, None], paths] = offered[:, end] = False
        return offered


class Shortlists:
    """Builds each trip's neighbourhood; in a small city, all trips share one."""

    def __init__(self, sites: Sites, counts: Counts) -> None:
        self.sites, self.counts = sites, counts
        # Within a city, the chord between two places is as long as the arc.
        vectors = EARTH_RADIUS_KM * unit_vectors(sites.lat, sites.lon)
        self._axes = np.array((vectors - np.median(vectors, axis=0)).T, np.float32, order="C")
        self._latest: tuple[np.ndarray, Neighbourhood] | None = None

    def around(self, ends: np.ndarray, size: int) -> tuple[np.ndarray, Neighbourhood]:
        """A trip's two ends, and the busiest places near the way between them."""
        sites, counts = self.sites, self.counts
        among = np.arange(sites.size)
        if len(among) > size:
            way = _km(self._axes[:, ends], self._axes).sum(axis=0)
            pull = (counts.toured + 1) / (way - way.min() + 0.5) ** 2
            pull[ends] = pull.max() + 1
            among = np.sort(top_k(pull, size))
        if self._latest is None or not np.array_equal(self._latest[0], among):
            axes = self._axes.take(among, axis=1)
            self._latest = (
                among,
                Neighbourhood(_km(axes, axes), sites.categories[among], counts, among),
            )
        return self._latest


class TripRanker(Struct, frozen=True, eq=False):
    """The fitted logit, with the counts and positions that its features are made from."""

    weights: np.ndarray  # one for each of FEATURES
    counts: Counts
    sites: Sites
    beam: int  # partial trips kept at each step of the search

    def score(self, trips: Sequence[Trip]) -> np.ndarray:
        """Trips x places: the probability that the place is one of the trip's stops."""
        shortlists = Shortlists(self.sites, self.counts)
        chances = {trip: _chances(shortlists, self.weights, trip, self.beam) for trip in set(trips)}
        return np.array([chances[trip] for trip in trips])


def fit(city: City, settings: Settings) -> TripRanker:
    choices = _training_choices(city) if city.timed else None
    weights = fit_choices(choices, PRIOR, settings.ranker.trip_regularisation)
    return TripRanker(
        weights.astype(np.float32), city_counts(city), city.sites, settings.ranker.beam
    )


@memoised
def _training_choices(city: City) -> Evidence | None:
    """Every choice of a stop between the ends of a training trip."""
    choices = []
    for part, others in cross_fitted(city, city.visits.trip):
        shortlists = Shortlists(city.sites, others)
        for rows in part.trips(3, MAX_TRIPS):
            places = part.visits.place[rows][:WINDOW]
            # A shortlist that always held the true stops would teach that obscure places win.
            among, near = shortlists.around(places[[0, -1]], SHORTLIST)
            trip = (places[:, None] == among).nonzero()[1]
            for stop in range(1, len(trip) - 1):
                path = trip[None, :stop]
                features = near.features(path, trip[-1], len(trip) - 1 - stop).transpose(1, 2, 0)
                offered = near.offered(path, trip[-1])
                choices.append(Choices(features, offered, trip[stop, None], np.ones(1)))
    return gather(choices)


def _chances(shortlists: Shortlists, weights: np.ndarray, trip: Trip, beam: int) -> np.ndarray:
    among, near = shortlists.around(np.array(trip[:2]), max(SHORTLIST, 2 * trip.stops))
    start, end = np.searchsorted(among, trip[:2])
    stops = min(trip.stops, len(among) - len({start, end}))
    paths, likelihood = np.array([[start]]), np.zeros(1)
    chances = np.zeros(len(among))
    for left in range(stops, 0, -1):
        features = near.features(paths, end, left)
        utility = (weights @ features.reshape(len(weights), -1)).reshape(len(paths), -1)
        longer = log_shares(utility, near.offered(paths, end)) + likelihood[:, None]
        # A step's chances are summed before the beam is cut, so that unlikely places keep theirs.
        shares = np.exp(longer - longer.max())
        chances += shares.sum(axis=0) / shares.sum()
        if left == 1:
            break
        kept = top_k(longer.ravel(), beam)
        paths = np.column_stack([paths[kept // len(among)], kept % len(among)])
        likelihood = longer.flat[kept]
    everywhere = np.zeros(shortlists.sites.size)
    everywhere[among] = chances
    return everywhere


def _km(origins: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Origins x targets, from their three coordinates as rows."""
    apart = origins[:, :, None] - targets[:, None]
    return np.sqrt((apart * apart).sum(axis=0))


def _log(probability: np.ndarray) -> np.ndarray:
    return np.log(probability + 1e-6)
