"""The paper's whole user model: a weighted sum of five standardised signals.

Votes of users with similar fuzzy weights (its section 3.3) and with similar demographics (4.2.1),
the match of TF-IDF terms (4.2.2), nearness to the activity centres (3.2), and a factorisation of
the user-by-place scores (4.2.3).
"""

import msgspec
import numpy as np
from msgspec import Struct

from recs_cli.core.maths.factorisation import Factors, factorise
from recs_cli.core.maths.ranking import standardised, top_k
from recs_cli.core.maths.vectors import unit
from recs_cli.routes.data.city import City, Sites, Travellers
from recs_cli.routes.models.paper import fuzzy
from recs_cli.routes.models.paper.fuzzy import FuzzyModel
from recs_cli.routes.models.paper.terms import term_vectors
from recs_cli.routes.models.visit_scores import visit_scores
from recs_cli.routes.settings import Settings
from recs_cli.storage.memo import memoised

REASONS = {
    "fuzzy": "visited by travellers with similar interests",
    "demographic": "visited by travellers of a similar background",
    "content": "described like the places you like",
    "geography": "near your activity centres",
    "factorisation": "fits your pattern of visits",
}


class PaperModel(Struct, frozen=True, eq=False):
    """All that the five signals are computed from."""

    fuzzy: FuzzyModel
    traits: np.ndarray  # users x attributes, as codes; -1 if unknown
    terms: np.ndarray  # the words that the chi-square test kept
    vectors: np.ndarray  # places x terms: TF-IDF, as unit vectors
    sites: Sites
    factors: Factors | None  # None in a city without visits
    weights: dict[str, float]  # of each signal
    centres: int  # how many of a user's most visited places are activity centres
    nearness_km: float  # a place this far from a centre is half as near

    def score(self, travellers: Travellers) -> np.ndarray:
        """Travellers x places: the sum of the signals."""
        return np.sum(list(self.signals(travellers).values()), axis=0)

    def explain(self, traveller: Travellers, _names: np.ndarray) -> list[str]:
        """The signal that adds most to each place's score."""
        parts = self.signals(traveller)
        reasons, table = [REASONS[name] for name in parts], np.concatenate(list(parts.values()))
        return [reasons[column.argmax()] if column.max() > 0 else "" for column in table.T]

    def signals(self, travellers: Travellers) -> dict[str, np.ndarray]:
        """Each signal's weighted and standardised part of the score."""
        users = travellers.users
        raw = {
            "fuzzy": self.fuzzy.score(travellers),
            "content": self.term_profiles(travellers) @ self.vectors.T,
            "geography": self._nearness(travellers.visits),
        }
        if self.traits.size:
            # Few attributes tell users apart, so many tie: all vote, and the closest count most.
            alike = self._shared_traits(users) ** 4
            raw["demographic"] = self.fuzzy.votes(travellers, alike, len(self.traits))
        if self.factors:
            taste = self.factors.user_factors[users] * (users >= 0)[:, None]
            raw["factorisation"] = self.factors.item_bias + taste @ self.factors.item_factors.T
        return {name: self.weights[name] * standardised(part) for name, part in raw.items()}

    def term_profiles(self, travellers: Travellers) -> np.ndarray:
        """Travellers x terms: the TF-IDF vectors of what they visited or asked for, added up."""
        return unit((np.log1p(travellers.visits) + travellers.interests) @ self.vectors)

    def _shared_traits(self, users: np.ndarray) -> np.ndarray:
        """Travellers x users: the share of their attributes that both have stated alike."""
        traits, own = self.traits, self.traits[users]
        # A name or an address that nobody shares, or a value that all do, says nothing about taste.
        holders = np.bincount(traits.ravel() + 1)[own + 1]
        informative = (own >= 0) & (users >= 0)[:, None] & (holders > 1) & (holders < len(traits))
        alike = ((own[:, None] == traits) & informative[:, None]).sum(axis=2)
        return alike / np.maximum(informative.sum(axis=1, keepdims=True), 1)

    def _nearness(self, visits: np.ndarray) -> np.ndarray:
        """Travellers x places: nearness to their centres, each weighted by its visits."""
        weights = np.zeros(visits.shape)
        for row, own in enumerate(visits):
            centres = activity_centres(own, self.centres)
            weights[row, centres] = own[centres]
        centres = np.flatnonzero(weights.any(axis=0))
        km = self.sites.km(centres, np.arange(self.sites.size))
        return weights[:, centres] @ (1 / (1 + km / self.nearness_km))


def fit(city: City, settings: Settings) -> PaperModel:
    block, fuzzy_model = settings.paper, fuzzy.fit(city, settings)
    terms, vectors = _terms(city, block.terms)
    return PaperModel(
        fuzzy=fuzzy_model,
        traits=city.traits,
        terms=terms,
        vectors=vectors,
        sites=city.sites,
        factors=factors(city, settings, block.negatives) if len(city.visits.user) else None,
        weights=msgspec.structs.asdict(block.weights),
        centres=block.centres,
        nearness_km=block.nearness_km,
    )


def predict_from_factors(
    city: City, settings: Settings, users: np.ndarray, places: np.ndarray
) -> np.ndarray:
    """Each (user, place) pair's score, from factors of the visited cells alone, as in the paper."""
    return factors(city, settings, negatives=0).predict(users, places)


def factors(city: City, settings: Settings, negatives: int) -> Factors:
    """Factorise the scores of visited places, and `negatives` zeros drawn for each of them.

    The paper trains on visited cells alone. That predicts their scores, but it never sees an
    unvisited place, so it can't rank.
    """
    block = settings.paper
    descent = block.factors, block.epochs, block.learning_rate, block.regularisation
    return _factors(city, negatives, settings.seed, *descent)


@memoised
def _terms(city: City, most: int) -> tuple[np.ndarray, np.ndarray]:
    return term_vectors(city.places, most)


@memoised
def _factors(
    city: City, negatives: int, seed: int, width: int, epochs: int, rate: float, penalty: float
) -> Factors:
    rng = np.random.default_rng(seed)
    users, places, counts = city.cells
    drawn = np.repeat(users, negatives) * city.size + rng.integers(
        city.size, size=negatives * len(users)
    )
    drawn = drawn[~np.isin(drawn, users * city.size + places)]
    return factorise(
        np.concatenate([users, drawn // city.size]),
        np.concatenate([places, drawn % city.size]),
        np.concatenate([visit_scores(counts, counts.max()), np.zeros(len(drawn))]),
        (len(city.users), city.size),
        factors=width,
        epochs=epochs,
        learning_rate=rate,
        regularisation=penalty,
        seed=seed,
    )


def activity_centres(visits: np.ndarray, count: int) -> np.ndarray:
    """A user's activity centres: their most visited places."""
    return top_k(np.where(visits > 0, visits, -np.inf), count)
