"""From a user's table to the fields of a catalogue. Whatever can't be read is said in a note."""

import re
from collections import Counter
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError
from recs_cli.core.text import counted, first_few, fold
from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.data.themes import themes_of
from recs_cli.destinations.data.visas import parse_visa
from recs_cli.destinations.models import features as labels
from recs_cli.destinations.parsing import budgets, climate
from recs_cli.destinations.parsing.months import parse_months
from recs_cli.destinations.readers.column import Cells, text_of
from recs_cli.destinations.readers.duplicates import find_twins
from recs_cli.destinations.readers.geography import read_whereabouts
from recs_cli.destinations.readers.ids import identify
from recs_cli.destinations.readers.roles import Roles
from recs_cli.destinations.settings import Reading, Settings
from recs_cli.storage.tables.table import Table
from recs_cli.storage.texts import Texts

Fields = dict[str, Any]

_TEMPERATURE = (
    r"((avg|average|mean|monthly|high|max|temp|temperature|deg|c|f|celsius|fahrenheit) ?)*"
)
_HOTTEST_MONTH = 50  # Celsius. A column that goes above it is in Fahrenheit
_TOP_PRICE_GRADE = 5


def read_places(table: Table, settings: Settings) -> Fields:
    """The fields of a `Catalogue`, but for `key` and `data`. The first note names the columns."""
    order, ids, names, folded, notes = identify(table, settings)
    roles, count = Roles(table, settings, order), len(order)
    roles.plain("id")
    name = roles.plain("name")
    assert name
    fields: Fields = {"ids": ids, "names": names}
    fields |= _spellings(folded, text_of(roles.plain("other_names"), count))
    fields |= read_whereabouts(roles, name, count)
    described = roles.plain("description")
    fields["language"] = text_of(roles.plain("language"), count)
    fields["visa"] = _visas(roles, count)
    fields |= _budgets(roles, settings, count)
    fields |= _seasons(roles, fields["southern"], settings.catalogue)
    fields |= labels.category_fields(_categories(roles), count, settings.catalogue.listed)
    prose = [cells.text for cells in (described, *roles.prose()) if cells] or [text_of(None, count)]
    descriptions = prose[0]
    fields |= {"descriptions": descriptions.texts(), "word_vectors": labels.word_vectors(prose)}
    if not roles.served.keys() & {"categories", "budget", "months", "temperatures", "description"}:
        raise DataError(
            f"{table.name} has nothing to compare places by: no categories, budget, months or "
            f"description among {first_few(table.headers, 12)}. {' '.join(roles.notes)}\n"
            "Name such a column with --set columns.categories=HEADER (or budget, months...)."
        )
    fields["twin"] = twin = find_twins(fields, descriptions)
    if len(copies := np.flatnonzero(twin != np.arange(count))):
        pairs = first_few([f"{names[twin[row]]} = {names[row]}" for row in copies[:3].tolist()], 3)
        notes.append(f"{counted(len(copies), 'row')} of a place that is there twice: {pairs}.")
    return fields | {
        "columns": roles.served,
        "notes": [roles.summary(), *table.notes, *notes, *roles.notes],
    }


def _spellings(folded: list[str], others: Coded) -> Fields:
    spellings, owners = list(folded), list(range(len(folded)))
    for place in np.flatnonzero(others.each(bool, bool)).tolist():
        # A comma parts names only where nothing else does: it may be inside one.
        names = re.split("[;|]" if re.search("[;|]", others[place]) else ",", others[place])
        spellings += filter(None, map(fold, names))
        owners += [place] * (len(spellings) - len(owners))
    order = sorted(range(len(spellings)), key=spellings.__getitem__)
    return {
        "spellings": Texts.of(map(spellings.__getitem__, order)),
        "spelling_owners": np.array(owners, np.int32)[order],
    }


def _visas(roles: Roles, count: int) -> NDArray:
    cells = roles.checked("visa")
    if not cells:
        return np.zeros(count, np.int8)
    rules = cells.text.each(lambda cell: parse_visa(cell, cells.words), np.int8)
    roles.notes += cells.unread(rules > 0, "a visa rule")
    return rules


def _budgets(roles: Roles, settings: Settings, count: int) -> Fields:
    cells = roles.checked("budget")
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
    roles.notes += cells.unread(~np.isnan(amounts[codes]), "a daily budget")
    if worded.any():
        meant = sorted((amounts[at], values[at]) for at in np.flatnonzero(worded).tolist())
        told = first_few([f"{word} {amount:g}" for amount, word in meant], 6)
        roles.notes.append(f"Budget levels stand for dollars a day (catalogue.levels): {told}.")
    if currency not in ("", "USD"):
        roles.notes.append(f"Budgets are in {currency}, and so is --max-budget.")
    words = Coded([cell if word else "" for cell, word in zip(values, worded, strict=True)], codes)
    return {"budget": amounts[codes], "budget_word": words, "currency": currency}


def _currency(cells: Cells, read: list[budgets.Budget]) -> str:
    """The currency that the header names, or else the most cells do."""
    rows: Counter[str] = Counter()
    for each, count in zip(read, np.bincount(cells.text.codes).tolist(), strict=False):
        rows[each.currency] += count * bool(each.currency)
    return budgets.currency_of(cells.header) or max(sorted(rows), key=rows.__getitem__)


