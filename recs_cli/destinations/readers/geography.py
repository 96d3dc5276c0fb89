"""Where a table's places lie: country, state, continent, position and hemisphere."""

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.geo.countries import (
    CONTINENTS,
    continent_of,
    countries,
    find_countries,
    find_country,
)
from recs_cli.core.geo.positions import angles, parse_position
from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.readers.column import CatalogueFields, Cells, text_of
from recs_cli.destinations.readers.roles import Roles


def read_geography(roles: Roles, name: Cells, count: int) -> CatalogueFields:
    """A catalogue's fields of geography. What the table lacks is filled in from the country."""
    written, country_at, also_in = _countries(roles, name, count)
    region, state = roles.regions()
    regions = text_of(region, count)
    stated = regions.map(lambda cell: _continent_at(continent_of(cell)), np.int8)
    # Position -1, an unknown country, finds the last entry of these.
    usual = np.array([*(_continent_at(each.continent) for each in countries()), -1], np.int8)
    southern = np.array([*(each.hemisphere == "south" for each in countries()), False])
    # The Middle East spans two continents, so there the country decides.
    middle_east = regions.map(lambda cell: "middle" in cell.lower(), bool) & (country_at >= 0)
    latitude, longitude = _positions(roles, count)
    return {
        "country": written,
        "country_at": country_at,
        "also_in": also_in,
        "city": text_of(roles.by_header("city"), count),
        "state": text_of(state, count),
        "region": regions,
        "continent_at": np.where((stated < 0) | middle_east, usual[country_at], stated),
        "latitude": latitude,
        "longitude": longitude,
        "southern": np.where(np.isnan(latitude), southern[country_at], latitude < 0),
    }


def _countries(roles: Roles, name: Cells, count: int) -> tuple[Coded, NDArray, NDArray]:
    """Each place's country as it is shown and as a position in `countries()`, and `also_in`."""
    country, code = roles.by_header("country"), roles.by_header("country_code")
    country_at: NDArray = np.full(count, -1, np.int16)
    lists: dict[int, list[int]] = {}  # by place, where there are several
    for cells in filter(None, (country, code)):
        column = cells.countries()
        listed = list(map(find_countries, column.values))
        found = np.array([each[0] if each else -1 for each in listed], np.int16)[column.codes]
        country_at = np.where(found >= 0, found, country_at)
        several = np.array([len(each) > 1 for each in listed])[column.codes]
        lists |= {place: listed[column.codes[place]] for place in np.flatnonzero(several).tolist()}
    pairs = [(place, at) for place, own in lists.items() for at in own if at != country_at[place]]
    also_in = np.array(pairs, np.int32).reshape(-1, 2).T
    if country:
        roles.notes += country.unread_notes(country_at >= 0, "a country")
        return country.countries(), country_at, also_in
    if not code and name.share(lambda cell: "," in cell and find_country(cell) >= 0) > 0.5:
        country_at = name.raw.map(find_country, np.int16)  # as in "Lisbon, Portugal"
        roles.assigned["country"] = name.header
    names = [*(each.name for each in countries()), ""]
    shown = country_at.astype(np.int32) % len(names)
    shown[list(lists)] = len(names) + np.arange(len(lists))
    names += [", ".join(names[at] for at in own) for own in lists.values()]
    return Coded(names, shown), country_at, also_in


def _continent_at(name: str) -> int:
    return CONTINENTS.index(name) if name else -1


def _positions(roles: Roles, count: int) -> tuple[NDArray, NDArray]:
    north, east = roles.by_header("latitude"), roles.by_header("longitude")
    if not north:
        return np.full(count, np.nan), np.full(count, np.nan)
    if east:
        latitude, longitude = _column_of_angles(north), _column_of_angles(east)
    else:
        latitude, longitude = north.text.map(
            lambda cell: parse_position(cell) or (np.nan, np.nan), float
        ).T
    placed = (np.abs(latitude) <= 90) & (np.abs(longitude) <= 180)
    placed &= (latitude != 0) | (longitude != 0)  # 0, 0 is what geocoders write for "not found"
    roles.notes += north.unread_notes(placed, "part of a position")
    return np.where(placed, latitude, np.nan), np.where(placed, longitude, np.nan)


def _column_of_angles(cells: Cells) -> NDArray:
    degrees = cells.numbers()
    rest = np.flatnonzero(np.isnan(degrees))
    degrees[rest] = [angles(cells.text[row].replace(",", "."), 1)[0] for row in rest]
    return degrees
