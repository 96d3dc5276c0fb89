"""Shorter orders of the stops of one path: 2-opt reversals, and moves of one stop."""

from functools import cache

import numpy as np


def shortest_order(distance: np.ndarray, nodes: list[int]) -> list[int]:
    """Reorder all but the first and last node until no reversal or move shortens the path."""
    while shorter := shorter_orders(distance, nodes, 1):
        nodes = shorter[0]
    return nodes


@cache
def _move_masks(edges: int) -> np.ndarray:
    """0 where a move is allowed and infinity elsewhere: reversals, then moves of one stop."""
    i, j = np.indices((edges, edges))
    allowed = np.stack([j > i + 1, (i > 0) & (j != i) & (j != i - 1)])
    return np.where(allowed, 0.0, np.inf)


def shorter_orders(
    distance: np.ndarray, nodes: list[int], count: int, margin: float = -1e-7
) -> list[list[int]]:
    """The paths that one 2-opt reversal or one moved stop makes shortest, best first.

    With a `margin`, they may be so much longer than the given one.
    """
    edges = len(nodes) - 1
    if edges < 3:
        return []
    among = distance.take(nodes, 0).take(nodes, 1)
    legs = among.diagonal(1)
    # change[0, i, j] is for reversing nodes i + 1 to j; change[1, i, j] for moving node i after j.
    tails = among[:-1, :-1]
    change = _move_masks(edges) + (np.array([tails, tails.T]) - legs[:, None] - legs)
    change[0] += among[1:, 1:]
    backwards = among.diagonal(-1) - legs  # what each leg costs more in reverse
    if backwards.any():
        total = backwards.cumsum()
        change[0] += (total - backwards) - total[:, None]
    change[1] += among[:-1, 1:]
    change[1, 1:] += (among.diagonal(2) - legs[:-1])[:, None]
    change = change.ravel()
    moves = (change < margin).nonzero()[0]
    orders = []
    for move in moves[change[moves].argsort(kind="stable")[:count]].tolist():
        i, j = divmod(move % (edges * edges), edges)
        if move < edges * edges:
            orders.append(nodes[: i + 1] + nodes[j:i:-1] + nodes[j + 1 :])
        else:
            order = nodes[:i] + nodes[i + 1 :]
            order.insert(j + (j < i), nodes[i])
            orders.append(order)
    return orders