def _seasons(roles: Roles, southern: NDArray, reading: Reading) -> Fields:
    """Best months from their own column, or one for each month, or else from temperatures."""
    months: NDArray = np.zeros(len(southern), np.uint16)
    if ends := roles.season_ends():
        first, last = (cells.text for cells in ends)
        spans, span_at = np.unique([first.codes, last.codes], axis=1, return_inverse=True)
        ranges = Coded(
            [f"{first.values[a]} to {last.values[b]}" for a, b in spans.T], span_at.ravel()
        )
        months = ranges.each(lambda cell: parse_months(cell) or 0, np.uint16)
        roles.notes += ends[0].unread(months > 0, "months")
    elif cells := roles.checked("months"):
        north = cells.text.each(lambda cell: parse_months(cell) or 0, np.uint16)
        south = cells.text.each(lambda cell: parse_months(cell, southern=True) or 0, np.uint16)
        months = np.where(southern, south, north)
        roles.notes += cells.unread(months > 0, "months")
        placed = roles.served.keys() & {"latitude", "country", "country_code"}
        if not placed and (north != south).any():
            roles.notes.append("With no country or latitude, seasons were read as northern ones.")
    elif len(rated := roles.monthly("(best|good|visit)?", _rates_a_month)) == 12:
        grades = _strengths(roles.take("months", *rated.values()))
        months = ((reading.listed <= np.array(grades).T) @ (1 << np.arange(12))).astype(np.uint16)
    celsius = _temperatures(roles, len(months))
    if celsius.size and (guessed := (months == 0) & ~np.isnan(celsius[:, 0])).any():
        months[guessed] = climate.comfortable_months(celsius[guessed], *reading.comfort)
        roles.notes.append(
            f"For {counted(int(guessed.sum()), 'place')}, best months are those with a mean "
            f"of {reading.comfort[0]:g} to {reading.comfort[1]:g} °C, or the nearest three."
        )
    return {"months": months, "celsius": np.ascontiguousarray(celsius.T, np.float32)}


def _temperatures(roles: Roles, count: int) -> NDArray:
    """Twelve means for each place in Celsius, all NaN where any is missing; or no columns."""
    monthly = roles.monthly(_TEMPERATURE, Cells.is_numbers)
    if not roles.chosen["temperatures"] and (len(monthly) == 12 or monthly.keys() >= {0, 6}):
        used = list(monthly.values()) if len(monthly) == 12 else [monthly[0], monthly[6]]
        means = [cells.numbers() for cells in roles.take("temperatures", *used)]
        for cells, values in zip(used, means, strict=True):
            roles.notes += cells.unread(~np.isnan(values), "a temperature")
        degrees = np.column_stack(means) if len(means) == 12 else climate.year_from(*means)
    elif one := roles.checked("temperatures"):
        used = [one]
        degrees = one.text.each(
            lambda cell: climate.parse_temperatures(cell) or [np.nan] * 12, float
        )
        roles.notes += one.unread(~np.isnan(degrees[:, 0]), "twelve temperatures")
    else:
        return np.empty((count, 0))
    degrees[~(np.abs(degrees) < 150).all(axis=1)] = np.nan  # such as -999 for "not measured"
    too_hot = np.nanmax(degrees, initial=0) > _HOTTEST_MONTH
    if too_hot or re.search(r"\b(f|fahrenheit)\b", used[0].words):
        roles.notes.append("Temperatures were read as Fahrenheit.")
        degrees = (degrees - 32) / 1.8
    return degrees


def _categories(roles: Roles) -> list[labels.Mentions]:
    mentions = [labels.from_list(cells.text) for cells in roles.lists()]
    graded = [
        c for c in roles.others() if themes_of(c.words) and c.is_grades(100) and not c.is_ticks()
    ]
    lowest = min((np.nanmin(cells.numbers()) for cells in graded), default=np.inf)

    def is_ticks(cells: Cells) -> bool:
        """Beside grades from 1 to 5, a column of ones holds low grades."""
        return cells.is_ticks() and not (
            cells.is_numbers() and np.nanmin(cells.numbers()) >= lowest
        )

    for kind in (is_ticks, lambda cells: cells.is_grades(100)):
        block = roles.block(kind)
        for cells, strengths in zip(block, _strengths(block), strict=True):
            label = re.sub(
                r"^(is|has|category|type|tag) | (score|rating|level)$| \d+( \d+)?$", "", cells.words
            )
            mentions.append(labels.from_column(label, strengths))
    return mentions


def _rates_a_month(cells: Cells) -> bool:
    return cells.is_grades(5) or _is_marks(cells)


def _is_marks(cells: Cells) -> bool:
    return cells.is_ticks() or not cells.share(bool)


def _strengths(block: list[Cells]) -> list[NDArray]:
    """Columns of ticks, or of grades on one scale, from 0 for the lowest to 1 for the top."""
    if all(map(_is_marks, block)):
        return [cells.ticks() for cells in block]
    grades = np.array([cells.numbers() for cells in block])
    top = labels.top_grade(np.nanmax(grades))
    lowest = 1 if np.nanmin(grades) >= 1 and 1 < top <= 10 else 0
    return list(np.nan_to_num((grades - lowest) / (top - lowest)))
