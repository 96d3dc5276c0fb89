"""The default for a person: what they are likely to watch, times how much they would like it.

The first factor adds three linear models: EASE, a truncated SVD, and the films that people rate
next to one another in time. The second corrects it by the person's genres, by the opinions of
those who rate as they do, and by the film's own ratings and popularity.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows, positions
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.data.scale import Moments
from recs_cli.movies.models.ease import exact_weights
from recs_cli.movies.models.linear import Dense, Linear, Weights
from recs_cli.movies.models.parts.cooccurrence import head_gram
from recs_cli.movies.models.parts.svd import column_directions, damping, tastes
from recs_cli.movies.models.parts.transitions import transitions
from recs_cli.movies.settings import Settings

_WEAKEST_LINK = 0.004  # outside the head, weaker transitions are mostly chance, and are many
_OPINION_RANK = 16
_OPINION_ROUNDS = 4
_PRIOR = 5  # ratings' worth of belief that a film or a person is average


class Liking(NamedTuple):
    """The second factor. Its logarithm is a person's traits times a film's `corrections`."""

    moments: Moments
    bias: np.ndarray  # how far each film's ratings lie above the mean, in standard deviations
    genre_shares: np.ndarray  # of all ratings
    opinion_inputs: np.ndarray  # films by opinions: turns a person's ratings into their opinions
    corrections: np.ndarray  # films by traits: a constant, the genres, then the opinions


@dataclass(frozen=True, eq=False)
class Blend(Linear):
    """A linear model of what a person watches, times how much they would like it."""

    liking: Liking

    def score(self, people: Histories) -> np.ndarray:
        liking, ratings, scores = self.liking, people.ratings, super().score(people)
        strength = ratings.with_values(self.scale.strength(ratings.values))
        usual = liking.genre_shares
        genres = strength.times(self.genre_directions) + _PRIOR * usual
        genres /= (strength.sums(strength.values)[:, None] + _PRIOR) * usual
        opinions = _opinions(
            _residuals(liking.moments, ratings, liking.bias), liking.opinion_inputs
        )
        person = np.column_stack((np.ones(len(ratings)), np.log(genres + 0.05), opinions))
        factor = person.astype(np.float32) @ liking.corrections.T
        scores *= np.exp(np.minimum(factor, 20, out=factor), out=factor)
        return scores


def fit(data: Dataset, settings: Settings) -> Blend:
    key = [settings.blend, settings.seed]
    weights = data.fitted("blend", key, Weights, lambda: _watching(data, settings))
    liking = data.fitted("liking", key, Liking, lambda: _liking(data, settings))
    return Blend(**vars(Linear.of(data, weights)), liking=liking)


def _watching(data: Dataset, settings: Settings) -> Weights:
    options = settings.blend
    head, gram = head_gram(data, settings, options.films, options.user_discount)
    taste = tastes(data, settings, options.films, options.user_discount, options.rank)

    def exact() -> np.ndarray:
        # A penalty that grows with popularity is what dropout does to a linear model (Steck, 2020).
        penalty = options.regularisation + options.dropout * gram.diagonal()
        return exact_weights(gram, penalty)

    key = [options.films, options.user_discount, options.regularisation, options.dropout]
    weights = data.remembered("blend ease", key, exact)
    # Outside the head, the SVD stands in for EASE's share too.
    dense = options.ease * (weights - taste.among(head))
    low_rank, links = taste._replace(inputs=taste.inputs * (1 + options.ease)), None
    if data.times is not None and options.sequence:
        near = data.remembered("sequence", [], lambda: transitions(data))
        dense += options.sequence * near.take(head).select_columns(head).dense()
        rare = positions(head, data.film_count) == len(head)
        strong = near.where(
            (near.per_entry(rare) | rare[near.columns]) & (near.values > _WEAKEST_LINK)
        )
        if len(strong.values):
            links = strong.with_values(options.sequence * strong.values)
    return Weights(Dense(head, dense), low_rank, links)


def _liking(data: Dataset, settings: Settings) -> Liking:
    options, counts, directions = settings.blend, data.counts, data.catalogue.genre_directions
    bias, inputs, outputs = data.remembered(
        "opinions", [settings.seed], lambda: _fit_opinions(data, settings.seed)
    )
    constant = options.quality * bias - options.popularity_discount * np.log1p(counts)
    genres = directions / np.maximum(directions.sum(axis=1, keepdims=True), 1)
    corrections = (constant, options.genres * genres, options.opinion * outputs)
    shares = counts @ directions / counts.sum() + 1e-6
    return Liking(
        data.moments, bias, shares, inputs, np.column_stack(corrections).astype(np.float32)
    )


def _fit_opinions(data: Dataset, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The main ways in which people disagree about films, and where each film stands on them."""
    rows, counts = data.by_user, data.counts
    bias = np.bincount(rows.columns, data.moments.standardised(rows.values), data.film_count)
    bias = (bias / (counts + _PRIOR)).astype(np.float32)
    residuals = _residuals(data.moments, rows, bias)
    film_scale, user_scale = (damping(n + 10, 0.25) for n in (counts, rows.lengths))
    damped = rows.with_values(
        residuals.values * film_scale[rows.columns] * rows.per_entry(user_scale)
    )
    inputs = (
        column_directions(damped, _OPINION_RANK, _OPINION_ROUNDS, seed)[1] * film_scale[:, None]
    )
    people = _opinions(residuals, inputs)
    typical = np.average(people**2, axis=0, weights=rows.lengths)
    # Each film's residuals, regressed on each direction alone.
    outputs = residuals.sparse().T @ people / (counts[:, None] + 30) / (typical + 1e-12)
    return bias, inputs, outputs


def _residuals(moments: Moments, ratings: SparseRows, bias: np.ndarray) -> SparseRows:
    """What is left of each rating after the film's and the person's usual level."""
    left = moments.standardised(ratings.values) - bias[ratings.columns]
    level = (ratings.sums(left) / (ratings.lengths + _PRIOR)).astype(np.float32)
    return ratings.with_values(left - ratings.per_entry(level))


def _opinions(residuals: SparseRows, inputs: np.ndarray) -> np.ndarray:
    return residuals.times(inputs) * damping(residuals.lengths + 20, 0.5)[:, None]
