"""The default method: cosine similarity on typed, weighted features.

Each feature stands for a unit vector, scaled by the root of its weight, and a place is those
vectors end to end. The cosine of two places is then the weighted mean of the features' own cosines.
What is not known of a candidate resembles nothing, so that a row gains nothing by being empty.

Budget and climate use kernels (Gaussian on the log of the budget, exponential on the distance
between climates), which are such cosines in closed form. So is the square of a cosine.
"""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.themes import concepts_of
from recs_cli.destinations.data.visas import Visa, Visas
from recs_cli.destinations.parsing.months import ALL_YEAR
from recs_cli.destinations.settings import Settings

_MONTH_SETS = np.arange(ALL_YEAR + 1)
_SEASON_LENGTHS = np.sqrt(np.maximum(np.bitwise_count(_MONTH_SETS), 1), dtype=np.float32)


class TypedCosine:
    def __init__(self, catalogue: Catalogue, settings: Settings, visas: Visas) -> None:
        self.catalogue, self.parameters = catalogue, settings.cosine
        weights = settings.cosine.weights
        climates = np.isfinite(catalogue.celsius[:1]).any(axis=0)
        features: list[tuple[float, NDArray, Callable[[int], NDArray]]] = [
            (weights.categories, catalogue.category_vectors.filled(), self._categories),
            (weights.budget, np.isfinite(catalogue.budget), self._budget),
            (weights.climate, climates, self._climate),
            (weights.season, catalogue.months > 0, self._season),
            (weights.description, catalogue.word_vectors.filled(), self._description),
        ]
        self.features = [feature for feature in features if feature[0] and feature[1].any()]
        if not self.features:
            raise UsageError("cosine.weights is 0 for every feature that this catalogue has.")
        self.ease = None
        if settings.passport:
            ease = settings.cosine.visa_ease
            of_rule = [getattr(ease, visa.name.lower(), ease.visa_free) for visa in Visa]
            self.ease = np.array(of_rule, np.float32)[visas.rules]

    def like(self, place: int) -> NDArray:
        """Every place's similarity to this one."""
        total, weights = np.zeros(len(self.catalogue), np.float32), 0.0
        for weight, known, cosines in self.features:
            if known[place]:
                total += np.fmax(cosines(place), 0) * weight  # fmax makes 0 of the unknown
                weights += weight
        return self._with_visas(total / (weights or 1))

    def wish(self, categories: Mapping[str, float]) -> NDArray:
        """Every place's similarity to an imagined one that has just these categories."""
        wanted: dict[int, float] = {}
        for category, strength in categories.items():
            for concept, share in concepts_of(category).items():
                if (term := self.catalogue.concepts.find(concept)) >= 0:
                    wanted[term] = wanted.get(term, 0) + strength * share
        weights = np.array(list(wanted.values()))
        unit = weights / (np.linalg.norm(weights) or 1)
        return self._with_visas(self.catalogue.category_vectors.dot(np.array(list(wanted)), unit))

    def _with_visas(self, similarity: NDArray) -> NDArray:
        if self.ease is None:
            return similarity
        share = self.parameters.visa_weight
        blended: NDArray = (1 - share) * similarity + share * self.ease
        return blended

    def _categories(self, place: int) -> NDArray:
        vectors = self.catalogue.category_vectors
        cosines: NDArray = vectors.dot(*vectors.row(place)) ** self.parameters.category_power
        return cosines

    def _description(self, place: int) -> NDArray:
        vectors = self.catalogue.word_vectors
        return vectors.dot(*vectors.row(place))

    def _budget(self, place: int) -> NDArray:
        logs = self.catalogue.log_budget
        deviations = (logs - logs[place]) / float(np.log(self.parameters.budget_ratio))
        closeness: NDArray = np.exp(-0.5 * deviations**2)
        return closeness

    def _climate(self, place: int) -> NDArray:
        apart = degrees_apart(self.catalogue.celsius, self.catalogue.celsius[:, place])
        closeness: NDArray = np.exp(apart / -self.parameters.climate_degrees)
        return closeness

    def _season(self, place: int) -> NDArray:
        own = self.catalogue.months[place]
        of_set = np.bitwise_count(_MONTH_SETS & own) / (_SEASON_LENGTHS * _SEASON_LENGTHS[own])
        cosines: NDArray = of_set[self.catalogue.months]
        return cosines


def degrees_apart(climates: NDArray, climate: NDArray) -> NDArray:
    """The root mean square difference, month by month, of each column of `climates` from one."""
    gaps = climates - climate[:, None]
    apart: NDArray = np.sqrt(np.einsum("ij,ij->j", gaps, gaps) / 12)
    return apart
