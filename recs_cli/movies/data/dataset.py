"""Ratings and films in memory, with what has been fitted to them."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Row
from recs_cli.movies.data.catalogue import Catalogue
from recs_cli.movies.data.content import Content
from recs_cli.movies.data.events import Events
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.data.pair_counts import PairCounts
from recs_cli.movies.data.scale import Moments, RatingScale
from recs_cli.storage.cache import cached_record, digest
from recs_cli.storage.packing import Record, unpack
from recs_cli.storage.texts import Texts

FILM_BITS = 20
_BITSETS_KEPT = 4096
MAX_FILMS = 1_000_000
MAX_USERS = 5_000_000
MAX_RATINGS = 100_000_000


class _Summary(NamedTuple):
    likes: np.ndarray
    means: np.ndarray
    moments: Moments


class _Array(NamedTuple):
    values: np.ndarray


class Saved(NamedTuple):
    """The fitted records of a model's file."""

    values: dict[str, Any]  # each record's fields, as `name/field`
    parameters: dict[str, str]  # by name, a digest of those that each was fitted with
    methods: list[str]  # that the records serve


class Dataset(Struct, frozen=True, eq=False, dict=True):
    """Users and films are numbered in the natural order of their ids, so ties break by id."""

    name: str
    simulated: bool
    catalogue: Catalogue
    user_ids: Texts
    by_user: SparseRows  # ratings, each user's in film order
    by_film: SparseRows  # the same ratings, a row a film
    times: np.ndarray | None  # Unix seconds, aligned with by_user
    graded: bool  # false when the data only says who watched what, and every rating is 1
    rating_range: tuple[float, float]  # the lowest and highest rating
    scale: RatingScale
    liked_from: float  # the least rating that is a like
    notes: list[str]
    key: str | None  # names these ratings in the cache; a training part has none
    progress: Progress = silent
    unmerged: Events | None = None  # the log, if a user has a film in it more than once
    read_content: Callable[[], Content] | None = None  # where files add to the catalogue
    saved: Saved | None = None  # if this comes from a model's file
    pair_counts: PairCounts | None = None  # only if that file has no histories
    min_people: int = 1  # a rule or sequence that fewer people share is left out
    _memory: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    def remembered(self, name: str, parameters: list[Any], build: Callable[[], Record]) -> Record:
        """What `build` gives, kept until it is asked for with other parameters.

        This is how the runs of a sweep share whatever the swept parameter does not touch.
        """
        kept = self._memory.get(name)
        if kept is None or kept[0] != parameters:
            kept = self._memory[name] = parameters, build()
        result: Record = kept[1]
        return result

    def fitted(
        self, name: str, parameters: list[Any], shape: type[Record], build: Callable[[], Record]
    ) -> Record:
        """`remembered`, for a record of this `shape`. For a whole data set it is cached too."""

        def with_progress() -> Record:
            self.progress(f"Fitting {name}", 0, None)
            return build()

        def from_cache() -> Record:
            if self.saved and name in self.saved.parameters:
                if self.saved.parameters[name] == digest(parameters):
                    return unpack(shape, self.saved.values, f"{name}/")
                self.need_histories(f"Fitting {name} with other parameters")
            key = [self.key, self.liked_from, parameters]
            return cached_record(f"movies/{name}", key, shape, with_progress)

        return self.remembered(name, parameters, build if self.key is None else from_cache)

    def fitted_array(
        self, name: str, parameters: list[Any], build: Callable[[], np.ndarray]
    ) -> np.ndarray:
        """`fitted`, for a single array."""
        return self.fitted(name, parameters, _Array, lambda: _Array(build())).values

    def only(self, kept: np.ndarray) -> "Dataset":
        """The same users and films, with just the marked entries of `by_user`."""
        if self.unmerged is not None:
            kept = kept[np.cumsum(self.unmerged.firsts()) - 1]
        return self.only_events(kept)

    def only_events(self, kept: np.ndarray) -> "Dataset":
        """The same users and films, with just the marked `events`, merged after the cut."""
        events = self.events.where(kept)
        merged = events if self.unmerged is None else events.merged(self.scale.amounts)
        return replace(
            self,
            by_user=merged.rows,
            by_film=merged.rows.transposed(),
            times=merged.times,
            unmerged=None if merged is events else events,
            key=None,
            progress=silent,
            _memory={},
        )

    @property
    def has_histories(self) -> bool:
        return self.pair_counts is None

    def need_histories(self, what: str) -> None:
        """Raises UsageError if this is a model that was saved without them."""
        if not self.has_histories:
            raise UsageError(
                f"{what} needs users' histories, and this model was saved without them. "
                "Use --data, or save the model again."
            )

    def describe(self) -> Row:
        """The `data` block of a report."""
        return {
            "name": self.name,
            "simulated": self.simulated,
            "users": len(self.by_user),
            "films": self.film_count,
            "ratings": int(self.by_film.starts[-1]),
        }

    @property
    def content(self) -> Content:
        """The films' people, tags and descriptions. Large files of tags are read only for this."""
        return self.fitted("content", [], Content, self.read_content or self._own_content)

    def _own_content(self) -> Content:
        return self.catalogue.content

    @property
    def events(self) -> Events:
        """The log before its repeats were merged: what a split must cut."""
        return Events(self.by_user, self.times) if self.unmerged is None else self.unmerged

    @property
    def histories(self) -> Histories:
        """Every user's ratings with their times."""
        return Histories(self.by_user, self.times)

    def shared_fans(self, film: int, other: int) -> int:
        """How many people like both films."""
        if self.pair_counts:
            return int(self.pair_counts.fans.row(film)[other])
        return (self._fans(film) & self._fans(other)).bit_count()

    def shared_raters(self, film: int, other: int) -> int:
        """How many people rated both films."""
        if self.pair_counts:
            return int(self.pair_counts.raters.row(film)[other])
        first, second = (self.by_film.row(each)[0] for each in (film, other))
        return len(np.intersect1d(first, second, assume_unique=True))

    @cached_property
    def _fans(self) -> Callable[[int], int]:
        """Gives a film's fans as a bitset."""
        by_film, users, liked_from = self.by_film, len(self.by_user), self.liked_from

        @lru_cache(_BITSETS_KEPT)
        def bitset(film: int) -> int:
            raters, ratings = by_film.row(film)
            flags = np.zeros(users, bool)
            flags[raters] = ratings >= liked_from
            return int.from_bytes(np.packbits(flags).tobytes())

        return bitset

    @property
    def film_count(self) -> int:
        return len(self.by_film)

    @property
    def counts(self) -> np.ndarray:
        """Each film's number of ratings."""
        return self.by_film.lengths

    @cached_property
    def count_range(self) -> int:
        return max(int(np.ptp(self.counts)), 1)

    @property
    def likes(self) -> np.ndarray:
        """Each film's number of fans."""
        return self._summary.likes

    @property
    def means(self) -> np.ndarray:
        """Each film's mean rating, or NaN."""
        return self._summary.means

    @property
    def moments(self) -> Moments:
        return self._summary.moments

    @cached_property
    def _summary(self) -> _Summary:
        def build() -> _Summary:
            rows, counts = self.by_film, self.counts
            totals = rows.sums(rows.values)
            return _Summary(
                likes=rows.sums(rows.values >= self.liked_from).astype(np.int64),
                means=totals / np.where(counts, counts, np.nan),
                moments=Moments(
                    float(totals.sum() / counts.sum()), float(rows.values.std()) or 1.0
                ),
            )

        return self.fitted("summary", [], _Summary, build)


def most_rated(counts: np.ndarray, limit: int) -> np.ndarray:
    """Up to `limit` of the films with most ratings, in id order."""
    order = np.argsort(-counts, kind="stable")[:limit]
    return np.sort(order[counts[order] > 0])
