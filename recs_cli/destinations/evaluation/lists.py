"""Where the evaluated lists come from: a method, chance, or another tool's file."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from recs_cli.core.progress import silent
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.evaluation.measures import accuracy, chance_accuracy
from recs_cli.destinations.models.methods import METHODS
from recs_cli.destinations.queries.finder import Finder, Taste
from recs_cli.destinations.queries.selection import select, top_distinct
from recs_cli.destinations.readers.pairs import load_lists, load_wishes
from recs_cli.destinations.settings import Filters, Settings

CHANCE, FILE = "chance", "file"
_TIE = 1e-7  # scores closer than this are tied


class Lists(NamedTuple):
    """A list of places for each query."""

    places: NDArray  # a row for each query, padded with -1
    ties: NDArray  # 1 where the last place ties with the first one left out; NaN without scores


class ListSource(NamedTuple):
    """How a row of the evaluation makes its lists, and how their accuracy is measured."""

    make: Callable[[Catalogue, Settings, NDArray], Lists]
    accuracy: Callable[[Catalogue, NDArray, NDArray, list[list[int]], int], dict[str, NDArray]]


def query_keys(catalogue: Catalogue, queries: NDArray) -> list[int]:
    """The numbers by which files know these queries: a place's first row, or a wish's own."""
    return [int(catalogue.canonical[at]) if at < len(catalogue) else at for at in queries.tolist()]


def _empty_lists(catalogue: Catalogue, settings: Settings, queries: NDArray) -> Lists:
    k = min(settings.k, len(catalogue) - 1)
    return Lists(np.full((len(queries), k), -1), np.full(len(queries), np.nan))


def _random_lists(catalogue: Catalogue, settings: Settings, queries: NDArray) -> Lists:
    lists = _empty_lists(catalogue, settings, queries)
    random = np.random.default_rng(settings.seed)
    for row, query in enumerate(queries):
        is_place = query < len(catalogue)
        others = random.choice(len(catalogue) - is_place, lists.places.shape[1], replace=False)
        lists.places[row] = others + (others >= query)
    return lists


def _file_lists(catalogue: Catalogue, settings: Settings, queries: NDArray) -> Lists:
    lists = _empty_lists(catalogue, settings, queries)
    given = load_lists(catalogue, settings).places
    for row, query in enumerate(query_keys(catalogue, queries)):
        listed = given.get(query, [])[: lists.places.shape[1]]
        lists.places[row, : len(listed)] = listed
    return lists


def _method_lists(method: str, catalogue: Catalogue, settings: Settings, queries: NDArray) -> Lists:
    lists = _empty_lists(catalogue, settings, queries)
    k = lists.places.shape[1]
    settings = settings.change({"method": method, "include_advisories": True})
    settings = msgspec.structs.replace(settings, filters=Filters.none())
    finder = Finder(catalogue, settings, silent)
    for row, scores in _scores(finder, queries):
        best = top_distinct(catalogue, scores, k + 1)
        places = select(catalogue, settings, scores, k) if settings.diverse else best[:k]
        lists.places[row, : len(places)] = places
        lists.ties[row] = len(best) > k and scores[best[k - 1]] - scores[best[k]] < _TIE
    return lists


def _scores(finder: Finder, queries: NDArray) -> Iterator[tuple[int, NDArray]]:
    """Each query's position in `queries`, with every place's score for it."""
    catalogue, settings = finder.catalogue, finder.settings
    is_place = queries < len(catalogue)
    blocks = (scores for _, scores in finder.scores_like_each(queries[is_place]))
    yield from zip(np.flatnonzero(is_place).tolist(), chain.from_iterable(blocks), strict=True)
    wishes = load_wishes(catalogue, settings)
    for row in np.flatnonzero(~is_place).tolist():
        wished = Finder(catalogue, settings, silent, wishes[queries[row] - len(catalogue)])
        yield row, wished.listable(wished.merits(Taste()))


LIST_SOURCES = {
    CHANCE: ListSource(_random_lists, chance_accuracy),
    **{name: ListSource(partial(_method_lists, name), accuracy) for name in METHODS},
    FILE: ListSource(_file_lists, accuracy),
}
