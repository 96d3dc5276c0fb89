"""The scorers that lead from a person's films to others, and their views of a history."""

from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows, positions
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models.ease import exact_weights
from recs_cli.movies.models.linear import Dense, Weights
from recs_cli.movies.models.parts.cooccurrence import head_gram
from recs_cli.movies.models.parts.interest import Interest, recency
from recs_cli.movies.models.parts.svd import tastes
from recs_cli.movies.models.parts.transitions import FEW, followers, next_links, pruned
from recs_cli.movies.settings import Settings

VIEWS = ("all", "recent", "last")
_ALWAYS_EXACT = 500  # films
_SVD_ROUNDS = 6
_DECAYS = (0.8, 0.3)  # of the last two views, for each step back


class Links(NamedTuple):
    """Film-to-film weights. Those that the data can't give are None."""

    ease: Weights | None = None
    tastes: Weights | None = None  # a truncated SVD
    near: Weights | None = None  # films rated a few steps before or after
    next: Weights | None = None  # films rated a few steps after
    again: Weights | None = None  # the film itself, if seen films may be recommended


def views(people: Histories, interest: Interest, ordered: bool) -> np.ndarray:
    """Each rating's weight in each of VIEWS. Unless `ordered`, only the first counts."""
    ratings = people.ratings
    weights = np.zeros((len(VIEWS), len(ratings.values)), np.float32)
    weights[0] = 1 / ratings.per_entry(ratings.lengths + 2.0)
    if ordered:
        weights[1:] = recency(people, _DECAYS)
    weights *= interest.weights(ratings.values)
    return weights


def taste_links(data: Dataset, settings: Settings) -> Links:
    """`ease` and `tastes`: who rated what, in any order."""
    options = settings.blend
    # Exact weights cost the cube of the films' number, and add nothing for those with few ratings.
    films = min(options.films, max(int(np.count_nonzero(data.counts >= FEW)), _ALWAYS_EXACT))
    head, gram = head_gram(data, settings, films, options.user_discount)

    def exact() -> np.ndarray:
        # A penalty that grows with popularity is what dropout does to a linear model (Steck, 2020).
        return exact_weights(gram, options.regularisation + options.dropout * gram.diagonal())

    key = [films, options.user_discount, options.regularisation, options.dropout]
    dense = Dense(head, data.remembered("blend ease", key, exact))
    low_rank = tastes(data, settings, films, options.user_discount, options.rank, _SVD_ROUNDS)
    return Links(Weights(dense), Weights(low_rank=low_rank))


def sequence_links(data: Dataset, head: np.ndarray) -> tuple[Weights, Weights]:
    """`near`, which is dense among the `head`, and `next`."""
    forward, counts = followers(data), data.counts.astype(np.float32) + FEW
    both = SparseRows.from_scipy(forward.sparse() + forward.sparse().T)
    dense = both.take(head).select_columns(head).dense()
    dense /= counts[head, None]
    rare, strong = positions(head, data.film_count) == len(head), pruned(both, counts)
    tail = strong.where(strong.per_entry(rare) | rare[strong.columns])
    return Weights(Dense(head, dense), links=tail), Weights(links=next_links(data, forward))


def self_links(film_count: int) -> Weights:
    """`again`: each film leads to itself."""
    films = np.arange(film_count + 1, dtype=np.int32)
    return Weights(links=SparseRows(films, films[:-1], np.ones(film_count, np.float32), film_count))
