"""Reads a table's budget column as amounts a day in one currency."""

import re
import shlex
from collections import Counter

import msgspec
import numpy as np

from recs_cli.core.text import first_few
from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.parsing import budgets
from recs_cli.destinations.readers.column import CatalogueFields, Cells, text_of
from recs_cli.destinations.readers.roles import Roles
from recs_cli.destinations.settings import Settings

_TOP_PRICE_GRADE = 5
_MOST_A_DAY = 500  # dollars, for a table's usual place
# Roughly what a dollar is worth, where that is far from 1. Only to tell a day from a whole trip.
_PER_DOLLAR = {"INR": 80, "JPY": 150, "THB": 35, "MXN": 20, "ZAR": 20, "SEK": 10, "NOK": 10}
_PER_DOLLAR |= {"CNY": 7, "DKK": 7, "BRL": 5, "PLN": 4}
_A_DAY = re.compile(r"(?i)day|daily|night|\bpp?p?d\b|/ ?d\b|\btag\b|jour|d[ií]a\b")


def read_budgets(roles: Roles, settings: Settings, count: int) -> CatalogueFields:
    """Each place's budget. Words and price grades become the amounts of `catalogue.levels`."""
    cells = roles.by_content("budget", _not_daily)
    if not cells:
        return {
            "budget": np.full(count, np.nan),
            "budget_word": text_of(None, count),
            "currency": "",
        }
    values, codes = cells.text.values, cells.text.codes
    decimal = settings.decimal or budgets.decimal_mark(values)
    read = [budgets.parse_budget(value, decimal) or budgets.Budget(None, None) for value in values]
    amounts, levels = np.array([each[:2] for each in read], float).T
    currency = _currency(cells, read)
    if scale := re.search(r"\b[01] (?:to )?(10|100)$", cells.words):  # as in "Cost (1-10)"
        amounts = 1 + (_TOP_PRICE_GRADE - 1) * amounts / int(scale[1])
    if scale or (
        not currency and np.isin(amounts[amounts >= 0], range(1, _TOP_PRICE_GRADE + 1)).all()
    ):
        levels = np.where(amounts >= 0, budgets.level_of_grade(amounts), levels)
    # No rates of exchange are at hand, so an amount in another currency is not an amount here.
    amounts[[each.currency not in ("", currency) for each in read]] = np.nan
    if (days := budgets.days_in(cells.header)) > 1:
        amounts /= [days if budgets.days_in(value) == 1 else 1 for value in values]
    worded = ~np.isnan(levels)
    logs = np.log(msgspec.structs.astuple(settings.catalogue.levels))
    amounts[worded] = np.exp(np.interp(levels[worded], range(len(logs)), logs)).round()
    roles.notes += cells.unread_notes(~np.isnan(amounts[codes]), "a daily budget")
    if worded.any():
        meanings = sorted((amounts[at], values[at]) for at in np.flatnonzero(worded).tolist())
        examples = first_few([f"{word} {amount:g}" for amount, word in meanings], 6)
        roles.notes.append(f"Budget levels stand for dollars a day (catalogue.levels): {examples}.")
    if currency not in ("", "USD"):
        roles.notes.append(f"Budgets are in {currency}, and so is --max-budget.")
    words = Coded([cell if word else "" for cell, word in zip(values, worded, strict=True)], codes)
    return {"budget": amounts[codes], "budget_word": words, "currency": currency}


def _not_daily(cells: Cells) -> str:
    """Why a column that names no period can't be a day's budget, or nothing."""
    if _A_DAY.search(cells.words) or budgets.days_in(cells.header) > 1:
        return ""
    currency = budgets.currency_of(cells.header)

    def too_much(cell: str) -> bool:
        read = budgets.parse_budget(cell)
        if not read or not read.amount or _A_DAY.search(cell) or budgets.days_in(cell) > 1:
            return False
        return read.amount > _MOST_A_DAY * _PER_DOLLAR.get(read.currency or currency, 1)

    if cells.share(too_much) <= 0.5:
        return ""
    option = shlex.quote(f"columns.budget={cells.header}")
    return f"its amounts are too much for a day. If they are daily, add --set {option}."


def _currency(cells: Cells, read: list[budgets.Budget]) -> str:
    """The currency that the header names, or else the most cells do."""
    rows: Counter[str] = Counter()
    for each, count in zip(read, np.bincount(cells.text.codes).tolist(), strict=False):
        rows[each.currency] += count if each.currency else 0
    return budgets.currency_of(cells.header) or max(sorted(rows), key=rows.__getitem__)
