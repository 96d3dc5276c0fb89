"""Chooses a list from the places' scores: the best ones, or a varied set of good ones."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.ranking import top_k, top_k_rows
from recs_cli.core.progress import Progress
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.loading import load_catalogue
from recs_cli.destinations.settings import Decay, Settings

_LONGEST_VARIED_LIST = 2000  # it is chosen one place at a time; the bundled catalogue fits
_POOL_FOR_EACH = 40  # a varied list is chosen among this many times its length of the best
_LEAST_POOL = 2000  # so that lists of the usual lengths are chosen among the same places

Gain = Callable[[NDArray, NDArray], NDArray]  # each candidate's worth, given the places chosen


def load_for_lists(settings: Settings, progress: Progress) -> Catalogue:
    """The catalogue. A list that can't be made is refused before a large table is read."""
    if settings.diverse:
        _check_varied_length(settings.k)
    return load_catalogue(settings, progress)


def select(catalogue: Catalogue, settings: Settings, scores: NDArray, k: int) -> NDArray:
    """The k places to list, best first."""
    if not settings.diverse:
        return top_distinct(catalogue, scores, k)
    return select_greedily(catalogue, settings, scores, k, lambda pool, _: scores[pool])


def select_rows(catalogue: Catalogue, settings: Settings, scores: NDArray, k: int) -> NDArray:
    """`select` for each row of scores, with -1 where a list runs out."""
    lists = top_k_rows(scores, k)
    originals = np.sort(np.where(lists >= 0, catalogue.canonical[lists], -1))
    has_duplicates = ((np.diff(originals) == 0) & (originals[:, 1:] >= 0)).any(axis=1)
    for row in np.flatnonzero(has_duplicates | settings.diverse).tolist():
        picks = select(catalogue, settings, scores[row], k)
        lists[row] = -1
        lists[row, : len(picks)] = picks
    return lists


def select_greedily(
    catalogue: Catalogue, settings: Settings, scores: NDArray, k: int, gain: Gain
) -> NDArray:
    """The best place, then each time the best by `gain` given those chosen before it.

    A shorter list is therefore the start of a longer one.
    """
    _check_varied_length(min(k, len(scores)))
    pool = top_distinct(catalogue, scores, max(k * _POOL_FOR_EACH, _LEAST_POOL))
    penalty: NDArray = np.zeros(len(pool))
    picks: list[int] = []
    for _ in range(min(k, len(pool))):
        worth = gain(pool, pool[picks]) - penalty if picks else scores[pool]
        if worth[at := int(np.argmax(worth))] == -np.inf:
            break
        picks.append(at)
        if settings.diverse:
            can_rise = np.flatnonzero(penalty < settings.diversity.weight)
            latest = _diversity_penalty(catalogue, settings.diversity, pool[can_rise], pool[at])
            penalty[can_rise] = np.maximum(penalty[can_rise], latest)
        penalty[at] = np.inf
    chosen: NDArray = pool[picks]
    return chosen


def _check_varied_length(k: int) -> None:
    """Refuses a list that is too long to choose one place at a time."""
    if k > _LONGEST_VARIED_LIST:
        raise UsageError(f"A varied list holds up to {_LONGEST_VARIED_LIST:,} places. Lower --k.")


def top_distinct(catalogue: Catalogue, scores: NDArray, k: int) -> NDArray:
    """The k highest, each place once even if the table has it twice."""
    asked = k
    while True:
        top = top_k(scores, asked)
        firsts = np.sort(np.unique(catalogue.canonical[top], return_index=True)[1])
        if len(firsts) >= k or len(top) < asked:
            return top[firsts[:k]]
        asked *= 4


def _diversity_penalty(
    catalogue: Catalogue, diversity: Decay, places: NDArray, listed: int
) -> NDArray:
    """What each place loses once another is listed: most in its country, or right beside it."""
    km = catalogue.km_from(catalogue.latitude[listed], catalogue.longitude[listed], places)
    country = catalogue.country_at[listed]
    same_country = (catalogue.country_at[places] == country) & (country >= 0)
    closeness = np.nan_to_num(np.exp(-km / diversity.km))  # 0 where the distance is unknown
    penalty: NDArray = diversity.weight * np.maximum(closeness, same_country)
    return penalty
