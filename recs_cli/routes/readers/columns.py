"""Columns that several kinds of file share: positions, texts and lengths of stay."""

import re
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from recs_cli.core.errors import DataError
from recs_cli.core.geo.positions import angles, parse_position
from recs_cli.core.text import first_few, fold
from recs_cli.storage.tables.cells import MISSING, first_row
from recs_cli.storage.tables.table import Table

# Arrays of text are as wide as their longest entry.
LONGEST_LABEL = 200
LONGEST_TEXT = 600

_AMOUNT = r"(\d+(?:\.\d+)?)"
_HOURS = r"(?:h|hrs?|hours?|std|stunden?|heures?|horas?)"
_DURATION = re.compile(
    rf"(?:{_AMOUNT} ?(?:{_HOURS}|:) ?)?(?:{_AMOUNT}(?::00| ?(?:m|mins?|minut[eo][sn]?))?)?"
)
_ROUGHLY = re.compile(r"^(?:about|around|approx\w*|ca)\b\.?|[~+]|\.$")


def missing_column(table: Table, role: str) -> DataError:
    """The error for a table that lacks a column, with the headers that it has."""
    headers = first_few([header[:30] for header in table.headers if header], 12)
    return DataError(
        f"{table.name} has no {role} column. It has: {headers}.\n"
        f"Name the right one with --set columns.{role}=HEADER."
    )


def select_rows(table: Table, rows: np.ndarray) -> Table:
    """The marked rows of a table. Their notes are still the table's."""
    if rows.all():  # filtering would import pandas
        return table
    columns = [column.filter(rows) for column in table.columns]
    return replace(table, columns=columns, lines=table.lines[rows])


def _degrees(table: Table, role: str) -> np.ndarray:
    try:
        return table.numbers(role)
    except DataError:
        spellings, rows = table.distinct(role)
        degrees = np.array([angles(text.replace(",", "."), 1)[0] for text in spellings])
        if any(text and np.isnan(angle) for text, angle in zip(spellings, degrees, strict=True)):
            raise
        return np.asarray(degrees[rows])


def has_positions(table: Table) -> bool:
    return any(map(table.has, ("lat", "lon", "position")))


def texts(table: Table, role: str, longest: int = LONGEST_LABEL) -> list[str]:
    """A column's cells, cut to a length; blanks if there is no such column."""
    return [text[:longest] for text in table.text(role)] if table.has(role) else [""] * len(table)


def positions(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Latitudes and longitudes, NaN for a blank."""
    if table.has("lat") and table.has("lon"):
        return _degrees(table, "lat"), _degrees(table, "lon")
    if not table.has("position"):
        raise missing_column(table, "lon" if table.has("lat") else "lat")

    def part(axis: int) -> np.ndarray:
        def parse(text: str) -> float | None:
            return found[axis] if (found := parse_position(text)) else None

        return parsed(table, "position", parse, "a position such as 48.2085, 16.3731")

    return part(0), part(1)


def stay_minutes(table: Table) -> np.ndarray:
    """The `stay` column in minutes, from `90`, `90 min`, `1.5 h`, `1h30`, `1:30` or `1-2 h`."""
    header, minutes = fold(table.header("stay")), table.numbers("stay", strict=False)
    bare = minutes[~np.isnan(minutes)]
    if (bare < 0).any():
        raise table.error(int(np.argmax(minutes < 0)), "stay", "a stay can't be negative.")
    unit = 60 if re.search(rf"\b{_HOURS}\b|hour", header) else 1 if "min" in header else None
    if not unit and len(bare) and 0 < bare.max() <= 8:
        table.notes.append(f"{table.name}: no stay is over 8, so they were read as hours.")
        unit = 60
    minutes = minutes * (unit or 1)
    if len(bare) == len(minutes):
        return minutes
    wanted = "a stay such as 90, 90 min or 1h30"
    worded = parsed(table, "stay", lambda text: _duration(text, unit), wanted)
    return np.where(np.isnan(minutes), worded, minutes)


def _duration(text: str, unit: int | None) -> float | None:
    """Minutes, or the middle of a range. `unit` is the minutes in a bare number, if known."""
    text = _ROUGHLY.sub("", text.lower().replace(",", "."))
    ends = [
        end.strip()
        for end in re.split(r"[-–]|(?<![a-z])to(?![a-z])", text, maxsplit=1)
        if end.strip()
    ]
    found = [match for end in ends if (match := _DURATION.fullmatch(end))]
    if not found or len(found) < len(ends) or text.startswith("-"):
        return None
    bare = [bool(re.fullmatch(_AMOUNT, end)) for end in ends]
    if not bare[-1]:
        unit = 60 if found[-1][1] else 1  # in "1-2 h" the unit is of both ends
    elif len(ends) > 1 and not unit:
        return None
    minutes = [
        float(each[2]) * (unit or 1) if plain else 60 * float(each[1] or 0) + float(each[2] or 0)
        for each, plain in zip(found, bare, strict=True)
    ]
    # "30-1 h" would run backwards.
    return sum(minutes) / len(minutes) if minutes == sorted(minutes) else None


def parsed(
    table: Table, role: str, parse: Callable[[str], float | None], wanted: str
) -> np.ndarray:
    """A column's cells as numbers, NaN for a blank. A cell that gives None is an error."""
    spellings, rows = table.distinct(role)
    values = [np.nan if MISSING.fullmatch(text) else parse(text) for text in spellings]
    if None in values:
        at = values.index(None)
        raise table.error(first_row(rows, at), role, f"'{spellings[at][:40]}' is not {wanted}.")
    return np.array(values, float)[rows]
