"""EASE over users and places (Steck, 2019): the strongest of the usual item-to-item baselines."""

import numpy as np
from msgspec import Struct

from recs_cli.core.maths.ease import ease_weights
from recs_cli.routes.data.city import City, Travellers
from recs_cli.routes.models.ranker.counts import PAIRED_PLACES
from recs_cli.routes.models.reasons import link_reasons
from recs_cli.routes.settings import Settings


class EaseModel(Struct, frozen=True, eq=False):
    """Weights between the most visited places."""

    head: np.ndarray  # the places that have weights
    weights: np.ndarray  # head x head: what a visit to one adds to the score of another
    fallback: np.ndarray  # for each place, a trace of popularity that ranks what has no weight

    def score(self, travellers: Travellers) -> np.ndarray:
        """Travellers x places: the sum of the weights from the places that they visited."""
        scores = np.tile(self.fallback, (len(travellers.users), 1))
        scores[:, self.head] += (travellers.visits[:, self.head] > 0) @ self.weights
        return scores

    def explain(self, traveller: Travellers, names: np.ndarray) -> list[str]:
        """For each place, the visited one that adds most to its score."""
        rows = np.flatnonzero(traveller.visits[0, self.head])
        links = np.zeros((len(rows), len(names)))
        links[:, self.head] = self.weights[rows]
        return link_reasons(names, self.head[rows], links)


def fit(city: City, settings: Settings) -> EaseModel:
    from scipy.sparse import csc_array

    users, places, _ = city.cells
    head = np.argsort(-city.visitors, kind="stable")[:PAIRED_PLACES]
    visited = csc_array((np.ones(len(users)), (users, places)), (len(city.users), city.size))[
        :, head
    ]
    gram = (visited.T @ visited).toarray()
    weights = ease_weights(gram, settings.ease.regularisation)
    return EaseModel(head, weights, 1e-6 * city.visitors / (len(city.users) + 1))
