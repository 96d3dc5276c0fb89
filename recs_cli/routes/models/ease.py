"""EASE over users and places (Steck, 2019): the strongest of the usual item-to-item baselines."""

import numpy as np

from recs_cli.core.maths.ease import ease_weights
from recs_cli.routes.data.city import City, Model, Travellers
from recs_cli.routes.models.ranker.counts import PAIRED_PLACES
from recs_cli.routes.models.ranker.places import link_reasons
from recs_cli.routes.settings import Settings


def fit(city: City, settings: Settings) -> Model:
    from scipy.sparse import csc_array

    users, places, _ = city.cells
    head = np.argsort(-city.visitors, kind="stable")[:PAIRED_PLACES]
    visited = csc_array((np.ones(len(users)), (users, places)), (len(city.users), city.size))[
        :, head
    ]
    gram = (visited.T @ visited).toarray()
    return {"head": head, "weights": ease_weights(gram, settings.ease.regularisation)}


def score(model: Model, city: City, travellers: Travellers, _: Settings) -> np.ndarray:
    # A trace of popularity ranks the places, and serves the travellers, that the model lacks.
    scores = np.tile(1e-6 * city.visitors / (len(city.users) + 1), (len(travellers.users), 1))
    scores[:, model["head"]] += (travellers.visits[:, model["head"]] > 0) @ model["weights"]
    return scores


def explain(model: Model, city: City, traveller: Travellers, _: Settings) -> list[str]:
    rows = np.flatnonzero(traveller.visits[0, model["head"]])
    links = np.zeros((len(rows), city.size))
    links[:, model["head"]] = model["weights"][rows]
    return link_reasons(city, model["head"][rows], links)
