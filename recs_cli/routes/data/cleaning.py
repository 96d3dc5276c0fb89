"""Prepares a city for queries: merges duplicate places, learns stays and finds misplaced ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from recs_cli.core.geo.geography import EARTH_RADIUS_KM, distance_km
from recs_cli.core.text import fold
from recs_cli.routes.data.city import City, Places, Point
from recs_cli.routes.data.visits import Sightings, to_visits
from recs_cli.routes.settings import Stays
from recs_cli.storage.cache import cached_record

DUPLICATE_KM = 0.2
STRAY_KM = 60.0  # a place this far from the city is probably misplaced
LONGEST_STAY_MIN = 480
STAY_EVIDENCE = 3  # visits' worth of belief in the default stay
LONGEST_PAUSE_MIN = 180  # check-ins further apart than this are of two calls, not one stay
LEAST_TIMED_SHARE = 0.2  # where fewer visits have a second check-in, those are the odd ones
PLAUSIBLE_TIMES = (631_152_000, 4_102_444_800)  # 1990 to 2100; unset camera clocks fall outside


class PlaceFacts(NamedTuple):
    """What cleaning finds out about the places."""

    original: np.ndarray  # for each place, the one that it duplicates, or itself
    stay: np.ndarray  # minutes at each place
    visitors: np.ndarray  # distinct users at each place
    active_users: int  # the number of users who have visits


def clean_city(city: City, stays: Stays) -> tuple[City, PlaceFacts]:
    """The city with its duplicate places merged, and the facts about its places."""

    def find() -> PlaceFacts:
        original = originals(city)
        merged = merge_duplicates(city, original)
        active_users = int(np.count_nonzero(np.bincount(merged.visits.user)))
        return PlaceFacts(original, learn_stays(merged, stays), merged.visitors, active_users)

    facts = cached_record("routes/facts", [city.key, stays], PlaceFacts, find)
    return merge_duplicates(city, facts.original), facts


def originals(city: City) -> np.ndarray:
    """For each place, the first one listed with the same name at the same spot."""
    first = np.arange(city.size)
    # Only namesakes in neighbouring bands of latitude are compared: a chain may have thousands.
    bands = np.floor(np.radians(city.places.lat) * EARTH_RADIUS_KM / DUPLICATE_KM).tolist()
    kept: dict[tuple[str, float], list[int]] = {}
    for place, (name, band) in enumerate(zip(city.places.names.tolist(), bands, strict=True)):
        name = fold(name) or name
        namesakes = sorted(
            each for step in (-1, 0, 1) for each in kept.get((name, band + step), ())
        )
        if namesakes:
            km = city.sites.km(np.array([place]), np.array(namesakes))[0]
            if km.min() <= DUPLICATE_KM:
                first[place] = namesakes[km.argmin()]
                continue
        kept.setdefault((name, band), []).append(place)
    return first


def merge_duplicates(city: City, first: np.ndarray) -> City:
    """The city with every visit to a duplicate credited to its original."""
    if np.array_equal(first, np.arange(city.size)):
        return city
    user, trip, place, *rest = city.visits
    return replace(city, visits=to_visits(Sightings(user, first[place], *rest), trip))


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
    repeated = visits.check_ins > 1
    usable &= ~repeated | (minutes <= LONGEST_PAUSE_MIN * (visits.check_ins - 1))
    timed, untimed = (
        np.bincount(visits.place[rows], minlength=city.size) for rows in (usable, minutes == 0)
    )
    usable &= ~repeated | (timed >= LEAST_TIMED_SHARE * (timed + untimed))[visits.place]
    places, minutes = visits.place[usable], minutes[usable]
    spans = np.append(minutes[np.lexsort((minutes, places))], 0)
    counts = np.bincount(places, minlength=city.size)
    ranks = np.round(settings.quantile * np.maximum(counts - 1, 0)).astype(int)
    typical = spans[np.cumsum(counts) - counts + ranks]
    learned = (counts * typical + STAY_EVIDENCE * settings.default_min) / (counts + STAY_EVIDENCE)
    learned = np.maximum(5 * np.round(learned / 5), settings.floor_min)
    return np.where(np.isnan(city.places.stay), learned, city.places.stay)


def strays(places: Places, near: Sequence[Point] = ()) -> np.ndarray:
    """Marks the places that lie far outside the city, and far from all of `near`."""
    lat, lon = places.lat, places.lon
    km = distance_km(*places.middle, lat, lon)
    # Of two places, neither is the stray.
    usual = np.sort(km)[3 * (len(km) - 1) // 4] if len(km) > 2 else km.max()
    far = km > max(STRAY_KM, 10 * usual)
    for point in near:
        far &= distance_km(point.lat, point.lon, lat, lon) > STRAY_KM
    return far
