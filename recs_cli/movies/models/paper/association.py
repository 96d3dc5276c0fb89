"""Association rules between liked films, and the paper's list N2.

Zubi, Elrowayati and Abu Fanas (2022), sections 4 and 6.
"""

import gc
import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.text import counted
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.interface import FilmModel, Mapper
from recs_cli.movies.models.paper.itemsets import (
    MAX_ITEMSETS,
    MAX_RULES,
    Explosion,
    Level,
    frequent_itemsets,
)
from recs_cli.movies.settings import Rules, Settings

if TYPE_CHECKING:
    from efficient_apriori import Rule

PAPER_SUPPORT = 50 / 942  # the paper's 50 users, of those who like a film in MovieLens 100K
LEAST_SUPPORT = 3


class RuleTable(NamedTuple):
    """One row a rule. Its two sides hold films, padded with -1."""

    left: np.ndarray
    right: np.ndarray
    count: np.ndarray  # type: ignore[assignment]
    support: np.ndarray
    confidence: np.ndarray
    lift: np.ndarray
    least_count: int  # the support threshold that was applied, in users
    transactions: int  # the number of users who like any film


def mine(data: Dataset, options: Rules, max_length: int) -> RuleTable:
    """Every rule of at most `max_length` films."""

    def build() -> RuleTable:
        fans, transactions = _transactions(data)
        support, levels = _itemsets(
            fans, _support(data, options, transactions), options, max_length
        )
        rules = generate(levels, options.confidence, transactions)
        count, share, confidence, lift = (
            np.fromiter(map(attrgetter(measure), rules), float, len(rules))
            for measure in ("count_full", "support", "confidence", "lift")
        )
        left, right = _padded([rule.lhs for rule in rules]), _padded([rule.rhs for rule in rules])
        return RuleTable(left, right, count, share, confidence, lift, support, transactions)

    key = [options.support, options.confidence, max_length]
    return data.fitted("rules", key, RuleTable, build)


def generate(levels: list[Level], confidence: float, transactions: int) -> list["Rule"]:
    """efficient-apriori's rules for itemsets that were counted here."""
    from efficient_apriori import generate_rules_apriori

    with _collector_paused():
        itemsets = {
            length: dict(zip(zip(*sets.T.tolist(), strict=True), counts.tolist(), strict=True))
            for length, (sets, counts) in enumerate(levels, 1)
        }
        return list(generate_rules_apriori(itemsets, confidence, transactions))


def linked(data: Dataset, options: Rules) -> SparseRows:
    """N2 of every film: those that a rule links to it, either way, with the higher confidence."""

    def build() -> SparseRows:
        fans, transactions = _transactions(data)
        levels = _itemsets(fans, _support(data, options, transactions), options, 2)[1]
        pairs, counts = levels[1] if len(levels) > 1 else (np.zeros((0, 2), int), np.zeros(0))
        # Of a pair's two rules, the one from the film with fewer fans is the more confident.
        confidence = counts / fans.lengths[pairs].min(axis=1)
        kept = confidence >= options.confidence
        sources, targets = np.vstack((pairs[kept], pairs[kept, ::-1])).T
        order, shape = np.lexsort((targets, sources)), (data.film_count, data.film_count)
        values = np.tile(confidence[kept], 2)
        return SparseRows.of(sources[order], targets[order], values[order], shape)

    return data.fitted("linked", [options.support, options.confidence], SparseRows, build)


class RuleModel(FilmModel, frozen=True):
    """Scores a film by the confidence of its rule with the query, or -inf with no rule."""

    links: SparseRows  # as `linked` gives them

    def film_rows(self, films: np.ndarray, _mapper: Mapper = map) -> Iterator[np.ndarray]:
        for film in films:
            scores = np.full(self.links.width, -np.inf)
            others, confidence = self.links.row(film)
            scores[others] = confidence
            yield scores


def fit(data: Dataset, settings: Settings) -> RuleModel:
    return RuleModel(linked(data, settings.rules))


def _transactions(data: Dataset) -> tuple[SparseRows, int]:
    """Each film's fans, and the number of users who like any film."""
    fans = data.by_film.where(data.by_film.values >= data.liked_from)
    return fans, int(np.count_nonzero(np.bincount(fans.columns)))


def _support(data: Dataset, options: Rules, transactions: int) -> int:
    """The number of users that a rule needs."""
    if options.support is None:
        support = max(round(PAPER_SUPPORT * transactions), LEAST_SUPPORT)
    elif isinstance(options.support, float):
        support = math.ceil(round(options.support * transactions, 9))
    else:
        support = options.support
    return max(support, data.min_people)


def _itemsets(
    fans: SparseRows, support: int, options: Rules, max_length: int
) -> tuple[int, list[Level]]:
    """The support that was applied, and the itemsets. Only the default support may be raised."""
    try:
        return support, frequent_itemsets(fans, support, max_length, options.confidence)
    except Explosion as explosion:
        workable, levels = _lowest_workable(fans, support, max_length, options.confidence)
        if options.support is None:
            return workable, levels
        shorter = f", or --max-length {explosion.length - 1}" if explosion.length > 2 else ""
        raise UsageError(
            f"A support of {counted(support, 'user')} is too low for rules of {explosion.length} "
            f"films (the limits are {MAX_ITEMSETS:,} itemsets and {MAX_RULES:,} rules). "
            f"Use --support {workable}{shorter}."
        ) from None


def _lowest_workable(
    fans: SparseRows, failed: int, max_length: int, confidence: float
) -> tuple[int, list[Level]]:
    """A low support that stays well within the limits. High ones are quick, so they go first."""
    support = int(fans.lengths.max()) + 1
    levels = frequent_itemsets(fans, support, max_length, confidence)
    while sum(len(level.counts) for level in levels) < MAX_ITEMSETS / 20:
        if (lower := int(support * 0.85)) <= failed:
            break
        try:
            support, levels = lower, frequent_itemsets(fans, lower, max_length, confidence)
        except Explosion:
            break
    return support, levels


def _padded(sides: list[tuple[int, ...]]) -> np.ndarray:
    lengths = np.fromiter(map(len, sides), int, len(sides))
    table = np.full((len(sides), lengths.max(initial=1)), -1, np.int32)
    table[np.arange(table.shape[1]) < lengths[:, None]] = np.fromiter(chain(*sides), np.int32)
    return table


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Rules hold no cycles, and looking for some among them takes as long as making them."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
