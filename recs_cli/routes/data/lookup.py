"""Finds the place, position or user that someone typed."""

from functools import cached_property

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.geography import distance_km
from recs_cli.core.geo.positions import parse_position
from recs_cli.core.names import Names, loose_match_note
from recs_cli.core.text import fold
from recs_cli.routes.data.city import City, Point
from recs_cli.routes.data.cleaning import STRAY_KM
from recs_cli.routes.data.spots import one_spot, spots_called, spots_like

FURTHEST_KM = 500.0  # from any place to a start or an end


class CityLookup:
    """Lookups in one city. An unknown or ambiguous name raises UsageError, with the closest."""

    def __init__(self, city: City, original: np.ndarray) -> None:
        self.city, self.places = city, city.places
        self.original = original  # a duplicate place resolves to its original
        self.notes: list[str] = []  # each name that was not matched exactly

    @cached_property
    def _names(self) -> Names:
        names, places = self.places.spellings()
        return Names(names, self.original[places].tolist())

    def place(self, typed: str) -> int:
        """The place with this id or name."""
        ids, names = self.places.ids, self.places.names
        if len(found := np.flatnonzero(ids == typed.strip())):
            return int(self.original[found[0]])
        hint = "`recs routes places` lists them with their ids."
        what = f"place in {self.city.name}"
        place = self._names.resolve(typed, what, lambda p: f"{names[p]} (id {ids[p]})", hint)
        if fold(typed) not in self._names.spellings:
            self._note_loose_match(typed, str(names[place]))
        return place

    def _note_loose_match(self, typed: str, name: str) -> None:
        if (note := loose_match_note(typed, name)) not in self.notes:
            self.notes.append(note)

    def point(self, typed: str) -> Point:
        """A place's id or name, `lat,lon`, or a hotel, station or address on the map."""
        places = self.places
        position = parse_position(typed)
        if not position or typed.strip() in places.ids:
            return self._spot(typed) or places.point(self.place(typed))
        lat, lon = position
        away, swapped = (
            distance_km(a, b, places.lat, places.lon).min() for a, b in ((lat, lon), (lon, lat))
        )
        if away > STRAY_KM > swapped:
            raise UsageError(
                f"{typed} is far from {self.city.name}. Latitude goes first: {lon},{lat}."
            )
        if abs(lat) > 90 or abs(lon) > 180:
            raise UsageError(f"{typed} is no position: latitudes run to 90 and longitudes to 180.")
        if away > FURTHEST_KM:
            raise UsageError(
                f"{typed} is {away:,.0f} km from the nearest place in {self.city.name}. Check "
                "it, or the --city."
            )
        return Point(f"{lat},{lon}", lat, lon)

    def _spot(self, typed: str) -> Point | None:
        """The hotel, station or address of this name, unless a place fits it as well."""
        if not self.city.map or typed.strip() in self.places.ids:
            return None
        if fold(typed) in self._names.spellings:
            return None
        spots = self.city.map.spots
        if exact := spots_called(spots, typed):
            spot = one_spot(spots, typed, exact)
            if "," in typed and fold(typed) != fold(spot.name):  # what follows may be ignored
                self._note_loose_match(typed, spot.name)
            return spot
        if any(f" {fold(typed)} " in f" {name} " for name in self._names.spellings):
            return None
        if self._names.candidates(typed) or not (alike := spots_like(spots, typed)):
            return None
        spot = one_spot(spots, typed, alike)
        self._note_loose_match(typed, spot.name)
        return spot

    def user(self, typed: str) -> int:
        """The user with this id."""
        users = self.city.users
        if (found := users.find(typed.strip())) >= 0:
            return found
        ids = users[:20_000]
        close = Names([fold(user) for user in ids], range(len(ids))).search(typed, 3)
        known = ", ".join(ids[user] for user in close or range(min(len(ids), 3)))
        hint = f"{'Closest' if close else 'For example'}: {known}. " if known else ""
        raise UsageError(
            f"{self.city.name} has no user '{typed}'. {hint}A newcomer can give --interest."
        )

    def nearest_place(self, point: Point) -> int:
        """The point's own place, or else the nearest one in a straight line."""
        if point.place is not None:
            return point.place
        return int(distance_km(point.lat, point.lon, self.places.lat, self.places.lon).argmin())
