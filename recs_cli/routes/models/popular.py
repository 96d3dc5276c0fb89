"""The baseline: the places with the most visitors, the same for everyone."""

import numpy as np
from msgspec import Struct

from recs_cli.routes.data.city import City, Travellers
from recs_cli.routes.settings import Settings


class Popularity(Struct, frozen=True, eq=False):
    """How many people visited each place."""

    visitors: np.ndarray  # distinct users, for each place

    def score(self, travellers: Travellers) -> np.ndarray:
        """Travellers x places: the number of visitors."""
        return np.tile(self.visitors.astype(float), (len(travellers.users), 1))


def fit(city: City, _: Settings) -> Popularity:
    return Popularity(city.visitors)
