"""Reads a table of places: names, positions, categories, stays and opening hours."""

import re
from collections import Counter
from urllib.parse import unquote

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.geo.positions import parse_position
from recs_cli.core.text import TOTALS, counted, first_few, fold, natural_key
from recs_cli.routes.data.city_map import CityMap
from recs_cli.routes.data.places import NAME_SEPARATOR, Places
from recs_cli.routes.readers.city_column import CityChoice, city_rows
from recs_cli.routes.readers.columns import (
    LONGEST_LABEL,
    LONGEST_TEXT,
    has_positions,
    missing_column,
    positions,
    select_rows,
    stay_minutes,
    texts,
)
from recs_cli.routes.readers.hours import opening_hours
from recs_cli.routes.readers.importance import read_importance
from recs_cli.routes.readers.on_map import found_on_map
from recs_cli.storage.tables.cells import MISSING
from recs_cli.storage.tables.table import Table
from recs_cli.storage.tables.values import are_words

# OpenStreetMap's keys that say what a thing is, the most telling first.
OSM_KEYS = ("tourism", "historic", "amenity", "leisure", "natural", "man_made", "shop", "building")
_OTHER_NAME = re.compile(r"(alt|int|loc|official|short)[_ ]name|name[:_ ][a-z]{2}")
_LINKED_POSITION = re.compile(
    r"(?:!3d|[?&](?:q|query|ll)=|/search/|/place/|geo:)(-?\d+\.\d+)(?:!4d|,[+ ]?)(-?\d+\.\d+)"
)


def read_places(
    table: Table, city: CityChoice, city_map: CityMap | None = None
) -> tuple[Places, set[str]]:
    """The city's places in the natural order of their ids, and what their `city` column calls it.

    A place without a position is looked up on the map. What was dropped is in the table's notes.
    """
    table = _without_totals(table)
    if not table.has("id") and not table.has("name"):
        raise missing_column(table, "name")
    lat, lon = checked_positions(table)
    here = city_rows(table, lat, lon, city, city_map)
    table, lat, lon = select_rows(table, here), lat[here], lon[here]
    if table.has("user"):
        table, lat, lon = _one_row_per_place(table, lat, lon)
    _take_numeric_hours_as_stay(table)
    listed, has_id = _rows_as_places(table, lat, lon, looked_up=city_map is not None)
    _note_unused(table)
    if city_map:
        listed = found_on_map(listed, city_map, table)
    elif not has_positions(table) and np.isnan(lat).mean() >= 0.5:
        raise DataError(
            f"{missing_column(table, 'lat')} Or add --city NAME or --osm FILE, to look its names "
            "up on a map."
        )

    usable = ~np.isnan(listed.lat) & (listed.ids != "")
    if not usable.any():
        raise DataError(f"{table.name} has no place with both a position and an id or name.")
    # The names that the map lacks have their own note.
    dropped = np.flatnonzero(~usable & ((listed.ids == "") | (city_map is None)))
    if len(dropped):
        lines = first_few([str(line) for line in table.lines[dropped]])
        table.notes.append(
            f"{table.name}: dropped {counted(len(dropped), 'place')} without a position or "
            f"name (line {lines})."
        )
    kept = _without_repeats(table, listed, np.flatnonzero(usable).tolist(), has_id)
    places = listed.where(np.array(list(kept.values())))._replace(ids=np.array(list(kept)))
    return places, set(map(fold, texts(table, "city"))) - {""}


def _rows_as_places(
    table: Table, lat: np.ndarray, lon: np.ndarray, looked_up: bool
) -> tuple[Places, np.ndarray]:
    """Every row as a place, and whether it has an id of its own."""
    names = [unescaped(name) for name in texts(table, "name")]
    categories = _one_spelling(_categories(table))
    labels, codes = table.codes("id") if table.has("id") else ([], np.full(len(table), -1))
    ids = [labels[code] if code >= 0 else name for code, name in zip(codes, names, strict=True)]
    # A row that will be dropped may hold anything, such as units.
    real = (np.array(ids) != "") & (~np.isnan(lat) | looked_up)
    stay, prominence = np.full((2, len(table)), np.nan)
    merits = np.full(len(table), "", object)
    if real.any():
        rows = select_rows(table, real)
        stay[real] = stay_minutes(rows) if table.has("stay") else np.nan
        prominence[real], merits[real] = read_importance(rows)
    names = [
        name or (id_ and f"{category or 'Place'} {id_}")
        for name, category, id_ in zip(names, categories, ids, strict=True)
    ]
    listed = Places(
        ids=np.array(ids),
        names=np.array(names),
        categories=np.array(categories),
        descriptions=np.array(texts(table, "description", LONGEST_TEXT)),
        hours=np.array(opening_hours(table)),
        lat=lat,
        lon=lon,
        stay=stay,
        other_names=np.array(_other_names(table)),
        indoor=np.full(len(table), np.nan),
        prominence=prominence,
        merits=merits.astype(str),
    )
    return listed, codes >= 0


def _categories(table: Table) -> list[str]:
    """The `category` column, or else what OpenStreetMap's tags call each place."""
    categories = texts(table, "category")
    others = {table.header(column).lower(): column for column in table.others()}
    for key in filter(others.__contains__, OSM_KEYS):
        tags = ["" if tag in ("yes", "no") else tag for tag in table.text(others[key])]
        if are_words(list(filter(None, tags))):
            table.roles[key] = others[key]
            pairs = zip(categories, tags, strict=True)
            categories = [own or tag.replace("_", " ")[:LONGEST_LABEL] for own, tag in pairs]
    return categories


