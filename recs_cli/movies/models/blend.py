"""The default for a person: what they are likely to watch, times how much they would like it.

The first factor adds three linear models: EASE, a truncated SVD, and the films that people rate
next to one another in time. The second corrects it by the person's genres, by the opinions of
those who rate as they do, and by the film's own ratings and popularity.
"""

import numpy as np

from recs_cli.core.maths.sparse import SparseRows, positions
from recs_cli.movies.data.dataset import Arrays, Dataset
from recs_cli.movies.models.ease import exact_weights, head_gram, tastes
from recs_cli.movies.models.linear import Linear
from recs_cli.movies.models.parts.svd import column_directions, damping
from recs_cli.movies.models.parts.transitions import transitions
from recs_cli.movies.settings import Settings

_WEAKEST_LINK = 0.004  # outside the head, weaker transitions are mostly chance, and are many
_OPINION_RANK = 16
_OPINION_ROUNDS = 4
_PRIOR = 5  # ratings' worth of belief that a film or a person is average


class Blend(Linear):
    def scores(self, ratings: SparseRows) -> np.ndarray:
        arrays, data, scores = self.arrays, self.data, super().scores(ratings)
        strength = ratings.with_values(data.strength(ratings.values))
        usual = arrays["genre_shares"]
        genres = strength.times(data.catalogue.genre_directions) + _PRIOR * usual
        genres /= (strength.sums(strength.values)[:, None] + _PRIOR) * usual
        opinions = _opinions(_surprises(data, ratings, arrays["bias"]), arrays["opinion_inputs"])
        person = np.column_stack((np.ones(len(ratings)), np.log(genres + 0.05), opinions))
        factor = person.astype(np.float32) @ arrays["corrections"].T
        scores *= np.exp(np.minimum(factor, 20, out=factor), out=factor)
        return scores


def fit(data: Dataset, settings: Settings) -> Blend:
    key = [settings.blend, settings.seed]
    arrays = data.fitted("blend", key, lambda: _watching(data, settings) | _liking(data, settings))
    return Blend(data, arrays)


def _watching(data: Dataset, settings: Settings) -> Arrays:
    options = settings.blend
    head, gram = head_gram(data, settings, options.films, options.user_discount)
    taste = tastes(data, settings, options.films, options.user_discount, options.rank)

    def exact() -> Arrays:
        # A penalty that grows with popularity is what dropout does to a linear model (Steck, 2020).
        penalty = options.regularisation + options.dropout * gram.diagonal()
        return {"weights": exact_weights(gram, penalty)}

    key = [options.films, options.user_discount, options.regularisation, options.dropout]
    weights = data.remembered("blend ease", key, exact)["weights"]
    # Outside the head, the SVD stands in for EASE's share too.
    arrays = {
        "head": head,
        "dense": options.ease * (weights - taste["inputs"][head] @ taste["outputs"][head].T),
        "inputs": taste["inputs"] * (1 + options.ease),
        "outputs": taste["outputs"],
    }
    if data.times is not None and options.sequence:
        packed = data.remembered("sequence", [], lambda: transitions(data).pack("near"))
        near = SparseRows.unpack(packed, "near", data.film_count)
        arrays["dense"] += options.sequence * near.take(head).select_columns(head).dense()
        rare = positions(head, data.film_count) == len(head)
        links = near.where(
            (near.per_entry(rare) | rare[near.columns]) & (near.values > _WEAKEST_LINK)
        )
        if len(links.values):
            arrays |= links.with_values(options.sequence * links.values).pack("links")
    return arrays


def _liking(data: Dataset, settings: Settings) -> Arrays:
    options, counts, directions = settings.blend, data.counts, data.catalogue.genre_directions
    opinion = data.remembered(
        "opinions", [settings.seed], lambda: _fit_opinions(data, settings.seed)
    )
    constant = options.quality * opinion["bias"] - options.popularity_discount * np.log1p(counts)
    genres = directions / np.maximum(directions.sum(axis=1, keepdims=True), 1)
    corrections = (constant, options.genres * genres, options.opinion * opinion["outputs"])
    return {
        "bias": opinion["bias"],
        "genre_shares": counts @ directions / counts.sum() + 1e-6,
        "opinion_inputs": opinion["inputs"],
        "corrections": np.column_stack(corrections).astype(np.float32),
    }


def _fit_opinions(data: Dataset, seed: int) -> Arrays:
    """The main ways in which people disagree about films, and where each film stands on them."""
    rows, counts = data.by_user, data.counts
    bias = np.bincount(rows.columns, data.standardised(rows.values), data.film_count)
    bias = (bias / (counts + _PRIOR)).astype(np.float32)
    surprises = _surprises(data, rows, bias)
    film_scale, user_scale = (damping(n + 10, 0.25) for n in (counts, rows.lengths))
    damped = rows.with_values(
        surprises.values * film_scale[rows.columns] * rows.per_entry(user_scale)
    )
    inputs = (
        column_directions(damped, _OPINION_RANK, _OPINION_ROUNDS, seed)[1] * film_scale[:, None]
    )
    people = _opinions(surprises, inputs)
    typical = np.average(people**2, axis=0, weights=rows.lengths)
    # Each film's surprises, regressed on each direction alone.
    outputs = surprises.sparse().T @ people / (counts[:, None] + 30) / (typical + 1e-12)
    return {"bias": bias, "inputs": inputs, "outputs": outputs}


def _surprises(data: Dataset, ratings: SparseRows, bias: np.ndarray) -> SparseRows:
    """What is left of each rating after the film's and the person's usual level."""
    left = data.standardised(ratings.values) - bias[ratings.columns]
    level = (ratings.sums(left) / (ratings.lengths + _PRIOR)).astype(np.float32)
    return ratings.with_values(left - ratings.per_entry(level))


def _opinions(surprises: SparseRows, inputs: np.ndarray) -> np.ndarray:
    return surprises.times(inputs) * damping(surprises.lengths + 20, 0.5)[:, None]
