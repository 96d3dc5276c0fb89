"""Turns the types and amounts of a log's events into one number each, which adds up."""

import re
import shlex
from collections.abc import Mapping

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.text import first_few, fold
from recs_cli.movies.readers.schema import AMOUNT, CLOCK, TRUTH
from recs_cli.storage.tables.cells import MISSING
from recs_cli.storage.tables.roles import header_words
from recs_cli.storage.tables.table import Table
from recs_cli.storage.tables.values import written_stars

_TOP_OF_ANY_SCALE = 100


def numbers_of(table: Table, role: str) -> np.ndarray:
    """Ratings or amounts: numbers, `4/5`, `★★★`, yes and no, or 1:23:45 as seconds."""
    first = table.columns[table.roles[role]][:100].to_pylist()
    first = [cell.strip() for cell in first if isinstance(cell, str)]
    if all(cell.isdigit() or _written(cell) is None for cell in first):
        _refuse_points_for_thousands(table, role, first)
        return table.numbers(role)
    cells, rows = table.distinct(role)
    if len(tops := sorted(set(re.findall(r"(?:/|out of) *(\d+)", " ".join(cells))))) > 1:
        raise DataError(f"{table.name} has ratings out of {' and '.join(tops)}. Use one scale.")
    written = np.array(list(map(_written, cells)), float)
    numbers = np.fmax(written[rows], table.numbers(role, strict=False))
    for row in np.flatnonzero(np.isnan(numbers)).tolist():
        if not MISSING.fullmatch(cells[rows[row]]):
            raise table.error(row, role, f"'{cells[rows[row]][:40]}' is not a number.")
    return numbers


def _written(cell: str) -> float | None:
    """The value of a cell that is not written as a plain number."""
    if found := CLOCK.fullmatch(cell):
        return 3600 * int(found[1] or 0) + 60 * int(found[2]) + float(found[3])
    return TRUTH.get(cell.lower(), written_stars(cell))


def _refuse_points_for_thousands(table: Table, role: str, first: list[str]) -> None:
    """Whole numbers beside such as 2.932, and no other fractions, can be read in two ways."""
    pointed = [cell for cell in first if "." in cell]
    unclear = pointed and all(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell) for cell in pointed)
    if role == "amount" and unclear and any(map(str.isdigit, first)) and not table.decimal:
        problem = f"'{pointed[0]}' could be {pointed[0].replace('.', '')} or a fraction."
        remedy = "Name the decimal mark: --set decimal=. or --set decimal=,"
        raise table.error(first.index(pointed[0]), role, f"{problem} {remedy}")


def are_amounts(header: str, ratings: np.ndarray) -> bool:
    """Whether what was given as ratings are amounts: by the header, or as no scale goes so far."""
    words = header_words(header)
    if re.search("rating|score|star", words):
        return False
    beyond = ratings[ratings > _TOP_OF_ANY_SCALE]  # one or two may be totals or typos
    many = len(beyond) > max(1, len(ratings) / 5) or len(set(beyond.tolist())) > 2
    return bool(re.search(AMOUNT, words)) or many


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
    """The weight of each type of event. `Product Viewed`, if not listed, has that of `view`."""
    known = {_key(name): weight for name, weight in weights.items()}
    verbs = {_verb(name): known[_key(name)] for name in reversed(list(weights))}
    known = {_key(name): verbs[_verb(name)] for name in types if _verb(name) in verbs} | known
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


def _verb(name: str) -> str:
    """A type of event without its object or tense, only for comparing."""
    words = re.sub(
        r"\b(product|item|video|movie|content|page|song|track)\b", "", header_words(name)
    )
    return re.sub(r"(\w)\1\b", r"\1", re.sub(r"(ed|es?|s)\b", "", words)).replace(" ", "")


def _key(name: str) -> str:
    return fold(name).replace(" ", "")
