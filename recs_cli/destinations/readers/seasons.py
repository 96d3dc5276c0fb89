"""Reads a table's best months and monthly temperatures."""

import re

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.text import counted
from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.parsing import climate
from recs_cli.destinations.parsing.months import parse_months
from recs_cli.destinations.readers.activities import season_columns
from recs_cli.destinations.readers.column import CatalogueFields, Cells
from recs_cli.destinations.readers.grades import grade_strengths, is_ticks_or_blank
from recs_cli.destinations.readers.roles import Roles
from recs_cli.destinations.settings import Reading

_TEMPERATURE = (
    r"((avg|average|mean|monthly|high|max|temp|temperature|deg|c|f|celsius|fahrenheit) ?)*"
)
_HOTTEST_MONTH = 50  # Celsius. A column that goes above it is in Fahrenheit


def read_seasons(
    roles: Roles, southern: NDArray, reading: Reading
) -> tuple[CatalogueFields, list[Cells]]:
    """Best months from their own column, or one for each month, or else from temperatures.

    Also gives the columns in which activities may have seasons of their own.
    """
    written = season_columns(roles)
    months: NDArray = np.zeros(len(southern), np.uint16)
    if ends := roles.season_ends():
        first, last = (cells.text for cells in ends)
        spans, span_at = np.unique([first.codes, last.codes], axis=1, return_inverse=True)
        ranges = Coded(
            [f"{first.values[a]} to {last.values[b]}" for a, b in spans.T], span_at.ravel()
        )
        months = ranges.map(lambda cell: parse_months(cell) or 0, np.uint16)
        roles.notes += ends[0].unread_notes(months > 0, "months")
    elif cells := roles.by_content("months"):
        north = cells.text.map(lambda cell: parse_months(cell) or 0, np.uint16)
        south = cells.text.map(lambda cell: parse_months(cell, southern=True) or 0, np.uint16)
        months = np.where(southern, south, north)
        written.append(cells)
        roles.notes += cells.unread_notes(months > 0, "months")
        placed = roles.assigned.keys() & {"latitude", "country", "country_code"}
        if not placed and (north != south).any():
            roles.notes.append("With no country or latitude, seasons were read as northern ones.")
    elif len(rated := roles.monthly("(best|good|visit)?", _rates_a_month)) == 12:
        grades = grade_strengths(roles.assign("months", *rated.values()))
        months = ((reading.listed <= np.array(grades).T) @ (1 << np.arange(12))).astype(np.uint16)
    celsius = _temperatures(roles, len(months))
    if celsius.size and (guessed := (months == 0) & ~np.isnan(celsius[:, 0])).any():
        months[guessed] = climate.comfortable_months(celsius[guessed], *reading.comfort)
        roles.notes.append(
            f"For {counted(int(guessed.sum()), 'place')}, best months are those with a mean "
            f"of {reading.comfort[0]:g} to {reading.comfort[1]:g} °C, or the nearest three."
        )
    return {"months": months, "celsius": np.ascontiguousarray(celsius.T, np.float32)}, written


def _temperatures(roles: Roles, count: int) -> NDArray:
    """Twelve means for each place in Celsius, all NaN where any is missing; or no columns."""
    monthly = roles.monthly(_TEMPERATURE, Cells.is_numbers)
    if not roles.overrides["temperatures"] and (len(monthly) == 12 or monthly.keys() >= {0, 6}):
        used = list(monthly.values()) if len(monthly) == 12 else [monthly[0], monthly[6]]
        means = [cells.numbers() for cells in roles.assign("temperatures", *used)]
        for cells, values in zip(used, means, strict=True):
            roles.notes += cells.unread_notes(~np.isnan(values), "a temperature")
        degrees = np.column_stack(means) if len(means) == 12 else climate.year_from(*means)
    elif one := roles.by_content("temperatures"):
        used = [one]
        degrees = one.text.map(
            lambda cell: climate.parse_temperatures(cell) or [np.nan] * 12, float
        )
        roles.notes += one.unread_notes(~np.isnan(degrees[:, 0]), "twelve temperatures")
    else:
        return np.empty((count, 0))
    degrees[~(np.abs(degrees) < 150).all(axis=1)] = np.nan  # such as -999 for "not measured"
    too_hot = np.nanmax(degrees, initial=0) > _HOTTEST_MONTH
    if too_hot or re.search(r"\b(f|fahrenheit)\b", used[0].words):
        roles.notes.append("Temperatures were read as Fahrenheit.")
        degrees = (degrees - 32) / 1.8
    return degrees


def _rates_a_month(cells: Cells) -> bool:
    return cells.is_grades(5) or is_ticks_or_blank(cells)
