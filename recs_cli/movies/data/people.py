"""The users that a query can name: those of the data, with any events since it was fitted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.events import Events
from recs_cli.movies.data.histories import Histories
from recs_cli.storage.texts import Texts


class UserLog(NamedTuple):
    """A small log beside the data, with its own users and the data's films."""

    user_ids: Texts
    events: Events
    notes: list[str]

    def of(self, users: Sequence[str]) -> Events:
        """A row for each of these ids, empty if the log does not have it."""
        places = {name: place for place, name in enumerate(self.user_ids)}
        wanted = np.array([places.get(name, len(places)) for name in users], np.intp)
        return _take(self.events, wanted)


class People(Struct, frozen=True, eq=False):
    """Those whom a query is for, in the order asked."""

    ids: Sequence[str]
    histories: Histories  # empty for someone unknown
    excluded: SparseRows | None = None  # each one's films that must not be listed


def user_histories(
    data: Dataset, ids: Sequence[str], users: np.ndarray, recent: UserLog | None
) -> Histories:
    """The histories of `users`, who have these ids. -1 is someone whom the data does not have."""
    stored = Events(data.by_user, data.times)
    if not np.array_equal(users, np.arange(len(data.by_user))):
        stored = _take(stored, np.where(users < 0, len(data.by_user), users))
    if recent is None:
        return Histories(stored.rows, stored.times)
    parts = stored, recent.of(ids)
    owners = np.concatenate([part.rows.entry_rows() for part in parts])
    films = np.concatenate([part.rows.columns for part in parts])
    values = np.concatenate([part.rows.values for part in parts])
    # Without times of their own, stored events are the oldest and recent ones the newest.
    times = np.concatenate(
        [
            np.full(len(part), blank) if part.times is None else part.times.astype(float)
            for part, blank in zip(parts, (0, np.inf), strict=True)
        ]
    )
    order = np.lexsort((times, films, owners))
    rows = SparseRows.of(owners[order], films[order], values[order], (len(ids), data.film_count))
    merged = Events(rows, times[order]).merged(data.scale.amounts)
    assert merged.times is not None
    return Histories(merged.rows, np.where(np.isinf(merged.times), np.nan, merged.times))


def _take(events: Events, rows: np.ndarray) -> Events:
    """These rows. The one after the last is empty."""
    padded = replace(events.rows, starts=np.append(events.rows.starts, events.rows.starts[-1]))
    taken = Histories(padded, events.times).take(rows)
    return Events(taken.ratings, taken.times)
