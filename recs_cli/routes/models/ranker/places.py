"""Which place a traveller visits next, given the ones that they have seen.

A conditional logit over co-visits, distances and habits, which learns by hiding each place of
each training history in turn.
"""

import numpy as np
from msgspec import Struct

from recs_cli.core.maths.logit import Choices, Evidence, fit_choices, gather, log_shares
from recs_cli.routes.data.city import City, Sites, Travellers
from recs_cli.routes.models.ranker.counts import Counts, city_counts, cross_fitted, smoothed
from recs_cli.routes.models.reasons import link_reasons
from recs_cli.routes.settings import Settings
from recs_cli.storage.memo import memoised

RIVALS = 100  # places, drawn evenly, that a hidden one is compared with
MAX_USERS = 150  # learned from in each cross-fitted part; so few weights need no more
MAX_HISTORY = 60  # places of one user that count
MAX_HIDDEN = 12  # places hidden in one history
USER_SMOOTHING = 30.0
TRIP_SMOOTHING = 10.0
WALK_KM = 0.3

FEATURES = (
    "by_user", "by_user_geometric", "by_trip", "within_a_walk", "by_trip_geometric", "log_km",
    "same_category", "visitors", "fame", "fame_if_broad", "fame_if_sightseer", "on_tours",
    "on_tours_if_sightseer", "draws_back", "draws_back_if_returning",
)  # fmt: skip
# What a city with few histories falls back on: places that the same users visit, and near ones.
RULE_OF_THUMB = {"by_user": 0.5, "within_a_walk": 0.1}
PRIOR = np.array([RULE_OF_THUMB.get(name, 0.0) for name in FEATURES])


class PlaceRanker(Struct, frozen=True, eq=False):
    """The fitted logit, with the counts and positions that its features are made from."""

    weights: np.ndarray  # one for each of FEATURES
    counts: Counts
    sites: Sites

    def score(self, travellers: Travellers) -> np.ndarray:
        """Each place's probability of being the next new one. Newcomers get the most visited."""
        everywhere = np.arange(self.sites.size)
        utility = (
            _features(self.sites, self.counts, _favourites(travellers), everywhere) @ self.weights
        )
        unseen = travellers.visits == 0
        chances = np.exp(log_shares(utility, unseen | ~unseen.any(axis=1, keepdims=True)))
        return np.where(unseen.all(axis=1, keepdims=True), self.counts.visitors, chances)

    def explain(self, traveller: Travellers, names: np.ndarray) -> list[str]:
        """For each place, the visited one whose visitors most often go there too."""
        counts, seen = self.counts, np.flatnonzero(_favourites(traveller).visits[0])
        pairs = _both_ways(counts.same_user, counts.slots[seen])
        overlap = pairs / (counts.visitors[seen, None] + USER_SMOOTHING)
        return link_reasons(names, seen, overlap[:, counts.slots])


def fit(city: City, settings: Settings) -> PlaceRanker:
    choices = _training_choices(city, settings.seed)
    weights = fit_choices(choices, PRIOR, settings.ranker.place_regularisation)
    return PlaceRanker(weights.astype(np.float32), city_counts(city), city.sites)


def _favourites(travellers: Travellers) -> Travellers:
    """The travellers with only their most visited places, which bounds the work for each."""
    visits = travellers.visits.copy()
    for row in np.flatnonzero(np.count_nonzero(visits, axis=1) > MAX_HISTORY):
        visits[row, np.argsort(-visits[row], kind="stable")[MAX_HISTORY:]] = 0
    return travellers._replace(visits=visits, toured=travellers.toured & (visits > 0))


