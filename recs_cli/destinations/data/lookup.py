"""Finds the place that a user means by an id, a name, or a name and its country."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.countries import PARTS_OF_COUNTRIES, countries, find_country
from recs_cli.core.geo.positions import parse_position
from recs_cli.core.names import Names, ambiguous_name
from recs_cli.core.text import fold
from recs_cli.destinations.data.catalogue import Catalogue


class Location(NamedTuple):
    """A place's name and where it lies."""

    name: str
    country_code: str | None  # ISO 3166-1 alpha-2
    latitude: float
    longitude: float


def name_index(catalogue: Catalogue) -> Names:
    """The catalogue's names, for searching."""
    return Names(catalogue.spellings, catalogue.spelling_owners.data)


def exact_matches(catalogue: Catalogue, typed: str) -> list[int]:
    """The distinct places that have this id, this name, or this name and country."""
    if (place := catalogue.position(typed.strip())) >= 0:
        return [place]
    name, _, where = typed.rpartition(",")
    found = _with_name(catalogue, typed) or _within(catalogue, _with_name(catalogue, name), where)
    return _without_duplicates(catalogue, found, typed)


def resolve(catalogue: Catalogue, typed: str) -> int:
    """The one place that is meant, or a UsageError that names the closest."""
    return _the_one(
        catalogue, typed, exact_matches(catalogue, typed) or _close_matches(catalogue, typed)
    )


def location(catalogue: Catalogue, typed: str) -> Location:
    """Where the place with exactly this id or name lies."""
    place = _the_one(catalogue, typed, exact_matches(catalogue, typed))
    if np.isnan(catalogue.latitude[place]):
        raise UsageError(f"{catalogue.label(place)} has no coordinates.")
    country = catalogue.country_at[place]
    position = (round(float(of[place]), 6) for of in (catalogue.latitude, catalogue.longitude))
    return Location(
        catalogue.names[place], countries()[country].code if country >= 0 else None, *position
    )


def _the_one(catalogue: Catalogue, typed: str, found: list[int]) -> int:
    if len(found) == 1:
        return found[0]
    if found:
        labels = dict(zip(found, _distinct_labels(catalogue, found), strict=True))
        raise ambiguous_name(typed, "place", found, lambda at: f'"{labels[at]}"', "Name one.")
    if _is_country(catalogue, typed):
        code = countries()[find_country(typed)].code
        raise UsageError(f"'{typed}' is a country, not one place. For its places: --country {code}")
    close = name_index(catalogue).search(typed.partition(",")[0], 3)
    closest = f" Closest: {'; '.join(map(catalogue.label, close))}." if close else ""
    raise UsageError(f"No place is called '{typed}'.{closest} Try: recs destinations search WORDS")


def typed_position(typed: str) -> tuple[float, float] | None:
    """The latitude and longitude in text such as "48.2,16.4"; None for a name."""
    found = parse_position(typed)
    if not found:
        return None
    latitude, longitude = found
    if abs(latitude) > 90 or abs(longitude) > 180:
        raise UsageError(f"'{typed}' is not on the Earth. Write latitude,longitude: 48.2,16.4")
    return latitude, longitude


def _close_matches(catalogue: Catalogue, typed: str) -> list[int]:
    """Places whose name holds the typed words, or is a near miss of them."""
    if (place := catalogue.position(fold(typed).replace(" ", "-"))) >= 0:
        return [place]  # "Granada Spain" is the id granada-spain
    if _is_country(catalogue, typed):
        return []  # "Mexico" is more than Mexico City
    names = name_index(catalogue)
    name, comma, where = typed.rpartition(",")
    found = _within(catalogue, names.candidates(name, lenient=True), where) if comma else []
    return _without_duplicates(catalogue, found or names.candidates(typed), typed)


def _is_country(catalogue: Catalogue, typed: str) -> bool:
    """Whether the text names a whole country in which the catalogue has places."""
    whole = not re.search(r"[,/(]", typed) and fold(typed) not in PARTS_OF_COUNTRIES
    return whole and (country := find_country(typed)) >= 0 and country in catalogue.country_at


def _distinct_labels(catalogue: Catalogue, places: list[int]) -> list[str]:
    """What to type for each place: its name with its country, or else its state, or else its id."""
    for area in (catalogue.country, catalogue.state):
        labels = [f"{catalogue.names[place]}, {area[place]}".rstrip(", ") for place in places]
        if len(set(labels)) == len(labels):
            return labels
    return [catalogue.ids[place] for place in places]


def _with_name(catalogue: Catalogue, name: str) -> list[int]:
    """Places with exactly this name or, if there are none, with it among their other names."""
    wanted = fold(name)
    span = slice(
        bisect_left(catalogue.spellings, wanted), bisect_right(catalogue.spellings, wanted)
    )
    places = catalogue.spelling_owners[span].tolist() if wanted else []
    return [place for place in places if fold(catalogue.names[place]) == wanted] or places


def _within(catalogue: Catalogue, places: list[int], where: str) -> list[int]:
    """Those of the places whose country or state is `where`."""
    country = find_country(where)
    if found := [place for place in places if catalogue.country_at[place] == country >= 0]:
        return found
    areas = [fold(area[place]) for area in (catalogue.country, catalogue.state) for place in places]
    return Names(areas, places * 2).candidates(where)


def _without_duplicates(catalogue: Catalogue, places: list[int], typed: str) -> list[int]:
    """One row for each place: of duplicates, the one spelled as typed."""
    places = sorted(places, key=lambda place: catalogue.names[place].casefold() != typed.casefold())
    _, firsts = np.unique(catalogue.canonical[places], return_index=True)
    return [places[first] for first in sorted(firsts)]
