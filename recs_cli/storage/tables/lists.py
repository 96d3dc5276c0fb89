"""Reads the lists that another tool made, for any system's `evaluate --recommendations`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError

if TYPE_CHECKING:
    from recs_cli.storage.tables.table import Table

# The roles that every such file may have, beside a system's own for the query and the item.
LIST_ROLES = {
    "rank": ("rank", "position"),
    "score": ("score", "similarity", "prediction", "predicted", "estimate", "est", "rating"),
    "fold": ("fold",),
}


def list_scores(table: "Table", by_rank: bool = True) -> NDArray[np.float64]:
    """A number for each row, higher for better: from its rank, else its score, else its line."""
    role = "rank" if by_rank and table.has("rank") else "score"
    if not table.has(role):
        return -np.arange(len(table), dtype=float)
    values = table.numbers(role)
    if (blank := np.isnan(values)).any():
        raise table.error(int(blank.argmax()), role, f"the {role} is blank.")
    return -values if role == "rank" else values


def ranked_lists(queries: NDArray, items: NDArray, scores: NDArray) -> dict[int, list[int]]:
    """Each query's items, best first and once each. Rows with a negative position are left out."""
    order = np.lexsort((items, -scores))
    order = order[((queries >= 0) & (items >= 0))[order]]
    lists: dict[int, dict[int, None]] = {}
    for query, item in zip(queries[order].tolist(), items[order].tolist(), strict=True):
        lists.setdefault(query, {})[item] = None
    return {query: list(listed) for query, listed in lists.items()}


def rows_of_fold(table: "Table", fold: int, folds: int, remedy: str) -> NDArray[np.bool_]:
    """Marks the rows for one fold, counted from 1. `remedy` says how to score a single fold."""
    if not table.has("fold"):
        if folds > 1:
            raise DataError(
                f"{table.name} needs a fold column, from 1 to {folds}: one fold's lists have seen "
                f"the others' test data. {remedy}"
            )
        return np.ones(len(table), bool)
    rows: NDArray[np.bool_] = table.numbers("fold") == fold
    return rows


def positions_of(table: "Table", role: str, ids: Sequence[str]) -> NDArray[np.int32]:
    """The position among `ids` of each row's id, or -1."""
    places = {name: place for place, name in enumerate(ids)}
    names, rows = table.codes(role)
    return np.array([*(places.get(name, -1) for name in names), -1], np.int32)[rows]
