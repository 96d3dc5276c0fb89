"""One way from a taste to a ranked list, for queries, batches and evaluation alike."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.maths.ranking import top_k
from recs_cli.core.progress import Progress
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.lookup import resolve, typed_position
from recs_cli.destinations.data.themes import THEMES
from recs_cli.destinations.data.visas import load_visas
from recs_cli.destinations.models.methods import METHODS
from recs_cli.destinations.queries.filters import Passing, advice, passing, require
from recs_cli.destinations.settings import Settings

LONGEST_VARIED_LIST = 1000  # such a list is chosen one place at a time
_POOL_FOR_EACH = 40  # a varied list is chosen among this many times its length of the best
_LEAST_POOL = 2000  # so that lists of the usual lengths are chosen among the same places


Merit = Callable[[NDArray, NDArray], NDArray]  # of each candidate, given the places chosen


@dataclass(frozen=True)
class Taste:
    """Places to resemble, or else weights of categories; and places to differ from.

    With neither places nor categories, a place is better for having more of every theme.
    """

    liked: Sequence[int] = ()
    unliked: Sequence[int] = ()
    categories: Mapping[str, float] = field(default_factory=dict)


class Finder:
    """A catalogue under one set of settings: its method, filters, passport and `near`."""

    def __init__(self, catalogue: Catalogue, settings: Settings, progress: Progress) -> None:
        if settings.method not in METHODS:
            raise unknown_choice("method", settings.method, METHODS)
        self.catalogue, self.settings = catalogue, settings
        self.visas = load_visas(catalogue, settings.passport, progress)
        self.method = METHODS[settings.method](catalogue, settings, self.visas)
        self.filters = passing(catalogue, settings.filters, self.visas)
        self.open = np.ones(len(catalogue), bool)  # what may be listed, filters aside
        self.near_km = None
        if settings.near:
            require(catalogue, "--near", "latitude")
            if position := typed_position(settings.near):
                self.near_km = catalogue.km_from(*position)
            else:
                origin = resolve(catalogue, settings.near)
                self.near_km = self._km_from(origin)
                self.open = catalogue.twin != catalogue.twin[origin]

    def scores(self, taste: Taste) -> NDArray:
        """Every place's score from 0 to 1, or -inf where it may not be listed."""
        scores = (
            self._likeness(taste.liked)
            if taste.liked
            else self.method.wish(taste.categories or dict.fromkeys(THEMES, 1.0))
        )
        if taste.unliked:
            scores = _blend(scores, 1 - self._likeness(taste.unliked), self.settings.unlike_weight)
        if self.near_km is not None:
            nearness = self.settings.nearness
            scores = _blend(scores, _closeness(self.near_km, nearness.km), nearness.weight)
        allowed = self._candidates(taste)
        for passes in self._filters(taste).values():
            allowed = allowed & passes
        return np.where(allowed, scores, -np.inf)

    def pick(self, scores: NDArray, k: int) -> NDArray:
        """The k places to list, best first."""
        if not self.settings.diverse:
            return self.best(scores, k)
        return self.one_by_one(scores, k, lambda pool, _: scores[pool])

    def one_by_one(self, scores: NDArray, k: int, merit: Merit) -> NDArray:
        """The best place, then each time the best by `merit` given those chosen before it.

        A shorter list is therefore the start of a longer one.
        """
        if min(k, len(scores)) > LONGEST_VARIED_LIST:
            limit = f"{LONGEST_VARIED_LIST:,}"
            raise UsageError(f"A varied list holds up to {limit} places. Lower --k.")
        pool = self.best(scores, max(k * _POOL_FOR_EACH, _LEAST_POOL))
        loss: NDArray = np.zeros(len(pool))
        picks: list[int] = []
        for _ in range(min(k, len(pool))):
            picks.append(at := int(np.argmax(merit(pool, pool[picks]) - loss)) if picks else 0)
            if self.settings.diverse:
                loss = np.maximum(loss, self._crowding(pool, pool[at]))
            loss[at] = np.inf
        chosen: NDArray = pool[picks]
        return chosen

    def best(self, scores: NDArray, k: int) -> NDArray:
        """The k highest, each place once even if the table has it twice."""
        asked = k
        while True:
            top = top_k(scores, asked)
            firsts = np.sort(np.unique(self.catalogue.twin[top], return_index=True)[1])
            if len(firsts) >= k or len(top) < asked:
                return top[firsts[:k]]
            asked *= 4

    def _crowding(self, places: NDArray, listed: int) -> NDArray:
        """What each place loses once another is listed: most in its country, or right beside it."""
        catalogue, diversity = self.catalogue, self.settings.diversity
        km = catalogue.km_from(catalogue.latitude[listed], catalogue.longitude[listed], places)
        country = catalogue.country_at[listed]
        compatriots = (catalogue.country_at[places] == country) & (country >= 0)
        loss: NDArray = diversity.weight * np.maximum(_closeness(km, diversity.km), compatriots)
        return loss

    def distances(self, taste: Taste) -> NDArray | None:
        """Kilometres from `near`, or from the first liked place when a limit asks for them."""
        if self.near_km is not None or self.settings.filters.max_distance is None:
            return self.near_km
        require(self.catalogue, "--max-distance", "latitude")
        if not taste.liked:
            raise UsageError("--max-distance needs somewhere to start. Add --near PLACE.")
        return self._km_from(taste.liked[0])

    def why_few(self, taste: Taste, found: int) -> str:
        return advice(self.catalogue, self._filters(taste), self._candidates(taste), found)

    def _likeness(self, places: Sequence[int]) -> NDArray:
        total = self.method.like(places[0])
        for place in places[1:]:
            total += self.method.like(place)
        return total / len(places)

    def _candidates(self, taste: Taste) -> NDArray:
        candidates = self.open
        for place in (*taste.liked, *taste.unliked):
            candidates = candidates & (self.catalogue.twin != self.catalogue.twin[place])
        return candidates

    def _filters(self, taste: Taste) -> Passing:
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


def _closeness(km: NDArray, scale: float) -> NDArray:
    return np.nan_to_num(np.exp(-km / scale))
