"""Rows of the Gram matrix X'X of a large sparse X of users by films.

A user with n ratings adds n² products, so most of the work is heavy users' ratings of popular
films. That corner is nearly dense and goes through BLAS. The rest is added up product by product.

- head: the most rated films, most rated first.
- tier: one of a few widths of the head. Each user gets the one that makes their work cheapest.
- corner: the ratings that lie within their user's tier. The others are the rest.
- strip: the head's columns of X'X, dense, from the corner with itself and with the rest.
"""

from collections.abc import Callable, Iterator
from functools import partial
from operator import call
from typing import Any

import numpy as np

from recs_cli.core.maths.sparse import SparseRows, blocks, positions
from recs_cli.movies.models.interface import Mapper

_HEAD = 3000  # the popular films
_HEAD_CELLS = 80_000_000  # their columns are held whole, so a large catalogue has fewer
_TIERS = np.array([0, 1 / 6, 1 / 3, 2 / 3, 1])  # the shares of the head that a dense row may span
# Nanoseconds for one product: of two dense cells, of a rating and a dense cell, of two ratings.
_DENSE_NS, _MIXED_NS, _SPARSE_NS = 0.014, 0.27, 6
_CELL_NS = 25  # and for keeping and adding one cell of the head's columns
_HEAVY = 0.05  # of a narrow X's columns; from there a user is cheaper as a dense row
_COLUMNS_AT_ONCE = 100
_PRODUCTS_AT_ONCE = 5_000_000  # or cells of the result; smaller jobs wait more for the GIL


def whole_gram(matrix: SparseRows, mapper: Mapper) -> np.ndarray:
    """X'X, for an X of a few thousand columns."""
    heavy = matrix.lengths >= _HEAVY * matrix.width
    gram, sparse = np.zeros((matrix.width, matrix.width), np.float32), matrix.sparse()
    for users in blocks(np.flatnonzero(heavy), min(matrix.width, 1000)):
        gram += _by_blas(sparse, users, matrix.width)
    light = matrix.take(np.flatnonzero(~heavy))
    products_of, spans = _by_products(light, np.arange(matrix.width))
    for films, rows in zip(spans, mapper(products_of, spans), strict=True):
        gram[films] += rows
    return gram


