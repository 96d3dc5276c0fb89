"""Scores every place for a taste: the model's similarity, then --unlike, --near and filters."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.core.method import method_named
from recs_cli.core.progress import Progress
from recs_cli.core.text import counted
from recs_cli.destinations.data.catalogue import PLACES_KEPT, Catalogue
from recs_cli.destinations.data.lookup import origin
from recs_cli.destinations.data.themes import THEMES
from recs_cli.destinations.models.cosine import renown_factor
from recs_cli.destinations.models.inputs import Query, TrainingData
from recs_cli.destinations.models.methods import METHODS
from recs_cli.destinations.queries.advice import advisory_note, short_list_advice
from recs_cli.destinations.queries.categories import activities_of, read_category, text_fit
from recs_cli.destinations.queries.filters import (
    FilterMasks,
    filter_masks,
    months_asked,
    require_column,
)
from recs_cli.destinations.queries.rows import place_row
from recs_cli.destinations.readers.visas import load_visas
from recs_cli.destinations.settings import Settings

if TYPE_CHECKING:
    from recs_cli.destinations.models.wishes import WishModel

_FARTHEST_KM = 20_000  # what an unknown distance counts as
_NEAR_ONLY_POWER = 0.3  # with only --near asked, flattens the scores so that distance leads
_BLOCK_CELLS = 1 << 16  # scores of a batch at a time: few enough for the processor's cache
_LEAST_SCORE = 0.001  # so that places with nothing in common still rank by the other score


class Taste(Struct, frozen=True):
    """Places to resemble, or else weights of categories; and places to differ from.

    With neither, nor a wish or --category, a place is better for having more of every theme.
    """

    liked: Sequence[int] = ()
    unliked: Sequence[int] = ()
    categories: Mapping[str, float] = field(default_factory=dict)
    sizes: Sequence[int] = ()  # how many of the liked places each name stands for


class Finder:
    """A catalogue with the model, filters, passport and `near` of one set of settings.

    `about` is a wish in plain words, which then counts in every list.
    """

    def __init__(
        self, catalogue: Catalogue, settings: Settings, progress: Progress, about: str | None = None
    ) -> None:
        self.method = method_named(settings.method, METHODS)
        self.catalogue, self.settings = catalogue, settings
        self.visas = load_visas(catalogue, settings.passport, progress)
        self.row = lru_cache(PLACES_KEPT)(partial(place_row, catalogue, self.visas))
        self.categories = {
            typed: read_category(catalogue, typed) for typed in settings.filters.category
        }
        self.activities = [name for each in self.categories.values() for name in each.activities]
        self.notes = [note for each in self.categories.values() for note in each.notes]
        self.filters: FilterMasks = {
            f"--category {typed}": each.passes for typed, each in self.categories.items()
        }
        self.wish = None if about is None else self._take_wish(about, progress)
        self.model = self.method.fit(TrainingData(catalogue, self.visas), self.settings)
        self.filters |= filter_masks(catalogue, self.settings.filters, self.visas, self.activities)
        self.eligible = np.ones(len(catalogue), bool)  # what may be listed, filters aside
        self.withheld = catalogue.advisory.map(bool, bool) & (not settings.include_advisories)
        self.near_km = None
        if self.settings.near:
            require_column(catalogue, "--near", "latitude")
            start = origin(catalogue, self.settings.near)
            self.near_km = catalogue.km_from(start.latitude, start.longitude)
            self.notes += start.notes
            if start.place >= 0:
                self.eligible = catalogue.canonical != catalogue.canonical[start.place]

    def scores_like_each(self, places: NDArray) -> Iterator[tuple[NDArray, NDArray]]:
        """Yields a few of the places at a time, with the listable scores of a list like each."""
        size = max(_BLOCK_CELLS // len(self.catalogue), 1)
        for start in range(0, len(places), size):
            block = places[start : start + size]
            scores = self._with_nearness(self.model.score([Query([at]) for at in block.tolist()]))
            passing = np.array([self._passing(Taste([at])) for at in block.tolist()])
            scores[~passing | self.withheld] = -np.inf
            yield block, scores

    def listable(self, merits: NDArray) -> NDArray:
        """The merits, with -inf for the places under an advisory."""
        return np.where(self.withheld, -np.inf, merits)

    def merits(self, taste: Taste) -> NDArray:
        """Every place's score from 0 to 1, advisories aside; -inf where a filter rules it out."""
        if not self.wish:
            similarity = self._similarity(taste)
            has_taste = taste.liked or taste.categories or self.categories
            if self.near_km is not None and not has_taste:
                similarity = similarity**_NEAR_ONLY_POWER
            return self.steered(similarity, taste)
        fit = self.wish.fit(self._passing(taste) & ~self.withheld)
        if taste.liked:
            fit = _geometric_mean(self._similarity(taste), fit, self.settings.wishes.share)
        return self.steered(fit, taste)

    def steered(self, scores: NDArray, taste: Taste) -> NDArray:
        """Similarities after --unlike, --near and the filters."""
        if taste.unliked:
            unwanted = self.model.score([Query(taste.unliked)])[0]
            share = self.settings.unlike_weight
            scores = (1 - share) * scores + share * (1 - unwanted)
        return np.where(self._passing(taste), self._with_nearness(scores), -np.inf)

    def skip_visited(self, positions: Sequence[tuple[float, float]], km: float) -> list[str]:
        """Leaves out the places within `km` of these positions, and returns a note on them."""
        if positions and "latitude" not in self.catalogue.columns:
            return ["The catalogue has no coordinates, so no place was skipped as visited."]
        visited = np.zeros(len(self.catalogue), bool)
        for position in set(positions):
            visited |= self.catalogue.km_from(*position) <= km
        self.eligible = self.eligible & ~visited
        if not visited.any():
            return []
        skipped = counted(int(visited.sum()), "place")
        return [f"Skipped {skipped} within {km:g} km of where you have been."]

    def distances(self, taste: Taste) -> NDArray | None:
        """Kilometres from `near`, or from the first liked place when a limit asks for them."""
        if self.near_km is not None or self.settings.filters.max_distance is None:
            return self.near_km
        catalogue = self.catalogue
        require_column(catalogue, "--max-distance", "latitude")
        if not taste.liked:
            raise UsageError("--max-distance needs somewhere to start. Add --near PLACE.")
        return catalogue.km_from(*catalogue.coordinates(taste.liked[0]))

    def notes_on(self, merits: NDArray, picks: NDArray) -> list[str]:
        """How the query was read, and how many places an advisory has kept out of this list."""
        least = merits[picks].min() if len(picks) >= self.settings.k else -np.inf
        withheld = int(np.count_nonzero(self.withheld & np.isfinite(merits) & (merits >= least)))
        notes = [*self.notes, *(self.wish.notes if self.wish else ())]
        return [*notes, advisory_note(self.catalogue, withheld)] if withheld else notes

    def explain_short_list(self, taste: Taste, found: int) -> str:
        """A note on why only `found` places were listed."""
        candidates = self._candidates(taste) & ~self.withheld
        return short_list_advice(self.catalogue, self._filters(taste), candidates, found)

    def _take_wish(self, about: str, progress: Progress) -> "WishModel":
        """Reads the wish, and adds the conditions in it to the settings and filters."""
        # Imported here, so that other queries start without the text encoder's modules.
        from recs_cli.destinations.models.wishes import WishModel
        from recs_cli.destinations.queries.wishes import read_wish, wish_masks

        catalogue = self.catalogue
        if not self.method.reads_wishes:
            raise UsageError(f"--method {self.settings.method} reads no texts. Drop it or --about.")
        require_column(catalogue, "--about", "description", "categories")
        wish, self.settings, notes = read_wish(catalogue, self.settings, about)
        masks = wish_masks(catalogue, wish)
        self.notes += [*notes, *(f"Kept to {condition}." for condition in masks)]
        self.filters |= masks
        for activity in activities_of(catalogue, wish.wanted):
            self.activities.append(activity)
            if self.settings.filters.month:  # out of its season, no other place stands in
                offered = read_category(catalogue, activity).passes
                self.filters[f"'{activity}'"] = offered | (catalogue.season(activity) > 0)
        north, _ = months_asked(self.settings.filters.month)
        months = [month for month in range(12) if north >> month & 1]
        return WishModel(catalogue, wish, months, self.settings, progress)

    def _similarity(self, taste: Taste) -> NDArray:
        """To the liked places, else to the categories."""
        asked = self.categories.values()
        if taste.liked or taste.categories or not asked:
            categories = taste.categories or dict.fromkeys(THEMES, 1.0)
            similarity: NDArray = self.model.score([Query(taste.liked, categories, taste.sizes)])[0]
            return similarity
        labels = {label: 1.0 for each in asked for label in each.labels}
        renown = renown_factor(self.catalogue, self.settings.cosine.renown.categories)
        parts = [text_fit(self.catalogue, each) * renown for each in asked if each.words]
        if labels or not parts:
            parts.append(self.model.score([Query((), labels or dict.fromkeys(THEMES, 1.0))])[0])
        return np.asarray(np.mean(parts, axis=0))

    def _with_nearness(self, scores: NDArray) -> NDArray:
        if self.near_km is None:
            return scores
        km, nearness = np.nan_to_num(self.near_km, nan=_FARTHEST_KM), self.settings.nearness
        return _geometric_mean(scores, 1 / (1 + km / nearness.km), nearness.weight)

    def _passing(self, taste: Taste) -> NDArray:
        allowed = self._candidates(taste)
        for passes in self._filters(taste).values():
            allowed = allowed & passes
        return allowed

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


def _geometric_mean(scores: NDArray, other: NDArray, share: float) -> NDArray:
    """The weighted geometric mean, which is high only where both are."""
    mean: NDArray = np.maximum(scores, _LEAST_SCORE) ** (1 - share) * other**share
    return mean
