"""Training and test parts. A training part is a data set of its own, with no test rating in it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.evaluation.splits import fold_numbers, hold_out, places_in_group
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.progress import Progress, silent
from recs_cli.core.text import counted
from recs_cli.movies.data import loading
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.readers import discovery
from recs_cli.movies.settings import Settings
from recs_cli.storage.cache import digest
from recs_cli.storage.datasets.locate import locate
from recs_cli.storage.sources import Source

VALIDATION_SHARE = 0.2
NEVER_TESTED = 0


@dataclass(frozen=True)
class Split:
    """Ratings to learn from, and ratings to be scored on."""

    train: Dataset
    test: SparseRows  # one row a user, like train.by_user

    @classmethod
    def of(cls, data: Dataset, tested: np.ndarray) -> "Split":
        if tested.all() or not tested.any():
            raise DataError(f"{data.name} has too few ratings to split into training and test.")
        return cls(data.only(~tested), data.by_user.where(tested))

    @cached_property
    def relevant(self) -> SparseRows:
        """The test ratings that are likes."""
        return self.test.where(self.test.values >= self.train.liked_from)


@dataclass(frozen=True)
class Folds:
    """A data set, and the fold (from 1) in which each of its ratings is test data."""

    data: Dataset
    kind: str
    numbers: np.ndarray  # aligned with data.by_user
    count: int
    seed: int
    key: str  # the same only for the same folds of the same ratings
    _made: dict[tuple[int, bool], Split] = field(default_factory=dict, repr=False)

    def scored(self, max_ratings: int) -> list[int]:
        """The first folds, until they hold `max_ratings` test ratings."""
        each = max(len(self.numbers) // self.count, 1)
        return list(range(1, min(self.count, -(-max_ratings // each)) + 1))

    def split(self, fold: int, validation: bool = False) -> Split:
        """One fold; or for `validation`, a split of that fold's training part alone."""
        if (fold, validation) not in self._made:
            data, tested = self.data, self.numbers == fold
            if validation:
                data = data.only(~tested)
                tested = _validation(data, self.kind, self.seed)
            self._made[fold, validation] = Split.of(data, tested)
        return self._made[fold, validation]


def make_folds(settings: Settings, progress: Progress = silent) -> Folds:
    """Load the data, and cut it as `settings.evaluate` says."""
    options, seed = settings.evaluate, settings.seed
    if options.train or options.test:
        if options.split:
            raise UsageError("--train and --test are a split already. Leave out --split.")
        data, tested = loading.load_pair(settings, progress)
        return Folds(data, "files", tested, 1, seed, digest([data.key, data.liked_from, seed]))

    data = loading.load(settings, progress)
    tests = discovery.official_tests(locate(settings.data, settings.system).path)
    kind = options.split or ("official" if tests else "kfold")
    if kind == "official" and not tests:
        raise UsageError(
            f"{data.name} has no official split (u1.test to u5.test). Use --split kfold or time."
        )
    if kind == "time" and data.times is None:
        raise UsageError(f"--split time needs times, and {data.name} has none. Use --split kfold.")

    def build() -> np.ndarray:
        if kind == "official":
            return _official(data, tests, settings)
        if kind == "kfold":
            numbers = fold_numbers(len(data.by_user.values), options.folds, seed) + 1
        else:
            numbers = _latest(data, options.test_share if kind == "time" else 0, seed)
        return numbers.astype(np.int8)

    official = [loading.identity(test) for test in tests if kind == "official"]
    key = [kind, options.folds, options.test_share, seed, official]
    numbers = data.fitted_array("folds", key, build)
    count = {"official": len(tests), "kfold": options.folds}.get(kind, 1)
    return Folds(data, kind, numbers, count, seed, digest([data.key, data.liked_from, key]))


def _latest(data: Dataset, share: float, seed: int) -> np.ndarray:
    """That share of each user's ratings, the last made: at least one, and never all.

    Ratings with the same time, or with none, are taken in a seeded order.
    """
    rows = data.by_user
    order = np.random.default_rng(seed).random(len(rows.values))
    if data.times is not None:
        order += data.times - data.times.min()
    wanted = np.minimum(np.maximum(np.round(rows.lengths * share), 1), rows.lengths - 1)
    return places_in_group(rows.entry_rows(), -order) < rows.per_entry(wanted)


def _validation(data: Dataset, kind: str, seed: int) -> np.ndarray:
    """Cut as the test part was, so that what wins here is what would win there."""
    if kind in ("time", "leave-one-out"):
        return _latest(data, VALIDATION_SHARE if kind == "time" else 0, seed)
    return hold_out(data.by_user.entry_rows(), VALIDATION_SHARE, seed)


def _official(data: Dataset, tests: list[Source], settings: Settings) -> np.ndarray:
    from recs_cli.movies.readers.ratings import SCHEMA
    from recs_cli.storage.tables.lists import positions_of
    from recs_cli.storage.tables.reader import read_table

    cells = data.by_user.entry_rows() * np.int64(data.film_count) + data.by_user.columns
    numbers = np.full(len(cells), NEVER_TESTED, np.int8)
    for fold, source in enumerate(tests, 1):
        table = read_table(source, SCHEMA, settings)
        users = positions_of(table, "user", data.user_ids)
        films = positions_of(table, "item", data.catalogue.ids)
        wanted = np.where(films < 0, -1, users * np.int64(data.film_count) + films)
        if unknown := int((~np.isin(wanted, cells)).sum()):
            raise DataError(
                f"{source.name} has {counted(unknown, 'rating')} that {data.name} lacks. "
                "Use --split kfold, or --train and --test."
            )
        numbers[np.searchsorted(cells, wanted)] = fold
    return numbers
