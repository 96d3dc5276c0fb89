"""Finds a hotel, station, street or address on a city's map by its name."""

import re

import numpy as np

from recs_cli.core.geo.geography import distance_km
from recs_cli.core.names import Names, ambiguous_name
from recs_cli.core.text import fold
from recs_cli.routes.data.city_map import Spots
from recs_cli.routes.data.places import Point

SAME_SPOT_KM = 0.5  # namesakes this close, such as a station's halls, are one
_NUMBER_FIRST = re.compile(r"(\d+ ?[a-z]?) (\D.*)")


def spots_called(spots: Spots, typed: str) -> list[int]:
    """The spots with exactly this name or address. A town after a comma is ignored."""
    spellings, parts = list(spots.spellings), typed.split(",")
    for count in range(len(parts), 0, -1):
        wanted = fold(" ".join(parts[:count]))
        number_first = _NUMBER_FIRST.fullmatch(wanted)
        forms = {wanted, number_first.expand(r"\2 \1") if number_first else wanted}
        if rows := [row for row, spelling in enumerate(spellings) if spelling in forms and wanted]:
            return sorted(set(spots.owners[rows].tolist()))
    return []


def spots_like(spots: Spots, typed: str) -> list[int]:
    """The spots whose name holds these words, or is this one misspelt."""
    return sorted(Names(list(spots.spellings), spots.owners.tolist()).candidates(typed))


def one_spot(spots: Spots, typed: str, found: list[int]) -> Point:
    """The spot that is meant: a hotel before a station, and so on down to an address.

    Raises:
        UsageError: Several of that kind fit, and lie apart.
    """
    kind = spots.kinds[found[0]]
    found = [spot for spot in found if spots.kinds[spot] == kind]
    lat, lon = spots.lat[found], spots.lon[found]
    km = distance_km(lat.mean(), lon.mean(), lat, lon)
    one_name = len({fold(spots.names[spot]) for spot in found}) == 1
    # A street is mapped in many pieces, which may be far from its middle.
    if not one_name or km.max() > SAME_SPOT_KM * (4 if kind == "street" else 1):

        def label(spot: int) -> str:
            return f"{spots.names[spot]} ({spots.lat[spot]:.5f},{spots.lon[spot]:.5f})"

        raise ambiguous_name(typed, kind, found, label, "Give the whole name, or its lat,lon.")
    middle = int(np.argmin(km))
    return Point(spots.names[found[middle]], float(lat[middle]), float(lon[middle]))
