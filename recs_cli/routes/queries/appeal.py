"""A city made ready for travellers: duplicates merged, stays learned, names and scores at hand."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.geography import distance_km
from recs_cli.core.geo.positions import parse_position
from recs_cli.core.names import Names
from recs_cli.core.report import Row
from recs_cli.core.text import fold
from recs_cli.routes.data.city import City, Model, Travellers, Trip
from recs_cli.routes.data.visits import Sightings, to_visits
from recs_cli.routes.models.methods import Fit, method_named, trip_scores
from recs_cli.routes.models.paper.terms import interest_fit
from recs_cli.routes.settings import Settings, Stays
from recs_cli.storage.cache import cached

DUPLICATE_KM = 0.2
STRAY_KM = 60.0
FURTHEST_KM = 500.0  # from any place to a start or an end
LONGEST_STAY_MIN = 480
STAY_EVIDENCE = 3  # visits' worth of belief in the default stay
PLAUSIBLE_TIMES = (631_152_000, 4_102_444_800)  # 1990 to 2100; unset camera clocks fall outside


class Point(NamedTuple):
    """Where a day starts or ends: a place, or a bare position such as a hotel's."""

    name: str
    lat: float
    lon: float
    place: int | None = None


class Wishes(NamedTuple):
    """Who travels, and what they asked for."""

    traveller: Travellers  # one row
    interests: dict[str, np.ndarray]


def originals(city: City) -> np.ndarray:
    """For each place, the first one listed with the same name at the same spot."""
    first = np.arange(city.size)
    by_name: dict[str, list[int]] = {}
    for place, name in enumerate(city.places.names.tolist()):
        namesakes = by_name.setdefault(fold(name) or name, [])
        if namesakes:
            km = city.places.km(np.array([place]), np.array(namesakes))[0]
            if km.min() <= DUPLICATE_KM:
                first[place] = namesakes[km.argmin()]
                continue
        namesakes.append(place)
    return first


def merge_duplicates(city: City, first: np.ndarray) -> City:
    """The city with every visit to a duplicate credited to its original."""
    if np.array_equal(first, np.arange(city.size)):
        return city
    user, trip, place, *times = city.visits
    return replace(city, visits=to_visits(Sightings(user, first[place], *times), trip))


def learn_stays(city: City, settings: Stays) -> np.ndarray:
    """Minutes at each place: as listed, or else from the spans of its visits, to the nearest 5."""
    visits = city.visits
    minutes = (visits.departure - visits.arrival) / 60
    usable = (minutes > 0) & (minutes <= LONGEST_STAY_MIN)
    usable &= (visits.arrival >= PLAUSIBLE_TIMES[0]) & (visits.arrival < PLAUSIBLE_TIMES[1])
    # A span that outlasts the next arrival holds two calls at the place, and the time between.
    usable[:-1] &= (visits.trip[1:] != visits.trip[:-1]) | (
        visits.departure[:-1] <= visits.arrival[1:]
    )
    places, minutes = visits.place[usable], minutes[usable]
    spans = np.append(minutes[np.lexsort((minutes, places))], 0)
    counts = np.bincount(places, minlength=city.size)
    ranks = np.round(settings.quantile * np.maximum(counts - 1, 0)).astype(int)
    typical = spans[np.cumsum(counts) - counts + ranks]
    learned = (counts * typical + STAY_EVIDENCE * settings.default_min) / (counts + STAY_EVIDENCE)
    learned = np.maximum(5 * np.round(learned / 5), settings.floor_min)
    return np.where(np.isnan(city.places.stay), learned, city.places.stay)


