"""The paper's fuzzy consistent matrix (its section 3.3), and the similarity of users built on it.

The formulas are the standard ones of the fuzzy analytic hierarchy process.
"""

import numpy as np
from msgspec import Struct

from recs_cli.core.errors import DataError
from recs_cli.core.maths.vectors import unit
from recs_cli.routes.data.city import City, Travellers
from recs_cli.routes.settings import Settings
from recs_cli.storage.memo import memoised

MAX_CELLS = 50_000_000  # of a users x places or a places x places matrix
ROUNDING = 1e-15  # weights closer than this to the mean differ only by rounding


def complementary(strength: np.ndarray) -> np.ndarray:
    """f_ij = x_i / (x_i + x_j): how far i is preferred to j, so that f_ij + f_ji = 1."""
    return _preference(strength[:, None], strength)


def consistent(matrix: np.ndarray) -> np.ndarray:
    """r_ij = (s_i - s_j) / 2n + 0.5, where s holds a complementary matrix's row sums."""
    sums = matrix.sum(axis=1)
    return (sums[:, None] - sums) / (2 * len(sums)) + 0.5


def weights(matrix: np.ndarray, a: float) -> np.ndarray:
    """w_i = 1/n - 1/2a + sum_j r_ij / na of a consistent matrix, for a >= (n - 1) / 2."""
    return _weights_of_sums(matrix.sum(axis=1), a)


def interest_weights(visits: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Each user's weights over places, for x = the user's visits + the city's visit share.

    Equal to `weights(consistent(complementary(x)), (n - 1) / 2)` for each row, without building
    a matrix a user: x differs from `share` only at the few places visited.
    """
    n = len(share)
    base = complementary(share)
    sums = np.tile(base.sum(axis=1), (len(visits), 1))
    users, places = np.nonzero(visits)
    # Against an unvisited place, a visited one's preference depends only on its own strength.
    strengths, level = np.unique(visits[users, places] + share[places], return_inverse=True)
    against_all = _preference(strengths[:, None], share)
    totals, starts = against_all.sum(axis=1), np.searchsorted(users, np.arange(len(visits) + 1))
    sums += (visits != 0).astype(float) @ base
    for user in np.flatnonzero(np.diff(starts)):
        seen, own = (column[starts[user] : starts[user + 1]] for column in (places, level))
        rows = against_all[own]
        sums[user] -= rows.sum(axis=0)
        among_seen = complementary(strengths[own]) - rows[:, seen]
        sums[user, seen] = totals[own] + among_seen.sum(axis=1)
    consistent_sums = (sums - sums.mean(axis=1, keepdims=True) + n) / 2
    return _weights_of_sums(consistent_sums, max(n - 1, 1) / 2)


class FuzzyModel(Struct, frozen=True, eq=False):
    """Every user's fuzzy weights, so that similar users can vote for places."""

    share: np.ndarray  # each place's share of the city's visits
    mean: np.ndarray  # each place's mean weight over the users who have visits
    tastes: np.ndarray  # users x places: weights less the mean, as unit vectors
    visited: np.ndarray  # users x places: whether the user went there
    neighbours: int  # how many similar users vote

    def score(self, travellers: Travellers) -> np.ndarray:
        """Travellers x places: the votes of the most similar users."""
        return self.votes(travellers, self.similarity(travellers), self.neighbours)

    def similarity(self, travellers: Travellers) -> np.ndarray:
        """Travellers x users: the cosine of their weights, less the population's mean."""
        strength = travellers.visits + travellers.interests
        own = _directions(interest_weights(strength, self.share) - self.mean)
        return (own * strength.any(axis=1, keepdims=True)) @ self.tastes.T

    def votes(
        self, travellers: Travellers, similarities: np.ndarray, neighbours: int
    ) -> np.ndarray:
        """The share of the most similar other users, by similarity, who visited each place."""
        others = np.arange(similarities.shape[1]) != travellers.users[:, None]
        influence = _largest(np.maximum(similarities, 0) * others, neighbours).astype(np.float32)
        votes = influence @ self.visited.astype(np.float32)
        # The whole city has one vote, which decides for a traveller who resembles nobody.
        return (votes + self.share) / (influence.sum(axis=1, keepdims=True) + 1)


def fit(city: City, settings: Settings) -> FuzzyModel:
    return FuzzyModel(*_tastes(city), settings.fuzzy.neighbours)


@memoised
def _tastes(city: City) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The arrays of a `FuzzyModel`, which no setting affects."""
    if (cells := max(len(city.users), city.size) * city.size) > MAX_CELLS:
        raise DataError(
            f"The fuzzy matrices of {len(city.users):,} users and {city.size:,} places would hold "
            f"{cells:,} cells; the limit is {MAX_CELLS:,}. Use --method ranker."
        )
    visits = city.travellers(np.arange(len(city.users))).visits
    # One extra visit a place keeps f_ij defined between places that nobody visited.
    share = (visits.sum(axis=0, dtype=float) + 1) / (len(city.visits.place) + city.size)
    population = interest_weights(visits, share)
    active = visits.sum(axis=1) > 0
    mean = population[active].sum(axis=0) / max(active.sum(), 1)
    return share, mean, _directions(population - mean) * active[:, None], visits > 0


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """Each row with all but its `count` largest values set to 0. Of equal ones, the first stay."""
    if count >= values.shape[1]:
        return values
    least = np.partition(values, -count, axis=1)[:, -count, None]
    kept = values >= least
    for row in np.flatnonzero((kept.sum(axis=1) > count) & (least[:, 0] > 0)):
        kept[row, np.flatnonzero(values[row] == least[row])[count - kept[row].sum() :]] = False
    return values * kept


def _directions(deviations: np.ndarray) -> np.ndarray:
    """Rows as unit vectors. A user who is just like the mean has no direction."""
    differs = np.abs(deviations).max(axis=1, keepdims=True) > ROUNDING
    return unit(deviations).astype(np.float32) * differs


def _preference(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return x / (x + y)


def _weights_of_sums(sums: np.ndarray, a: float) -> np.ndarray:
    n = sums.shape[-1]
    return 1 / n - 1 / (2 * a) + sums / (n * a)
