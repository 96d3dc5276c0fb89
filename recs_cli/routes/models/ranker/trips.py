"""Which places lie on a trip, given its start, its end and its length.

A conditional logit chooses each next stop from counts and distances, looking ahead to the end.
A beam search over those choices gives every place its probability of being on the trip. The task
is that of Chen, Ong and Xie, "Learning Points and Routes to Recommend Trajectories" (2016).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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

    def __init__(self, sites: Sites, counts: Counts, among: np.ndarray) -> None:
        self.km = km = sites.km(among, among).astype(np.float32)
        cells = np.ix_(counts.slots[among], counts.slots[among])
        follows, later, share = (
            counts.follows[cells],
            counts.later[cells],
            counts.later_share[cells],
        )
        gravity = (counts.toured[among] + 1) / (km + 0.15) ** 1.5
        np.fill_diagonal(gravity, 1e-6)
        gravity /= gravity.sum(axis=1, keepdims=True)
        tables = follows + follows.T / 2, share + share.T, follows, share
        step, self.together, *directed = (
            smoothed(table, table.sum(axis=1), gravity, SMOOTHING) for table in tables
        )
        categories = sites.categories[among]
        self.pair = np.stack(
            [
                *_log(np.array([step, self.together, *directed])),
                np.log(km + NEAR_KM),
                np.minimum(km, FAR_KM),
                categories[:, None] == categories,
                np.log1p(later + later.T),
            ],
            axis=-1,
        )
        self.single = np.log1p(np.stack([getattr(counts, name)[among] for name in SINGLE], axis=-1))
        walks = [step]
        for _ in range(LOOKAHEAD - 1):
            walks.append(walks[-1] @ step)
        self.reach = _log(np.array(walks))

    def features(self, paths: np.ndarray, end: int, left: int) -> np.ndarray:
        """Paths x places x features, for a next stop that is `left` legs before the end."""
        km, here = self.km, paths[:, -1]
        detour = np.maximum(km[here] + km[end] - km[here, end, None], 0)
        columns = [
            self.reach[min(left, LOOKAHEAD) - 1, :, end],
            _log(self.together[end]),
            _log(self.together[:, end]),
            _log(self.together[paths[:, 0]]),
            _log(self.together[paths].mean(axis=1)),
            np.log(km[paths].min(axis=1) + NEAR_KM),
            np.log(detour + NEAR_KM),
            np.log(detour + NEAR_KM) / left,
            np.minimum(detour, FAR_KM) / left,
            (km[end] < km[here, end, None]) / left,
        ]
        features = np.empty((*detour.shape, len(FEATURES)), np.float32)
        features[..., : len(PAIR)] = self.pair[here]
        fixed = self.pair[:, end] / left, self.single, self.single / left
        features[..., len(PAIR) : -len(WAY)] = np.concatenate(fixed, axis=1)
        for position, column in enumerate(columns, len(FEATURES) - len(WAY)):
            features[..., position] = column
        return features

    def offered(self, paths: np.ndarray, end: int) -> np.ndarray:
        offered = np.ones((len(paths), len(self.km)), bool)
        offered[np.arange(len(paths))[:, None], paths] = offered[:, end] = False
        return offered


class Shortlists:
    """Builds each trip's neighbourhood; in a small city, all trips share one."""

    def __init__(self, sites: Sites, counts: Counts) -> None:
        self.sites, self.counts = sites, counts
        self.last: tuple[np.ndarray, Neighbourhood] | None = None

    def around(self, ends: np.ndarray, size: int) -> tuple[np.ndarray, Neighbourhood]:
        """A trip's two ends, and the busiest places near the way between them."""
        sites, counts = self.sites, self.counts
        among = np.arange(sites.size)
        if len(among) > size:
            way = sites.km(ends, among).sum(axis=0)
            pull = (counts.toured + 1) / (way - way.min() + 0.5) ** 2
            pull[ends] = pull.max() + 1
            among = np.sort(top_k(pull, size))
        if self.last is None or not np.array_equal(self.last[0], among):
            self.last = among, Neighbourhood(sites, counts, among)
        return self.last


@dataclass(frozen=True, eq=False)
class TripRanker:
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
            trip = np.searchsorted(among, places[np.isin(places, among, kind="table")])
            for stop in range(1, len(trip) - 1):
                path = trip[None, :stop]
                features = near.features(path, trip[-1], len(trip) - 1 - stop)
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
        utility = near.features(paths, end, left) @ weights
        longer = log_shares(utility, near.offered(paths, end)) + likelihood[:, None]
        # A step's chances are summed before the beam is cut, so that unlikely places keep theirs.
        shares = np.exp(longer - longer.max())
        chances += shares.sum(axis=0) / shares.sum()
        kept = np.argsort(-longer, axis=None, kind="stable")[:beam]
        kept = kept[np.isfinite(longer.flat[kept])]
        paths = np.column_stack([paths[kept // len(among)], kept % len(among)])
        likelihood = longer.flat[kept]
    everywhere = np.zeros(shortlists.sites.size)
    everywhere[among] = chances
    return everywhere


def _log(probability: np.ndarray) -> np.ndarray:
    return np.log(probability + 1e-6)
