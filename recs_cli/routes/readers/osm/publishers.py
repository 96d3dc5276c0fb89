"""Finds the smallest published extract that covers an area, at BBBike or Geofabrik."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.geo.polygons import within_rings
from recs_cli.core.progress import Progress, silent
from recs_cli.core.text import fold
from recs_cli.routes.data.areas import Area
from recs_cli.routes.data.streets import box_around
from recs_cli.routes.settings import Extracts
from recs_cli.storage.downloads import DownloadError, download, remote_size

CORE_KM = 2.0  # an extract covers a city if it holds this much around its centre
LARGEST_BYTES = 6_000_000_000
_LARGEST_INDEX = 100_000_000
_POLY_POINT = re.compile(r"^\s*([-+.\dEe]+)[ \t]+([-+.\dEe]+)\s*$", re.MULTILINE)


class Offer(NamedTuple):
    """An extract that can be downloaded."""

    region: str
    url: str
    size: int | None  # bytes
    checksum_url: str = ""

    @property
    def label(self) -> str:
        size = "size unknown" if self.size is None else f"{self.size / 1e6:,.1f} MB"
        return f"{self.region} ({size})"


class _Region(msgspec.Struct):
    properties: dict[str, Any]
    geometry: dict[str, Any] | None = None

    def rings(self) -> list[np.ndarray]:
        shape = self.geometry or {"type": "MultiPolygon", "coordinates": []}
        polygons = [shape["coordinates"]] if shape["type"] == "Polygon" else shape["coordinates"]
        return [np.array(ring)[:, 1::-1] for polygon in polygons for ring in polygon]


class _Index(msgspec.Struct):
    features: list[_Region]


def best_offer(area: Area, extracts: Extracts, scratch: Path) -> Offer:
    """The smaller of the publishers' extracts. One of them may be out of reach."""
    offers, problem = [], f"No published extract covers {area.name}."
    with suppress(DownloadError, ValueError):  # it has only some cities
        offers += _bbbike(area, extracts.bbbike.rstrip("/"), scratch)
    try:
        offers += _geofabrik(area, extracts.geofabrik.rstrip("/"), scratch)
    except DataError as error:
        problem = f"The map of {area.name} is not here yet. {error}"
    if not offers:
        raise DataError(f"{problem} An extract of your own works too: --osm FILE.")
    return min(offers, key=lambda offer: offer.size or LARGEST_BYTES)


def fetch_offer(offer: Offer, scratch: Path, progress: Progress) -> Path:
    """Download the extract, and check it against the publisher's checksum if there is one."""
    path = scratch / "download.osm.pbf"
    download(offer.url, path, f"Downloading {offer.label}", progress, LARGEST_BYTES)
    stated = b""
    if offer.checksum_url:
        with suppress(DownloadError):
            stated = _content(offer.checksum_url, scratch)
    with path.open("rb") as file:
        md5 = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
    if stated and md5.hexdigest().encode() not in stated:
        raise DataError(f"{offer.url} does not match its checksum. It changes daily: try again.")
    return path


def _bbbike(area: Area, base: str, scratch: Path) -> list[Offer]:
    """Cities go by name, so the outline tells Cambridge in England from its namesakes."""
    name = fold(area.name).title().replace(" ", "")
    outline = _content(f"{base}/{name}/{name}.poly", scratch).decode()
    ring = np.array([(float(lat), float(lon)) for lon, lat in _POLY_POINT.findall(outline)])
    if area.whole_country or not len(ring) or not within_rings([ring], _core(area)).all():
        return []
    url = f"{base}/{name}/{name}.osm.pbf"
    return [Offer(name, url, remote_size(url))]


def _geofabrik(area: Area, base: str, scratch: Path) -> list[Offer]:
    """The smallest of the regions that hold most of the area's core."""
    address, ranked = f"{base}/index-v1.json", []
    try:
        for region in msgspec.json.decode(_content(address, scratch), type=_Index).features:
            rings, about = region.rings(), region.properties
            held = within_rings(rings, _core(area))
            own = area.whole_country and area.country in about.get("iso3166-1:alpha2", ())
            if rings and (held[0] or own) and "pbf" in about["urls"]:
                extent = sum(np.ptp(ring, axis=0).prod() for ring in rings)
                ranked.append((not own, -held.sum(), extent, about["name"], about["urls"]["pbf"]))
    except (msgspec.DecodeError, KeyError, IndexError, TypeError, ValueError):
        raise DataError(f"{address} is not an index of extracts.") from None
    return [
        Offer(name, url, remote_size(url), f"{url}.md5") for *_, name, url in sorted(ranked)[:1]
    ]


def _core(area: Area) -> np.ndarray:
    """The centre, and a point to each side of it."""
    south, west, north, east = box_around(area.lat, area.lon, CORE_KM)
    lat, lon = area.lat, area.lon
    return np.array([(lat, lon), (south, lon), (north, lon), (lat, west), (lat, east)])


def _content(url: str, scratch: Path) -> bytes:
    download(url, scratch / "listing", "", silent, _LARGEST_INDEX)
    return (scratch / "listing").read_bytes()
