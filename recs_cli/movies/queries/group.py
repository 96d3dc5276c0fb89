"""Films for several people at once, of which nobody is expected to hate any."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models.hybrid.model import Likeness

_SHARPNESS = 5  # a rated film counts e to this power times more for each unit of resemblance
_EVIDENCE = 1.0  # the resemblance at which one rating counts as much as the usual opinion
_HATED = 0.55  # of the way up the rating scale: under 2.75 stars of 5
_RATINGS_AT_ONCE = 64


class Member(NamedTuple):
    """One person of a query."""

    name: str
    history: Histories


def together(standings: Sequence[np.ndarray]) -> np.ndarray:
    """Half the members' mean standing, and half that of the least pleased one."""
    return (np.mean(standings, axis=0) + np.min(standings, axis=0)) / 2


def hated(data: Dataset, likeness: Likeness, member: Member) -> np.ndarray:
    """Marks the films that this person is expected to rate low, and lower than they usually do.

    The expected rating is the mean of their ratings of the films that most resemble it. Where none
    does, it is their own mean, moved by how others rate the film.
    """
    films, ratings = member.history.ratings.row(0)
    if not data.graded or not len(films):
        return np.zeros(data.film_count, bool)
    bottom, top = data.scale.bottom, data.scale.top
    totals = ratings.mean() + data.moments.spread * likeness.traits.acclaim
    weights = np.ones(data.film_count)
    for start in range(0, len(films), _RATINGS_AT_ONCE):
        span = slice(start, start + _RATINGS_AT_ONCE)
        counts = np.exp(_SHARPNESS * (resemblance(likeness, films[span]) - _EVIDENCE))
        totals, weights = totals + ratings[span] @ counts, weights + counts.sum(axis=0)
    return totals / weights < min(bottom + _HATED * (top - bottom), ratings.mean())


def resemblance(
    likeness: Likeness, films: np.ndarray, others: np.ndarray | slice = slice(None)
) -> np.ndarray:
    """A quick likeness, up to 2, of each film (a row) to each of the others: tastes plus genres."""
    tastes, genres = likeness.tastes, likeness.traits.genres
    return tastes[films] @ tastes[others].T + genres[films] @ genres[others].T


def nearest_likes(
    data: Dataset, likeness: Likeness, member: Member, listed: np.ndarray
) -> list[int]:
    """For each listed film, the film most like it that this person liked, or -1."""
    films, ratings = member.history.ratings.row(0)
    liked = films[ratings >= data.liked_from]
    if not len(liked):
        return [-1] * len(listed)
    near = resemblance(likeness, liked, listed)
    found: list[int] = np.where(
        near.max(axis=0) > _EVIDENCE, liked[near.argmax(axis=0)], -1
    ).tolist()
    return found
