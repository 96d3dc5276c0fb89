"""Top-k selection. Ties go to the lower position, so keep items in natural order of id."""

import numpy as np
from numpy.typing import NDArray


def top_k(scores: NDArray, k: int) -> NDArray[np.intp]:
    """Positions of the k highest scores, best first. -inf marks what must not be returned."""
    k = min(k, len(scores))
    if not k:
        return np.empty(0, np.intp)
    floor = _floors(scores, k)
    above = (scores > floor).nonzero()[0]
    above = above[(-scores[above].astype(np.float64)).argsort(kind="stable")[:k]]
    if len(above) == k or floor == -np.inf:
        return above
    return np.concatenate([above, (scores == floor).nonzero()[0][: k - len(above)]])


def _floors(scores: NDArray, k: int) -> NDArray:
    """For each row, a value that k of its scores reach, and few more.

    It is the k-th largest of the maxima of groups of columns: one pass, where partitioning a row
    would take several.
    """
    *rows, width = scores.shape
    groups = min(width, max(8 * k, 256))
    maxima = scores[..., : width - width % groups].reshape(*rows, -1, groups).max(axis=-2)
    maxima.partition(groups - k)
    floors: NDArray = maxima[..., groups - k]
    return floors


def top_k_rows(scores: NDArray, k: int) -> NDArray[np.intp]:
    """`top_k` of every row, as min(k, columns) columns, with -1 where a row runs out."""
    count, width = scores.shape
    k = min(k, width)
    best = np.full((count, k), -1, np.intp)
    if not k or not count:
        return best
    # With one to spare, k scores nearly always lie above the floor, and no tie is looked for.
    floor = _floors(scores, min(k + 1, width))[:, None]
    rows, columns = np.divmod(np.flatnonzero(scores > floor), width)
    order = np.lexsort((-scores[rows, columns].astype(np.float64), rows))
    rows, columns = rows[order], columns[order]
    above = np.bincount(rows, minlength=count)
    places = np.arange(len(rows)) - (np.cumsum(above) - above)[rows]
    kept = places < k
    best[rows[kept], places[kept]] = columns[kept]
    # Scores that equal the floor may be countless (zeros), so only the first few are taken.
    for row in np.flatnonzero((above < k) & (floor[:, 0] > -np.inf)):
        ties = np.flatnonzero(scores[row] == floor[row, 0])[: k - above[row]]
        best[row, above[row] : above[row] + len(ties)] = ties
    return best


def standardised(scores: NDArray) -> NDArray:
    """Z-scores along the last axis, so that unlike scores can be added. A flat row gives zeros."""
    centred = scores - scores.mean(axis=-1, keepdims=True)
    spread = centred.std(axis=-1, keepdims=True)
    result: NDArray = centred / np.where(spread > 1e-12, spread, np.inf)
    return result
