"""The default for predicting a rating: Bayesian matrix factorisation with informed priors.

Variational inference as in Lim and Teh, "Variational Bayesian Approach to Movie Rating
Prediction" (2007). As in Agarwal and Chen, "Regression-based Latent Factor Models" (2009), each
prior mean is a regression on what else is known: which films a person chose to rate, who chose to
rate a film, and its genres and year.
"""

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec import Struct

from recs_cli.core.maths.factorisation import Factors
from recs_cli.core.maths.ranking import standardised
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.maths.vectors import unit
from recs_cli.core.threads import in_threads, serial_blas
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.parts.svd import column_directions, damping
from recs_cli.movies.models.ratings.mf import Factorised
from recs_cli.movies.settings import Settings

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SVD_ROUNDS = 6
_RATINGS_AT_ONCE = 125_000
_CELLS_AT_ONCE = 1_000_000  # of covariances


class _Part(NamedTuple):
    """Some users' or films' ratings: a job for one thread."""

    rows: slice
    ratings: "csr_array"  # standardised
    ones: "csr_array"  # in the same cells


class _Side(Struct):
    """Beliefs about all users, or all films. Entry 0 of a vector is the bias."""

    parts: list[_Part]
    rated: np.ndarray  # whether each has any rating
    traits: np.ndarray
    regression: np.ndarray  # turns the means into their coefficients on the traits
    mean: np.ndarray
    covariance: np.ndarray
    prior_variance: np.ndarray


def fit(data: Dataset, settings: Settings) -> Factorised:
    key = [settings.bayes, settings.seed]
    return Factorised(data.fitted("bayes", key, Factors, lambda: _infer(data, settings)))


@serial_blas
def _infer(data: Dataset, settings: Settings) -> Factors:
    options, rng = settings.bayes, np.random.default_rng(settings.seed)
    size = options.factors + 1
    sides = []
    for rows, traits in zip((data.by_user, data.by_film), _traits(data, settings), strict=True):
        known = traits * (rows.lengths > 0)[:, None]
        ridge = np.diag([1e-6] + [options.regularisation] * (traits.shape[1] - 1))
        sides.append(
            _Side(
                _parts(rows.with_values(data.moments.standardised(rows.values)), size),
                rows.lengths > 0,
                traits,
                np.linalg.solve(known.T @ known + ridge, known.T).astype(np.float32),
                rng.normal(0, 0.1, (len(rows), size)).astype(np.float32),
                np.zeros((len(rows), size, size), np.float32),
                np.full(size, 0.1, np.float32),
            )
        )
    users, films = sides
    for turn in range(options.rounds):
        data.progress("Fitting", turn, options.rounds)
        _update(users, films, settings)
        _update(films, users, settings)
    data.progress("Fitting", options.rounds, options.rounds)
    mean, spread = data.moments
    left, right = users.mean * spread, films.mean
    return Factors(mean, left[:, 0], right[:, 0] * spread, left[:, 1:], right[:, 1:])


def _parts(ratings: SparseRows, size: int) -> list[_Part]:
    load = np.cumsum(ratings.lengths / _RATINGS_AT_ONCE + size**2 / _CELLS_AT_ONCE).astype(int)
    cuts = [0, *(np.flatnonzero(np.diff(load)) + 1), len(ratings)]
    values, ones = ratings.sparse(), ratings.with_values(np.ones_like(ratings.values)).sparse()
    return [
        _Part(slice(*ends), values[slice(*ends)], ones[slice(*ends)]) for ends in pairwise(cuts)
    ]


def _update(side: _Side, other: _Side, settings: Settings) -> None:
    """The best beliefs about one side, given those about the other, and then its prior."""
    size, noise = other.mean.shape[1], settings.bayes.noise
    upper = np.triu_indices(size)
    # From this side, the other's bias is an offset, and this side's own bias multiplies 1.
    inputs = other.mean.copy()
    inputs[:, 0] = 1
    squares = inputs[:, upper[0]] * inputs[:, upper[1]]
    squares[:, size:] += other.covariance[:, upper[0][size:], upper[1][size:]]
    offsets = inputs * other.mean[:, :1]
    offsets[:, 1:] += other.covariance[:, 0, 1:]
    moments = np.hstack((offsets, squares))
    cell = np.zeros((size, size), int)
    cell[upper] = cell.T[upper] = size + np.arange(len(upper[0]))

    prior = side.traits @ (side.regression @ side.mean)

    def believe(part: _Part) -> tuple[np.ndarray, np.ndarray]:
        summed = part.ones @ moments
        covariance = np.linalg.inv(summed[:, cell] / noise + np.diag(1 / side.prior_variance))
        evidence = (part.ratings @ inputs - summed[:, :size]) / noise
        pull = evidence + prior[part.rows] / side.prior_variance
        return np.einsum("nij,nj->ni", covariance, pull), covariance

    for part, beliefs in zip(side.parts, in_threads(believe, side.parts, settings), strict=True):
        side.mean[part.rows], side.covariance[part.rows] = beliefs
    spread = (side.mean - prior) ** 2 + np.einsum("nii->ni", side.covariance)
    side.prior_variance = spread[side.rated].mean(axis=0) + np.float32(1e-6)


def _traits(data: Dataset, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """What is known of users and of films without looking at the value of any rating."""
    rows, films = data.by_user, data.catalogue
    chosen = rows.with_values(
        rows.per_entry(damping(rows.lengths + 1, 0.5))
        * damping(data.counts + 1, 0.25)[rows.columns]
    )
    values, vectors = column_directions(chosen, settings.bayes.traits, _SVD_ROUNDS, settings.seed)
    dated = films.years > 0
    years = np.where(dated, films.years, np.median(films.years[dated]) if dated.any() else 0)
    return (
        _design(unit(chosen.times(vectors)), np.log1p(rows.lengths)),
        _design(
            unit(vectors * np.sqrt(values)) * (data.counts > 0)[:, None],
            np.log1p(data.counts),
            films.genre_flags,
            np.log1p(years.max() - years),
        ),
    )


def _design(*columns: np.ndarray) -> np.ndarray:
    """A column of ones, then the given columns as z-scores."""
    table = standardised(np.column_stack(columns).astype(np.float64).T).T
    return np.column_stack((np.ones(len(table)), table)).astype(np.float32)
