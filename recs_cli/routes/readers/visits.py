"""Reads a visits file, whose rows name their places by id or by name."""

import re
from functools import cached_property

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.geo.geography import distance_km
from recs_cli.core.text import counted, first_few, fold
from recs_cli.routes.data.city import Places, Visits
from recs_cli.routes.data.cleaning import DUPLICATE_KM
from recs_cli.routes.data.places import NAME_SEPARATOR
from recs_cli.routes.data.visits import Sightings, cut_trips, to_visits
from recs_cli.routes.readers.columns import missing_column, select_rows, stay_minutes
from recs_cli.routes.readers.places import unescaped
from recs_cli.routes.readers.times import DAY_SECONDS, Times, read_times
from recs_cli.storage.tables.cells import MISSING
from recs_cli.storage.tables.table import ColumnKey, Table
from recs_cli.storage.tables.values import are_words, count_rows

UNKNOWN, SEVERAL, BLANK = -1, -2, -3  # what a cell names, when it is not one place
# An id that a spreadsheet took for a number: in wide digits, as 2.0 or as 2E+00.
_RESPELT_NUMBER = re.compile(r"[\uff10-\uff19]+|\d+\.0+|\d(\.\d+[eE]\+?|[eE]\+)\d\d?")


def read_visits(table: Table, places: Places, gap: float) -> tuple[list[str], Visits]:
    """The users' ids and visits. Trips are the file's own, or else cut at `gap` seconds."""
    users, user = table.codes("user")
    place = place_column(table, _place_role(table, places), places)
    (first, utc_offset), last = _arrivals_and_departures(table, places)
    complete = (user >= 0) & ~np.isnan(first)
    if not complete.all():
        table.notes.append(
            f"{table.name}: dropped {counted(int((~complete).sum()), 'row')} without a user or "
            "time."
        )
    keep = complete & (place >= 0)
    if not keep.any():
        raise DataError(f"{table.name} has no row with a user, a known place and a time.")
    check_ins = (
        table.numbers("check_ins", strict=False) if table.has("check_ins") else np.ones(len(table))
    )
    sightings = Sightings(
        user[keep],
        place[keep],
        first[keep].astype(np.int64),
        np.fmax(first, last)[keep].astype(np.int64),
        np.fmin(np.fmax(check_ins[keep], 1), 10**6).astype(np.int32),
        utc_offset[keep],
    )
    labels = _trip_labels(table, keep)
    trips = cut_trips(sightings, gap) if labels is None else _numbered_trips(sightings, labels)
    return users, to_visits(sightings, trips)


class PlaceIndex:
    """Finds the places that a column names, by id or by name."""

    def __init__(self, places: Places) -> None:
        self.places = places
        self._by_id = {id_: place for place, id_ in enumerate(places.ids.tolist())}

    @cached_property
    def _by_name(self) -> dict[str, int]:
        places, found = self.places, dict[str, int]()
        for place, name in enumerate(places.names.tolist()):
            first = found.setdefault(key := fold(name) or name, place)
            if first not in (place, SEVERAL):
                km = distance_km(*places.point(first)[1:3], *places.point(place)[1:3])
                found[key] = first if km <= DUPLICATE_KM else SEVERAL
        for place, others in enumerate(places.other_names.tolist()):
            for name in filter(None, map(fold, others.split(NAME_SEPARATOR))):
                found.setdefault(name, place)
        return found

    def look_up(self, table: Table, column: ColumnKey) -> np.ndarray:
        """Each row's place, or else UNKNOWN, SEVERAL or BLANK."""
        labels, rows = table.codes(column)
        return np.array([*map(self._find, labels), BLANK], np.int32)[rows]

    def _find(self, label: str) -> int:
        if label not in self._by_id and _RESPELT_NUMBER.fullmatch(label):
            label = f"{float(label):.15g}"
        if label in self._by_id:
            return self._by_id[label]
        return self._by_name.get(fold(unescaped(label)) or label, UNKNOWN)


