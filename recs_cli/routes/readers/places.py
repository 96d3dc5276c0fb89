"""Reads a table of places: names, positions, categories, stays and opening hours."""

import re
from collections import Counter
from urllib.parse import unquote

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.geo.positions import parse_position
from recs_cli.core.text import TOTALS, counted, first_few, fold, natural_key
from recs_cli.routes.data.city import Places
from recs_cli.routes.parsing.opening_hours import parse_week
from recs_cli.routes.readers.columns import missing_column, positions, select_rows, stay_minutes
from recs_cli.storage.tables.cells import MISSING
from recs_cli.storage.tables.table import Table

# Arrays of text are as wide as their longest entry.
LONGEST_LABEL = 200
LONGEST_TEXT = 600


def read_places(table: Table) -> Places:
    """The table's places in the natural order of their ids. What was dropped is in its notes."""
    table = _without_totals(table)
    lat, lon = _checked_positions(table)
    if not table.has("id") and not table.has("name"):
        raise missing_column(table, "name")
    _take_numeric_hours_as_stay(table)
    _note_unused(table)
    names = [readable(name) for name in _text(table, "name", LONGEST_LABEL)]
    categories = _one_spelling(_text(table, "category", LONGEST_LABEL))
    descriptions, hours = _text(table, "description", LONGEST_TEXT), _opening_hours(table)
    labels, codes = table.codes("id") if table.has("id") else ([], np.full(len(table), -1))
    ids = [labels[code] if code >= 0 else name for code, name in zip(codes, names, strict=True)]

    # 0, 0 is what a failed geocoder writes.
    usable = ~np.isnan(lat + lon) & ((lat != 0) | (lon != 0)) & (np.array(ids) != "")
    if not usable.any():
        raise DataError(f"{table.name} has no place with both a position and an id or name.")
    if len(dropped := np.flatnonzero(~usable)):
        lines = first_few([str(line) for line in table.lines[dropped]])
        table.notes.append(
            f"{table.name}: dropped {counted(len(dropped), 'place')} without a position or "
            f"name (line {lines})."
        )

    stay = np.full(len(table), np.nan)
    if table.has("stay"):
        stay[usable] = stay_minutes(select_rows(table, usable))
    names = [
        name or f"{category or 'Place'} {id_}"
        for name, category, id_ in zip(names, categories, ids, strict=True)
    ]
    columns = (ids, names, categories, descriptions, hours, lat, lon, stay)
    blank, unknown = np.full(len(table), ""), np.full(len(table), np.nan)
    listed = Places._make([*map(np.array, columns), blank, unknown, unknown, blank])
    kept = _distinct(table, listed, np.flatnonzero(usable).tolist(), has_id=codes >= 0)
    rows = list(kept.values())
    return Places(np.array(list(kept)), *(column[rows] for column in listed[1:]))


def _without_totals(table: Table) -> Table:
    """Drop a spreadsheet's rows of sums. A place called Total has a position of its own."""
    totals = np.zeros(len(table), bool)
    for column in {0, table.roles.get("id", 0), table.roles.get("name", 0)}:
        spellings, rows = table.distinct(column)
        totals |= np.array([bool(TOTALS.fullmatch(fold(text))) for text in spellings])[rows]
    if totals.all() or not totals.any():
        return table
    if table.has("lat"):
        lat = table.numbers("lat", strict=False)
        others = np.nan_to_num(lat[~totals])
        derived = np.isclose(lat[:, None], [others.sum(), others.mean()], 0, 1e-6).any(axis=1)
        # A sum that was rounded is still further from the city than any of its places.
        totals &= derived | ~(np.abs(lat - np.median(others)) <= np.ptp(others) + 1)
    elif table.has("position"):
        totals &= np.array([not parse_position(text) for text in table.text("position")])
    if totals.any():
        table.notes.append(f"{table.name}: dropped {counted(int(totals.sum()), 'row')} of totals.")
    return select_rows(table, ~totals)


def _note_unused(table: Table) -> None:
    """Name the unused columns, in case one is a missing category, stay or opening hours."""
    lacking = [role for role in ("category", "stay") if not table.has(role)]
    if not table.has("hours") and not table.has("opens"):
        lacking.append("hours")
    if lacking and (unused := [table.header(column)[:30] for column in table.others()]):
        table.notes.append(
            f"{table.name}: not used: {first_few(unused)}. If one is the {' or '.join(lacking)}, "
            f"name it, as in --set columns.{lacking[0]}=HEADER."
        )


