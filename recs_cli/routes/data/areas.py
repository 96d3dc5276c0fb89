"""Finds where in the world a name lies: a country, a place of `recs destinations`, or a town."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.countries import countries, find_country
from recs_cli.core.geo.geography import distance_km
from recs_cli.core.text import fold
from recs_cli.routes.data.streets import Box, box_around
from recs_cli.storage.gazetteer import find_town, towns_in, towns_named, towns_near

SMALL_COUNTRY_KM = 30  # one whose towns all lie this near its middle is taken whole
CITY_PEOPLE = 50_000
RURAL_FACTOR = 3  # the sights of a park or an island lie so much further apart than a city's


class Area(NamedTuple):
    """A square of the map."""

    name: str
    country: str  # ISO 3166-1 alpha-2; may be empty
    lat: float
    lon: float
    radius_km: float  # from the middle to each side
    whole_country: bool = False

    @property
    def box(self) -> Box:
        return box_around(self.lat, self.lon, self.radius_km)


def find_area(typed: str, radius_km: float) -> Area:
    """The area that a name stands for. A large country stands for its largest town.

    Raises:
        UsageError: Nothing has that name, or several towns of a like size have.
    """
    from recs_cli import destinations

    known = find_country(typed)
    # A country's other spellings give way to a town: Granada is Spanish for Grenada.
    other_spelling = known >= 0 and fold(countries()[known].name) != fold(typed)
    if other_spelling and not typed.isupper() and towns_named(typed):
        known = -1
    country = _country_area(known, radius_km) if known >= 0 else None
    if country and country.whole_country:
        return country
    with suppress(UsageError):
        place = destinations.locate(destinations.Settings.load(), typed)
        lat, lon = place.latitude, place.longitude
        urban = any(town.population >= CITY_PEOPLE for town in towns_near(lat, lon, radius_km)[:1])
        reach = radius_km if urban else RURAL_FACTOR * radius_km
        return Area(place.name, place.country_code or "", lat, lon, reach)
    if country:
        return country
    town = find_town(typed)
    return Area(town.name, town.country, town.lat, town.lon, radius_km)


def _country_area(number: int, radius_km: float) -> Area | None:
    country = countries()[number]
    if not (towns := towns_in(country.code)):
        return None
    points = np.array([(town.lat, town.lon) for town in towns])
    lat, lon = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
    reach = float(distance_km(lat, lon, points[:, 0], points[:, 1]).max())
    if reach > SMALL_COUNTRY_KM:
        return Area(towns[0].name, country.code, towns[0].lat, towns[0].lon, radius_km)
    return Area(country.name, country.code, lat, lon, round(reach) + radius_km, True)
