"""From any method's scores to the list for a query film."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.ranking import top_k_rows
from recs_cli.core.maths.sparse import blocks
from recs_cli.core.threads import in_threads
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.genres import genre_scores
from recs_cli.movies.models.methods import method_for
from recs_cli.movies.models.paper import association, matching
from recs_cli.movies.models.paper.matching import Pick
from recs_cli.movies.settings import Settings

# Blocks of scores are this many times smaller than usual, to stay in the CPU's cache.
_BLOCK_DIVISOR = 8


class FilmLists(NamedTuple):
    """The answer for one query film."""

    film: int
    lists: np.ndarray  # as `Pick` gives them
    matched: np.ndarray | None  # as `matching.matches` gives them
    scores: np.ndarray  # of every film


# From query films and every film's score for each, to the lists of each as `Pick` gives them.
Picker = Callable[[np.ndarray, list[np.ndarray]], Iterable[np.ndarray]]


def best_except(barred: np.ndarray, k: int) -> Picker:
    """Picks one list for each query film: the top k, without itself and the barred films."""

    def picker(films: np.ndarray, scores: list[np.ndarray]) -> np.ndarray:
        allowed = np.array(scores)
        allowed[:, barred] = allowed[np.arange(len(films)), films] = -np.inf
        best, lists = top_k_rows(allowed, k), np.full((len(films), 1, k), -1)
        lists[:, 0, : best.shape[1]] = best
        return lists

    return picker


def pick_for(picker: Picker, film: int) -> Pick:
    """What the picker does for one film."""
    return lambda scores: next(iter(picker(np.array([film]), [scores])))


def film_lists(
    data: Dataset,
    settings: Settings,
    name: str,
    films: np.ndarray,
    picker: Picker,
    find_matches: bool = False,
) -> Iterator[FilmLists]:
    """The lists of each query film. With `find_matches`, any method finds the paper's matches."""
    method = method_for(data, name)
    wanted = (find_matches or method.matches_first) and data.catalogue.genre_names
    links = association.linked(data, settings.rules) if wanted else None
    rows = method.fit(data, settings).film_rows(films, partial(in_threads, settings=settings))
    for block in blocks(films, _BLOCK_DIVISOR * data.film_count):
        scores = [
            genre_scores(data, film) if method.needs_ratings and not data.counts[film] else row
            for film, row in zip(block.tolist(), islice(rows, len(block)), strict=True)
        ]
        for film, own, lists in zip(block.tolist(), scores, picker(block, scores), strict=True):
            pick = pick_for(picker, film)
            matched = None if links is None else matching.matches(data, links, film, pick)
            if method.matches_first:
                lists = matching.matches_first(matched, lists)
            yield FilmLists(film, lists, matched, own)
