"""The film-to-film model: what the audience of one film goes on to like.

It starts from the confidence of the rule "this film, so that one", with no thresholds, and
corrects it for heavy raters, for blockbusters, and for films that many see but few like. Films
that people rate at about the same time as the query add to it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.interface import FilmModel, Mapper
from recs_cli.movies.models.parts.cooccurrence import Cooccurrence, user_weights
from recs_cli.movies.models.parts.transitions import Timeline, timeline
from recs_cli.movies.settings import Fans, Settings

_FEW = 10  # ratings added to a count, so that a film with two or three does not look special
_TIE_BREAK = 1e-7  # genres alone order the films that share no rater with the query
_SCALING_RANK = 5  # the place whose score puts several kinds of evidence on one scale


class Audiences(NamedTuple):
    """Who rates each film."""

    size: np.ndarray  # the sum of its ratings' strengths, with heavy raters discounted
    strength: np.ndarray  # the mean strength of its ratings


class FansModel(FilmModel, frozen=True):
    """Scores a film by the share of the query's audience that rated it."""

    options: dict[str, float]  # the method's block of the settings
    together: Cooccurrence
    audiences: Audiences
    timeline: Timeline | None
    appeal: np.ndarray  # each film's share of likes, discounted for popularity; at most 1
    genre_directions: np.ndarray  # films by genres, each row of length 1

    def film_rows(self, films: np.ndarray, mapper: Mapper = map) -> Iterator[np.ndarray]:
        options, audiences = Fans(**self.options), self.audiences
        counts, directions = self.together.by_film.lengths, self.genre_directions
        for film, row in zip(films.tolist(), self.together.rows(films, mapper), strict=True):
            share = row / audiences.size[film]
            # Near 1, a share says more than its size: as odds, a sequel pulls clear of a mere hit.
            scores = _scaled(
                share / (1 - options.odds * np.minimum(share / audiences.strength, 1)), film
            )
            if self.timeline is not None:
                # The fewer its raters, the less their shares say, and the more the sequences count.
                scarcity = (_FEW / (int(counts[film]) + _FEW)) ** 0.5
                scores += options.sequence * scarcity * _scaled(self.timeline.nearby(film), film)
            genre_cosine = directions @ directions[film]
            scores = scores * self.appeal * (1 + options.genres * genre_cosine)
            yield scores + _TIE_BREAK * genre_cosine


def fit(data: Dataset, settings: Settings) -> FansModel:
    options = settings.fans
    liking = (data.likes + 5 * data.likes.sum() / data.counts.sum() + 1e-6) / (data.counts + 5)
    appeal = liking**options.quality / (data.counts + _FEW) ** options.popularity_discount
    return FansModel(
        options=asdict(options),
        together=Cooccurrence.of(data, options.user_discount),
        audiences=_audiences(data, options.user_discount),
        timeline=timeline(data) if data.times is not None and options.sequence else None,
        appeal=(appeal / appeal.max()).astype(np.float32),
        genre_directions=data.catalogue.genre_directions,
    )


def _audiences(data: Dataset, discount: float) -> Audiences:
    def build() -> Audiences:
        rows = data.by_film
        strength, weights = data.scale.strength(rows.values), user_weights(data.by_user, discount)
        size = rows.sums(strength * weights[rows.columns])
        found = size, rows.sums(strength) / np.maximum(data.counts, 1)
        return Audiences(*(np.maximum(values, 1e-12, dtype=np.float32) for values in found))

    return data.fitted("audiences", [discount], Audiences, build)


def _scaled(scores: np.ndarray, query: int) -> np.ndarray:
    """Divides in place by one of the best scores, the query's own aside."""
    scores[query], place = 0, min(_SCALING_RANK, len(scores))
    scores /= np.partition(scores, -place)[-place] or scores.max() or 1
    return scores
