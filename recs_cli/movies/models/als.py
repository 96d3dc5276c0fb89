"""Matrix factorisation for implicit feedback, by alternating least squares.

Hu, Koren and Volinsky, "Collaborative Filtering for Implicit Feedback Datasets" (2008), fitted by
the conjugate gradient steps of Takács, Pilászy and Tikk (2011).
"""

from itertools import pairwise

import numpy as np

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.threads import in_threads
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models.linear import tie_break
from recs_cli.movies.models.parts.interest import Interest
from recs_cli.movies.models.person_model import Because, PersonModel, Reasons
from recs_cli.movies.settings import Settings

_STEPS = 3
_RATINGS_AT_ONCE = 10_000


class Als(PersonModel, frozen=True):
    """Only the films' factors are kept. A person's are solved from their history when asked."""

    interest: Interest
    confidence: float
    factors: np.ndarray  # films by factors
    gram: np.ndarray  # of those, with the penalty added
    prior: np.ndarray  # decides between films that score alike

    def score(self, people: Histories) -> np.ndarray:
        pulls, inverses = self._systems(people.ratings)
        own = np.einsum("pfg,pg->pf", inverses, pulls.times(self.factors))
        return own @ self.factors.T + self.prior

    def reasons(self, people: Histories, lists: np.ndarray) -> Reasons:
        pulls, inverses = self._systems(people.ratings)
        shares = np.empty((len(pulls.values), lists.shape[1]), np.float32)
        targets = inverses @ self.factors[lists].transpose(0, 2, 1)
        for target, (start, stop) in zip(targets, pairwise(pulls.starts.tolist()), strict=True):
            shares[start:stop] = self.factors[pulls.columns[start:stop]] @ target
        return Reasons.by_largest(pulls, shares * pulls.values[:, None], Because.POPULAR)

    def _systems(self, ratings: SparseRows) -> tuple[SparseRows, np.ndarray]:
        """Each rating's pull on its person's factors, and the inverse of each person's system."""
        extra, pulls = _confidences(ratings, self.interest, self.confidence)
        systems = np.tile(self.gram, (len(ratings), 1, 1))
        for person, system in enumerate(systems):
            films, weights = extra.row(person)
            own = self.factors[films]
            system += (own.T * weights) @ own
        return pulls, np.linalg.inv(systems)


def fit(data: Dataset, settings: Settings) -> Als:
    return data.fitted("als", [settings.als, settings.seed], Als, lambda: _fit(data, settings))


def _fit(data: Dataset, settings: Settings) -> Als:
    options, interest = settings.als, Interest.of(data)
    rng, sides = np.random.default_rng(settings.seed), (data.by_user, data.by_film)
    users, films = (0.01 * rng.random((len(rows), options.factors), np.float32) for rows in sides)
    penalty = options.regularisation * np.eye(options.factors, dtype=np.float32)
    for _ in range(options.rounds):
        for rows, own, other in ((sides[0], users, films), (sides[1], films, users)):
            _improve(own, other, other.T @ other + penalty, rows, interest, settings)
    films[data.counts == 0] = 0
    gram = films.T @ films + penalty
    return Als(
        data.scale, data.film_count, interest, options.confidence, films, gram, tie_break(data)
    )


def _improve(
    own: np.ndarray,
    other: np.ndarray,
    gram: np.ndarray,
    rows: SparseRows,
    interest: Interest,
    settings: Settings,
) -> None:
    """Update one side's factors in place, with the other side's held still."""

    def improve(part: np.ndarray) -> None:
        extra, pulls = _confidences(rows.take(part), interest, settings.als.confidence)
        own[part] = _descend(own[part], other, gram, extra, pulls)

    load = (rows.starts[:-1] + np.arange(len(rows))) // _RATINGS_AT_ONCE
    parts = np.split(np.arange(len(rows)), np.flatnonzero(np.diff(load)) + 1)
    list(in_threads(improve, parts, settings))


def _confidences(
    ratings: SparseRows, interest: Interest, confidence: float
) -> tuple[SparseRows, SparseRows]:
    """Each rating's confidence above 1, and its confidence times its target.

    The target is 1, or for a dislike its negative weight.
    """
    weights = interest.weights(ratings.values)
    extra = confidence * np.abs(weights)
    targets = np.where(weights > 0, 1, weights)
    return ratings.with_values(extra), ratings.with_values((1 + extra) * targets)


def _descend(
    own: np.ndarray, other: np.ndarray, gram: np.ndarray, extra: SparseRows, pulls: SparseRows
) -> np.ndarray:
    """A few conjugate gradient steps on the least squares problem of every row at once."""
    theirs, owners, matrix = other[extra.columns], extra.entry_rows(), extra.sparse()

    def times(vectors: np.ndarray) -> np.ndarray:
        matrix.data = extra.values * np.einsum("ef,ef->e", theirs, vectors.take(owners, axis=0))
        return vectors @ gram + matrix @ other

    direction = residual = pulls.sparse() @ other - times(own)
    size = (residual**2).sum(axis=1, keepdims=True)
    for _ in range(_STEPS):
        image = times(direction)
        step = size / ((direction * image).sum(axis=1, keepdims=True) + 1e-20)
        own, residual = own + step * direction, residual - step * image
        before, size = size, (residual**2).sum(axis=1, keepdims=True)
        direction = residual + size / (before + 1e-20) * direction
    return own
