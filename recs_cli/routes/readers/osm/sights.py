"""From an extract's objects to its sights, each listed once, and its places to eat."""

from itertools import product
from typing import NamedTuple

import numpy as np

from recs_cli.core.geo.geography import distance_km
from recs_cli.core.geo.polygons import within_rings
from recs_cli.core.text import fold, natural_key
from recs_cli.routes.data.places import NAME_SEPARATOR, Places
from recs_cli.routes.data.streets import flat_km
from recs_cli.routes.readers.osm.prominence import logits, merits, prominence, terms
from recs_cli.routes.readers.osm.scan import Feature, Scan, is_ring
from recs_cli.routes.readers.osm.tags import (
    EATERIES,
    LODGINGS,
    SETTLEMENTS,
    Kind,
    Tags,
    is_notable,
    is_shut,
    names_of,
    sight_kind,
)

SAME_SIGHT_KM = 0.25  # between the outlines of two objects of one name
LARGE_SQUARE_METRES = 10_000  # the middle of such an area is no place to arrive
DISTRICT_SQUARE_METRES = 250_000  # a larger landmark is a part of town, and no one stop
REGION_SQUARE_METRES = 25_000_000  # nor is anything larger, such as a national park
LONGEST_TEXT = 255  # OpenStreetMap's own limit


class Sight(NamedTuple):
    """A sight, from all the objects that stand for it."""

    ids: list[str]  # the best described first
    tags: Tags
    kind: Kind
    lines: list[np.ndarray]
    square_metres: float


