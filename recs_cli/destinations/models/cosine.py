"""The default method: cosine similarity on typed, weighted features.

Each feature stands for a unit vector, scaled by the root of its weight, and a place is those
vectors end to end. The cosine of two places is then the weighted mean of the features' own cosines.
What is not known of a candidate resembles nothing, so that a row gains nothing by being empty.

Budget and climate use kernels (Gaussian on the log of the budget, exponential on the distance
between climates), which are such cosines in closed form. So is the square of a cosine.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.vectors import unit
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.months import ALL_YEAR
from recs_cli.destinations.data.terms import TermMatrix
from recs_cli.destinations.data.themes import concepts_of, labels_for
from recs_cli.destinations.data.visas import Visa
from recs_cli.destinations.models.inputs import Query, TrainingData, score_queries
from recs_cli.destinations.settings import Settings
from recs_cli.storage.texts import Texts

_GRADES_SHARE = 0.75  # by cosine alone, a place would lose for all else that it offers
# For each set of months, its length as a vector of ones and zeros.
_SEASON_LENGTHS = np.sqrt(np.bitwise_count(np.arange(ALL_YEAR + 1)).clip(1), dtype=np.float32)


class CosineModel(Struct, frozen=True, eq=False):
    """The places' features, and how much each counts."""

    weights: dict[str, float]  # by name, of the features in use
    known: NDArray  # a row for each of those features: the places that have a value
    concepts: Texts  # the names of the columns of `category_vectors`
    category_vectors: TermMatrix  # of unit length
    word_vectors: TermMatrix  # TF-IDF of the descriptions, of unit length
    meanings: NDArray  # the descriptions' vectors, less their mean, of unit length
    labels: Texts  # the names of the columns of `listed`
    listed: TermMatrix  # each place's grades
    renown_for_names: NDArray | None  # the share of its score that each place keeps
    renown_for_categories: NDArray | None
    log_budget: NDArray  # NaN where unknown
    celsius: NDArray  # twelve rows of monthly means, or no rows
    months: NDArray  # the best months as 12 bits
    visa_ease: NDArray | None  # from 0 to 1 for each place; None unless a passport is named
    category_power: float  # these four are the settings of the same names
    budget_ratio: float
    climate_degrees: float
    visa_weight: float

    def score(self, queries: Sequence[Query], /) -> NDArray:
        """Every place's similarity to each query, from 0 to 1."""
        return score_queries(queries, self._like_places, self._like_categories)

    def _like_places(self, places: NDArray) -> NDArray:
        """A row for each place. Features that are not known of it are left out of its mean."""
        cosines_of = {
            "categories": self._categories,
            "budget": self._budget,
            "climate": self._climate,
            "season": self._season,
            "description": self.word_vectors.dot_places,
            "meaning": self._meaning,
        }
        total = np.zeros((len(places), len(self.months)), np.float32)
        total_weight = np.zeros(len(places))
        for (feature, weight), known in zip(self.weights.items(), self.known, strict=True):
            cosines = cosines_of[feature](places)
            np.fmax(cosines, 0, out=cosines)  # also turns NaN into 0
            cosines *= weight
            total += cosines
            total_weight += weight * known[places]
        total /= np.where(total_weight, total_weight, 1).astype(np.float32)[:, None]
        return self._adjusted(total, self.renown_for_names)

    def _like_categories(self, categories: Mapping[str, float]) -> NDArray:
        """Every place's grades in these categories, and its cosine with them alone."""
        wanted: dict[int, float] = {}
        for category, strength in categories.items():
            for concept, share in concepts_of(category).items():
                if (term := self.concepts.find(concept)) >= 0:
                    wanted[term] = wanted.get(term, 0) + strength * share
        weights = unit(np.array(list(wanted.values())))
        cosines = self.category_vectors.dot(np.array(list(wanted)), weights)
        grades = sum(
            self.listed.highest(labels_for(category, self.labels)) * strength
            for category, strength in categories.items()
        ) / sum(categories.values())
        return self._adjusted(
            _GRADES_SHARE * grades + (1 - _GRADES_SHARE) * cosines, self.renown_for_categories
        )

    def _adjusted(self, similarity: NDArray, renown: NDArray | None) -> NDArray:
        """After renown and ease of entry."""
        if renown is not None:
            similarity = similarity * renown
        if self.visa_ease is None:
            return similarity
        blended: NDArray = (1 - self.visa_weight) * similarity + self.visa_weight * self.visa_ease
        return blended

    def _categories(self, places: NDArray) -> NDArray:
        cosines: NDArray = self.category_vectors.dot_places(places) ** self.category_power
        return cosines

    def _budget(self, places: NDArray) -> NDArray:
        gaps = self.log_budget - self.log_budget[places, None]
        closeness: NDArray = np.exp(-0.5 * (gaps / float(np.log(self.budget_ratio))) ** 2)
        return closeness

    def _climate(self, places: NDArray) -> NDArray:
        apart = degrees_apart(self.celsius, self.celsius[:, places, None])
        closeness: NDArray = np.exp(apart / -self.climate_degrees)
        return closeness

    def _season(self, places: NDArray) -> NDArray:
        own = self.months[places, None]
        lengths = _SEASON_LENGTHS[self.months] * _SEASON_LENGTHS[own]
        cosines: NDArray = np.bitwise_count(self.months & own) / lengths
        return cosines

    def _meaning(self, places: NDArray) -> NDArray:
        # One product a place: a product of matrices would round otherwise than a single query.
        cosines: NDArray = (self.meanings @ self.meanings[places, :, None])[..., 0]
        return cosines


