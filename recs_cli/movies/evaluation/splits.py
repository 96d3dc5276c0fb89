"""Training and test parts. A training part is a data set of its own, with no test event in it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.evaluation.splits import fold_numbers
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.progress import Progress, silent
from recs_cli.core.text import counted
from recs_cli.movies.data import cuts, loading
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.scale import usual_scale
from recs_cli.movies.readers import discovery
from recs_cli.movies.settings import Settings
from recs_cli.storage.cache import digest
from recs_cli.storage.datasets.locate import locate
from recs_cli.storage.sources import Source

NEVER_TESTED = 0
_USUAL_FOLDS = 5
_MOST_CUTS = 100


class Split(Struct, frozen=True, dict=True):
    """Ratings to learn from, and ratings to be scored on."""

    train: Dataset
    test: SparseRows  # one row a user, like train.by_user

    @classmethod
    def of(cls, data: Dataset, trained: np.ndarray, tested: np.ndarray, again: bool) -> "Split":
        """From marks on `data.events`. Repeats are merged inside each part.

        Unless films may be recommended `again`, what a user has in training is no test of them.
        """
        if not trained.any() or not tested.any():
            raise DataError(f"{data.name} has too few ratings to split into training and test.")
        train, test = data.only_events(trained), data.only_events(tested).by_user
        if data.unmerged is not None and not again:
            test = test.where(~np.isin(cuts.cell_numbers(test), cuts.cell_numbers(train.by_user)))
            if not len(test.values):
                raise DataError(
                    "Every test event repeats a film that its user has in training. "
                    "Add --include-seen to recommend films again."
                )
        return cls(train, test)

    @cached_property
    def relevant(self) -> SparseRows:
        """The test ratings that are likes."""
        return self.test.where(self.test.values >= self.train.liked_from)


class Folds(Struct, frozen=True):
    """A data set, and the fold (from 1) in which each of its events is test data."""

    data: Dataset
    kind: str
    cut: cuts.Cut  # how to validate, so that what wins there is what would win on the test
    numbers: np.ndarray  # aligned with data.events
    count: int
    seed: int
    again: bool  # whether seen films may be recommended
    key: str  # the same only for the same folds of the same ratings
    liked_from: float | None  # as the settings give it
    moments: Sequence[int] = ()  # where each fold of a future split begins
    _made: dict[tuple[int, bool], Split] = field(default_factory=dict)

    def scored(self, max_ratings: int) -> list[int]:
        """The first folds, until they hold `max_ratings` test ratings."""
        each = max(int(np.count_nonzero(self.numbers)) // self.count, 1)
        return list(range(1, min(self.count, -(-max_ratings // each)) + 1))

    def parts(self, fold: int) -> tuple[np.ndarray, np.ndarray]:
        """Marks one fold's training events and its test events."""
        tested = self.numbers == fold
        return self.numbers < fold if self.kind == "future" else ~tested, tested

    def split(self, fold: int, validation: bool = False) -> Split:
        """One fold; or for `validation`, a split of that fold's training part alone."""
        if (fold, validation) not in self._made:
            data, (trained, tested) = self.data, self.parts(fold)
            if validation:
                data = data.only_events(trained)
                tested = cuts.held_out(data, self.cut, self.seed)
                trained = ~tested
            split = Split.of(data, trained, tested, self.again)
            self._made[fold, validation] = replace(split, train=self._rescaled(split.train))
        return self._made[fold, validation]

    def _rescaled(self, train: Dataset) -> Dataset:
        """Amounts get their scale from their percentiles, which the test part must not move."""
        if not train.scale.amounts:
            return train
        scale, usual_like = usual_scale(train.by_user.values, amounts=True)
        liked_from = usual_like if self.liked_from is None else self.liked_from
        return replace(train, scale=scale, liked_from=liked_from)


