"""Which films people rate one after the other: sequels, a director's work, a phase of taste."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.dataset import FILM_BITS, Dataset

REACH = 10  # ratings on each side that count as near one
DECAY = 0.75  # of a follower's count, for each step between the two
FEW = 10  # ratings; a film with fewer has its counts taken less seriously
_MOST_PAIRS = 3_000_000  # large data has counts enough within fewer steps
_WEAKEST = 0.002  # of a film's counts
_TIME_BITS = 32
_USERS_AT_ONCE = 1 << (64 - _TIME_BITS - FILM_BITS)
_GAPS = np.delete(np.arange(-REACH, REACH + 1), REACH)
_CLOSENESS = REACH + 1.0 - np.abs(_GAPS)


def followers(data: Dataset) -> SparseRows:
    """For each film, how often each other was rated soon after it, with the next counting most."""
    films, owners = _in_time_order(data), data.by_user.entry_rows()
    size, steps = data.film_count, int(np.clip(_MOST_PAIRS // max(len(films), 1), 2, REACH))
    kind = np.uint32 if size * size * steps < 1 << 32 else np.uint64
    films, keys = films.astype(kind), []
    for gap in range(1, steps + 1):
        pairs = (films[:-gap] * kind(size) + films[gap:]) * kind(steps) + kind(gap - 1)
        keys.append(pairs[owners[gap:] == owners[:-gap]])
    joined = np.concatenate(keys)
    keys.clear()
    joined.sort()
    cells, gaps = np.divmod(joined, kind(steps))
    fresh = np.ones(len(cells), bool)
    fresh[1:] = cells[1:] != cells[:-1]
    starts = np.flatnonzero(fresh)
    counts = np.add.reduceat((DECAY ** np.arange(steps, dtype=np.float32))[gaps], starts)
    if data.min_people > 1:  # a person adds at most one entry to a cell
        common = np.diff(starts, append=len(cells)) >= data.min_people
        starts, counts = starts[common], counts[common]
    return SparseRows.of(*np.divmod(cells[starts], kind(size)), counts, (size, size))


def next_links(data: Dataset, following: SparseRows) -> SparseRows:
    """`followers` as weights. A much-rated film says less of a person, so its counts are damped."""
    counts = data.counts.astype(np.float32) + FEW
    # Dividing by the mean too keeps the weights' size the same in a sample of the users.
    return pruned(following, np.sqrt(counts * counts.mean()))


def pruned(counts: SparseRows, divisors: np.ndarray) -> SparseRows:
    """Each row's larger counts, over its divisor. The rest are mostly chance, and are many."""
    kept = counts.where(counts.values >= counts.per_entry(_WEAKEST * counts.sums(counts.values)))
    return kept.with_values(kept.values / kept.per_entry(divisors))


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