def centres(shapes: list[list[np.ndarray]]) -> np.ndarray:
    """The middle of each area, or the middle point of each line, as rows of (lat, lon)."""
    lines = [own[0] if len(own) == 1 else max(own, key=len) for own in shapes]
    points, sizes = np.concatenate([np.zeros((0, 2)), *lines]), np.array(list(map(len, lines)), int)
    starts = np.cumsum(sizes) - sizes
    low, high = (extreme.reduceat(points, starts) for extreme in (np.minimum, np.maximum))
    rings = (sizes > 3) & (points[starts] == points[starts + sizes - 1]).all(axis=1)
    return np.where(rings[:, None], (low + high) / 2, points[starts + sizes // 2])


def find_sights(found: Scan) -> list[Sight]:
    """The named sights that are open to the public, in the natural order of their ids."""
    features = [
        feature
        for feature in (*found.others, *found.streets)
        if ("name" in feature.tags or "name:en" in feature.tags)
        and sight_kind(feature.tags)
        and names_of(feature.tags)
    ]
    features.sort(key=lambda feature: (-len(feature.tags), natural_key(feature.id)))
    sights = []
    for group in _same_sights(features):
        tags = {key: value for each in reversed(group) for key, value in each.tags.items()}
        if any(each.tags.get("tourism") == "museum" for each in group):
            tags["tourism"] = "museum"
        elif any(each.tags.get("tourism") == "attraction" for each in group):
            tags["tourism"] = "attraction" if tags["tourism"] == "viewpoint" else tags["tourism"]
        kind = sight_kind(tags)
        business = tags.get("amenity") in EATERIES or tags.get("tourism") in LODGINGS
        if not kind or is_shut(tags) or (kind.minor and (business or not is_notable(tags))):
            continue
        sizes = [_square_metres(feature.lines) for feature in group]
        largest = group[sizes.index(max(sizes))]
        sight = Sight([feature.id for feature in group], tags, kind, largest.lines, max(sizes))
        if not _is_district(sight):
            sights.append(sight)
    return sorted(_without_doubles(sights), key=lambda sight: natural_key(sight.ids[0]))


def sight_places(sights: list[Sight], gates: dict[tuple[float, float], bool]) -> Places:
    """The sights as places, each at the spot where a visitor arrives."""
    scores = prominence([terms(sight.tags, sight.square_metres) for sight in sights])
    middles = centres([sight.lines for sight in sights])
    heart = np.average(middles, axis=0, weights=scores**2) if sights else np.zeros(2)
    return _places(
        [
            (
                sight.ids[0],
                sight.tags,
                sight.kind.category,
                sight.tags.get("description:en") or sight.tags.get("description", ""),
                _entrance(sight, middle, gates, heart),
                sight.kind.stay,
                sight.kind.indoor,
                score,
            )
            for sight, middle, score in zip(sights, middles, scores.tolist(), strict=True)
        ]
    )


def eatery_places(found: Scan) -> Places:
    """The named restaurants, cafés and the like."""
    eateries = [
        each
        for each in found.others
        if each.tags.get("amenity") in EATERIES and names_of(each.tags) and not is_shut(each.tags)
    ]
    eateries.sort(key=lambda feature: natural_key(feature.id))
    scores = prominence([terms(each.tags, 0) for each in eateries])
    middles = centres([each.lines for each in eateries])
    return _places(
        [
            (
                id_,
                tags,
                tags["amenity"].replace("_", " ").capitalize(),
                tags.get("cuisine", "").replace("_", " ").replace(";", ", "),
                middle,
                EATERIES[tags["amenity"]],
                tags["amenity"] != "biergarten",
                score,
            )
            for (id_, tags, _), middle, score in zip(
                eateries, middles, scores.tolist(), strict=True
            )
        ]
    )


def _places(rows: list[tuple[str, Tags, str, str, np.ndarray, int, bool, float]]) -> Places:
    ids, tags, categories, descriptions, positions, stay, indoor, scores = (
        [row[column] for row in rows] for column in range(8)
    )
    described: list[Tags] = tags  # type: ignore[assignment]
    names = [names_of(own) for own in described]
    lat, lon = np.round(np.reshape(np.array(positions), (-1, 2)), 7).T
    return Places(
        ids=np.array(ids, str),
        names=np.array([own[0] for own in names], str),
        categories=np.array(categories, str),
        descriptions=np.array(descriptions, str),
        hours=np.array([own.get("opening_hours", "") for own in described], str),
        lat=lat,
        lon=lon,
        stay=np.array(stay, float),
        other_names=np.array([NAME_SEPARATOR.join(own[1:])[:LONGEST_TEXT] for own in names], str),
        indoor=np.array(indoor, float),
        prominence=np.array(scores, float),
        merits=np.array([merits(own) for own in described], str),
    )


def _same_sights(features: list[Feature]) -> list[list[Feature]]:
    """Groups of objects, such as a node and its building, that share a name or a Wikidata item."""
    groups: list[list[Feature]] = []
    known: dict[str, list[int]] = {}
    for feature in features:
        texts = filter(None, map(feature.tags.get, ("wikidata", "name", "name:en")))
        labels = list(filter(None, map(fold, texts)))
        namesakes = sorted({group for label in labels for group in known.get(label, ())})
        near = (n for n in namesakes if any(_adjoin(feature, other) for other in groups[n]))
        number = next(near, len(groups))
        if number == len(groups):
            groups.append([])
        groups[number].append(feature)
        for label in labels:
            known.setdefault(label, []).append(number)
    return groups


def _is_district(sight: Sight) -> bool:
    """Whether it is a whole region, town or quarter, whose own sights are the stops."""
    place = sight.tags.get("place")
    lived_in = place in SETTLEMENTS and place != "island"
    if sight.kind.category != "Landmark":
        return sight.square_metres > REGION_SQUARE_METRES
    return lived_in or sight.square_metres > DISTRICT_SQUARE_METRES


def _without_doubles(sights: list[Sight]) -> list[Sight]:
    """Where a building or castle and a sight within its walls are one visit, keep the better."""
    middles = centres([sight.lines for sight in sights])
    dropped: set[str] = set()
    for site in sights:
        walled = "building" in site.tags or site.kind.category in ("Castle", "Palace")
        if not (walled and site.square_metres):
            continue
        walls = max(filter(is_ring, site.lines), key=lambda ring: _square_metres([ring]))
        near = np.flatnonzero(((middles > walls.min(0)) & (middles < walls.max(0))).all(axis=1))
        if len(near) < 2 and all(sights[at] is site for at in near):
            continue
        parts = [sights[at] for at in near[within_rings([walls], middles[near])].tolist()]
        for part in sorted(parts, key=_standing):  # the least first, while the site still stands
            gone = dropped & {site.ids[0], part.ids[0]}
            if not gone and part.square_metres < site.square_metres and _one_visit(site, part):
                lesser, kept = sorted((site, part), key=_standing)
                dropped.add(lesser.ids[0])
                kept.ids.extend(lesser.ids)
                names = filter(None, [kept.tags.get("loc_name"), *names_of(lesser.tags)])
                kept.tags["loc_name"] = NAME_SEPARATOR.join(names)  # so that they are still found
    return [sight for sight in sights if sight.ids[0] not in dropped]


def _one_visit(site: Sight, part: Sight) -> bool:
    """Whether only one of them is known in itself, or they share their kind or their name."""
    if ("wikidata" in site.tags) != ("wikidata" in part.tags):
        return "wikidata" in site.tags or not part.kind.minor  # a statue does not stand for a hall
    names = ([fold(name) for name in names_of(each.tags)] for each in (site, part))
    named_after = any(whole in own for whole, own in product(*names))
    return named_after or ("building" in site.tags and site.kind == part.kind)


def _standing(sight: Sight) -> tuple[bool, float]:
    return "wikidata" in sight.tags, float(logits([terms(sight.tags, sight.square_metres)])[0])


def _adjoin(one: Feature, other: Feature) -> bool:
    a, b = np.concatenate(one.lines), np.concatenate(other.lines)
    gap = np.maximum(np.maximum(a.min(axis=0) - b.max(axis=0), b.min(axis=0) - a.max(axis=0)), 0)
    return bool(distance_km(*a[0], *(a[0] + gap)) <= SAME_SIGHT_KM)


def _square_metres(lines: list[np.ndarray]) -> float:
    """The area inside the largest ring."""
    rings = [flat_km(line[:, 0], line[:, 1], line[0, 0]).T for line in lines if is_ring(line)]
    return max((5e5 * abs(y[:-1] @ x[1:] - y[1:] @ x[:-1]) for y, x in rings), default=0.0)


def _entrance(
    sight: Sight, middle: np.ndarray, gates: dict[tuple[float, float], bool], heart: np.ndarray
) -> np.ndarray:
    """Its main entrance; or, for a large area, the gate or edge that faces the other sights."""
    outline = np.concatenate(sight.lines)
    marks = [gates.get((lat, lon)) for lat, lon in outline.tolist()]
    options = outline[[mark is True for mark in marks]]
    if not len(options):
        if sight.square_metres < LARGE_SQUARE_METRES or sight.kind.category == "Square":
            return middle
        options = outline[[mark is not None for mark in marks]]
    options = options if len(options) else outline
    return np.asarray(options[distance_km(*heart, *options.T).argmin()])