def _other_names(table: Table) -> list[str]:
    columns = [c for c in table.others() if _OTHER_NAME.fullmatch(table.header(c).lower())]
    table.roles |= {f"name {column}": column for column in columns}
    rows = zip([""] * len(table), *map(table.text, columns), strict=True)
    return [NAME_SEPARATOR.join(filter(None, names))[:LONGEST_LABEL] for names in rows]


def _one_row_per_place(
    table: Table, lat: np.ndarray, lon: np.ndarray
) -> tuple[Table, np.ndarray, np.ndarray]:
    """From a record of visits, one row for each place: that of its middle position."""
    if table.has("id") and len(table.codes("id")[0]) == len(table):
        if len(set(table.text("name") if table.has("name") else lat)) > len(table) / 2:
            return table, lat, lon
        if not table.has("name"):
            raise DataError(
                f"{table.name}: '{table.header('id')}' numbers its rows, not its places. Name "
                "the places' column with --set columns.id=HEADER."
            )
        del table.roles["id"]
    codes: np.ndarray = table.codes("id" if table.has("id") else "name")[1]
    if not table.has("id"):  # branches of one name are apart
        spots = np.column_stack([codes, np.nan_to_num(np.round([lat, lon], 2)).T])
        codes = np.unique(spots, axis=0, return_inverse=True)[1]
    order = np.lexsort((lon, lat, codes))
    _, first, inverse = np.unique(codes[order], return_index=True, return_inverse=True)
    located = np.bincount(inverse, ~np.isnan(lat[order])).astype(int)
    keep = np.zeros(len(table), bool)
    keep[order[first + located // 2]] = True
    if not keep.all():
        table.notes.append(
            f"{table.name}: its {len(table):,} rows are of {counted(len(first), 'place')}."
        )
    return select_rows(table, keep), lat[keep], lon[keep]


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
    lacking = [] if any(map(table.has, ("category", *OSM_KEYS))) else ["category"]
    lacking += [] if table.has("stay") else ["stay"]
    if not table.has("hours") and not table.has("opens"):
        lacking.append("hours")
    if lacking and (unused := [table.header(column)[:30] for column in table.others()]):
        table.notes.append(
            f"{table.name}: not used: {first_few(unused)}. If one is the {' or '.join(lacking)}, "
            f"name it, as in --set columns.{lacking[0]}=HEADER."
        )


def checked_positions(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Each row's position, from its own columns or else its link to a map; NaN if it has none."""
    lat, lon = np.full((2, len(table)), np.nan)
    if has_positions(table) or not table.has("name"):
        lat[:], lon[:] = positions(table)
    if len(wrong := np.flatnonzero((np.abs(lat) > 90) | (np.abs(lon) > 180))):
        row = int(wrong[0])
        role = "lat" if abs(lat[row]) > 90 else "lon"
        problem = f"{lat[row]:g}, {lon[row]:g} is no position. Are latitude and longitude swapped?"
        raise table.error(row, role if table.has(role) else "position", problem)
    # 0, 0 is what a failed geocoder writes.
    unknown = np.isnan(lat + lon) | ((lat == 0) & (lon == 0))
    lat[unknown] = lon[unknown] = np.nan
    links = texts(table, "link", LONGEST_TEXT)
    for row in np.flatnonzero(unknown).tolist():
        found = _LINKED_POSITION.search(unquote(links[row]))
        if found and abs(float(found[1])) <= 90 and abs(float(found[2])) <= 180:
            lat[row], lon[row] = float(found[1]), float(found[2])
    return lat, lon


def _without_repeats(
    table: Table, listed: Places, rows: list[int], has_id: np.ndarray
) -> dict[str, int]:
    """Each place's id and row, in an order that the file's does not affect."""
    ids, names = listed.ids.tolist(), listed.names.tolist()
    located = list(zip(listed.lat.tolist(), listed.lon.tolist(), strict=True))
    kept: dict[str, int] = {}
    spots: dict[str, set[tuple[float, float]]] = {}
    # Of repeated rows, the one with the longest stay and then the most weight is kept.
    worth = (-np.nan_to_num([listed.stay, listed.prominence], nan=-1)).T.tolist()
    details = [column.tolist() for column in (listed.categories, listed.descriptions, listed.hours)]

    def order(row: int) -> tuple[object, ...]:
        rest = [column[row] for column in details]
        return natural_key(ids[row]), names[row], located[row], worth[row], rest

    for row in sorted(rows, key=order):
        id_ = ids[row]
        taken = spots.setdefault(id_, set())
        if located[row] in taken:
            continue
        if taken and has_id[row]:
            line = table.lines[kept[id_]]
            raise table.error(row, "id", f"'{id_}' is also another place's, on line {line}.")
        # Without ids, two branches of one shop are told apart by a number.
        kept[f"{id_} #{len(taken) + 1}" if taken else id_] = row
        taken.add(located[row])
    if repeats := len(rows) - len(kept):
        table.notes.append(f"{table.name}: dropped {counted(repeats, 'repeated row')}.")
    return kept


def unescaped(name: str) -> str:
    """A name that came from an address, such as `S%C3%A1ndor_Palace`, as people write it."""
    if " " in name:
        return name
    name = re.sub(r"(?<=\w)#([A-Z]\w+)$", r" (\1)", name)
    decoded = unquote(name)
    return (name if "\ufffd" in decoded or "\0" in decoded else decoded).replace("_", " ").strip()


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
