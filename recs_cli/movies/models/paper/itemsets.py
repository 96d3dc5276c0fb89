"""Apriori's frequent itemsets, counted on packed bitsets: one row an item, one bit a transaction.

Agrawal and Srikant, "Fast Algorithms for Mining Association Rules" (1994).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows, blocks

MAX_ITEMSETS = 1_000_000
MAX_RULES = 3_000_000
MAX_WORDS = 2_000_000_000  # of bitsets, read while counting candidates
_CHUNK_WORDS = 1 << 16  # stays in the processor's cache
_SAMPLE = 1000


class Level(NamedTuple):
    """The frequent itemsets of one length, a row each, in lexicographic order."""

    itemsets: np.ndarray
    counts: np.ndarray


class Explosion(Exception):
    """The thresholds give more itemsets or rules than the limits allow, from this length on."""

    def __init__(self, length: int) -> None:
        self.length = length


def frequent_itemsets(
    holders: SparseRows, support: int, max_length: int, confidence: float
) -> list[Level]:
    """The itemsets in `support` transactions or more. `holders` lists each item's transactions.

    `confidence` serves only to foresee the number of rules, so that too many are refused early.
    """
    # The paper's preparation: items are sorted, and those too rare to matter leave before any scan.
    items = np.flatnonzero(holders.lengths >= support)
    words = -(-holders.width // 64)
    if len(items) ** 2 * words > MAX_WORDS:
        raise Explosion(2)
    bits = np.zeros((len(items), words), np.uint64)
    for block in blocks(np.arange(len(items)), holders.width):
        chosen = holders.take(items[block])
        flags = np.zeros((len(block), words * 64), bool)
        flags[chosen.entry_rows(), chosen.columns] = True
        bits[block] = np.packbits(flags, axis=1).view(np.uint64)

    levels = [Level(np.arange(len(items))[:, None], holders.lengths[items])]
    work = rules = 0.0
    for length in range(2, max_length + 1):
        last = levels[-1].itemsets
        partners = _later_siblings(last)
        work += partners.sum() * max(words, 16) * length
        if work > MAX_WORDS:
            raise Explosion(length)
        room = MAX_ITEMSETS - sum(len(level.counts) for level in levels)
        level = _counted(_candidates(last, partners, words), bits, support, room)
        if level is None:
            break
        rules += _expected_rules(level, bits, confidence)
        if rules > MAX_RULES:
            raise Explosion(length)
        levels.append(level)
    return [Level(items[level.itemsets], level.counts) for level in levels]


def _later_siblings(itemsets: np.ndarray) -> np.ndarray:
    """How many later itemsets differ from each in the last item alone."""
    count = len(itemsets)
    ends = np.append(
        np.flatnonzero((itemsets[1:, :-1] != itemsets[:-1, :-1]).any(axis=1)) + 1, count
    )
    return np.repeat(ends, np.diff(ends, prepend=0)) - np.arange(count) - 1


def _candidates(itemsets: np.ndarray, partners: np.ndarray, words: int) -> Iterator[np.ndarray]:
    """Apriori's join: each itemset with the last item of each later sibling, a chunk at a time."""
    ends = np.cumsum(partners)
    total, size = int(partners.sum()), max(_CHUNK_WORDS // words, 64)
    for start in range(0, total, size):
        numbers = np.arange(start, min(start + size, total))
        first = np.searchsorted(ends, numbers, side="right")
        second = first + 1 + numbers - (ends[first] - partners[first])
        yield np.column_stack((itemsets[first], itemsets[second, -1]))


def _counted(
    candidates: Iterator[np.ndarray], bits: np.ndarray, support: int, room: int
) -> Level | None:
    found = []
    for chunk in candidates:
        counts = _supports(chunk, bits)
        frequent = counts >= support
        found.append((chunk[frequent], counts[frequent]))
        room -= int(frequent.sum())
        if room < 0:
            raise Explosion(chunk.shape[1])
    if not any(len(counts) for _, counts in found):
        return None
    return Level(*map(np.concatenate, zip(*found, strict=True)))


def _supports(itemsets: np.ndarray, bits: np.ndarray) -> np.ndarray:
    common = bits.take(itemsets[:, 0], axis=0)
    for column in itemsets.T[1:]:
        common &= bits.take(column, axis=0)
    return np.bitwise_count(common).sum(axis=1, dtype=np.int32)


def _expected_rules(level: Level, bits: np.ndarray, confidence: float) -> float:
    """An estimate from a fixed sample of the ways to cut an itemset in two."""
    count, length = level.itemsets.shape
    rng = np.random.default_rng(0)
    rows = rng.integers(count, size=_SAMPLE)
    left = (rng.integers(1, 2**length - 1, size=(_SAMPLE, 1)) >> np.arange(length)) & 1
    itemsets = level.itemsets[rows]
    # Repeating one of its own items pads a left side without changing its support.
    sides = np.where(left, itemsets, itemsets[np.arange(_SAMPLE), left.argmax(axis=1), None])
    holds = level.counts[rows] >= confidence * _supports(sides, bits)
    return float(holds.mean() * count * (2**length - 2))
