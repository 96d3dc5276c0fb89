"""Chooses one city's rows from a file that covers several."""

from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.geography import distance_km
from recs_cli.core.text import counted, first_few, fold
from recs_cli.routes.data.city_map import CityMap
from recs_cli.routes.data.places import middle_of
from recs_cli.routes.readers.columns import select_rows
from recs_cli.storage.gazetteer import towns_named
from recs_cli.storage.tables.cells import MISSING
from recs_cli.storage.tables.table import Table

CITY_KM = 25.0  # how far a city and its suburbs reach from its middle
_USE_ALL = "--set columns.city=none"


class CityChoice(NamedTuple):
    name: str
    typed: bool  # the user asked for it; otherwise it is only the name of a file or folder


def city_rows(
    table: Table, lat: np.ndarray, lon: np.ndarray, city: CityChoice, city_map: CityMap | None
) -> np.ndarray:
    """Marks the city's places: by the `city` column, or else by where they lie.

    Raises:
        UsageError: The file lacks the city, or has several far apart and none was chosen.
    """
    labels, rows = _cities(table)
    together = not (_km_from_middle(lat, lon, np.ones(len(lat), bool)) > CITY_KM).any()
    if not city.typed and (len(labels) < 2 or together):
        if len(labels) > 1:
            table.notes.append(f"{table.name}: took {first_few(labels)} as one city.")
        return np.ones(len(table), bool)
    if not labels and together:
        located = not np.isnan(lat).all()
        if located and towns_named(city.name) and not _near_town(city.name, lat, lon).any():
            table.notes.append(f"{table.name}: no place is within {CITY_KM:g} km of {city.name}.")
        return np.ones(len(table), bool)
    here = np.isin(rows, _labels_for(city.name, labels))
    if here.any():
        here |= (rows < 0) & ~(_km_from_middle(lat, lon, here) > CITY_KM)
    elif city.typed:
        here = _near_town(city.name, lat, lon)
    elif city_map:
        here = city_map.covers(lat, lon)
    if not here.any():
        if not labels and not towns_named(city.name):
            return np.ones(len(table), bool)  # the name is only a title
        raise _no_city(table, city, labels)
    if not labels:
        here |= np.isnan(lat)  # the map may know them
    if not here.all():
        others = first_few([labels[row] for row in np.unique(rows[~here]) if row >= 0])
        where = f"in other cities ({others})" if others else f"far from {city.name}"
        table.notes.append(
            f"{table.name}: left out {counted(int((~here).sum()), 'place')} {where}."
        )
    return here


def visits_in(table: Table, name: str, spellings: set[str]) -> Table:
    """The visits in one city, as two cities' places may share ids. `spellings` are folded."""
    labels, rows = _cities(table)
    own = [at for at, label in enumerate(labels) if fold(label) in spellings]
    if len(own) == len(labels) or (len(labels) == 1 and not spellings):
        return table
    own += _labels_for(name, labels)
    if not own:
        raise UsageError(
            f"{table.name} has visits in {first_few(labels)}. Choose the places' --city or, if "
            f"'{table.header('city')}' is not where the visits were, add {_USE_ALL}."
        )
    here = np.isin(rows, [-1, *own])
    if not here.all():
        table.notes.append(
            f"{table.name}: left out {counted(int((~here).sum()), 'row')} in other cities. To use "
            f"them, add {_USE_ALL}."
        )
    return select_rows(table, here)


def _cities(table: Table) -> tuple[list[str], np.ndarray]:
    """The cities that the table names, and each row's; -1 for none."""
    if not table.has("city"):
        return [], np.full(len(table), -1)
    spellings, rows = table.distinct("city")
    named = {fold(text): text for text in sorted(spellings)[::-1] if not MISSING.fullmatch(text)}
    numbers = {key: at for at, key in enumerate(sorted(named))}
    found = np.array([numbers.get(fold(text), -1) for text in spellings])
    return [named[key] for key in numbers], found[rows]


def _labels_for(name: str, labels: list[str]) -> list[int]:
    """Which labels mean this city, such as `Lisbon`, `Lisboa` and `Lisbon, Portugal`."""
    exact = [at for at, label in enumerate(labels) if fold(label) == fold(name)]
    if len(exact) == len(labels):
        return exact
    town = towns_named(name)[:1]
    return [
        at
        for at, label in enumerate(labels)
        if at in exact
        or (not exact and fold(label.split(",")[0]) == fold(name))
        or (town and towns_named(label)[:1] == town)
    ]


def _km_from_middle(lat: np.ndarray, lon: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Each place's distance from the middle of the marked ones; NaN without a position."""
    if not (rows := rows & ~np.isnan(lat)).any():
        return np.full(len(lat), np.nan)
    return np.asarray(distance_km(*middle_of(lat[rows], lon[rows]), lat, lon))


def _near_town(name: str, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Marks the places around the likeliest town of this name that has any."""
    around = (distance_km(town.lat, town.lon, lat, lon) <= CITY_KM for town in towns_named(name))
    return next((near for near in around if near.any()), np.zeros(len(lat), bool))


def _no_city(table: Table, city: CityChoice, labels: list[str]) -> UsageError:
    listed = first_few(labels, 8)
    if city.typed:
        has = f" It has: {listed}." if labels else ""
        return UsageError(f"{table.name} has no place in {city.name}.{has}")
    return UsageError(
        f"{table.name} has places in several cities: {listed}.\n"
        f"Choose one with --pois FILE --city NAME, or take them all with {_USE_ALL}."
    )