def _checked_positions(table: Table) -> tuple[np.ndarray, np.ndarray]:
    lat, lon = positions(table)
    if len(wrong := np.flatnonzero((np.abs(lat) > 90) | (np.abs(lon) > 180))):
        row = int(wrong[0])
        role = "lat" if abs(lat[row]) > 90 else "lon"
        problem = f"{lat[row]:g}, {lon[row]:g} is no position. Are latitude and longitude swapped?"
        raise table.error(row, role if table.has(role) else "position", problem)
    return lat, lon


def _distinct(table: Table, listed: Places, rows: list[int], has_id: np.ndarray) -> dict[str, int]:
    """Each place's id and row, in an order that the file's does not affect."""
    cells = list(zip(*(column.tolist() for column in listed[:8]), strict=True))
    kept: dict[str, int] = {}
    spots: dict[str, set[tuple[float, float]]] = {}
    for row in sorted(rows, key=lambda row: (natural_key(cells[row][0]), cells[row][1:])):
        id_, *_, lat, lon, _ = cells[row]
        taken = spots.setdefault(id_, set())
        if (lat, lon) in taken:
            continue
        if taken and has_id[row]:
            line = table.lines[kept[id_]]
            raise table.error(row, "id", f"'{id_}' is also another place's, on line {line}.")
        # Without ids, two branches of one shop are told apart by a number.
        kept[f"{id_} #{len(taken) + 1}" if taken else id_] = row
        taken.add((lat, lon))
    if repeats := len(rows) - len(kept):
        table.notes.append(f"{table.name}: dropped {counted(repeats, 'repeated row')}.")
    return kept


def readable(name: str) -> str:
    """A name that came from an address, such as `S%C3%A1ndor_Palace`, as people write it."""
    if " " in name:
        return name
    name = re.sub(r"(?<=\w)#([A-Z]\w+)$", r" (\1)", name)
    decoded = unquote(name)
    return (name if "\ufffd" in decoded or "\0" in decoded else decoded).replace("_", " ").strip()


def _text(table: Table, role: str, longest: int) -> list[str]:
    return [text[:longest] for text in table.text(role)] if table.has(role) else [""] * len(table)


def _one_spelling(labels: list[str]) -> list[str]:
    """`museum` and `Museum` are one category, under the commoner spelling."""
    counts = Counter(labels)
    usual = {
        label.casefold(): label
        for label in sorted(sorted(counts, reverse=True), key=counts.__getitem__)
    }
    return [usual[label.casefold()] for label in labels]


def _take_numeric_hours_as_stay(table: Table) -> None:
    """A column called `hours` that holds plain numbers is the stay, not the opening hours."""
    if table.has("hours") and not table.has("stay") and fold(table.header("hours")) == "hours":
        stated = [not MISSING.fullmatch(text) for text in table.text("hours")]
        if not np.isnan(table.numbers("hours", strict=False)[stated]).any():
            table.roles["stay"] = table.roles.pop("hours")


def _opening_hours(table: Table) -> list[str]:
    hours = _text(table, "hours", LONGEST_TEXT)
    opens, closes = (_text(table, role, LONGEST_LABEL) for role in ("opens", "closes"))
    unread = []
    for row, (text, first, last) in enumerate(zip(hours, opens, closes, strict=True)):
        text, first, last = (
            "" if MISSING.fullmatch(cell) else cell for cell in (text, first, last)
        )
        # A lone `open` column may hold the whole rule.
        pair = (
            f"{first or '00:00'}-{last or '24:00'}"
            if table.has("closes") and first + last
            else first
        )
        hours[row] = text or pair
        try:
            parse_week(hours[row])
        except ValueError:
            unread.append(f"'{hours[row][:30]}' (line {table.lines[row]})")
            hours[row] = ""
    if unread:
        table.notes.append(
            f"{table.name}: these opening hours were not understood, so their places count as "
            f"always open: {first_few(unread, 3)}. Write them like 'Tu-Su 10:00-18:00'."
        )
    return hours
