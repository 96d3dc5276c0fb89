"""Finds what a user means by a name: a place, the places of an area, or a town to start from."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.countries import countries, find_country
from recs_cli.core.geo.positions import parse_position
from recs_cli.core.maths.ranking import top_k
from recs_cli.core.names import Names, ambiguous_name, loose_match_note
from recs_cli.core.text import first_few, fold
from recs_cli.destinations.data.areas import Area, area_described, area_named, country_named
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.themes import themes_of
from recs_cli.storage.gazetteer import Town, find_town, towns_named

_MOST_FOR_AN_AREA = 8  # its best known places stand for it
_SAME_PLACE_KM = 60
_KNOWN_TOWN = 5000  # people, from which a town's name is no misspelling of another
# What people leave out of a name.
_KINDS_OF_PLACE = {"national", "park", "reserve", "island", "islands", "isle", "of", "the", "lake"}
_KINDS_OF_PLACE |= {"mount", "valley", "desert", "coast", "bay", "falls", "koh", "ko"}


class Location(NamedTuple):
    """A place's name and where it lies."""

    name: str
    country_code: str | None  # ISO 3166-1 alpha-2
    latitude: float
    longitude: float


class Named(NamedTuple):
    """What a name stands for."""

    label: str
    places: list[int]  # the one place, or the best known of an area
    area: NDArray | None  # marks all the places of an area
    notes: list[str]  # how the name was taken, unless it was exact


class Origin(NamedTuple):
    """Where distances are measured from."""

    latitude: float
    longitude: float
    place: int  # -1 unless it is a place of the catalogue
    notes: list[str]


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


def resolve(catalogue: Catalogue, typed: str) -> Named:
    """The one place or area that is meant, or a UsageError that names the closest."""
    found = exact_matches(catalogue, typed)
    if not any(_is_own_name(catalogue, place, typed) for place in found):
        # A country outranks a place's other name, but a state does not: New York is the city.
        area = (country_named if found else area_named)(catalogue, typed.strip())
        if area and (area.places.any() or not found):
            return _best_known(catalogue, area)
    meant = found or _close_matches(catalogue, typed)
    sure = found or any(_is_short_for(catalogue, place, typed) for place in meant)
    # A town's name is no region, unless it is also a kind of place: Andes is a town too.
    may_be_region = not sure and (themes_of(typed) or not _known_towns(typed))
    if may_be_region and (area := area_described(catalogue, typed)):
        return _best_known(catalogue, area)
    place = _only_match(catalogue, typed, meant)
    label = catalogue.label(place)
    is_exact = found and _is_own_name(catalogue, place, typed)
    return Named(label, [place], None, [] if is_exact else [loose_match_note(typed, label)])


def location(catalogue: Catalogue, typed: str) -> Location:
    """Where the place with exactly this id or name lies."""
    place = _only_match(catalogue, typed, exact_matches(catalogue, typed))
    country = catalogue.country_at[place]
    code = countries()[country].code if country >= 0 else None
    return Location(catalogue.names[place], code, *catalogue.coordinates(place))


def origin(catalogue: Catalogue, typed: str) -> Origin:
    """A position such as "48.2,16.4", a place of the catalogue, any town, or an area's middle."""
    if position := parse_position(typed):
        if abs(position[0]) > 90 or abs(position[1]) > 180:
            raise UsageError(f"'{typed}' is not on the Earth. Write latitude,longitude: 48.2,16.4")
        return Origin(*position, -1, [])
    if not exact_matches(catalogue, typed) and not country_named(catalogue, typed):
        towns = towns_named(typed)
        is_small = towns and towns[0].population < _KNOWN_TOWN
        if towns and not (is_small and area_named(catalogue, typed)):
            town = find_town(typed)
            return Origin(town.lat, town.lon, -1, [f"Distances are from {town.label} (GeoNames)."])
        if not (area_named(catalogue, typed) or _close_matches(catalogue, typed)):
            find_town(typed)  # raises, with the closest towns
    named = resolve(catalogue, typed)
    first = named.places[0]
    if named.area is None:
        return Origin(*catalogue.coordinates(first), first, named.notes)
    # Of an area, the place that is the least far from the others.
    placed = [at for at in named.places if np.isfinite(catalogue.latitude[at])] or [first]
    place = min(placed, key=lambda at: catalogue.km_from(*catalogue.coordinates(at), placed).sum())
    note = f"Distances are from {catalogue.label(place)}."
    return Origin(*catalogue.coordinates(place), -1, [note])


