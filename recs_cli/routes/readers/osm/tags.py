"""What OpenStreetMap's tags mean to a traveller. See https://wiki.openstreetmap.org/wiki/Tags."""

from typing import NamedTuple

from recs_cli.routes.data.streets import RIDE_BACKWARD, RIDE_FORWARD, WALK

Tags = dict[str, str]


class Kind(NamedTuple):
    """A kind of sight."""

    category: str
    stay: int  # the usual minutes
    indoor: bool
    minor: bool = False  # so common that one counts only if it is also known for something


_MUSEUM, _PARK = Kind("Museum", 75, True), Kind("Park", 40, False)
_CASTLE, _PALACE = Kind("Castle", 60, False), Kind("Palace", 60, True)
_RUINS, _TOWER = Kind("Ruins", 40, False), Kind("Tower", 30, False)
_CHURCH, _CATHEDRAL = Kind("Church", 20, True), Kind("Church", 35, True)
_LANDMARK = Kind("Landmark", 20, False)
# The first that fits decides. None stands for any value.
SIGHTS: dict[tuple[str, str | None], Kind] = {
    ("tourism", "zoo"): Kind("Zoo", 150, False),
    ("tourism", "aquarium"): Kind("Aquarium", 90, True),
    ("tourism", "theme_park"): Kind("Theme park", 180, False),
    ("tourism", "museum"): _MUSEUM,
    ("tourism", "gallery"): Kind("Gallery", 30, True),
    ("amenity", "planetarium"): _MUSEUM,
    ("building", "cathedral"): _CATHEDRAL,
    ("amenity", "place_of_worship"): _CHURCH,
    ("amenity", "monastery"): Kind("Monastery", 35, True),
    ("historic", "monastery"): Kind("Monastery", 35, True),
    ("historic", "church"): _CHURCH,
    ("historic", "palace"): _PALACE,
    ("castle_type", "palace"): _PALACE,
    ("castle_type", "stately"): _PALACE,
    ("historic", "castle"): _CASTLE,
    ("historic", "fort"): _CASTLE,
    ("historic", "archaeological_site"): _RUINS,
    ("historic", "ruins"): _RUINS,
    ("historic", "tower"): _TOWER,
    ("amenity", "marketplace"): Kind("Market", 35, False),
    ("amenity", "theatre"): Kind("Theatre", 15, False),  # by day it is seen from outside
    ("amenity", "arts_centre"): Kind("Gallery", 30, True, minor=True),
    ("amenity", "townhall"): Kind("Landmark", 15, False, minor=True),
    ("leisure", "park"): _PARK,
    ("leisure", "garden"): Kind("Park", 30, False),
    ("natural", "beach"): Kind("Beach", 75, False),
    ("tourism", "viewpoint"): Kind("Viewpoint", 15, False),
    ("place", "square"): Kind("Square", 15, False),
    ("amenity", "fountain"): Kind("Monument", 10, False, minor=True),
    ("tourism", "artwork"): Kind("Artwork", 10, False, minor=True),
    ("historic", "memorial"): Kind("Monument", 10, False, minor=True),
    ("historic", "monument"): Kind("Monument", 15, False),
    ("man_made", "bridge"): Kind("Bridge", 15, False, minor=True),
    ("type", "bridge"): Kind("Bridge", 15, False, minor=True),
    ("man_made", "campanile"): _TOWER._replace(minor=True),
    ("man_made", "lighthouse"): Kind("Tower", 15, False, minor=True),
    ("leisure", "nature_reserve"): Kind("Nature", 60, False, minor=True),
    ("waterway", "waterfall"): Kind("Nature", 25, False),
    ("natural", "cave_entrance"): Kind("Nature", 30, False, minor=True),
    ("tourism", "attraction"): _LANDMARK,
    ("historic", None): Kind("Landmark", 15, False, minor=True),
    ("heritage", None): Kind("Landmark", 15, False, minor=True),
}
_RANKS = {tag: rank for rank, tag in enumerate(SIGHTS)}
_WITH_ANY_VALUE = [key for key, value in SIGHTS if value is None]
_WORSHIP = {"muslim": "Mosque", "jewish": "Synagogue", "shinto": "Shrine", "christian": "Church"}

EATERIES = {"restaurant": 60, "cafe": 45, "pub": 60, "biergarten": 60, "fast_food": 30}  # minutes
LODGINGS = ("hotel", "hostel", "guest_house", "apartment", "motel", "chalet", "camp_site")
STATIONS = {
    ("railway", "station"),
    ("railway", "halt"),
    ("amenity", "bus_station"),
    ("amenity", "ferry_terminal"),
    ("aeroway", "aerodrome"),
}
SETTLEMENTS = ("city", "town", "village", "hamlet", "borough", "suburb", "quarter", "island")
WATER = {("natural", "water"), ("waterway", "riverbank"), ("landuse", "reservoir")}
NAME_KEYS = ("name", "name:en", "int_name", "official_name", "short_name", "alt_name", "loc_name")
_OTHER_NAME_KEYS = set(NAME_KEYS[1:])

