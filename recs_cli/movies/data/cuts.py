"""Ways to hold events out, for an evaluation's test and for a model's own validation."""

from typing import Literal

import numpy as np

from recs_cli.core.evaluation.splits import hold_out, places_in_group
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.dataset import Dataset

Cut = Literal["future", "time", "leave-one-out", "random"]

FUTURE_SHARE = 0.1
USERS_SHARE = 0.2


def has_clock(data: Dataset) -> bool:
    """Whether users' times can be compared. They can't if they only number each user's events."""

    def build() -> np.ndarray:
        rows, times = data.events.rows, data.events.times
        assert times is not None
        firsts = np.minimum.reduceat(times, rows.starts[:-1][rows.lengths > 0])
        first = times.min()
        opening = np.count_nonzero(firsts == first)
        # Then most users have one event, and no more, at the first time, and the steps are even.
        numbered = len(firsts) / 2 < opening == np.count_nonzero(times == first) and (
            len(firsts) > 1 and len(np.unique(np.diff(np.unique(times)))) == 1
        )
        return np.array([not numbered and times.max() > first])

    return data.times is not None and bool(data.fitted_array("clock", [], build)[0])


def usual_cut(data: Dataset) -> Cut:
    """The cut that is most like real use: the future, as far as the times can tell it."""
    if data.times is None:
        return "random"
    if has_clock(data):
        return "future"
    return "leave-one-out" if data.times.max() > data.times.min() else "random"


def held_out(data: Dataset, cut: Cut, seed: int) -> np.ndarray:
    """Marks the events of a validation part."""
    times = data.events.times
    if cut == "random" or (times is None and cut != "leave-one-out"):
        return hold_out(data.events.rows.entry_rows(), USERS_SHARE, seed)
    if cut == "future":
        assert times is not None
        return times >= moment_at(times, 1 - FUTURE_SHARE)
    return latest_of_each(data, USERS_SHARE if cut == "time" else 0, seed)


def cell_numbers(rows: SparseRows) -> np.ndarray:
    """One number for each entry's user and film, by which two parts can be compared."""
    return rows.entry_rows() * np.int64(rows.width) + rows.columns


def moment_at(times: np.ndarray, share: float) -> int:
    """The time before which about this share of the events lie, and never none if any can."""
    place = min(int(len(times) * share), len(times) - 1)
    moment = np.partition(times, place)[place]
    if moment == times.min() and (later := times[times > moment]).size:
        moment = later.min()
    return int(moment)


def latest_of_each(data: Dataset, share: float, seed: int) -> np.ndarray:
    """That share of each user's events, the last made: at least one, and never all.

    Events with the same time, or with none, are taken in a seeded order.
    """
    rows, times = data.events.rows, data.events.times
    order = np.random.default_rng(seed).random(len(rows.values))
    if times is not None:
        order += times - times.min()
    wanted = np.minimum(np.maximum(np.round(rows.lengths * share), 1), rows.lengths - 1)
    return places_in_group(rows.entry_rows(), -order) < rows.per_entry(wanted)
