"""Reads a visits file, whose rows name their places by id or by name."""

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.text import counted, first_few, fold
from recs_cli.routes.data.city import Places, Visits
from recs_cli.routes.data.visits import Sightings, cut_trips, to_visits
from recs_cli.routes.readers.columns import DAY_SECONDS, missing_column, stay_minutes, unix_times
from recs_cli.routes.readers.places import readable
from recs_cli.storage.tables.cells import MISSING
from recs_cli.storage.tables.table import Table


def read_visits(table: Table, places: Places, gap: float) -> tuple[list[str], Visits]:
    """The users' ids and visits. Trips are the file's own, or else cut at `gap` seconds."""
    users, user = table.codes("user")
    place = place_column(table, _place_role(table, places), places)
    first, last = _times(table)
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
    )
    labels = _trip_labels(table, keep)
    trips = cut_trips(sightings, gap) if labels is None else _numbered(sightings, labels)
    return users, to_visits(sightings, trips)


def place_column(table: Table, role: str, places: Places) -> np.ndarray:
    """The place that each row names by id or by name; -1, with a note, if there is none."""
    place, unknown = _look_up(table, role, places)
    listed = first_few([label[:30] for label in unknown], 3) or "blank"
    if (place < 0).all():
        raise DataError(
            f"{table.name}: no value of the column '{table.header(role)}' ({listed}) is the id or "
            "name of a place.\nCheck --pois, or name the column with --set columns.place=HEADER."
        )
    if dropped := int((place < 0).sum()):
        table.notes.append(
            f"{table.name}: dropped {counted(dropped, 'row')} at unknown places ({listed})."
        )
    return place


def _look_up(table: Table, role: str, places: Places) -> tuple[np.ndarray, list[str]]:
    labels, rows = table.codes(role)
    by_id = {id_: place for place, id_ in enumerate(places.ids.tolist())}
    found = [by_id.get(label, -1) for label in labels]
    if -1 in found:
        by_name: dict[str, int] = {}
        for place, name in enumerate(places.names.tolist()):
            by_name.setdefault(fold(name) or name, place)
        found = [
            by_name.get(fold(readable(label)) or label, -1) if at < 0 else at
            for label, at in zip(labels, found, strict=True)
        ]
    unknown = [label for label, at in zip(labels, found, strict=True) if at < 0]
    return np.array([*found, -1], np.int32)[rows], unknown


def _place_role(table: Table, places: Places) -> str:
    """The column that names the places. A bare `id` may as well number the rows: names decide."""
    if table.has("place"):
        return "place"
    roles = [role for role in ("id", "name") if table.has(role)]
    if not roles:
        raise missing_column(table, "place")
    if len(roles) == 2:
        by_id, by_name = (_look_up(table, role, places)[0] for role in roles)
        if ((by_name >= 0) & ((by_id < 0) | (places.names[by_id] != places.names[by_name]))).any():
            return "name"
    return roles[0]


def _times(table: Table) -> tuple[np.ndarray, np.ndarray]:
    if not table.has("time") and not table.has("date"):
        table.notes.append(
            f"{table.name} has no time column, so the order and length of visits are unknown. "
            "If it has one, name it with --set columns.time=HEADER."
        )
        return np.zeros(len(table)), np.zeros(len(table))
    first = unix_times(table, "time")
    if table.has("departure"):
        last = unix_times(table, "departure")
        # A departure at 01:00 on the arrival's date is past midnight.
        return first, last + DAY_SECONDS * (table.has("date") & (last < first - DAY_SECONDS / 2))
    if table.has("stay"):
        return first, first + 60 * np.minimum(stay_minutes(table), 10**6)
    return first, first


def _trip_labels(table: Table, keep: np.ndarray) -> np.ndarray | None:
    """The kept rows' trips as numbers, if the file names one for each of them."""
    if not table.has("trip"):
        return None
    names, labels = table.codes("trip")
    if np.array([*map(MISSING.fullmatch, names), True], bool)[labels[keep]].any():
        table.notes.append(f"{table.name}: some rows name no trip, so all trips were cut by time.")
        return None
    return labels[keep]


def _numbered(sightings: Sightings, labels: np.ndarray) -> np.ndarray:
    """The file's trips, which belong to one user each, numbered by user and then by time."""
    width = int(labels.max()) + 1
    keys, trip = np.unique(sightings.user.astype(np.int64) * width + labels, return_inverse=True)
    begins = np.full(len(keys), np.iinfo(np.int64).max)
    np.minimum.at(begins, trip, sightings.first)
    return np.argsort(np.lexsort((begins, keys // width))).astype(np.int32)[trip]
