"""EASE, bounded so that it fits any catalogue.

Steck, "Embarrassingly Shallow Autoencoders for Sparse Data" (2019). The model is exact among the
most-rated films. A pair with a rarer film gets its weight from a low-rank model of tastes, so
that film can still be asked about and recommended.
"""

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.ease import ease_weights
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.dataset import Arrays, Dataset
from recs_cli.movies.models.linear import Linear
from recs_cli.movies.models.parts.cooccurrence import dense_gram, weighted
from recs_cli.movies.models.parts.svd import leading
from recs_cli.movies.settings import Settings

_ROUNDS = 10


def fit(data: Dataset, settings: Settings) -> Linear:
    options = settings.ease

    def build() -> Arrays:
        head, gram = head_gram(data, settings, options.films, discount=0)
        arrays = {"head": head, "dense": exact_weights(gram, options.regularisation)}
        if len(head) < np.count_nonzero(data.counts):
            arrays |= tastes(data, settings, options.films, 0, options.rank)
            arrays["dense"] -= arrays["inputs"][head] @ arrays["outputs"][head].T
        return arrays

    return Linear(data, data.fitted("ease", [options, settings.seed], build))


def head_gram(
    data: Dataset, settings: Settings, films: int, discount: float
) -> tuple[np.ndarray, np.ndarray]:
    """The most-rated films, and X'X among them."""

    def build() -> Arrays:
        head = data.most_rated(films)
        return {
            "head": head,
            "gram": dense_gram(weighted(data, discount).select_columns(head), settings),
        }

    found = data.remembered(f"gram {discount > 0}", [films, discount], build)
    return found["head"], found["gram"]


def exact_weights(gram: np.ndarray, regularisation: float | np.ndarray) -> np.ndarray:
    try:
        return ease_weights(gram, regularisation)
    except np.linalg.LinAlgError:
        raise UsageError("The regularisation is too small for these ratings. Raise it.") from None


def tastes(data: Dataset, settings: Settings, films: int, discount: float, rank: int) -> Arrays:
    """A truncated SVD of the ratings, as the `inputs` and `outputs` of a linear model.

    Popularity is damped first, and later directions fade out rather than stop at a cut.
    """

    def build() -> Arrays:
        head, gram = head_gram(data, settings, films, discount)
        matrix = weighted(data, discount)
        energy = np.bincount(matrix.columns, matrix.values**2, data.film_count)
        scale = ((energy + 5) ** 0.25).astype(np.float32)[:, None]
        damped = gram / scale[head] / scale[head].T
        values, vectors = leading(damped.__matmul__, len(head), rank, _ROUNDS, settings.seed)
        directions = _extended(matrix, head, vectors / scale[head]) / values / scale
        fading = (1 - np.arange(len(values), dtype=np.float32) / rank) ** 2
        return {"inputs": directions / scale * fading, "outputs": directions * scale}

    return data.remembered(f"tastes {discount > 0}", [films, discount, rank, settings.seed], build)


def _extended(matrix: SparseRows, head: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Nyström's extension: every film is placed by where its raters stand among the head's."""
    padded = np.zeros((matrix.width, vectors.shape[1]), np.float32)
    padded[head] = vectors
    sparse = matrix.sparse()
    return sparse.T @ (sparse @ padded)
