"""What every method is fitted on, and what it is asked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.visas import Visas


@dataclass(frozen=True)
class TrainingData:
    """The places, and the chosen passport's visa rule for each."""

    catalogue: Catalogue
    visas: Visas


@dataclass(frozen=True)
class Query:
    """Places to resemble or, if there are none, weights of the categories that are wanted."""

    places: Sequence[int] = ()
    categories: Mapping[str, float] = field(default_factory=dict)


def score_queries(
    queries: Sequence[Query],
    like_place: Callable[[int], NDArray],
    like_categories: Callable[[Mapping[str, float]], NDArray],
) -> NDArray:
    """A row of similarities for each query. That of several places is the mean of their own."""
    return np.array(
        [
            sum(map(like_place, query.places)) / len(query.places)
            if query.places
            else like_categories(query.categories)
            for query in queries
        ]
    )
