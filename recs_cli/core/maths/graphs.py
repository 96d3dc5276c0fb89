"""Shortest paths and connected parts. On a city's streets they end before SciPy has loaded."""

import numpy as np

from recs_cli.core.maths.sparse import SparseRows

_LINKS_A_STEP = 5  # a longer step takes fewer rounds, and does more work twice


def least_costs(
    graph: SparseRows, seeds: np.ndarray, head_starts: np.ndarray, goals: np.ndarray, limit: float
) -> np.ndarray:
    """The cost of reaching each vertex, a row for each search. A link's cost is its value.

    A search sets out from all the vertices in its row of `seeds`, at the costs in `head_starts`.
    It goes no further than `limit`, or than it must to reach all `goals`; costs beyond may be too
    high, or infinite. This is Meyer and Sanders's delta-stepping, on all searches at once.
    """
    width = graph.width
    rows = width * np.arange(len(seeds))[:, None]
    costs, stamps = np.full(rows.size * width, np.inf), np.empty(rows.size * width, np.int32)
    waiting, goals = (rows + seeds).ravel(), (rows + goals.ravel()).ravel()
    np.minimum.at(costs, waiting, head_starts.ravel())
    sample = graph.values[:: 1 + len(graph.values) // 1000]
    step = _LINKS_A_STEP * np.append(sample[np.isfinite(sample)], 0).mean()
    last_goal = goals[0]
    while len(waiting):
        so_far = costs.take(waiting)
        nearest = so_far.min()
        if costs[last_goal] <= nearest:
            last_goal = goals[costs.take(goals).argmax()]
        if nearest > limit or costs[last_goal] <= nearest:
            break
        due = so_far <= nearest + step
        cells, so_far = waiting.compress(due), so_far.compress(due)
        row = cells // width * width
        vertices = cells - row
        degrees = graph.lengths.take(vertices)
        ends = degrees.cumsum()
        owners = np.arange(len(cells)).repeat(degrees)
        links = np.arange(ends[-1]) + (graph.starts.take(vertices) + degrees - ends).take(owners)
        reached = row.take(owners) + graph.columns.take(links)
        offers = so_far.take(owners) + graph.values.take(links)
        better = (offers < costs.take(reached)).nonzero()[0]
        reached = reached.take(better)
        np.minimum.at(costs, reached, offers.take(better))
        waiting = np.concatenate((waiting.compress(~due), reached))
        stamps[waiting] = places = np.arange(len(waiting), dtype=np.int32)
        waiting = waiting.compress(stamps.take(waiting) == places)  # each once
    return costs.reshape(-1, width)


def connected_parts(first: np.ndarray, second: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` vertices, the lowest one that links of (first, second) join it to."""
    parts = np.arange(count)
    while (apart := parts[first] != parts[second]).any():
        first, second = first[apart], second[apart]
        one, other = parts[first], parts[second]
        np.minimum.at(parts, np.maximum(one, other), np.minimum(one, other))
        while not np.array_equal(above := parts[parts], parts):
            parts = above
    return parts
