"""How much each two films are rated by the same people: X'X, for X the ratings' strengths."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from msgspec import Struct

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.threads import in_threads
from recs_cli.movies.data.dataset import Dataset, most_rated
from recs_cli.movies.data.scale import RatingScale
from recs_cli.movies.models.interface import Mapper
from recs_cli.movies.models.parts.gram import gram_rows, whole_gram
from recs_cli.movies.settings import Settings
from recs_cli.storage.cache import cached

_WORTH_BLOCKS = 5_000_000  # products; fewer than this don't repay SciPy's import
_WORTH_CACHING = 1_000_000


class Cooccurrence(Struct, frozen=True, eq=False):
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
            yield from gram_rows(self.weighted(), counts, films, mapper)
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


def head_gram(
    data: Dataset, settings: Settings, films: int, discount: float
) -> tuple[np.ndarray, np.ndarray]:
    """The most-rated films (the head), and X'X among them."""

    def build() -> tuple[np.ndarray, np.ndarray]:
        head = most_rated(data.counts, films)
        matrix = Cooccurrence.of(data, discount).weighted()
        return head, whole_gram(matrix.select_columns(head), partial(in_threads, settings=settings))

    return data.remembered(f"gram {discount > 0}", [films, discount], build)
