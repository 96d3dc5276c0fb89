"""The table of methods. All that differs between them is stated here."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from recs_cli.core.method import Method, Model, Queries
from recs_cli.routes.data.city import City, Travellers, Trip
from recs_cli.routes.models import ease, popular
from recs_cli.routes.models.paper import fuzzy, signals
from recs_cli.routes.models.ranker import places, trips
from recs_cli.routes.models.visit_scores import predict_from_biases
from recs_cli.routes.settings import Settings


class StoredMethod(Method[City, Settings, Queries], frozen=True):
    """A method whose model can be read back from the cache."""

    record: type  # the class of its model


class PlaceMethod(StoredMethod[Travellers], frozen=True):
    """A method that scores places for travellers."""

    # From the model, one known user and the places' names to a reason for each place, or "".
    explain: Callable[[Any, Travellers, np.ndarray], list[str]] | None = None
    # Scores the stops between a trip's two ends, as probabilities and with no regard to who asks.
    trip_method: StoredMethod[Sequence[Trip]] | None = None
    # From the training city, the settings, users and places to the scores behind MAE and RMSE.
    predict: Callable[[City, Settings, np.ndarray, np.ndarray], np.ndarray] = predict_from_biases
    uses_demographics: bool = False
    drops_unvisited: bool = False  # never recommends a place that nobody has visited
    shortens_trips: bool = True  # a tested trip takes the shortest order, not that of the scores
    compared_on_trips: bool = True  # by an `evaluate` that names no method


METHODS = {
    "ranker": PlaceMethod(
        places.fit,
        ("ranker",),
        places.PlaceRanker,
        explain=places.PlaceRanker.explain,
        trip_method=StoredMethod(trips.fit, ("ranker",), trips.TripRanker),
    ),
    "paper": PlaceMethod(
        signals.fit,
        ("paper", "fuzzy"),
        signals.PaperModel,
        explain=signals.PaperModel.explain,
        predict=signals.predict_from_factors,
        uses_demographics=True,
        drops_unvisited=True,
    ),
    "fuzzy": PlaceMethod(fuzzy.fit, ("fuzzy",), fuzzy.FuzzyModel, compared_on_trips=False),
    "ease": PlaceMethod(
        ease.fit, ("ease",), ease.EaseModel, explain=ease.EaseModel.explain, compared_on_trips=False
    ),
    # The literature's baseline keeps a trip's places in falling order of popularity.
    "popular": PlaceMethod(popular.fit, (), popular.Popularity, shortens_trips=False),
}
BASELINE = "popular"


def trip_scores(
    method: PlaceMethod,
    fitted: Callable[[StoredMethod[Any]], Model[Any]],
    travellers: Travellers,
    asked: Sequence[Trip],
) -> np.ndarray:
    """Trips x places. A method with no model of trips takes both ends as places just visited."""
    if method.trip_method:
        return fitted(method.trip_method).score(asked)
    visits = travellers.visits.copy()
    visits[np.arange(len(asked))[:, None], [trip[:2] for trip in asked]] += 1
    return fitted(method).score(travellers._replace(visits=visits))