def make_folds(settings: Settings, progress: Progress = silent) -> Folds:
    """Load the data, and cut it as `settings.evaluate` says."""
    options, seed, again = settings.evaluate, settings.seed, settings.include_seen
    liked_from = settings.liked_from
    if options.train or options.test:
        if options.split or options.cut:
            option = "--split" if options.split else "--cut"
            raise UsageError(f"--train and --test are a split already. Leave out {option}.")
        data, tested = loading.load_pair(settings, progress)
        name = digest([data.key, liked_from, seed, again])
        return Folds(data, "files", _cut_of(data, tested), tested, 1, seed, again, name, liked_from)

    data = loading.load(settings, progress)
    tests = discovery.official_tests(locate(settings.data, settings.system).path)
    kind = _kind(data, settings, bool(tests))
    moments = _moments(data, settings) if kind == "future" else []
    folds = options.folds or _USUAL_FOLDS

    def build() -> np.ndarray:
        if kind == "future":
            assert data.events.times is not None
            return np.searchsorted(moments, data.events.times, "right").astype(np.int8)
        if kind in ("time", "leave-one-out"):
            share = options.test_share if kind == "time" else 0
            return cuts.latest_of_each(data, share, seed).astype(np.int8)
        if kind == "official":
            numbers = _official(data, tests, settings)
        else:
            numbers = (fold_numbers(len(data.by_user.values), folds, seed) + 1).astype(np.int8)
        # A user's repeats of one film stay together, or the test would be in training too.
        return numbers if data.unmerged is None else numbers[np.cumsum(data.events.firsts()) - 1]

    official = [loading.identity(test) for test in tests if kind == "official"]
    key = [kind, folds, options.test_share, seed, official, moments]
    numbers = data.fitted_array("folds", key, build)
    count = {"official": len(tests), "kfold": folds, "future": len(moments)}.get(kind, 1)
    cut: cuts.Cut = "random" if kind in ("official", "kfold") else kind  # type: ignore[assignment]
    name = digest([data.key, liked_from, key, again])
    return Folds(data, kind, cut, numbers, count, seed, again, name, liked_from, moments)


def cut_text(moment: int) -> str:
    """A cut as `--cut` takes it."""
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%S")
    return str(moment)


def _kind(data: Dataset, settings: Settings, has_official: bool) -> str:
    options = settings.evaluate
    if options.cut and options.split not in (None, "future"):
        raise UsageError(f"--cut goes with --split future, not {options.split}.")
    usual = "kfold" if options.folds or cuts.usual_cut(data) == "random" else cuts.usual_cut(data)
    kind = options.split or ("future" if options.cut else "official" if has_official else usual)
    if kind == "official" and not has_official:
        raise UsageError(
            f"{data.name} has no official split (u1.test to u5.test). Use --split kfold or time."
        )
    if kind in ("time", "future") and data.times is None:
        raise UsageError(
            f"--split {kind} needs times, and {data.name} has none. Use --split kfold."
        )
    return kind


def _moments(data: Dataset, settings: Settings) -> list[int]:
    """The cuts of a future split. Several `folds` share out equally what follows a single cut."""
    options, times = settings.evaluate, data.events.times
    assert times is not None
    moments = sorted({_moment(times, text) for text in options.cut or [str(1 - cuts.FUTURE_SHARE)]})
    if len(moments) > _MOST_CUTS:
        raise UsageError(f"An evaluation takes up to {_MOST_CUTS} cuts.")
    if options.folds and len(moments) == 1:
        shares = np.linspace(np.mean(times < moments[0]), 1, options.folds, endpoint=False)
        moments = sorted({*moments, *(cuts.moment_at(times, share) for share in shares[1:])})
    for start, stop in zip([-np.inf, *moments], [*moments, np.inf], strict=True):
        if not ((times >= start) & (times < stop)).any():
            first, last = (cut_text(int(each)) for each in (times.min(), times.max()))
            raise UsageError(
                f"A cut leaves no ratings on one side. {data.name} runs from {first} to {last}."
            )
    return moments


def _moment(times: np.ndarray, text: str) -> int:
    """A share of the events (0.9 or 90%), a date, a year or a Unix time, in Unix seconds."""
    with suppress(ValueError, OverflowError):
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < number < 1:
            return cuts.moment_at(times, number)
        if times.min() < number <= times.max():
            return int(number)
    for date in (text, f"{text}-01", f"{text}-01-01"):
        with suppress(ValueError):
            moment = datetime.fromisoformat(date)
            return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    raise UsageError(
        f"--cut takes a date, such as 2013-05-20, or the share to train on, such as 0.9; "
        f"not '{text}'."
    )


def _cut_of(data: Dataset, tested: np.ndarray) -> cuts.Cut:
    """The kind of cut that the user's own files were made by, as far as their times show it."""
    rows, times = data.events.rows, data.events.times
    if times is None or times.min() == times.max():
        return "random"
    if times[tested].min() >= times[~tested].max():
        return "future"
    owners, last = rows.entry_rows(), np.full(len(rows), times.min())
    np.maximum.at(last, owners[~tested], times[~tested])
    if np.mean(times[tested] >= last[owners[tested]]) < 0.95:
        return "random"
    return "leave-one-out" if np.bincount(owners[tested]).max() == 1 else "time"


def _official(data: Dataset, tests: list[Source], settings: Settings) -> np.ndarray:
    from recs_cli.movies.readers.schema import SCHEMA
    from recs_cli.storage.tables.lists import positions_of
    from recs_cli.storage.tables.reader import read_table

    cells = cuts.cell_numbers(data.by_user)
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