def _best_known(catalogue: Catalogue, area: Area) -> Named:
    if not area.places.any():
        raise UsageError(f"{catalogue.data['name']} has no place in {area.name}.")
    places = top_k(
        np.where(area.places, catalogue.scaled_renown, -np.inf), _MOST_FOR_AN_AREA
    ).tolist()
    names = first_few([catalogue.names[place] for place in places], _MOST_FOR_AN_AREA)
    return Named(area.name, places, area.places, [f"For {area.name}, took {names}."])


def _is_own_name(catalogue: Catalogue, place: int, typed: str) -> bool:
    spellings = (fold(typed), fold(typed.rpartition(",")[0]))
    return fold(catalogue.names[place]) in spellings or typed.strip() == catalogue.ids[place]


def _only_match(catalogue: Catalogue, typed: str, found: list[int]) -> int:
    if len(found) == 1:
        return found[0]
    if found:
        labels = dict(zip(found, _distinct_labels(catalogue, found), strict=True))
        raise ambiguous_name(typed, "place", found, lambda at: f'"{labels[at]}"', "Name one.")
    close = name_index(catalogue).search(typed.partition(",")[0], 3)
    closest = f" Closest: {'; '.join(map(catalogue.label, close))}." if close else ""
    hint = _nearest_place_hint(catalogue, typed) or "Try: recs destinations search WORDS"
    raise UsageError(f"No place is called '{typed}'.{closest} {hint}")


def _nearest_place_hint(catalogue: Catalogue, typed: str) -> str:
    """For a real town that the catalogue lacks, a sentence on the place nearest to it."""
    towns = _known_towns(typed)
    if not towns or np.isnan(km := catalogue.km_from(towns[0].lat, towns[0].lon)).all():
        return ""
    place = int(np.nanargmin(km))
    return f"Nearest to {towns[0].label}: {catalogue.names[place]}, {km[place]:,.0f} km."


def _close_matches(catalogue: Catalogue, typed: str) -> list[int]:
    """Places whose name holds the typed words or is a near miss, unless they name another town."""
    if (place := catalogue.position(fold(typed).replace(" ", "-"))) >= 0:
        return [place]  # "Granada Spain" is the id granada-spain
    names, towns = name_index(catalogue), _known_towns(typed)
    name, comma, where = typed.rpartition(",")
    found = _within(catalogue, names.candidates(name, lenient=True), where) if comma else []
    found = found or names.candidates(typed)
    if towns:  # Parma is not Palma, nor York New York; but Firenze is Florence
        found += _with_name(catalogue, towns[0].name)
        found = [place for place in found if _is_one_of_towns(catalogue, place, typed, towns)]
    return _without_duplicates(catalogue, found, typed)


def _known_towns(typed: str) -> list[Town]:
    return [town for town in towns_named(typed) if town.population >= _KNOWN_TOWN]


def _is_short_for(catalogue: Catalogue, place: int, typed: str) -> bool:
    """Whether the text is a place's name but for words such as "National Park"."""
    words, asked = set(fold(catalogue.names[place]).split()), set(fold(typed).split())
    return asked <= words <= asked | _KINDS_OF_PLACE


def _is_one_of_towns(catalogue: Catalogue, place: int, typed: str, towns: list[Town]) -> bool:
    """Whether a place is one of the towns, or has their name by its own right."""
    if _is_short_for(catalogue, place, typed):
        return True
    if np.isnan(catalogue.latitude[place]):
        return fold(catalogue.names[place]).removesuffix(" city") in (
            fold(town.name).removesuffix(" city") for town in towns
        )
    return any(catalogue.km_from(town.lat, town.lon, place) <= _SAME_PLACE_KM for town in towns)


def _distinct_labels(catalogue: Catalogue, places: list[int]) -> list[str]:
    """What to type for each place: its name with its country, or else its state, or else its id."""
    for area in (catalogue.country, catalogue.state, catalogue.city):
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
    """Those of the places whose country, state or city is `where`."""
    if places and (country := find_country(where)) >= 0:
        there = catalogue.lies_in(country)
        if found := [place for place in places if there[place]]:
            return found
    columns = (catalogue.country, catalogue.state, catalogue.city)
    areas = [fold(column[place]) for column in columns for place in places]
    return Names(areas, places * len(columns)).candidates(where)


def _without_duplicates(catalogue: Catalogue, places: list[int], typed: str) -> list[int]:
    """One row for each place: of duplicates, the one spelled as typed."""
    places = sorted(places, key=lambda place: catalogue.names[place].casefold() != typed.casefold())
    _, firsts = np.unique(catalogue.canonical[places], return_index=True)
    return [places[first] for first in sorted(firsts)]