def _both_ways(table: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """These rows of a table of pairs, with each pair counted in either order."""
    return table[slots] + table[:, slots].T


def _features(
    sites: Sites, counts: Counts, travellers: Travellers, among: np.ndarray
) -> np.ndarray:
    """Travellers x places of `among` x FEATURES."""
    seen = np.flatnonzero(travellers.visits.any(axis=0))
    visited = travellers.visits[:, seen] > 0
    breadth = np.maximum(visited.sum(axis=1, keepdims=True), 1).astype(np.float32)
    history = visited / breadth
    explorers = counts.explorers + 1
    prior = explorers[among] / explorers.sum()

    def given_seen(table: np.ndarray, strength: float) -> np.ndarray:
        pairs = _both_ways(table, counts.slots[seen])
        totals = pairs.sum(axis=1) * explorers.sum() / explorers[counts.paired].sum()
        chances = smoothed(pairs[:, counts.slots[among]], totals, prior, strength)
        return np.where(counts.paired[among], chances, prior)

    by_user = given_seen(counts.same_user, USER_SMOOTHING)
    by_trip = given_seen(counts.later, TRIP_SMOOTHING)
    km = sites.km(seen, among).astype(np.float32)
    trips = (counts.alone + counts.toured)[among]
    draws_back = np.log((trips + 1) / (counts.visitors[among] + 1))
    on_tours = np.log((counts.toured[among] + 1) / (trips + 2))
    fame = np.log(explorers[among])
    # Sightseers chain places into trips; locals return to one at a time.
    sightseer = travellers.toured[:, seen].sum(axis=1, keepdims=True) / breadth
    returns = np.log(np.maximum(travellers.visits.sum(axis=1, keepdims=True), 1) / breadth)
    columns = [
        np.log(history @ by_user + 1e-9),
        history @ np.log(by_user),
        np.log(history @ by_trip + 1e-9),
        np.log1p(visited @ np.exp(-km / WALK_KM)),
        history @ np.log(by_trip),
        history @ np.log(km + 0.1),
        history @ (sites.categories[seen, None] == sites.categories[among]),
        np.log1p(counts.visitors[among]),
        fame,
        fame * np.log(breadth),
        fame * sightseer,
        on_tours,
        on_tours * sightseer,
        draws_back,
        draws_back * returns,
    ]
    return np.stack(np.broadcast_arrays(*columns), axis=-1, dtype=np.float32)


@memoised
def _training_choices(city: City, seed: int) -> Evidence | None:
    """Each hidden place, as a choice among the places that the rest of its history lacks."""
    rng = np.random.default_rng(seed)
    choices = []
    for part, others in cross_fitted(city, city.visits.user):
        users = np.flatnonzero(np.bincount(part.visits.user[part.first_visits]) > 1)
        users = rng.permutation(users)[:MAX_USERS]
        # In a large city users share few places, so the table for many at once is mostly waste.
        step = MAX_USERS if city.size <= RIVALS else 10
        for first in range(0, len(users), step):
            whole = _favourites(part.travellers(users[first : first + step]))
            choices.append(_hide_each(city.sites, others, whole, rng))
    return gather(choices)


def _hide_each(
    sites: Sites, counts: Counts, whole: Travellers, rng: "np.random.Generator"
) -> Choices:
    picks = [rng.permutation(np.flatnonzero(row))[:MAX_HIDDEN] for row in whole.visits]
    owner = np.repeat(np.arange(len(picks)), [len(pick) for pick in picks])
    hidden, rows = np.concatenate(picks), np.arange(len(owner))
    rest = Travellers(*(matrix[owner] for matrix in whole))
    rest.visits[rows, hidden] = rest.toured[rows, hidden] = 0

    rivals = rng.permutation(sites.size)[:RIVALS]
    options = np.column_stack([hidden, np.tile(rivals, (len(hidden), 1))])
    among = np.union1d(rivals, hidden)
    table = _features(sites, counts, rest, among)[rows[:, None], np.searchsorted(among, options)]
    offered = whole.visits[owner[:, None], options] == 0
    offered[:, 0] = True
    weight = np.bincount(owner)[owner] ** -0.5  # long histories count for more, but not in full
    return Choices(table, offered, np.zeros(len(rows), int), weight)
