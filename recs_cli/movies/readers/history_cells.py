"""Reads the ratings, dates and viewing times of a person's history."""

import re

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from recs_cli.core.errors import DataError
from recs_cli.core.text import counted, fold
from recs_cli.movies.readers.history_columns import VERDICTS, YES_OR_NO
from recs_cli.movies.readers.schema import CLOCK
from recs_cli.storage.tables import values
from recs_cli.storage.tables.cells import MISSING, as_arrow
from recs_cli.storage.tables.roles import header_words
from recs_cli.storage.tables.table import Table

_OWN_TOP = re.compile(r"(?:/|out of|of) *(\d+)$|%$", re.IGNORECASE)
_TOP_IN_HEADER = re.compile(r"(?<!\d)(4|5|10|20|100)( stars| points)?$")
_THUMBS = {"👍👍": "love", "👍": "like", "👎": "dislike"}
_NETFLIX_THUMBS = {"1": "dislike", "2": "like", "3": "love"}  # 0 is a rating taken back
_LONGEST_FILM = 600  # minutes


def rating_shares(table: Table, notes: list[str]) -> np.ndarray:
    """Each row's rating as a share of the top one; NaN where there is none."""
    shares = _shares(table, notes) if table.has("rating") else np.full(len(table), np.nan)
    if table.has("thumbs"):
        thumbs = [VERDICTS.get(_NETFLIX_THUMBS.get(c, ""), np.nan) for c in table.text("thumbs")]
        return np.where(shares > 0, shares, thumbs)
    return shares


def _shares(table: Table, notes: list[str]) -> np.ndarray:
    cells = table.text("rating")
    written = {cell: _written(cell) for cell in set(cells)}
    said, own_tops = np.array([written[cell] for cell in cells]).T
    try:
        plain = _without(table, "rating", ~np.isnan(said)).numbers("rating")
    except DataError as error:
        hint = "Write ratings like 4, 4/5 or 80%, or add --set columns.rating=none."
        raise DataError(f"{error}\n{hint}") from None
    ratings = np.where(np.isnan(said), plain, said)
    top = _top(table, ratings[np.isnan(own_tops) & ~np.isnan(ratings)], notes)
    tops = np.nan_to_num(own_tops, nan=top)
    if (wrong := (ratings < 0) | (ratings > tops)).any():
        row = int(wrong.argmax())
        problem = f"{ratings[row]:g} does not fit the others, which are out of {tops[row]:g}."
        raise table.error(
            row, "rating", f"{problem} If all are out of 10, head the column Rating10."
        )
    return ratings / tops


def _written(cell: str) -> tuple[float, float]:
    """The rating in a cell that is more than a number, and its top; NaN for what it doesn't say."""
    if (word := _THUMBS.get(cell, fold(cell))) in VERDICTS:
        return VERDICTS[word], 1
    if found := _OWN_TOP.search(cell):
        top = float(found[1] or 100)
        return values.number(cell[: found.start()].strip()) if top else np.nan, top or np.nan
    stars = values.written_stars(cell)
    return np.nan if stars is None else stars, np.nan


def _top(table: Table, given: np.ndarray, notes: list[str]) -> int:
    header = header_words(table.header("rating"))
    if found := _TOP_IN_HEADER.search(header):
        return int(found[1])
    if header == "your rating" and any(map(table.has, ("imdb", "tmdb", "kind"))):
        return 10  # as IMDb and TMDB export it, however harsh the rater
    # One rating past the usual scale is a slip of the finger, not another scale.
    top = next((top for top in (5, 10) if (given > top).sum() <= (len(given) >= 5)), 100)
    marks = set(given.tolist())
    if marks == {0, 1} or (marks == {1} and re.search(YES_OR_NO, header)):
        top = 1
    if top != 5:
        notes.append(f"{table.name}: ratings were read as out of {top}.")
    return top


def times(table: Table, notes: list[str]) -> np.ndarray:
    """When each row was seen or rated, in Unix seconds. A cell that is no date gets a note."""
    if not table.has("time"):
        return np.full(len(table), np.nan)
    cells = table.text("time")
    if all(re.fullmatch(r"((19|20)\d\d)?", cell) for cell in cells):
        years = np.array([cell or "NaT" for cell in cells], "datetime64[s]")
        return np.asarray((years - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
    try:
        return table.times("time")
    except DataError:
        unread = np.array([not (MISSING.fullmatch(c) or values.are_dates([c])) for c in cells])
        if not unread.any():
            raise
    first = int(unread.argmax())
    notes.append(
        f"{table.name}: {counted(int(unread.sum()), 'date')} could not be read, such as "
        f"'{cells[first][:40]}' on line {table.lines[first]}. Those films count as undated."
    )
    return _without(table, "time", unread).times("time")


def minutes(table: Table) -> np.ndarray:
    """How long each row was watched; NaN where unknown."""
    if not table.has("duration"):
        return np.full(len(table), np.nan)
    clocks = [CLOCK.fullmatch(cell) for cell in table.text("duration")]
    if any(clocks):
        parts = np.array([c.groups("0") if c else [np.nan] * 3 for c in clocks], float)
        as_hours = not any(c and c[1] for c in clocks) and np.nanmax(parts[:, 1]) < 5  # 1:50
        return np.asarray(parts @ [60, 1, 1 / 60] * (60 if as_hours else 1))
    spans, header = table.numbers("duration", strict=False), fold(table.header("duration"))
    if re.search(r"\b(hours|hrs|h)\b", header):
        return spans * 60
    in_seconds = "sec" in header or ("min" not in header and (spans > _LONGEST_FILM).any())
    return spans / 60 if in_seconds else spans


def _without(table: Table, role: str, rows: np.ndarray) -> Table:
    """The table with these cells of one column made blank."""
    if not rows.any():
        return table
    cells = ("" if blank else cell for cell, blank in zip(table.text(role), rows, strict=True))
    columns = list(table.columns)
    columns[table.roles[role]] = pa.chunked_array([as_arrow(cells)])
    return replace(table, columns=columns)
