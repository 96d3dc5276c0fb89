"""From any method's scores to the list for a query film."""

from collections.abc import Iterator
from functools import partial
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

_CACHE_SHARE = (
    8  # blocks of scores are so many times smaller than usual, to stay in the CPU's cache
)


class FilmLists(NamedTuple):
    """The answer for one query film."""

    film: int
    lists: np.ndarray  # as `Pick` gives them
    matched: np.ndarray | None  # as `matching.matches` gives them
    scores: np.ndarray  # of every film


class BestExcept(NamedTuple):
    """Picks the list for a query film: the top k, without itself and the barred films."""

    barred: np.ndarray
    k: int

    def of_rows(self, films: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """A list for each film and its row of scores, padded with -1. Spoils the scores."""
        scores[:, self.barred] = scores[np.arange(len(films)), films] = -np.inf
        best, lists = top_k_rows(scores, self.k), np.full((len(films), self.k), -1)
        lists[:, : best.shape[1]] = best
        return lists

    def for_film(self, film: int) -> Pick:
        return lambda scores: self.of_rows(np.array([film]), scores[None].copy())


def film_lists(
    data: Dataset,
    settings: Settings,
    name: str,
    films: np.ndarray,
    picker: BestExcept,
    find_matches: bool = False,
) -> Iterator[FilmLists]:
    """The lists of each query film. With `find_matches`, any method finds the paper's matches."""
    method = method_for(data, name)
    wanted = (find_matches or method.matches_first) and data.catalogue.genre_names
    links = association.linked(data, settings.rules) if wanted else None
    rows = method.fit(data, settings).film_rows(films, partial(in_threads, settings=settings))
    for block in blocks(films, _CACHE_SHARE * data.film_count):
        scores = [
            genre_scores(data, film) if method.needs_ratings and not data.counts[film] else row
            for film, row in zip(block.tolist(), rows, strict=False)
        ]
        best = picker.of_rows(block, np.array(scores))[:, None]
        for film, own, lists in zip(block.tolist(), scores, best, strict=True):
            pick = picker.for_film(film)
            matched = None if links is None else matching.matches(data, links, film, pick)
            if method.matches_first:
                lists = matching.matches_first(matched, lists)
            yield FilmLists(film, lists, matched, own)