def gram_rows(
    matrix: SparseRows, counts: np.ndarray, films: np.ndarray, mapper: Mapper
) -> Iterator[np.ndarray]:
    """The row of each of `films`, in turn. `counts` holds every film's number of ratings."""
    widths = (_TIERS * min(_HEAD, _HEAD_CELLS // len(counts), len(counts))).astype(int)
    ranks = positions(np.argsort(-counts, kind="stable"), len(counts))
    film_tiers = widths.searchsorted(ranks, "right").astype(np.int8)  # the first that spans each
    entry_tiers = film_tiers[matrix.columns]
    tiers = _cheapest_tiers(matrix, entry_tiers, widths)
    head = np.argsort(film_tiers, kind="stable")[: widths[tiers.max()]]
    places = positions(head, matrix.width)

    in_corner = entry_tiers <= matrix.per_entry(tiers)
    users = np.argsort(-tiers, kind="stable")

    def part(marks: np.ndarray) -> SparseRows:
        return SparseRows.from_scipy(matrix.where(marks).sparse()[users])

    corner, rest = mapper(part, [in_corner, ~in_corner])
    corner = SparseRows(corner.starts, places[corner.columns], corner.values, len(head))
    jobs = [
        partial(_head_columns, corner, rest, widths[tiers[users]], head, mapper),
        partial(_by_products, rest, films),
    ]
    strip, (products_of, spans) = mapper(call, jobs)
    del corner, jobs

    def rows_of(chosen: np.ndarray) -> np.ndarray:
        rows, popular = products_of(chosen), places[chosen] < len(head)
        rows[popular] += strip.take(places[chosen[popular]], axis=1).T
        for row, film in zip(np.flatnonzero(~popular), strip[chosen[~popular]], strict=True):
            rows[row][head] += film  # several times faster than one scattered addition
        return rows

    for rows in mapper(rows_of, spans):
        yield from rows


def _cheapest_tiers(matrix: SparseRows, entry_tiers: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """For each user, which of the `widths` their dense row should have."""
    ones = np.ones(len(entry_tiers), np.int32)
    by_tier = SparseRows(matrix.starts, entry_tiers, ones, len(widths) + 1).sparse().toarray()
    left = matrix.lengths[:, None] - by_tier.cumsum(axis=1)[:, :-1]  # the ratings past each width
    costs = _DENSE_NS * widths**2 + _MIXED_NS * left * widths + _SPARSE_NS * left**2
    # The widest row sets the size of the head, whose columns are paid for once.
    totals = np.minimum.accumulate(costs, axis=1).sum(axis=0) + _CELL_NS * matrix.width * widths
    return np.asarray(costs[:, : totals.argmin() + 1].argmin(axis=1), np.int8)


def _head_columns(
    corner: SparseRows, rest: SparseRows, widths: np.ndarray, head: np.ndarray, mapper: Mapper
) -> np.ndarray:
    """The head's columns of X'X, but for the products within `rest`.

    `widths` says how far each user's row of `corner` reaches, and falls from user to user.
    """
    strip, by_user = np.empty((rest.width, len(head)), np.float32), corner.sparse()
    gram = np.zeros((len(head), len(head)), np.float32)

    def among_head() -> None:
        for width in set(widths.tolist()) - {0}:
            for users in blocks(np.flatnonzero(widths == width), min(width, 1000)):
                gram[:width, :width] += _by_blas(by_user, users, width)

    def against_rest(span: slice) -> None:
        users = int(np.count_nonzero(widths > span.start))
        dense = by_film[:, span]
        dense.resize(users, dense.shape[1])
        # Taken user by user, the dense rows are read once and in order.
        strip[:, span] = rest.first(users).sparse().T @ dense.toarray(order="C")

    by_film = by_user.tocsc()
    spans = [slice(at, at + _COLUMNS_AT_ONCE) for at in range(0, len(head), _COLUMNS_AT_ONCE)]
    list(mapper(call, [among_head, *(partial(against_rest, span) for span in spans)]))
    square = strip[head]
    strip[head] = gram + square + square.T
    return strip


def _by_blas(sparse: Any, users: np.ndarray, width: int) -> np.ndarray:
    """X'X of some users, who have no entry past `width`."""
    rows = SparseRows.from_scipy(sparse[users])
    dense = SparseRows(rows.starts, rows.columns, rows.values, width).sparse().toarray()
    return np.asarray(dense.T @ dense)


def _by_products(
    matrix: SparseRows, films: np.ndarray
) -> tuple[Callable[[np.ndarray], np.ndarray], list[np.ndarray]]:
    """A function that gives rows of X'X, and `films` cut into jobs of about equal work.

    A film's row is its raters' rows laid end to end, and SciPy adds up repeated columns when it
    makes that dense. This takes a third of the time of its sparse product.
    """
    by_film, sparse = matrix.transposed(), matrix.sparse()

    def rows_of(chosen: np.ndarray) -> np.ndarray:
        raters = by_film.take(chosen)
        theirs = sparse[raters.columns]
        theirs.data *= np.repeat(raters.values, np.diff(theirs.indptr))
        joined = SparseRows(theirs.indptr[raters.starts], theirs.indices, theirs.data, matrix.width)
        return joined.sparse().toarray()

    products = by_film.sums(matrix.lengths.astype(np.int32)[by_film.columns])[films]
    load = np.cumsum(products + matrix.width) // _PRODUCTS_AT_ONCE
    return rows_of, np.split(films, np.flatnonzero(np.diff(load)) + 1)