def place_column(table: Table, role: str, places: Places) -> np.ndarray:
    """The place that each row names by id or by name; -1, with a note, if there is none."""
    place = PlaceIndex(places).look_up(table, role)

    def listed(rows: np.ndarray) -> str:
        labels = select_rows(table, rows).codes(role)[0]
        return first_few([label[:30] for label in labels], 3) or "blank"

    if (shared := place == SEVERAL).any():
        table.notes.append(
            f"{table.name}: dropped {counted(int(shared.sum()), 'row')} with a name that several "
            f"places have ({listed(shared)}). Give their ids."
        )
    if (unknown := (place < 0) & ~shared).all():
        raise DataError(
            f"{table.name}: no value of the column '{table.header(role)}' ({listed(unknown)}) is "
            "the id or name of a place.\nCheck --pois, or name the column with "
            "--set columns.place=HEADER."
        )
    if dropped := int(unknown.sum()):
        table.notes.append(
            f"{table.name}: dropped {counted(dropped, 'row')} at unknown places "
            f"({listed(unknown)})."
        )
    return np.asarray(np.maximum(place, -1))


def _place_role(table: Table, places: Places) -> str:
    """The column that names the places. A bare `id` may as well number the rows: names decide."""
    if table.has("place"):
        return "place"
    roles = [role for role in ("id", "name") if table.has(role)]
    if not roles:
        raise missing_column(table, "place")
    if len(roles) == 2:
        by_id, by_name = (PlaceIndex(places).look_up(table, role) for role in roles)
        differ = places.names[np.maximum(by_id, 0)] != places.names[np.maximum(by_name, 0)]
        if ((by_name >= 0) & ((by_id < 0) | differ)).any():
            return "name"
    if roles == ["id"] and len(table.codes("id")[0]) == len(table) and count_rows(table.text("id")):
        index = PlaceIndex(places)
        named = [c for c in table.others() if (index.look_up(table, c) >= 0).all()]
        if len(named) == 1 and are_words(table.text(named[0])):
            table.roles["place"] = named[0]
            return "place"
        if named or (index.look_up(table, "id") < 0).any():
            raise missing_column(table, "place")
    return roles[0]


def _arrivals_and_departures(table: Table, places: Places) -> tuple[Times, np.ndarray]:
    if not table.has("time") and not table.has("date"):
        table.notes.append(
            f"{table.name} has no time column, so the order and length of visits are unknown. "
            "If it has one, name it with --set columns.time=HEADER."
        )
        return Times(np.zeros(len(table)), np.zeros(len(table), np.int16)), np.zeros(len(table))
    arrivals = read_times(table, "time", places)
    first = last = arrivals.seconds
    if table.has("departure"):
        last = read_times(table, "departure", places).seconds
        # A departure at 01:00 on the arrival's date is past midnight.
        last = last + DAY_SECONDS * (table.has("date") & (last < first - DAY_SECONDS / 2))
    elif table.has("stay"):
        last = first + 60 * np.minimum(stay_minutes(table), 10**6)
    return arrivals, last


def _trip_labels(table: Table, keep: np.ndarray) -> np.ndarray | None:
    """The kept rows' trips as numbers, if the file names one for each of them."""
    if not table.has("trip"):
        return None
    names, labels = table.codes("trip")
    if np.array([*map(MISSING.fullmatch, names), True], bool)[labels[keep]].any():
        table.notes.append(f"{table.name}: some rows name no trip, so all trips were cut by time.")
        return None
    return labels[keep]


def _numbered_trips(sightings: Sightings, labels: np.ndarray) -> np.ndarray:
    """The file's trips, which belong to one user each, numbered by user and then by time."""
    width = int(labels.max()) + 1
    keys, trip = np.unique(sightings.user.astype(np.int64) * width + labels, return_inverse=True)
    begins = np.full(len(keys), np.iinfo(np.int64).max)
    np.minimum.at(begins, trip, sightings.first)
    return np.argsort(np.lexsort((begins, keys // width))).astype(np.int32)[trip]
