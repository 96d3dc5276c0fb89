"""The film-by-film Gram matrix X'X, where X holds the strength of every rating.

A user with n ratings adds n² products, so most of the work is heavy users' ratings of popular
films. That corner is nearly dense and goes through BLAS. The rest is added up product by product.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from recs_cli.core.maths.sparse import SparseRows, blocks, positions
from recs_cli.core.threads import in_threads
from recs_cli.movies.data.dataset import Dataset, most_rated
from recs_cli.movies.data.scale import RatingScale
from recs_cli.movies.models.interface import Mapper
from recs_cli.movies.settings import Settings
from recs_cli.storage.cache import cached

_HEAD = 2000  # the popular films
_HEAD_CELLS = 80_000_000  # their columns are held whole, so a large catalogue has fewer
_HEAVY = 0.05  # the share of them from which a user is cheaper as a dense row
_COLUMNS_AT_ONCE = 100
_PRODUCTS_AT_ONCE = 1_000_000
_FILMS_AT_ONCE = 128
_WORTH_BLOCKS = 5_000_000  # products; fewer than this don't repay SciPy's import
_WORTH_CACHING = 1_000_000


@dataclass(frozen=True, eq=False)
class Cooccurrence:
    """X'X, kept as the ratings that it comes from: whole, it would not fit in memory."""

    by_user: SparseRows  # ratings, a row a user
    by_film: SparseRows  # the same, a row a film
    scale: RatingScale
    discount: float  # the exponent of `user_weights`
    key: str | None  # names the ratings in the cache, where costly rows are kept

    @classmethod
    def of(cls, data: Dataset, discount: float) -> "Cooccurrence":
        return cls(data.by_user, data.by_film, data.scale, discount, data.key)

    def weighted(self) -> SparseRows:
        """X, one row a user, scaled so that X'X counts each user with their weight."""
        rows = self.by_user
        strengths = self.scale.strength(rows.values)
        if self.discount:
            strengths *= rows.per_entry(user_weights(rows, self.discount / 2))
        return rows.with_values(strengths)

    def rows(self, films: np.ndarray, mapper: Mapper = map) -> Iterator[np.ndarray]:
        """The row of each of `films`, in turn."""
        counts, ratings = self.by_film.lengths, len(self.by_user.columns)
        products = counts[films] * (self.by_user.lengths**2).sum() / ratings
        if len(films) > 1 and products.sum() > max(_WORTH_BLOCKS, 3 * ratings):
            head = most_rated(counts, min(_HEAD, _HEAD_CELLS // len(counts)))
            yield from _many_rows(self.weighted(), head, films, mapper)
            return
        weights = user_weights(self.by_user, self.discount)
        for film, work in zip(films.tolist(), products, strict=True):
            build = partial(self._one_row, film, weights)
            if self.key and work > _WORTH_CACHING:
                yield cached("movies/row", [self.key, film, self.discount], build)["row"]
            else:
                yield build()["row"]

    def _one_row(self, film: int, weights: np.ndarray) -> dict[str, np.ndarray]:
        users, ratings = self.by_film.row(film)
        theirs, strength = self.by_user.take(users), self.scale.strength
        products = strength(theirs.values) * theirs.per_entry(strength(ratings) * weights[users])
        return {"row": np.bincount(theirs.columns, products, theirs.width).astype(np.float32)}


def user_weights(by_user: SparseRows, discount: float) -> np.ndarray:
    """Less weight for those who rate a lot: two of their films have less to do with each other."""
    lengths = by_user.lengths
    return (((lengths + 5) / (lengths.mean() + 5)) ** -discount).astype(np.float32)


def dense_gram(matrix: SparseRows, settings: Settings) -> np.ndarray:
    """X'X whole, for an X of a few thousand columns."""
    heavy = matrix.lengths >= _HEAVY * matrix.width
    gram = _by_blas(matrix, np.flatnonzero(heavy))
    light = matrix.take(np.flatnonzero(~heavy))
    products_of, spans = _by_products(light, np.arange(matrix.width))
    for films, rows in zip(spans, in_threads(products_of, spans, settings), strict=True):
        gram[films] += rows
    return gram


def head_gram(
    data: Dataset, settings: Settings, films: int, discount: float
) -> tuple[np.ndarray, np.ndarray]:
    """The most-rated films (the head), and X'X among them."""

    def build() -> tuple[np.ndarray, np.ndarray]:
        head = most_rated(data.counts, films)
        matrix = Cooccurrence.of(data, discount).weighted()
        return head, dense_gram(matrix.select_columns(head), settings)

    return data.remembered(f"gram {discount > 0}", [films, discount], build)


def _many_rows(
    matrix: SparseRows, head: np.ndarray, films: np.ndarray, mapper: Mapper
) -> Iterator[np.ndarray]:
    places = positions(head, matrix.width)
    in_head = (places < len(head))[matrix.columns]
    heavy = matrix.per_entry(matrix.sums(in_head) >= _HEAVY * len(head))
    corner = in_head & heavy
    popular = matrix.where(corner)
    popular = SparseRows(popular.starts, places[popular.columns], popular.values, len(head))
    strip = _head_columns(popular, matrix.where(heavy & ~in_head), head, mapper)
    rest = matrix.where(~corner)
    products_of, spans = _by_products(rest, films)

    def rows_of(chosen: np.ndarray) -> np.ndarray:
        rows, popular = products_of(chosen), places[chosen] < len(head)
        rows[popular] += strip.T[places[chosen[popular]]]
        for row, film in zip(np.flatnonzero(~popular), strip[chosen[~popular]], strict=True):
            rows[row][head] += film  # several times faster than one scattered addition
        return rows

    for rows in mapper(rows_of, spans):
        yield from rows


def _head_columns(
    popular: SparseRows, tail: SparseRows, head: np.ndarray, mapper: Mapper
) -> np.ndarray:
    """The head's columns of X'X, from heavy users' ratings of the head and of the other films."""
    users = np.flatnonzero(popular.lengths)
    # Taken user by user, the dense rows are read once and in order.
    others, by_film = tail.sparse()[users].T, popular.sparse()[users].tocsc()

    def against_tail(span: slice) -> np.ndarray:
        return others @ by_film[:, span].toarray(order="C")

    strip = np.empty((tail.width, len(head)), np.float32)
    spans = [slice(at, at + _COLUMNS_AT_ONCE) for at in range(0, len(head), _COLUMNS_AT_ONCE)]
    for span, part in zip(spans, mapper(against_tail, spans), strict=True):
        strip[:, span] = part
    strip[head] = _by_blas(popular, users, mapper)
    return strip


def _by_blas(matrix: SparseRows, users: np.ndarray, mapper: Mapper = map) -> np.ndarray:
    gram, sparse = np.zeros((matrix.width, matrix.width), np.float32), matrix.sparse()

    def gram_of(some: np.ndarray) -> np.ndarray:
        part = sparse[some].toarray()
        return part.T @ part

    for part in mapper(gram_of, list(blocks(users, min(matrix.width, 1000)))):
        gram += part
    return gram


def _by_products(
    matrix: SparseRows, films: np.ndarray
) -> tuple[Callable[[np.ndarray], np.ndarray], list[np.ndarray]]:
    """A function that gives rows of X'X, and `films` cut into jobs of about equal work.

    A film's row is its raters' rows laid end to end, and SciPy adds up repeated columns when it
    makes that dense. This takes a third of the time of its sparse product.
    """
    by_film, sparse = matrix.transposed(), matrix.sparse()

    def rows_of(chosen: np.ndarray) -> np.ndarray:
        raters = by_film.take(chosen)
        theirs = sparse[raters.columns]
        theirs.data *= np.repeat(raters.values, np.diff(theirs.indptr))
        joined = SparseRows(theirs.indptr[raters.starts], theirs.indices, theirs.data, matrix.width)
        return joined.sparse().toarray()

    products = by_film.sums(matrix.lengths.astype(np.int32)[by_film.columns])[films]
    load = np.cumsum(products / _PRODUCTS_AT_ONCE + 1 / _FILMS_AT_ONCE).astype(int)
    return rows_of, np.split(films, np.flatnonzero(np.diff(load)) + 1)
