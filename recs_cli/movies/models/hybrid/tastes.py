"""Where each film stands among people's tastes: an SVD of the ratings, which content completes."""

from functools import partial
from operator import call
from typing import Any

import numpy as np

from recs_cli.core.maths.sparse import SparseRows, blocks
from recs_cli.core.maths.vectors import unit
from recs_cli.core.threads import in_threads, serial_blas
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.hybrid.terms import AllTerms, all_terms
from recs_cli.movies.settings import Settings

RANK = 64
_ROUNDS = 3
_DENSE_CELLS = 8_000_000  # up to here, dense products take less time than importing SciPy


def trust(counts: np.ndarray, few: float) -> np.ndarray:
    """How far a film's own ratings can be believed: 0 with none, and a half with `few`."""
    return (counts / (counts + few)).astype(np.float32)


def tastes(data: Dataset, settings: Settings) -> np.ndarray:
    """A vector for each film. It is of length 1 for a much-rated film, and shorter when unsure.

    The fewer ratings a film has, the more of its vector is that of the films with its content.
    """
    few, seed = settings.likeness.few_ratings, settings.seed

    def build() -> np.ndarray:
        with serial_blas:
            # The SVD is BLAS's work and the terms are Python's, so they run side by side.
            jobs: list[Any] = [partial(_from_ratings, data, seed), partial(all_terms, data)]
            directions, terms = in_threads(call, jobs, settings)
            own, sure = unit(directions), trust(data.counts, few)[:, None]
            expected = _from_content(data, terms, own, sure)
        return rounded(sure * own + (1 - sure) * expected)

    return data.fitted_array("film-tastes", [few, seed], build)


def rounded(vectors: np.ndarray) -> np.ndarray:
    """In steps of 1/1024. Dot products are then exact, so a batch ties films as one query does."""
    return (np.round(vectors * 1024) / 1024).astype(np.float32)


def _from_ratings(data: Dataset, seed: int) -> np.ndarray:
    """The films' side of a truncated SVD, times the singular values."""
    from recs_cli.movies.models.parts.svd import leading

    rows = data.by_user.with_values(data.scale.strength(data.by_user.values))
    matrix = rows.dense() if len(rows) * rows.width <= _DENSE_CELLS else rows.sparse()
    few_users = len(rows) < rows.width  # the shorter side is the cheaper to work on
    wide = matrix if few_users else matrix.T
    squares, vectors = leading(
        lambda basis: wide @ (wide.T @ basis), wide.shape[0], RANK, _ROUNDS, seed
    )
    return matrix.T @ vectors if few_users else vectors * np.sqrt(squares)


def _from_content(data: Dataset, terms: AllTerms, own: np.ndarray, sure: np.ndarray) -> np.ndarray:
    """A ridge regression on genres and decades, plus the residuals of films with the same terms."""
    films = data.catalogue
    decades = films.years // 10
    traits = np.hstack(
        (films.genre_directions, decades[:, None] == np.flatnonzero(np.bincount(decades)))
    )
    gram = traits.T @ (traits * sure) + np.eye(traits.shape[1], dtype=np.float32)
    expected = traits @ np.linalg.solve(gram, traits.T @ (own * sure))
    left = (own - expected) * sure
    for kind in terms:
        if len(kind.names):
            evidence = _product(kind.by_term, np.hstack((left, sure)))
            means = evidence[:, :-1] / (evidence[:, -1:] + 1)
            expected += _product(kind.by_film.with_values(kind.by_film.values**2), means)
    return expected / np.maximum(np.linalg.norm(expected, axis=1, keepdims=True), 1)


def _product(rows: SparseRows, matrix: np.ndarray) -> np.ndarray:
    """`rows @ matrix` without SciPy, whose import would take longer."""
    product = np.zeros((len(rows), matrix.shape[1]), np.float32)
    for chosen in blocks(np.flatnonzero(rows.lengths), 4096):
        part = rows.take(chosen)
        added = matrix[part.columns] * part.values[:, None]
        product[chosen] = np.add.reduceat(added, part.starts[:-1])
    return product
