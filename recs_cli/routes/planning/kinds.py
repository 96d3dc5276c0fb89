"""What a place's category says about when to go there, and whether it is under a roof."""

import re

import numpy as np

from recs_cli.core.text import fold
from recs_cli.routes.data.city import Places

_RESTAURANT = r"restaurants?|restaurante|ristorante|bistro|brasserie|trattoria|pizzeria|diner|eat"
_RESTAURANT += r"|eatery|dining|fast food|lunch|dinner|tavern|steakhouse|food(?! market| hall)"
_CAFE = r"cafes?|coffee|bakery|tea ?(?:room|house)"
_MARKET = r"markets?|marketplace|food hall"
_WORSHIP = r"church|cathedral|chapel|basilica|monastery|mosque|synagogue|temple|shrine|religio\w+"
_ROOFED = rf"{_RESTAURANT}|{_CAFE}|{_WORSHIP}|museums?|galler(?:y|ies)|aquarium|palace|library|mall"
_ROOFED += r"|indoor|theat(?:re|er)|opera|music|conservatory|planetarium|hall of fame|bars?|pubs?"
_OPEN_AIR = r"parks?|gardens?|beach|zoo|viewpoint|square|street|bridge|cemetery|waterfront|nature"
_OPEN_AIR += r"|neighbou?rhood|outdoors?|open air|trail"
# For the map's sights that have no hours: when such places are open nearly everywhere.
USUAL_HOURS = {
    "Museum": "10:00-18:00",
    "Gallery": "10:00-18:00",
    "Palace": "10:00-18:00",
    "Aquarium": "10:00-18:00",
    "Theme park": "10:00-18:00",
    "Zoo": "09:00-18:00",
    "Castle": "09:00-18:00",
    "Market": "08:00-17:00",
    "Park": "07:00-20:00",
    "Nature": "07:00-20:00",
}
USUAL_INDOOR_HOURS = "09:00-18:00"


def _mention(texts: np.ndarray, pattern: str) -> np.ndarray:
    distinct, rows = np.unique(texts, return_inverse=True)
    words = re.compile(rf"\b(?:{pattern})\b")
    return np.array([bool(words.search(fold(text))) for text in distinct.tolist()], bool)[rows]


def restaurants(places: Places) -> np.ndarray:
    return _mention(places.categories, _RESTAURANT)


def cafes(places: Places) -> np.ndarray:
    return _mention(places.categories, _CAFE)


def markets(places: Places) -> np.ndarray:
    return _mention(places.categories, _MARKET)


def kinds(places: Places) -> np.ndarray:
    """The category, as far as variety goes: places of worship are one kind. Empty for none."""
    mixed = _mention(places.categories, "landmark|attraction|sights?|see|other")
    plain = np.where(mixed, "", places.categories)
    return np.where(_mention(places.categories, _WORSHIP), "worship", plain)


def indoors(places: Places) -> np.ndarray:
    """1 under a roof, 0 in the open and NaN if unknown: by the data, the category or the name."""
    known = places.indoor.copy()
    for texts in (places.categories, places.names):
        known[np.isnan(known) & _mention(texts, _OPEN_AIR)] = 0
        known[np.isnan(known) & _mention(texts, _ROOFED)] = 1
    return known


def assumed_hours(places: Places, place: int) -> str:
    """The hours of its kind, for a sight of the map. A place of a user's file has none."""
    if np.isnan(places.indoor[place]):
        return ""
    otherwise = USUAL_INDOOR_HOURS if places.indoor[place] else ""
    return USUAL_HOURS.get(str(places.categories[place]), otherwise)
