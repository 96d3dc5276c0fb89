"""How many people like both a film and each other film."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from msgspec import Struct

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.pair_counts import PairCounts
from recs_cli.movies.data.scale import RatingScale
from recs_cli.movies.models.interface import Mapper
from recs_cli.movies.models.parts.cooccurrence import Cooccurrence
from recs_cli.storage.cache import cached

_WORTH_CACHING = 1_000_000  # ratings to go through for one film


class SharedFans(Struct, frozen=True, eq=False):
    """The counts are kept as the ratings that they come from: all would not fit in memory."""

    by_user: SparseRows
    by_film: SparseRows
    liked_from: float
    key: str | None  # names the ratings in the cache, where costly rows are kept
    counted: PairCounts | None = None  # in a saved model, in place of the ratings

    def rows(self, films: np.ndarray, mapper: Mapper = map) -> Iterator[np.ndarray]:
        """The counts for each of `films`, in turn."""
        if self.counted:
            yield from (self.counted.fans.row(film).astype(np.float32) for film in films)
            return
        work = [int(self.by_user.lengths[self._fans(film)].sum()) for film in films[:100]]
        if len(films) > 100 or (len(films) > 1 and sum(work) > 10 * len(self.by_user.columns)):
            by_user, by_film = self._likes(self.by_user), self._likes(self.by_film)
            yield from Cooccurrence(by_user, by_film, RatingScale(0, 1), 0, None).rows(
                films, mapper
            )
            return
        for film, size in zip(films.tolist(), work, strict=True):
            build = partial(self._count, film)
            if self.key and size > _WORTH_CACHING:
                yield cached("movies/shared-fans", [self.key, film, self.liked_from], build)["row"]
            else:
                yield build()["row"]

    def raters(self, film: int) -> np.ndarray:
        """How many people rated both this film and each other one, liked or not."""
        if self.counted:
            return self.counted.raters.row(film).astype(np.int64)
        theirs = self.by_user.take(self.by_film.row(film)[0])
        return np.bincount(theirs.columns, minlength=theirs.width)

    def _fans(self, film: int) -> np.ndarray:
        users, ratings = self.by_film.row(film)
        return users[ratings >= self.liked_from]

    def _count(self, film: int) -> dict[str, np.ndarray]:
        theirs = self.by_user.take(self._fans(film))
        liked = theirs.columns[theirs.values >= self.liked_from]
        return {"row": np.bincount(liked, minlength=theirs.width).astype(np.float32)}

    def _likes(self, ratings: SparseRows) -> SparseRows:
        likes = ratings.where(ratings.values >= self.liked_from)
        return likes.with_values(np.ones(len(likes.values), np.float32))
