"""The table of methods, and one way to ask any of them about places or trips."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import unknown_choice
from recs_cli.routes.data.city import City, Model, Travellers, Trip
from recs_cli.routes.models import ease
from recs_cli.routes.models.paper import fuzzy
from recs_cli.routes.models.paper import signals as paper
from recs_cli.routes.models.ranker import places as place_ranker
from recs_cli.routes.models.ranker import trips as trip_ranker
from recs_cli.routes.settings import Settings

Fit = Callable[[City, Settings], Model]


class Method(NamedTuple):
    blocks: tuple[str, ...]  # the settings that it reads
    fit: Fit
    score: Callable[[Model, City, Travellers, Settings], np.ndarray]
    # A reason for each place, for one traveller; empty where popularity is the reason.
    explain: Callable[[Model, City, Travellers, Settings], list[str]] | None = None
    models_trips: bool = False  # whether the trip ranker answers for it when a length is given


def _count_visitors(city: City, _: Settings) -> Model:
    return {"visitors": city.visitors}


def _visitors(model: Model, _city: City, travellers: Travellers, _settings: Settings) -> np.ndarray:
    return np.tile(model["visitors"].astype(float), (len(travellers.users), 1))


METHODS = {
    "ranker": Method(("ranker",), place_ranker.fit, place_ranker.score, place_ranker.explain, True),
    "paper": Method(("paper", "fuzzy"), paper.fit, paper.score, paper.explain),
    "fuzzy": Method(("fuzzy",), fuzzy.fit, fuzzy.score),
    "ease": Method(("ease",), ease.fit, ease.score, ease.explain),
    "popular": Method((), _count_visitors, _visitors),
}


def method_named(name: str) -> Method:
    if name.lower() not in METHODS:
        raise unknown_choice("method", name, METHODS)
    return METHODS[name.lower()]


def trip_scores(
    method: Method,
    fitted: Callable[[Fit], Model],
    city: City,
    travellers: Travellers,
    trips: list[Trip],
    settings: Settings,
) -> np.ndarray:
    """Trips x places. A method with no model of trips takes both ends as places just visited."""
    if method.models_trips:
        return trip_ranker.score(fitted(trip_ranker.fit), city, trips, settings)
    visits = travellers.visits.copy()
    visits[np.arange(len(trips))[:, None], [trip[:2] for trip in trips]] += 1
    return method.score(fitted(method.fit), city, travellers._replace(visits=visits), settings)
