"""Seeded splits. Give them rows in a fixed order (by id), so that a file's order can't matter."""

import numpy as np
from numpy.typing import NDArray


def fold_numbers(count: int, folds: int, seed: int) -> NDArray[np.intp]:
    """A fold from 0 to folds - 1 for each of `count` rows, as even in size as can be."""
    return np.random.default_rng(seed).permutation(count) % folds


def places_in_group(groups: NDArray, order: NDArray) -> NDArray[np.intp]:
    """Each row's place, from 0, among the rows of its group when they are sorted by `order`."""
    sizes = np.bincount(groups)
    ranked = np.lexsort((order, groups))
    places = np.empty(len(groups), np.intp)
    places[ranked] = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places


def hold_out(groups: NDArray, share: float, seed: int, least: int = 2) -> NDArray[np.bool_]:
    """Mark a random share of each group that has `least` rows or more: at least one, never all."""
    sizes = np.bincount(groups)
    wanted = np.minimum(np.maximum(np.round(sizes * share), 1), sizes - 1) * (sizes >= least)
    places = places_in_group(groups, np.random.default_rng(seed).random(len(groups)))
    hidden: NDArray[np.bool_] = places < wanted[groups]
    return hidden
