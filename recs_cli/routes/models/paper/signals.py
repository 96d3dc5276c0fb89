"""The paper's whole user model: a weighted sum of five standardised signals.

Votes of users with similar fuzzy weights (its section 3.3) and with similar demographics (4.2.1),
the match of TF-IDF terms (4.2.2), nearness to the activity centres (3.2), and a factorisation of
the user-by-place scores (4.2.3).
"""

import numpy as np

from recs_cli.core.maths.factorisation import Factors, factorise
from recs_cli.core.maths.ranking import standardised, top_k
from recs_cli.routes.data.city import City, Model, Travellers
from recs_cli.routes.models.paper import fuzzy
from recs_cli.routes.models.paper.terms import term_vectors
from recs_cli.routes.settings import Settings
from recs_cli.storage.memo import memoised

REASONS = {
    "fuzzy": "visited by travellers with similar interests",
    "demographic": "visited by travellers of a similar background",
    "content": "described like the places you like",
    "geography": "near your activity centres",
    "factorisation": "fits your pattern of visits",
}


def fit(city: City, settings: Settings) -> Model:
    model = dict(fuzzy.fit(city, settings))
    model["terms"], model["vectors"] = _terms(city, settings.paper.terms)
    if len(city.visits.user):
        fitted = factors(city, settings, settings.paper.negatives)
        model |= {
            name: np.asarray(part) for name, part in fitted._asdict().items() if name != "mean"
        }
    return model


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


def visit_scores(counts: np.ndarray, most: float) -> np.ndarray:
    """A user's score for a place: the log of their visit count, scaled to 0..1."""
    return np.minimum(np.log1p(counts) / np.log1p(most), 1)


def centres(visits: np.ndarray, count: int) -> np.ndarray:
    """A user's activity centres: their most visited places."""
    return top_k(np.where(visits > 0, visits, -np.inf), count)


def term_profiles(model: Model, travellers: Travellers) -> np.ndarray:
    """Travellers x terms: the TF-IDF vectors of what they visited or asked for, added up."""
    return fuzzy.unit_rows((np.log1p(travellers.visits) + travellers.interests) @ model["vectors"])


def signals(
    model: Model, city: City, travellers: Travellers, settings: Settings
) -> dict[str, np.ndarray]:
    """Each signal's weighted and standardised part of the score."""
    block, users = settings.paper, travellers.users
    raw = {
        "fuzzy": fuzzy.score(model, city, travellers, settings),
        "content": term_profiles(model, travellers) @ model["vectors"].T,
        "geography": np.array([_nearness(city, row, settings) for row in travellers.visits]),
    }
    if city.traits.size:
        # Only a few attributes tell users apart, so many tie: all have a say, the closest most.
        alike = _shared_traits(city, users) ** 4
        raw["demographic"] = fuzzy.votes(model, travellers, alike, len(city.users))
    if "item_bias" in model:
        taste = model["user_factors"][users] * (users >= 0)[:, None]
        raw["factorisation"] = model["item_bias"] + taste @ model["item_factors"].T
    return {name: getattr(block.weights, name) * standardised(part) for name, part in raw.items()}


def score(model: Model, city: City, travellers: Travellers, settings: Settings) -> np.ndarray:
    return np.sum(list(signals(model, city, travellers, settings).values()), axis=0)


def explain(model: Model, city: City, traveller: Travellers, settings: Settings) -> list[str]:
    """The signal that adds most to each place's score."""
    if traveller.users[0] < 0:
        return [""] * city.size
    parts = signals(model, city, traveller, settings)
    reasons, table = [REASONS[name] for name in parts], np.concatenate(list(parts.values()))
    return [reasons[column.argmax()] if column.max() > 0 else "" for column in table.T]


def _shared_traits(city: City, users: np.ndarray) -> np.ndarray:
    """Travellers x users: the share of their attributes that both have stated alike."""
    # A name or an address that nobody shares, or a value that all do, says nothing about taste.
    holders = np.bincount(city.traits.ravel() + 1)[city.traits[users] + 1]
    telling = (
        (city.traits[users] >= 0)
        & (users >= 0)[:, None]
        & (holders > 1)
        & (holders < len(city.users))
    )
    alike = ((city.traits[users, None] == city.traits) & telling[:, None]).sum(axis=2)
    return alike / np.maximum(telling.sum(axis=1, keepdims=True), 1)


def _nearness(city: City, visits: np.ndarray, settings: Settings) -> np.ndarray:
    own = centres(visits, settings.paper.centres)
    km = city.places.km(own, np.arange(city.size))
    return visits[own] @ (1 / (1 + km / settings.paper.nearness_km))
