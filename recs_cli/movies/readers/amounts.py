"""Turns the types and amounts of a log's events into one number each, which adds up."""

import re
import shlex
from collections.abc import Mapping

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.text import first_few, fold
from recs_cli.movies.readers.schema import AMOUNT, CLOCK
from recs_cli.storage.tables.roles import header_words
from recs_cli.storage.tables.table import Table

_TOP_OF_ANY_SCALE = 100


def amounts_of(table: Table, role: str) -> np.ndarray:
    """A column of numbers, or of durations such as 1:23:45, in seconds. A blank is NaN."""
    first = table.columns[table.roles[role]][:100].to_pylist()
    if not any(isinstance(cell, str) and CLOCK.fullmatch(cell.strip()) for cell in first):
        return table.numbers(role)
    cells, rows = table.distinct(role)
    seconds = np.full(len(cells), np.nan)
    for position, cell in enumerate(cells):
        if found := CLOCK.fullmatch(cell):
            seconds[position] = 3600 * int(found[1] or 0) + 60 * int(found[2]) + float(found[3])
        elif cell:
            row = int(np.argmax(rows == position))
            raise table.error(row, role, f"'{cell[:40]}' is not a duration, such as 1:23:45.")
    return seconds[rows]


def are_amounts(header: str, ratings: np.ndarray) -> bool:
    """Whether what was given as ratings are amounts: by the header, or as no scale goes so far."""
    words = header_words(header)
    if re.search("rating|score|star", words):
        return False
    beyond = np.count_nonzero(ratings > _TOP_OF_ANY_SCALE)
    return bool(re.search(AMOUNT, words) or beyond > max(1, len(ratings) // 20))


def are_traits(amounts: np.ndarray, films: np.ndarray, users: np.ndarray) -> bool:
    """Whether the numbers are each film's own, such as running times, or each user's own."""
    for owners, others in ((films, users), (users, films)):
        an_other, an_amount = (np.zeros(owners.max() + 1, each.dtype) for each in (others, amounts))
        an_other[owners], an_amount[owners] = others, amounts
        if np.array_equal(amounts, an_amount[owners], equal_nan=True):
            shared = others != an_other[owners]
            if len(np.unique(amounts[shared])) > 2:
                return True
    return False


def type_weights(types: list[str], weights: Mapping[str, float], place: str) -> np.ndarray:
    """The weight of each type of event. Case, spaces and punctuation do not count."""
    known = {_key(name): weight for name, weight in weights.items()}
    if len(set(map(_key, types))) == 1:  # there is nothing to weigh it against
        known.setdefault(_key(types[0]), 1)
    if unknown := sorted(name for name in types if _key(name) not in known):
        example = shlex.quote(f"events.{fold(unknown[0]).replace(' ', '_')}=2")
        raise DataError(
            f"{place} has types of event with no weight: {first_few(unknown, 8)}.\n"
            f"Give each one, as in --set {example} (a view is 1, and 0 leaves it out), or count "
            "all alike with --set columns.event=none."
        )
    return np.array([known[_key(name)] for name in types], np.float32)


def with_usual_amounts(amounts: np.ndarray, types: np.ndarray) -> np.ndarray:
    """The amounts, with the median for a blank and for a type of event that never has one.

    So a purchase among timed viewings counts as a usual viewing, times its weight.
    """
    given = np.nan_to_num(amounts) != 0
    usual = np.median(np.abs(amounts[given])) if given.any() else 1
    has_amounts = np.bincount(types, given) > 0
    return np.where(np.isnan(amounts) | ~has_amounts[types], np.float32(usual), amounts)


def _key(name: str) -> str:
    return fold(name).replace(" ", "")