class Guide:
    """Answers about one city, with models that are fitted once and then read from the cache."""

    def __init__(self, city: City, settings: Settings) -> None:
        self.settings, self.method = settings, method_named(settings.method)
        self.places, self._models = city.places, dict[Fit, Model]()
        tidy = cached("routes/tidy", [city.key, settings.stay], lambda: _tidy(city, settings.stay))
        self.original, self.stay, self.visitors = tidy["original"], tidy["stay"], tidy["visitors"]
        self.travellers = tidy["travellers"]  # the number of users who have visits
        self.city = merge_duplicates(city, self.original)

    def fitted(self, fit: Fit) -> Model:
        if fit not in self._models:
            blocks = [getattr(self.settings, block) for block in self.method.blocks]
            key = [self.city.key, fit.__module__, fit.__name__, self.settings.seed, blocks]
            self._models[fit] = cached("routes/model", key, lambda: fit(self.city, self.settings))
        return self._models[fit]

    def row(self, place: int) -> Row:
        """The fields that describe a place in any result."""
        places = self.places
        return {
            "id": str(places.ids[place]),
            "name": str(places.names[place]),
            "category": str(places.categories[place]),
            "lat": float(places.lat[place]),
            "lon": float(places.lon[place]),
        }

    @cached_property
    def _names(self) -> Names:
        return Names([fold(name) for name in self.places.names.tolist()], self.original.tolist())

    def place(self, typed: str) -> int:
        """The place with this id or name."""
        ids, names = self.places.ids, self.places.names
        if len(found := np.flatnonzero(ids == typed.strip())):
            return int(self.original[found[0]])
        hint = "`recs routes places` lists them with their ids."
        what = f"place in {self.city.name}"
        return self._names.resolve(typed, what, lambda p: f"{names[p]} (id {ids[p]})", hint)

    def at(self, place: int) -> Point:
        places = self.places
        return Point(
            str(places.names[place]), float(places.lat[place]), float(places.lon[place]), place
        )

    def point(self, typed: str) -> Point:
        """A place's id or name, or `lat,lon`."""
        places = self.places
        position = parse_position(typed)
        if not position or typed.strip() in places.ids:
            return self.at(self.place(typed))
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

    def user(self, typed: str) -> int:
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

    def wishes(self, user: str | None, interests: Sequence[str]) -> Wishes:
        traveller = self.city.travellers(np.array([-1 if user is None else self.user(user)]))
        named = [part.strip() for interest in interests for part in self.listed(interest)]
        fits = {interest: interest_fit(self.places, interest) for interest in named}
        traveller.interests[0] = np.max([traveller.interests[0], *fits.values()], axis=0)
        return Wishes(traveller, fits)

    def listed(self, typed: str) -> list[str]:
        """`museum,park` is two words, unless a category has that very name."""
        return [typed] if typed in self.places.categories else typed.split(",")

    def strays(self, near: Sequence[Point] = ()) -> np.ndarray:
        """Marks the places that lie far outside the city, and far from all of `near`."""
        lat, lon = self.places.lat, self.places.lon
        km = distance_km(np.median(lat), np.quantile(lon, 0.5, method="lower"), lat, lon)
        far = km > max(STRAY_KM, 10 * np.quantile(km, 0.75, method="lower"))
        for point in near:
            far &= distance_km(point.lat, point.lon, lat, lon) > STRAY_KM
        return far

    def open_to(self, wishes: Wishes, near: Sequence[Point] = ()) -> np.ndarray:
        """Marks what may be recommended: no duplicate, no stray, and nothing already seen."""
        allowed = (self.original == np.arange(self.city.size)) & ~self.strays(near)
        if self.settings.method.lower() == "paper" and len(self.city.visits.user):
            allowed &= self.visitors > 0  # the paper drops the places that nobody visits
        return allowed & (wishes.traveller.visits[0] == 0)

    def appeal(self, wishes: Wishes, allowed: np.ndarray, trip: Trip | None = None) -> np.ndarray:
        """Each place's score, from the floor to 1 over the allowed places.

        With `trip`, the score is for a trip of that length between those ends.
        """
        method, block, traveller = self.method, self.settings.appeal, wishes.traveller
        if trip:
            raw = trip_scores(method, self.fitted, self.city, traveller, [trip], self.settings)[0]
        else:
            raw = method.score(self.fitted(method.fit), self.city, traveller, self.settings)[0]
        if not allowed.any():
            return np.ones(len(raw))
        low, high = min(raw[allowed].min(), 0), raw[allowed].max()
        scaled = np.clip((raw - low) / (high - low), 0, 1) if high > low else np.ones(len(raw))
        # A trip's probabilities fall off so steeply that no interest could outweigh them.
        scaled = scaled.astype(float) ** (1 / 3 if trip and method.models_trips else 1)
        boost = 1 + block.interest_boost * traveller.interests[0].astype(float) ** 2
        appeal = (block.floor + (1 - block.floor) * scaled) * boost
        return np.minimum(appeal / appeal[allowed].max(), 1) ** block.contrast

    def reasons(self, wishes: Wishes, for_trip: bool = False) -> Callable[[int], str]:
        """Says why a place suits this traveller."""
        city, explain = self.city, self.method.explain
        personal = [""] * city.size
        # The trip ranker does not look at a history, so no reason may cite one.
        if (
            explain
            and wishes.traveller.users[0] >= 0
            and not (for_trip and self.method.models_trips)
        ):
            personal = explain(self.fitted(self.method.fit), city, wishes.traveller, self.settings)
        travellers = self.travellers

        def why(place: int) -> str:
            asked = [interest for interest, fit in wishes.interests.items() if fit[place]]
            parts = [f"for your interest in {' and '.join(asked)}"] if asked else []
            if personal[place]:
                parts.append(personal[place])
            elif share := self.visitors[place] / max(travellers, 1):
                parts.append(f"visited by {share:.0%}" if share >= 0.01 else "rarely visited")
            return "; ".join(parts) or (
                "no visits on record" if travellers else "within easy reach"
            )

        return why


def _tidy(city: City, stays: Stays) -> dict[str, Any]:
    first = originals(city)
    city = merge_duplicates(city, first)
    return {
        "original": first,
        "stay": learn_stays(city, stays),
        "visitors": city.visitors,
        "travellers": len(np.unique(city.visits.user)),
    }
