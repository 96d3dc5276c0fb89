"""How many people each two films have in common: what stands in for the histories in a file."""

from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows


class PairCounts(NamedTuple):
    """Films by films, with each row in film order."""

    fans: SparseRows
    raters: SparseRows


def count_at(counts: SparseRows, film: int, other: int) -> int:
    """One cell of either matrix."""
    others, values = counts.row(film)
    place = int(np.searchsorted(others, other))
    return int(values[place]) if place < len(others) and others[place] == other else 0
