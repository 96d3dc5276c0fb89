"""A city as plain arrays: its places, its travellers and their visits."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from recs_cli.core.geo.geography import distance_km
from recs_cli.routes.data.city_map import CityMap
from recs_cli.routes.data.places import Places as Places
from recs_cli.routes.data.places import Point as Point
from recs_cli.storage.texts import Texts


class Sites(NamedTuple):
    """What a model keeps of the places: where each lies and what kind it is."""

    lat: np.ndarray
    lon: np.ndarray
    categories: np.ndarray  # equal numbers for places of one category

    @property
    def size(self) -> int:
        return len(self.lat)

    def km(self, origins: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Straight-line distances, origins x targets."""
        lat, lon = self.lat, self.lon
        return distance_km(lat[origins, None], lon[origins, None], lat[targets], lon[targets])


class Visits(NamedTuple):
    """One entry for each place of each trip, ordered by user, trip, arrival and place."""

    user: np.ndarray
    trip: np.ndarray
    place: np.ndarray
    arrival: np.ndarray  # Unix seconds of the first check-in
    departure: np.ndarray  # and of the last
    check_ins: np.ndarray
    utc_offset: np.ndarray  # minutes that the local clock was ahead on arrival; 0 if unknown

    @classmethod
    def none(cls) -> "Visits":
        return cls(*np.zeros((len(cls._fields), 0), np.int32))

    def where(self, keep: np.ndarray | slice) -> "Visits":
        return Visits(*(column[keep] for column in self))


class Trip(NamedTuple):
    """A question about a trip: which `stops` places lie between these two."""

    start: int
    end: int
    stops: int


class Travellers(NamedTuple):
    """A batch of people to score places for. Each matrix is travellers x places."""

    users: np.ndarray  # -1 for a newcomer
    visits: np.ndarray  # trips that included the place
    toured: np.ndarray  # whether one of those trips had other stops too
    interests: np.ndarray  # 0 to 1: how well the place fits what they asked for


class City(Struct, frozen=True, eq=False, dict=True):
    """One city's data. Places and users are referred to by their position in its arrays."""

    name: str
    key: str  # stands for its files and how they were read, in the keys of cached models
    places: Places
    visits: Visits
    users: Texts  # ids, in natural order
    traits: np.ndarray  # users x attributes, as positions in `trait_names`; -1 if unknown
    trait_names: Texts  # such as "age: 30-44"
    notes: Sequence[str] = ()  # what reading its files dropped or assumed
    map: CityMap | None = None  # from OpenStreetMap

    @classmethod
    def unvisited(cls, name: str, key: str, places: Places) -> "City":
        """A city that has only places."""
        nobody = Texts.of([])
        return cls(name, key, places, Visits.none(), nobody, np.zeros((0, 0), np.int32), nobody)

    @property
    def size(self) -> int:
        return len(self.places.ids)

    @property
    def pairs(self) -> np.ndarray:
        """For each visit, one number for its user and place."""
        return self.visits.user.astype(np.int64) * self.size + self.visits.place

    @property
    def timed(self) -> bool:
        """False if the visits came without times, so that a trip's order is unknown."""
        return bool(self.visits.arrival.any())

    def with_visits(self, visits: np.ndarray) -> "City":
        """The same city with only some visits, such as a training part."""
        return replace(self, visits=self.visits.where(visits))

    @cached_property
    def sites(self) -> Sites:
        places = self.places
        return Sites(places.lat, places.lon, np.unique(places.categories, return_inverse=True)[1])

    @cached_property
    def first_visits(self) -> np.ndarray:
        """Marks each user's first visit to each place."""
        first = np.zeros(len(self.visits.user), bool)
        first[np.unique(self.pairs, return_index=True)[1]] = True
        return first

    @cached_property
    def cells(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The user-by-place matrix, as (users, places, numbers of visits)."""
        pairs, counts = np.unique(self.pairs, return_counts=True)
        return pairs // self.size, pairs % self.size, counts

    @cached_property
    def visitors(self) -> np.ndarray:
        """The number of distinct users who visited each place."""
        return np.bincount(self.visits.place[self.first_visits], minlength=self.size)

    @cached_property
    def trip_lengths(self) -> np.ndarray:
        """For each visit, the number of places in its trip."""
        return np.bincount(self.visits.trip)[self.visits.trip]

    def trips(self, least: int = 1, most: int | None = None) -> list[slice]:
        """The rows of `visits` of each trip with `least` places or more; `most` takes a sample."""
        lengths = np.bincount(self.visits.trip)
        ends, trips = np.cumsum(lengths), np.flatnonzero(lengths >= least)
        trips = trips[:: -(-len(trips) // most) or 1] if most else trips
        return [slice(ends[trip] - lengths[trip], ends[trip]) for trip in trips]

    def travellers(self, users: np.ndarray) -> Travellers:
        """The histories of these users."""
        own = users.astype(np.int32)  # another type would have the search convert every visit
        first, last = (np.searchsorted(self.visits.user, own, side) for side in ("left", "right"))
        row = np.repeat(np.arange(len(users)), last - first)
        at = np.arange(len(row)) + (last - np.cumsum(last - first))[row]
        places, trips = self.visits.place[at], self.visits.trip[at]
        visits = np.zeros((len(users), self.size), np.float32)
        np.add.at(visits, (row, places), np.float32(1))
        linked = np.flatnonzero((trips[1:] == trips[:-1]) & (row[1:] == row[:-1]))
        toured = np.zeros(visits.shape, bool)
        toured[row[linked], places[linked]] = toured[row[linked], places[linked + 1]] = True
        return Travellers(users, visits, toured, np.zeros_like(visits))
