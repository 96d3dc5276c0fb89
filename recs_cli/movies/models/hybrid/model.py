"""How alike two films are: a weighted sum of likenesses that each run from about 0 to 1."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from recs_cli.core.maths.sparse import blocks
from recs_cli.core.maths.vectors import unit
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.hybrid.niche import niche_norms
from recs_cli.movies.models.hybrid.shared_fans import SharedFans
from recs_cli.movies.models.hybrid.tastes import rounded, tastes, trust
from recs_cli.movies.models.hybrid.terms import AllTerms, all_terms
from recs_cli.movies.models.interface import FilmModel, Mapper
from recs_cli.movies.settings import Settings

FORMATS = ("imax", "unknown")  # listed among genres, but no kind of film
_ERA = 2.5  # two films' likeness in era is the ratio of their ages, to this power
_UNRATED = 3  # a film with no fans to speak for it gets this much more from its content
_YOUNGEST = 10  # years added to every age, so that one year does not part two new films


class Traits(NamedTuple):
    """What the likenesses compare, for each film."""

    genres: np.ndarray  # TF-IDF rows of length 1
    ages: np.ndarray  # to the power of _ERA; 0 where the year is unknown
    acclaim: np.ndarray  # the mean rating in standard deviations, shrunk to that of all
    known: np.ndarray  # from 0 to 1, by the number of ratings
    fan_norms: np.ndarray  # 1 / sqrt(fans + a few)
    niche_norms: np.ndarray  # 0 unless the film is little known
    leaning: np.ndarray  # on title, people and themes: 1, or _UNRATED


class Likeness(FilmModel, frozen=True):
    """The model of `hybrid`. configs/movies.yaml says what each likeness is."""

    weights: dict[str, float]
    traits: Traits
    terms: AllTerms
    tastes: np.ndarray
    shared_fans: SharedFans

    def film_rows(self, films: np.ndarray, mapper: Mapper = map) -> Iterator[np.ndarray]:
        shared, genres = self.shared_fans.rows(films, mapper), self.traits.genres
        for block in blocks(films, 8 * len(genres)):
            products = self.tastes[block] @ self.tastes.T, genres[block] @ genres.T
            for film, taste, genre in zip(block.tolist(), *products, strict=True):
                yield self._row(film, next(shared), taste, genre)

    def _row(self, film: int, fans: np.ndarray, taste: np.ndarray, genre: np.ndarray) -> np.ndarray:
        weights, (_, ages, acclaim, known, fan_norms, niche_norms, leaning) = (
            self.weights,
            self.traits,
        )
        scores = weights["tastes"] * taste
        scores += weights["fans"] * fan_norms[film] * fan_norms * fans
        scores += weights["genres"] * genre
        scores -= weights["acclaim"] * np.abs(acclaim - acclaim[film])
        scores += weights["known"] * known
        if niche_norms[film]:
            niche = niche_norms[film] * niche_norms * self.shared_fans.raters(film)
            scores += weights["niche"] * np.minimum(niche, 1) * genre
        if ages[film]:
            scores += weights["era"] * np.minimum(ages, ages[film]) / np.maximum(ages, ages[film])
        for name, terms in zip(self.terms._fields, self.terms, strict=True):
            if terms.by_film.lengths[film]:
                others, added = terms.likeness(film)
                if name != "origin":
                    added *= leaning[others]
                if name == "title":
                    # A shared word is chance, unless the two are alike in other ways too.
                    added = added * np.maximum(genre[others], taste[others])
                np.add.at(scores, others, weights[name] * added)
        return scores


def fit(data: Dataset, settings: Settings) -> Likeness:
    options, vectors = settings.likeness, tastes(data, settings)
    return Likeness(
        weights=asdict(options),
        traits=traits(data, options.few_ratings),
        terms=all_terms(data),
        tastes=vectors,
        shared_fans=SharedFans(
            data.by_user, data.by_film, data.liked_from, data.key, data.pair_counts
        ),
    )


def traits(data: Dataset, few: float) -> Traits:
    """Each film's traits. At `few` ratings, they count half."""

    def build() -> Traits:
        films = data.catalogue
        flags = films.genre_flags * [name.lower() not in FORMATS for name in films.genre_names]
        rarity = np.log((len(flags) + 1) / np.maximum(flags.sum(axis=0), 1))
        ages = (films.years.max() + _YOUNGEST - films.years.astype(float)) ** _ERA
        known = trust(data.counts, 2 * few)
        return Traits(
            genres=rounded(unit(flags * rarity)),
            ages=np.where(films.years > 0, ages, 0).astype(np.float32),
            acclaim=known * np.nan_to_num(data.moments.standardised(data.means)).astype(np.float32),
            # A film with no ratings may be new rather than obscure, so it counts as a usual one.
            known=np.where(data.counts > 0, known, known[data.counts > 0].mean()),
            fan_norms=((data.likes + few) ** -0.5).astype(np.float32),
            niche_norms=niche_norms(data),
            leaning=np.where(data.counts > 0, 1, _UNRATED).astype(np.float32),
        )

    return data.fitted("traits", [few], Traits, build)
