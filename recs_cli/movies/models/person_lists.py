"""From any method to a model for people, and from its scores to each person's list."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from recs_cli.core.maths.ranking import top_k_rows
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models.interface import Steer
from recs_cli.movies.models.linear import Linear, Weights
from recs_cli.movies.models.methods import METHODS, method_for
from recs_cli.movies.models.parts.interest import Interest
from recs_cli.movies.models.person_model import PersonModel, Ranking
from recs_cli.movies.settings import Settings


def personal_model(data: Dataset, settings: Settings, name: str, people: Histories) -> PersonModel:
    """The method's model for people, which covers at least the films that these people rated."""
    method = method_for(data, name)
    if method.fit_for_people:
        fitted = method.fit_for_people(data, settings)
        return fitted.for_visitor(people) if people.visitor else fitted
    films = np.flatnonzero(np.bincount(people.ratings.columns))
    key = [
        films.tolist(),
        settings.neighbours,
        *(getattr(settings, each) for each in method.blocks),
    ]
    links = data.fitted(
        f"{name}-lists", key, SparseRows, lambda: _neighbours(data, settings, name, films)
    )
    model = Linear.of(data, Weights(links=links))
    return model if method.fills else replace(model, prior=None)


def top_lists(
    model: PersonModel,
    people: Histories,
    k: int,
    barred: np.ndarray | None = None,
    unwanted: Sequence[SparseRows] = (),
    steer: Steer | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Each person's best films, padded with -1, and their scores.

    `barred` films are on no list. Each of `unwanted` has a row of films for each person.
    """
    keys, to_scores = Ranking(model.score(people)) if steer else model.ranking(people)
    if barred is not None:
        keys[:, barred] = -np.inf
    for rows in unwanted:
        keys[rows.entry_rows(), rows.columns] = -np.inf
    if steer:
        keys = np.array(list(map(steer, keys)))
    lists = top_k_rows(keys, k)
    best, listed = np.take_along_axis(keys, lists, axis=1), lists >= 0
    best[listed] = to_scores(best[listed])
    return lists, best


def used_up(data: Dataset, settings: Settings, people: Histories) -> SparseRows:
    """The films that each person's history rules out: all, or with `include_seen`, the disliked."""
    ratings = people.ratings
    if not settings.include_seen:
        return ratings
    return ratings.where(Interest.of(data).weights(ratings.values) < 0)


def _neighbours(data: Dataset, settings: Settings, name: str, films: np.ndarray) -> SparseRows:
    """Each film's own list, as links. A person's list adds up those of the films they rated."""
    from recs_cli.movies.models.film_lists import best_except, film_lists
    from recs_cli.movies.models.paper import matching

    count, k = data.film_count, min(settings.neighbours, data.film_count)
    method, picker = METHODS[name], best_except(films[:0], k)
    columns, weights = np.zeros((count, k), np.int32), np.zeros((count, k), np.float32)
    by_place = 1 / np.log2(np.arange(k) + 2)
    for found in film_lists(data, settings, name, films, picker):
        columns[found.film] = listed = found.lists[0]
        if method.uses_distance:
            # These lists have no score that could be added up. A match outweighs a whole list.
            weights[found.film] = by_place + k * matching.among(found.lists, found.matched)[0]
        else:
            weights[found.film] = found.scores[listed]
    by_film = columns.argsort(axis=1)
    others, values = (np.take_along_axis(each, by_film, 1).ravel() for each in (columns, weights))
    links = SparseRows(np.arange(count + 1) * k, others, values, count)
    return links.where((links.columns >= 0) & (links.values > 0))