_FAST = {"motorway", "motorway_link"}
_ROADS = {f"{size}{link}" for size in ("trunk", "primary", "secondary") for link in ("", "_link")}
_STREETS = {"tertiary", "tertiary_link", "residential", "unclassified", "living_street", "road"}
_FOOTWAYS = {"footway", "steps", "pedestrian", "corridor", "platform", "elevator", "bridleway"}
_TRACKS = {"service", "track", "path", "cycleway"}
_HIGHWAYS = _FAST | _ROADS | _STREETS | _FOOTWAYS | _TRACKS
_ALLOWED = {"yes", "designated", "permissive", "destination", "official"}
_BARRED = {"no", "private", "use_sidepath", "military", "agricultural", "forestry"}
_CLIMBS = {"demanding_mountain_hiking", "alpine_hiking", "demanding_alpine_hiking"}
_CLIMBS |= {"difficult_alpine_hiking"}


def sight_kind(tags: Tags) -> Kind | None:
    """The kind of sight that the tags describe, if it is one."""
    fitting: list[tuple[str, str | None]] = list(filter(_RANKS.__contains__, tags.items()))
    for key in _WITH_ANY_VALUE:
        if tags.get(key, "no") != "no":
            fitting.append((key, None))
    if not fitting:
        return None
    kind = SIGHTS[min(fitting, key=_RANKS.__getitem__)]
    if kind is _CHURCH and "religion" in tags:
        return kind._replace(category=_WORSHIP.get(tags["religion"], "Temple"))
    if kind is _MUSEUM and tags.get("amenity") == "place_of_worship":
        return _CATHEDRAL._replace(category=_WORSHIP.get(tags.get("religion", ""), "Church"))
    return kind


def is_notable(tags: Tags) -> bool:
    """Whether anything says that people come to see it."""
    return "wikipedia" in tags or "wikidata" in tags or tags.get("tourism") == "attraction"


def is_shut(tags: Tags) -> bool:
    """Whether it is private, gone, under water, or closed for good."""
    hours = tags.get("opening_hours", "").strip().lower()
    gone = "yes" in (tags.get("disused"), tags.get("demolished"))
    gone |= tags.get("sport") == "scuba_diving" and tags.get("natural") != "beach"
    return gone or tags.get("access") in ("private", "no") or hours in ("closed", "off")


def names_of(tags: Tags) -> list[str]:
    """Its names: the English one if there is one, then the local one, then the rest."""
    if "wikipedia" not in tags and _OTHER_NAME_KEYS.isdisjoint(tags):  # most have just one
        return [name] if (name := tags.get("name", "").strip()) else []
    keys = ["name:en", *NAME_KEYS]
    if "wikipedia" in tags:  # its article is in the local language, as in `de:Frauenkirche`
        keys.append(f"name:{tags['wikipedia'].partition(':')[0]}")
    names = [tags[key].strip() for key in keys if key in tags]
    return list(dict.fromkeys(filter(None, names)))


def street_kind(highway: str) -> str | None:
    """How a highway is drawn. None if it is no way to go, as one that is only planned."""
    if highway not in _HIGHWAYS:
        return None
    if highway in _ROADS or highway in _FAST:
        return "road"
    return "street" if highway in _STREETS or highway == "pedestrian" else "path"


def street_access(tags: Tags) -> int:
    """The access bits of a highway."""
    highway, foot, bicycle = tags["highway"], tags.get("foot"), tags.get("bicycle")
    barred = highway in _FAST or tags.get("access") in _BARRED or tags.get("motorroad") == "yes"
    if tags.get("sac_scale") in _CLIMBS:
        return 0
    access = WALK if foot in _ALLOWED or not (barred or foot in _BARRED) else 0
    pushed = highway in _FOOTWAYS or bicycle in _BARRED or bicycle == "dismount"
    if bicycle in _ALLOWED or not (barred or pushed):
        oneway = tags.get("oneway", "yes" if tags.get("junction") == "roundabout" else "no")
        if tags.get("cycleway", "").startswith("opposite"):
            oneway = "no"
        oneway = tags.get("oneway:bicycle", oneway)
        access |= 0 if oneway == "-1" else RIDE_FORWARD
        access |= 0 if oneway in ("yes", "true", "1") else RIDE_BACKWARD
    return access
