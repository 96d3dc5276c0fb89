"""The film-to-film model: what the audience of one film goes on to like.

It starts from the confidence of the rule "this film, so that one", with no thresholds, and
corrects it for heavy raters, for blockbusters, and for films that many see but few like. Films
of the same taste, and those that people rate at about the same time as the query, add to it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.interface import FilmModel, Mapper
from recs_cli.movies.models.parts.cooccurrence import Cooccurrence, user_weights
from recs_cli.movies.models.parts.svd import LowRank, tastes
from recs_cli.movies.models.parts.transitions import Timeline, timeline
from recs_cli.movies.settings import Fans, Settings

_FEW = 10  # ratings added to a count, so that a film with two or three does not look special
_TIE_BREAK = 1e-7  # genres alone order the films that share no rater with the query
_LEAST_KEPT = 0.2  # by `focus`, so that other evidence can still speak for a film
_SCALING_RANK = 5  # the place whose score puts several kinds of evidence on one scale
_TASTE_FILMS, _TASTE_RANK = 2000, 64
_ERA = 0.3  # of a film's age: ten years part new films more than they part old ones


class Audiences(NamedTuple):
    """Who rates each film."""

    size: np.ndarray  # the sum of its ratings' strengths, with heavy raters discounted
    strength: np.ndarray  # the mean strength of its ratings
    usual_share: np.ndarray  # its share of an average film's row of co-occurrences


@dataclass(frozen=True, eq=False)
class FansModel(FilmModel):
    """The model of both `fans` and `hybrid`, which differ in their options."""

    options: dict[str, float]  # the method's block of the settings
    together: Cooccurrence
    audiences: Audiences
    tastes: LowRank | None
    timeline: Timeline | None
    appeal: np.ndarray  # each film's share of likes, discounted for popularity; at most 1
    genre_directions: np.ndarray  # films by genres, each row of length 1
    years: np.ndarray  # 0 where unknown

    def film_rows(self, films: np.ndarray, mapper: Mapper = map) -> Iterator[np.ndarray]:
        return _scores(self, films, mapper)


def fit(data: Dataset, settings: Settings) -> FansModel:
    return _fit(data, settings, settings.fans)


def fit_hybrid(data: Dataset, settings: Settings) -> FansModel:
    """Scores the films that follow the paper's matches, keeping closer to the query than `fit`."""
    return _fit(data, settings, settings.hybrid)


def _fit(data: Dataset, settings: Settings, options: Fans) -> FansModel:
    liking = (data.likes + 5 * data.likes.sum() / data.counts.sum() + 1e-6) / (data.counts + 5)
    appeal = liking**options.quality / (data.counts + _FEW) ** options.popularity_discount
    return FansModel(
        options=asdict(options),
        together=Cooccurrence.of(data, options.user_discount),
        audiences=_audiences(data, options.user_discount),
        tastes=_tastes(data, settings, options.user_discount) if options.tastes else None,
        timeline=timeline(data) if data.times is not None and options.sequence else None,
        appeal=(appeal / appeal.max()).astype(np.float32),
        genre_directions=data.catalogue.genre_directions,
        years=data.catalogue.years,
    )


def _scores(model: FansModel, films: np.ndarray, mapper: Mapper) -> Iterator[np.ndarray]:
    options, audiences = Fans(**model.options), model.audiences
    counts, users = model.together.by_film.lengths, len(model.together.by_user)
    directions, years = model.genre_directions, model.years
    ages = np.log(years.max() + 3 - years, dtype=np.float32) / _ERA

    for film, row in zip(films.tolist(), model.together.rows(films, mapper), strict=True):
        share = row / audiences.size[film]
        # Near 1, a share says more than its size: as odds, a sequel pulls clear of a mere hit.
        scores = _scaled(
            share / (1 - options.odds * np.minimum(share / audiences.strength, 1)), film
        )
        # The fewer its raters, the less their shares say, and the more other evidence counts.
        scarcity = (_FEW / (int(counts[film]) + _FEW)) ** 0.5
        if model.tastes is not None:
            alike = np.maximum(model.tastes.outputs @ model.tastes.inputs[film], 0)
            scores += options.tastes * scarcity * _scaled(alike, film)
        near = np.zeros(1, np.float32)
        if model.timeline is not None:
            near = _scaled(model.timeline.nearby(film), film)
            scores += options.sequence * scarcity * near
        # A film that half of all users rated has much the same audience as any hit, so its list
        # needs firmer steering.
        steering = 1 + options.hits * min(2 * float(counts[film]) / users, 1) ** 3
        if options.focus:
            usual = share.sum() * audiences.usual_share / np.maximum(share, 1e-12)
            scores *= np.maximum(1 - min(options.focus * steering, 1) * usual, _LEAST_KEPT)
        if years[film] and options.era:
            scores *= 1 + options.era * np.exp(-np.abs(ages - ages[film]))
        genre_cosine = directions @ directions[film]
        scores = scores * model.appeal * (1 + options.genres * steering * genre_cosine)
        if options.companions:
            bonus = _companions(row, audiences.size, (1 + genre_cosine) ** 2 * (1 + near), film)
            scores = _scaled(scores, film) + options.companions * bonus
        yield scores + _TIE_BREAK * genre_cosine


def _companions(
    row: np.ndarray, audiences: np.ndarray, likeness: np.ndarray, film: int
) -> np.ndarray:
    """Near 1 for the few films that go with this one above all, such as sequels; else near 0.

    It rests on the cosine of two audiences, less one rater's worth: a single one is chance.
    """
    close = np.maximum(row - 1, 0) / np.sqrt(audiences + 3) * likeness
    close[film] = 0
    return np.square(np.square(close / (close.max() or 1)))


def _audiences(data: Dataset, discount: float) -> Audiences:
    def build() -> Audiences:
        rows, people = data.by_film, data.by_user
        strength, weights = data.scale.strength(rows.values), user_weights(people, discount)
        activity = people.sums(data.scale.strength(people.values)).astype(np.float32)
        met = rows.sums(strength * (weights * activity)[rows.columns])
        size = rows.sums(strength * weights[rows.columns])
        found = size, rows.sums(strength) / np.maximum(data.counts, 1), met / max(met.sum(), 1e-9)
        return Audiences(*(np.maximum(values, 1e-12, dtype=np.float32) for values in found))

    return data.fitted("audiences", [discount], Audiences, build)


def _tastes(data: Dataset, settings: Settings, discount: float) -> LowRank:
    def build() -> LowRank:
        return tastes(data, settings, _TASTE_FILMS, discount, _TASTE_RANK)

    return data.fitted("tastes", [discount, settings.seed], LowRank, build)


def _scaled(scores: np.ndarray, query: int) -> np.ndarray:
    """Divides in place by one of the best scores, the query's own aside."""
    scores[query], place = 0, min(_SCALING_RANK, len(scores))
    scores /= np.partition(scores, -place)[-place] or scores.max() or 1
    return scores
