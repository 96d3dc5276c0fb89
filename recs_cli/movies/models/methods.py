"""The methods that make lists. Each answers both for a film and for a person."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.maths.ranking import top_k
from recs_cli.core.maths.sparse import SparseRows, blocks
from recs_cli.movies.data.dataset import Arrays, Dataset
from recs_cli.movies.models import blend, cosine, ease, fans, popular
from recs_cli.movies.models.linear import Linear
from recs_cli.movies.models.paper import association, knn
from recs_cli.movies.models.paper import matching as paper
from recs_cli.movies.models.paper.matching import Pick
from recs_cli.movies.settings import Settings

FOR_FILMS = "hybrid"
FOR_PEOPLE = "blend"


@dataclass(frozen=True)
class Method:
    uses: tuple[str, ...]  # its blocks of the settings
    # At least one of these two. The first yields every film's score, for each query film in turn.
    film_scores: Callable[[Dataset, Settings, np.ndarray], Iterator[np.ndarray]] | None = None
    fit: Callable[[Dataset, Settings], Linear] | None = None
    matches_first: bool = False
    by_genres: bool = False
    by_ratings: bool = True  # so it can say nothing of a film that has none


METHODS = {
    "hybrid": Method(("hybrid", "rules"), fans.hybrid_scores, matches_first=True),
    "blend": Method(("blend",), fit=blend.fit),
    "fans": Method(("fans",), fans.film_scores),
    "ease": Method(("ease",), fit=ease.fit),
    "cosine": Method((), cosine.film_scores),
    "paper": Method(
        ("rules",), knn.film_scores, matches_first=True, by_genres=True, by_ratings=False
    ),
    "knn": Method((), knn.film_scores, by_genres=True, by_ratings=False),
    "rules": Method(("rules",), association.film_scores, by_ratings=False),
    "popular": Method((), popular.film_scores, popular.fit, by_ratings=False),
}


class FilmLists(NamedTuple):
    film: int
    lists: np.ndarray  # as `Pick` gives them
    matched: np.ndarray | None  # as `paper.matches` gives them
    scores: np.ndarray


def method_for(data: Dataset, name: str) -> Method:
    if name not in METHODS:
        raise unknown_choice("method", name, METHODS)
    if METHODS[name].by_genres and not data.catalogue.genre_names:
        raise UsageError(
            f"--method {name} needs genres, and {data.name} gives none. "
            "Add a --catalogue, or use --method hybrid or cosine."
        )
    return METHODS[name]


def film_lists(
    data: Dataset,
    settings: Settings,
    name: str,
    films: np.ndarray,
    picker: Callable[[int], Pick],
    matching: bool,
) -> Iterator[FilmLists]:
    """The lists of each query film. With `matching`, any method also finds the paper's matches."""
    method = method_for(data, name)
    wanted = (matching or method.matches_first) and data.catalogue.genre_names
    links = association.linked(data, settings.rules) if wanted else None
    for film, scores in zip(
        films.tolist(), _film_scores(data, settings, method, films), strict=True
    ):
        if method.by_ratings and not data.counts[film]:
            scores = fans.by_genres(data, film)
        pick = picker(film)
        lists = pick(scores)
        matched = None if links is None else paper.matches(data, links, film, pick)
        if method.matches_first:
            lists = paper.matches_first(matched, lists)
        yield FilmLists(film, lists, matched, scores)


def best_except(barred: np.ndarray, k: int) -> Callable[[int], Pick]:
    """Picks one list for a query film: the top k, without itself and the barred films."""

    def picker(film: int) -> Pick:
        def pick(scores: np.ndarray) -> np.ndarray:
            open_scores = scores.copy()
            open_scores[barred] = open_scores[film] = -np.inf
            lists = np.full((1, k), -1)
            best = top_k(open_scores, k)
            lists[0, : len(best)] = best
            return lists

        return pick

    return picker


def personal_model(data: Dataset, settings: Settings, name: str, people: SparseRows) -> Linear:
    """The method as a linear model, good at least for the films that these people have rated."""
    method = method_for(data, name)
    if method.fit:
        return method.fit(data, settings)
    films = np.flatnonzero(np.bincount(people.columns))
    key = [films.tolist(), settings.neighbours, *(getattr(settings, each) for each in method.uses)]
    arrays = data.fitted(f"{name}-lists", key, lambda: _neighbours(data, settings, name, films))
    # Only a rule can put a film on the list of `rules`. The others fill up with popular films.
    return Linear(data, arrays, fill=name != "rules")


def _film_scores(
    data: Dataset, settings: Settings, method: Method, films: np.ndarray
) -> Iterator[np.ndarray]:
    if method.film_scores:
        yield from method.film_scores(data, settings, films)
        return
    assert method.fit
    model = method.fit(data, settings)
    for block in blocks(films, data.film_count):
        loved = np.full(len(block), data.full_marks, np.float32)
        yield from model.scores(
            SparseRows(np.arange(len(block) + 1), block, loved, data.film_count)
        )


def _neighbours(data: Dataset, settings: Settings, name: str, films: np.ndarray) -> Arrays:
    """Each film's own list, as links. A person's list adds up those of the films they rated."""
    count, k = data.film_count, min(settings.neighbours, data.film_count)
    method, picker = METHODS[name], best_except(films[:0], k)
    columns, weights = np.zeros((count, k), np.int32), np.zeros((count, k), np.float32)
    by_place = 1 / np.log2(np.arange(k) + 2)
    for found in film_lists(data, settings, name, films, picker, matching=False):
        columns[found.film] = listed = found.lists[0]
        if method.by_genres or method.matches_first:
            # These lists have no score that could be added up. A match outweighs a whole list.
            weights[found.film] = by_place + k * paper.among(found.lists, found.matched)[0]
        else:
            weights[found.film] = found.scores[listed]
    links = SparseRows(np.arange(count + 1) * k, columns.ravel(), weights.ravel(), count)
    return links.where((links.columns >= 0) & (links.values > 0)).pack("links")
