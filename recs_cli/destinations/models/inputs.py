"""What every method is fitted on, and what it is asked."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, pairwise

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.visas import Visas

_CLOSEST_OF_AN_AREA = 2  # no place is like both a country's capital and its glaciers


class TrainingData(Struct, frozen=True):
    """The places, and the chosen passport's visa rule for each."""

    catalogue: Catalogue
    visas: Visas


class Query(Struct, frozen=True):
    """Places to resemble or, if there are none, weights of the categories that are wanted."""

    places: Sequence[int] = ()
    categories: Mapping[str, float] = field(default_factory=dict)
    sizes: Sequence[int] = ()  # how many of the places each name stands for; else one each


def score_queries(
    queries: Sequence[Query],
    like_places: Callable[[NDArray], NDArray],
    like_categories: Callable[[Mapping[str, float]], NDArray],
) -> NDArray:
    """A row of similarities for each query. That of several names is the mean of their own."""
    if all(len(query.places) == 1 for query in queries):
        return like_places(np.array([query.places[0] for query in queries]))

    def like_name(places: Sequence[int]) -> NDArray:
        rows = [like_places(np.array([place]))[0] for place in places]
        if len(rows) == 1:
            return np.asarray(rows[0])
        return np.asarray(np.sort(rows, axis=0)[-_CLOSEST_OF_AN_AREA:].mean(axis=0))

    def score(query: Query) -> NDArray:
        if not query.places:
            return like_categories(query.categories)
        starts = list(accumulate(query.sizes or [1] * len(query.places), initial=0))
        names = [like_name(query.places[start:end]) for start, end in pairwise(starts)]
        return np.asarray(sum(names) / len(names))

    return np.array(list(map(score, queries)))
