"""Which films people rate one after the other: sequels, a director's work, a phase of taste."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.dataset import FILM_BITS, Dataset

WINDOW = 2  # ratings on each side that count as next to one
REACH = 10  # and as near it
_TIME_BITS = 32
_USERS_AT_ONCE = 1 << (64 - _TIME_BITS - FILM_BITS)
_FEW = 10
_GAPS = np.delete(np.arange(-REACH, REACH + 1), REACH)
_CLOSENESS = REACH + 1.0 - np.abs(_GAPS)


def transitions(data: Dataset) -> SparseRows:
    """For each film, the share of the ratings next to its own that each other film has."""
    films, owners = _in_time_order(data), data.by_user.entry_rows()
    size = data.film_count
    kind = np.uint32 if size <= 1 << 16 else np.uint64
    films = films.astype(kind)
    keys = []
    for gap in range(1, WINDOW + 1):
        same = owners[gap:] == owners[:-gap]
        earlier, later = films[:-gap][same], films[gap:][same]
        keys.append(np.minimum(earlier, later) * kind(size) + np.maximum(earlier, later))
    pairs, counts = np.unique(np.concatenate(keys), return_counts=True)
    upper = SparseRows.of(
        *np.divmod(pairs, kind(size)), counts.astype(np.float32), (size, size)
    ).sparse()
    both = upper + upper.T
    near = SparseRows.from_scipy(both)
    slots = 2 * WINDOW * (data.counts.astype(np.float32) + _FEW)
    return near.with_values(near.values / near.per_entry(slots))


class Timeline(NamedTuple):
    """All users' histories end to end, each in time order."""

    line: np.ndarray  # films, with the number of films as a blank
    spots: np.ndarray  # the places in `line` of each film's ratings, film after film
    starts: np.ndarray  # where each film's part of `spots` begins

    def nearby(self, film: int) -> np.ndarray:
        """How often each film was rated near this one, the nearest ratings counting most."""
        spots = self.spots[self.starts[film] : self.starts[film + 1]]
        around = self.line[spots[:, None] + _GAPS]
        counts = np.bincount(around.ravel(), np.tile(_CLOSENESS, len(spots)), len(self.starts))
        return counts[:-1].astype(np.float32)


def timeline(data: Dataset) -> Timeline:
    """The timeline of a data set that has times."""

    def build() -> Timeline:
        rows = data.by_user
        # All histories in one line, with enough blanks between them that none reaches the next.
        spots = np.arange(len(rows.columns), dtype=np.int32) + REACH * (rows.entry_rows() + 1)
        ordered = _in_time_order(data)
        line = np.full(len(spots) + REACH * (len(rows) + 1), data.film_count, np.int32)
        line[spots] = ordered
        by_film = replace(rows, columns=ordered, values=spots).transposed()
        return Timeline(line, by_film.values, by_film.starts)

    return data.fitted("timeline", [], Timeline, build)


def _in_time_order(data: Dataset) -> np.ndarray:
    """Each user's films by time, then by id.

    User, time and film are packed in one integer, since sorting values is many times faster than
    sorting by keys.
    """
    assert data.times is not None
    rows, first = data.by_user, data.times.min()
    coarser = max(int(data.times.max() - first).bit_length() - _TIME_BITS, 0)
    ordered = np.empty_like(rows.columns)
    for user in range(0, len(rows), _USERS_AT_ONCE):
        starts = rows.starts[user : user + _USERS_AT_ONCE + 1]
        span = slice(starts[0], starts[-1])
        keys = np.repeat(np.arange(len(starts) - 1, dtype=np.uint64), np.diff(starts))
        keys = keys << _TIME_BITS | ((data.times[span] - first) >> coarser).astype(np.uint64)
        keys = keys << FILM_BITS | rows.columns[span].astype(np.uint64)
        ordered[span] = np.sort(keys) & (1 << FILM_BITS) - 1
    return ordered
