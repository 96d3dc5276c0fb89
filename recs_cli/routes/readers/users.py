"""Reads a users file: a user column and any demographic attributes."""

from itertools import pairwise
from unicodedata import normalize

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.text import TOTALS, fold
from recs_cli.routes.readers.columns import select_rows
from recs_cli.storage.tables.cells import MISSING
from recs_cli.storage.tables.table import Table
from recs_cli.storage.tables.values import number

MOST_LEVELS = 10  # a numeric attribute with more values than this is cut into quarters


def read_traits(table: Table) -> tuple[list[str], np.ndarray, list[str]]:
    """The users' ids, their attributes as codes (-1: unknown), and each code's name."""
    if len(table) > 1 and TOTALS.fullmatch(fold(table.text("user")[-1])):
        table.notes.append(f"{table.name}: dropped 1 row of totals.")
        table = select_rows(table, np.arange(len(table)) < len(table) - 1)
    users, user = table.codes("user")
    if not table.others():
        raise DataError(
            f"{table.name} has only a user column. Add attributes, such as age or home."
        )
    names: list[str] = []
    traits = np.full((len(users), len(table.others())), -1, np.int32)
    for attribute, column in enumerate(table.others()):
        levels, level = _levels(table, column)
        rows = np.flatnonzero((user >= 0) & (level >= 0))
        traits[user[rows], attribute] = level[rows] + len(names)
        if len(clash := rows[traits[user[rows], attribute] != level[rows] + len(names)]):
            raise table.error(
                clash[0],
                column,
                f"user '{users[user[clash[0]]]}' has another value on another line.",
            )
        names += [f"{table.header(column).lower()}: {value}" for value in levels]
    return users, traits, names


def _levels(table: Table, column: int) -> tuple[list[str], np.ndarray]:
    spellings, rows = table.distinct(column)
    plain = (" ".join(normalize("NFKC", text).casefold().split()).rstrip(".") for text in spellings)
    # NA is Namibia or North America as often as it is a gap.
    values = ["" if MISSING.fullmatch(text) and text != "na" else text for text in plain]
    if all(np.isfinite(number(value)) for value in values if value):  # 31 and 31.0 are one
        values = [value and f"{number(value):.15g}" for value in values]
    levels = sorted(set(values) - {""})
    if len(levels) > MOST_LEVELS:
        numbers = table.numbers(column, strict=False)
        stated = ~np.isnan(numbers)
        if stated.sum() >= 0.9 * np.array(values, bool)[rows].sum():
            edges = np.quantile(numbers[stated], [0, 0.25, 0.5, 0.75, 1], method="lower")
            quarters = [f"{low:g} to {high:g}" for low, high in pairwise(edges)]
            return quarters, np.where(stated, np.searchsorted(edges[1:-1], numbers), -1)
    codes = {level: code for code, level in enumerate(levels)}
    return levels, np.array([codes.get(value, -1) for value in values])[rows]
