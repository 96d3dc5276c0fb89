"""The film-to-film model: what the audience of one film goes on to like.

It starts from the confidence of the rule "this film, so that one", with no thresholds, and
corrects it for heavy raters, for blockbusters, and for films that many see but few like. Films
of the same taste, and those that people rate at about the same time as the query, add to it.
"""

from collections.abc import Iterator

import numpy as np

from recs_cli.movies.data.dataset import Arrays, Dataset
from recs_cli.movies.models.ease import tastes
from recs_cli.movies.models.parts.cooccurrence import gram_rows, user_weights
from recs_cli.movies.models.parts.transitions import nearby
from recs_cli.movies.settings import Fans, Settings

_FEW = 10  # ratings added to a count, so that a film with two or three does not look special
_FAINT = 1e-7  # genres alone order the films that share no rater with the query
_LEAST_KEPT = 0.2  # by `focus`, so that other evidence can still speak for a film
_YARDSTICK = 5  # the place whose score puts several kinds of evidence on one scale
_TASTE_FILMS, _TASTE_RANK = 2000, 64
_ERA = 0.3  # of a film's age: ten years part new films more than they part old ones


def film_scores(data: Dataset, settings: Settings, films: np.ndarray) -> Iterator[np.ndarray]:
    return _scores(data, settings, films, settings.fans)


def hybrid_scores(data: Dataset, settings: Settings, films: np.ndarray) -> Iterator[np.ndarray]:
    """What fills the hybrid list. It gives up some accuracy to stay close to the query."""
    return _scores(data, settings, films, settings.hybrid)


def by_genres(data: Dataset, film: int) -> np.ndarray:
    """Scores for a film that nobody has rated: the same genres, and the best-liked first."""
    directions = data.catalogue.genre_directions
    return directions @ directions[film] + 0.05 * data.likes / max(data.likes.max(), 1)


def _scores(
    data: Dataset, settings: Settings, films: np.ndarray, options: Fans
) -> Iterator[np.ndarray]:
    model = _audiences(data, options.user_discount)
    taste = _tastes(data, settings, options.user_discount) if options.tastes else None
    liking = (data.likes + 5 * data.likes.sum() / data.counts.sum() + 1e-6) / (data.counts + 5)
    appeal = liking**options.quality / (data.counts + _FEW) ** options.popularity_discount
    appeal = (appeal / appeal.max()).astype(np.float32)
    directions, years = data.catalogue.genre_directions, data.catalogue.years
    ages = np.log(years.max() + 3 - years, dtype=np.float32) / _ERA

    rows = gram_rows(data, settings, films, options.user_discount)
    for film, row in zip(films.tolist(), rows, strict=True):
        share = row / model["audience"][film]
        # Near 1, a share says more than its size: as odds, a sequel pulls clear of a mere hit.
        scores = _scaled(
            share / (1 - options.odds * np.minimum(share / model["strength"], 1)), film
        )
        # The fewer its raters, the less their shares say, and the more other evidence counts.
        thin = (_FEW / (int(data.counts[film]) + _FEW)) ** 0.5
        if taste:
            alike = np.maximum(taste["outputs"] @ taste["inputs"][film], 0)
            scores += options.tastes * thin * _scaled(alike, film)
        near = np.zeros(1, np.float32)
        if data.times is not None and options.sequence:
            near = _scaled(nearby(data, film), film)
            scores += options.sequence * thin * near
        # A film that half of all users rated has much the same audience as any hit, so its list
        # needs firmer steering.
        steering = 1 + options.hits * min(2 * float(data.counts[film]) / len(data.by_user), 1) ** 3
        if options.focus:
            usual = share.sum() * model["usual_share"] / np.maximum(share, 1e-12)
            scores *= np.maximum(1 - min(options.focus * steering, 1) * usual, _LEAST_KEPT)
        if years[film] and options.era:
            scores *= 1 + options.era * np.exp(-np.abs(ages - ages[film]))
        kinship = directions @ directions[film]
        scores = scores * appeal * (1 + options.genres * steering * kinship)
        if options.companions:
            bonus = _companions(row, model["audience"], (1 + kinship) ** 2 * (1 + near), film)
            scores = _scaled(scores, film) + options.companions * bonus
        yield scores + _FAINT * kinship


def _companions(
    row: np.ndarray, audiences: np.ndarray, likeness: np.ndarray, film: int
) -> np.ndarray:
    """Near 1 for the few films that go with this one above all, such as sequels; else near 0.

    It rests on the cosine of two audiences, less one rater's worth: a single one is chance.
    """
    close = np.maximum(row - 1, 0) / np.sqrt(audiences + 3) * likeness
    close[film] = 0
    return np.square(np.square(close / (close.max() or 1)))


def _audiences(data: Dataset, discount: float) -> Arrays:
    def build() -> Arrays:
        rows, people = data.by_film, data.by_user
        strength, weights = data.strength(rows.values), user_weights(data, discount)
        activity = people.sums(data.strength(people.values)).astype(np.float32)
        met = rows.sums(strength * (weights * activity)[rows.columns])
        found = {
            "audience": rows.sums(strength * weights[rows.columns]),
            "strength": rows.sums(strength) / np.maximum(data.counts, 1),
            "usual_share": met / max(met.sum(), 1e-9),  # of an average film's row
        }
        return {name: np.maximum(values, 1e-12, dtype=np.float32) for name, values in found.items()}

    return data.fitted("audiences", [discount], build)


def _tastes(data: Dataset, settings: Settings, discount: float) -> Arrays:
    def build() -> Arrays:
        return tastes(data, settings, _TASTE_FILMS, discount, _TASTE_RANK)

    return data.fitted("tastes", [discount, settings.seed], build)


def _scaled(scores: np.ndarray, query: int) -> np.ndarray:
    """Divides in place by one of the best scores, the query's own aside."""
    scores[query], place = 0, min(_YARDSTICK, len(scores))
    scores /= np.partition(scores, -place)[-place] or scores.max() or 1
    return scores
