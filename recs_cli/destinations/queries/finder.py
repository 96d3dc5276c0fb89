"""Scores every place for a taste: the model's similarity, then --unlike, --near and filters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.core.method import method_named
from recs_cli.core.progress import Progress
from recs_cli.core.text import counted
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.lookup import resolve, typed_position
from recs_cli.destinations.data.themes import THEMES
from recs_cli.destinations.models.inputs import Query, TrainingData
from recs_cli.destinations.models.methods import METHODS
from recs_cli.destinations.queries.advice import short_list_advice
from recs_cli.destinations.queries.filters import FilterMasks, filter_masks, require_column
from recs_cli.destinations.queries.selection import distance_decay
from recs_cli.destinations.readers.visas import load_visas
from recs_cli.destinations.settings import Settings


@dataclass(frozen=True)
class Taste:
    """Places to resemble, or else weights of categories; and places to differ from.

    With neither places nor categories, a place is better for having more of every theme.
    """

    liked: Sequence[int] = ()
    unliked: Sequence[int] = ()
    categories: Mapping[str, float] = field(default_factory=dict)


class Finder:
    """A catalogue with the model, filters, passport and `near` of one set of settings."""

    def __init__(self, catalogue: Catalogue, settings: Settings, progress: Progress) -> None:
        method = method_named(settings.method, METHODS)
        self.catalogue, self.settings = catalogue, settings
        self.visas = load_visas(catalogue, settings.passport, progress)
        self.model = method.fit(TrainingData(catalogue, self.visas), settings)
        self.filters = filter_masks(catalogue, settings.filters, self.visas)
        self.eligible = np.ones(len(catalogue), bool)  # what may be listed, filters aside
        self.near_km = None
        if settings.near:
            require_column(catalogue, "--near", "latitude")
            if position := typed_position(settings.near):
                self.near_km = catalogue.km_from(*position)
            else:
                origin = resolve(catalogue, settings.near)
                self.near_km = self._km_from(origin)
                self.eligible = catalogue.canonical != catalogue.canonical[origin]

    def scores(self, taste: Taste) -> NDArray:
        """Every place's score from 0 to 1, or -inf where it may not be listed."""
        wanted = Query(taste.liked, taste.categories or dict.fromkeys(THEMES, 1.0))
        return self.steered(self.model.score([wanted])[0], taste)

    def steered(self, scores: NDArray, taste: Taste) -> NDArray:
        """Similarities after --unlike, --near and the filters."""
        if taste.unliked:
            unwanted = self.model.score([Query(taste.unliked)])[0]
            scores = _blend(scores, 1 - unwanted, self.settings.unlike_weight)
        if self.near_km is not None:
            nearness = self.settings.nearness
            scores = _blend(scores, distance_decay(self.near_km, nearness.km), nearness.weight)
        allowed = self._candidates(taste)
        for passes in self._filters(taste).values():
            allowed = allowed & passes
        return np.where(allowed, scores, -np.inf)

    def skip_visited(self, positions: Sequence[tuple[float, float]], km: float) -> list[str]:
        """Leaves out the places within `km` of these positions, and returns a note on them."""
        if positions and "latitude" not in self.catalogue.columns:
            return ["The catalogue has no coordinates, so no place was skipped as visited."]
        visited = np.zeros(len(self.catalogue), bool)
        for position in set(positions):
            visited |= self.catalogue.km_from(*position) <= km
        self.eligible = self.eligible & ~visited
        skipped = counted(int(visited.sum()), "place")
        return (
            [f"Skipped {skipped} within {km:g} km of where you have been."] if visited.any() else []
        )

    def distances(self, taste: Taste) -> NDArray | None:
        """Kilometres from `near`, or from the first liked place when a limit asks for them."""
        if self.near_km is not None or self.settings.filters.max_distance is None:
            return self.near_km
        require_column(self.catalogue, "--max-distance", "latitude")
        if not taste.liked:
            raise UsageError("--max-distance needs somewhere to start. Add --near PLACE.")
        return self._km_from(taste.liked[0])

    def explain_short_list(self, taste: Taste, found: int) -> str:
        """A note on why only `found` places were listed."""
        return short_list_advice(
            self.catalogue, self._filters(taste), self._candidates(taste), found
        )

    def _candidates(self, taste: Taste) -> NDArray:
        candidates = self.eligible
        for place in (*taste.liked, *taste.unliked):
            candidates = candidates & (self.catalogue.canonical != self.catalogue.canonical[place])
        return candidates

    def _filters(self, taste: Taste) -> FilterMasks:
        limit, km = self.settings.filters.max_distance, self.distances(taste)
        if limit is None or km is None:
            return self.filters
        return self.filters | {"--max-distance": km <= limit}

    def _km_from(self, place: int) -> NDArray:
        catalogue = self.catalogue
        if np.isnan(catalogue.latitude[place]):
            raise UsageError(f"{catalogue.label(place)} has no coordinates to measure from.")
        return catalogue.km_from(catalogue.latitude[place], catalogue.longitude[place])


def _blend(scores: NDArray, other: NDArray, share: float) -> NDArray:
    return (1 - share) * scores + share * other