def fit_cosine(data: TrainingData, settings: Settings) -> CosineModel:
    """Gathers the features that the catalogue has and the settings give a weight."""
    catalogue, parameters = data.catalogue, settings.cosine
    known = {
        "categories": catalogue.category_vectors.has_terms(),
        "budget": np.isfinite(catalogue.budget),
        "climate": np.isfinite(catalogue.celsius[:1]).any(axis=0),
        "season": catalogue.months > 0,
        "description": catalogue.word_vectors.has_terms(),
        "meaning": catalogue.meanings.any(axis=1),
    }
    weights = {name: getattr(parameters.weights, name) for name in known if known[name].any()}
    weights = {name: weight for name, weight in weights.items() if weight}
    if not weights and any(map(np.any, known.values())):
        raise UsageError("cosine.weights is 0 for every feature that this catalogue has.")
    visa_ease, renown, has_renown = None, parameters.renown, "renown" in catalogue.columns
    if settings.passport:
        ease = parameters.visa_ease
        # One's own country has no setting, and is as easy as visa-free.
        of_rule = [getattr(ease, visa.name.lower(), ease.visa_free) for visa in Visa]
        visa_ease = np.array(of_rule, np.float32)[data.visas.rules]
    return CosineModel(
        weights=weights,
        known=np.array([known[name] for name in weights]),
        concepts=catalogue.concepts,
        category_vectors=catalogue.category_vectors,
        word_vectors=catalogue.word_vectors,
        meanings=catalogue.centred_meanings,
        labels=catalogue.labels,
        listed=catalogue.listed,
        renown_for_names=renown_factor(catalogue, renown.names) if has_renown else None,
        renown_for_categories=renown_factor(catalogue, renown.categories) if has_renown else None,
        log_budget=catalogue.log_budget,
        celsius=catalogue.celsius,
        months=catalogue.months,
        visa_ease=visa_ease,
        category_power=parameters.category_power,
        budget_ratio=parameters.budget_ratio,
        climate_degrees=parameters.climate_degrees,
        visa_weight=parameters.visa_weight,
    )


def renown_factor(catalogue: Catalogue, weight: float) -> NDArray:
    """The share of its score that each place keeps: all of it for the best known."""
    factor: NDArray = 1 - weight * (catalogue.scaled_renown.max() - catalogue.scaled_renown)
    return factor


def degrees_apart(climates: NDArray, others: NDArray) -> NDArray:
    """The root mean square difference of climates. Months are the first axis; others broadcast."""
    squares = np.zeros(np.broadcast_shapes(climates.shape[1:], others.shape[1:]), np.float32)
    gaps = np.empty_like(squares)
    for month, other in zip(climates, others, strict=True):
        squares += np.square(np.subtract(month, other, out=gaps), out=gaps)
    return np.sqrt(squares / 12)
