"""From any method's scores to the list for a query film."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.ranking import top_k
from recs_cli.core.threads import in_threads
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.genres import genre_scores
from recs_cli.movies.models.methods import method_for
from recs_cli.movies.models.paper import association, matching
from recs_cli.movies.models.paper.matching import Pick
from recs_cli.movies.settings import Settings


class FilmLists(NamedTuple):
    """The answer for one query film."""

    film: int
    lists: np.ndarray  # as `Pick` gives them
    matched: np.ndarray | None  # as `matching.matches` gives them
    scores: np.ndarray  # of every film


def film_lists(
    data: Dataset,
    settings: Settings,
    name: str,
    films: np.ndarray,
    picker: Callable[[int], Pick],
    find_matches: bool = False,
) -> Iterator[FilmLists]:
    """The lists of each query film. With `find_matches`, any method finds the paper's matches."""
    method = method_for(data, name)
    wanted = (find_matches or method.matches_first) and data.catalogue.genre_names
    links = association.linked(data, settings.rules) if wanted else None
    rows = method.fit(data, settings).film_rows(films, partial(in_threads, settings=settings))
    for film, scores in zip(films.tolist(), rows, strict=True):
        if method.needs_ratings and not data.counts[film]:
            scores = genre_scores(data, film)
        pick = picker(film)
        lists = pick(scores)
        matched = None if links is None else matching.matches(data, links, film, pick)
        if method.matches_first:
            lists = matching.matches_first(matched, lists)
        yield FilmLists(film, lists, matched, scores)


def best_except(barred: np.ndarray, k: int) -> Callable[[int], Pick]:
    """Picks one list for a query film: the top k, without itself and the barred films."""

    def picker(film: int) -> Pick:
        def pick(scores: np.ndarray) -> np.ndarray:
            allowed = scores.copy()
            allowed[barred] = allowed[film] = -np.inf
            lists = np.full((1, k), -1)
            best = top_k(allowed, k)
            lists[0, : len(best)] = best
            return lists

        return pick

    return picker
