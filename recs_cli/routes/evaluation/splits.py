"""What evaluation hides from training: whole trips, or some of each user's places."""

from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.evaluation.splits import fold_numbers, hold_out
from recs_cli.routes.data.city import City
from recs_cli.routes.settings import Settings
from recs_cli.storage.memo import memoised

LEAST_PLACES = 3  # of a tested trip, and of a tested user
BATCH_CELLS = 1_000_000  # travellers x places (or x users) scored at once


class Split(NamedTuple):
    train: City
    test: City


def part_count(city: City, settings: Settings) -> int:
    """The number of folds or repeats. Refuses a city that has nothing to test."""
    block = settings.evaluate
    if not len(city.visits.user):
        raise DataError(f"{city.name} has no visits to test on. Give --visits or --checkins.")
    if block.task == "places":
        if not _testable_users(city):
            raise DataError(
                f"{city.name}: no user visited {LEAST_PLACES} places, so none can be tested."
            )
        return block.repeats
    trips = len(_testable_trips(city))
    if not trips or not city.timed:
        cause = f"no trip has {LEAST_PLACES} places" if city.timed else "the visits have no times"
        raise DataError(f"{city.name}: {cause}, so no trip can be tested. Try --task places.")
    return trips if block.split == "leave-one-out" else min(block.folds, trips)


def sampling_notes(city: City, settings: Settings) -> list[str]:
    """A note if each part tests only a sample of the cases."""
    block = settings.evaluate
    if block.task == "places":
        cases = _testable_users(city)
    else:
        cases = -(-len(_testable_trips(city)) // part_count(city, settings))
    if cases <= block.max_cases:
        return []
    return [
        f"{city.name}: a part tests {block.max_cases:,} of {cases:,} cases (evaluate.max_cases)."
    ]


def split(city: City, settings: Settings, part: int, validation: bool) -> Split:
    """One part's split. To validate, its training data is split again and its test data unused."""
    most, seed = settings.evaluate.max_cases, settings.seed
    if settings.evaluate.task == "places":
        share = settings.evaluate.hidden_share
        outer = _hide_places(city, share, most, seed + part)
        return _hide_places(outer.train, share, most, seed + part) if validation else outer
    folds = part_count(city, settings)
    outer = _hide_trips(city, folds, part, most, seed)
    return _hide_trips(outer.train, folds, 0, most, seed + part) if validation else outer


def _testable_users(city: City) -> int:
    return int(np.count_nonzero(np.bincount(city.cells[0]) >= LEAST_PLACES))


def _testable_trips(city: City) -> np.ndarray:
    return np.flatnonzero(np.bincount(city.visits.trip) >= LEAST_PLACES)


@memoised
def _hide_trips(city: City, folds: int, fold: int, most: int, seed: int) -> Split:
    trips = _testable_trips(city)
    trips = trips[fold_numbers(len(trips), folds, seed) == fold]
    hidden = np.isin(city.visits.trip, np.random.default_rng(seed).permutation(trips)[:most])
    return Split(city.with_visits(~hidden), city.with_visits(hidden))


@memoised
def _hide_places(city: City, share: float, most: int, seed: int) -> Split:
    """Hides every visit of a user to each of their hidden places."""
    users, places, _ = city.cells
    chosen = hold_out(users, share, seed, LEAST_PLACES)
    chosen &= np.isin(
        users, np.random.default_rng(seed).permutation(np.unique(users[chosen]))[:most]
    )
    hidden = np.isin(city.pairs, (users * city.size + places)[chosen])
    return Split(city.with_visits(~hidden), city.with_visits(hidden))


def batches(count: int, city: City) -> list[slice]:
    """Slices of `count` test cases, each small enough to score at once."""
    step = max(1, BATCH_CELLS // max(city.size, len(city.users) // 4))
    return [slice(first, first + step) for first in range(0, count, step)]
