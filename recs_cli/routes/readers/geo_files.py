"""Reads the places of GeoJSON, KML, KMZ and GPX files, each as a flat record of text."""

import html
import io
import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any
from urllib.parse import parse_qs, urlsplit
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, fromstring

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.text import counted
from recs_cli.routes.readers.columns import LONGEST_TEXT
from recs_cli.routes.readers.schemas import MAX_PLACES
from recs_cli.storage.sources import Source, open_archive, reading
from recs_cli.storage.tables.cells import spelled

Record = dict[str, str]
# Each yields None for a line, such as a route or a track, which is no place.
Parser = Callable[[bytes, str], Iterator[Record | None]]

LARGEST_BYTES = 100 << 20
MOST_ELEMENTS = 5_000_000  # XML's elements, or JSON's objects and arrays
_JSON = re.compile(rb'\{\s*["}]|\[\s*[{\]]')
_XML = re.compile(rb"(?s)<.*?<?\b(kml|gpx)\b")
_OSM_ID = re.compile(r"(node|way|relation)/\d+")
_PLANNED = re.compile(r"(\d\d):(\d\d) to (\d\d):(\d\d): ")  # how an exported stop's text begins
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def parser_for(start: bytes, name: str) -> Parser | None:
    """The parser for a file that begins so, unless it is none of these formats."""
    if start.startswith(b"PK"):
        return _kmz if name.lower().endswith(".kmz") or b".kml" in start[:200] else None
    plain = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return _json if _JSON.match(plain) else _xml if _XML.match(plain) else None


def read(source: Source, parse: Parser, notes: list[str]) -> list[Record]:
    """The file's places. Raises DataError if it is too large or not what it seems."""
    with reading(source) as file:
        try:
            records = parse(_within_limits(file.read, source.name), source.name)
            found = list(islice(records, MAX_PLACES + 1))
        except (ParseError, json.JSONDecodeError, UnicodeError) as error:
            raise DataError(f"{source.name} is damaged or cut short: {error}.") from None
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError):
            raise DataError(
                f"{source.name} is not laid out as GeoJSON, KML or GPX are. Export it again, or "
                "save its places as CSV."
            ) from None
    _check_place_count(len(found), source.name)
    if lines := found.count(None):
        notes.append(f"{source.name}: skipped {counted(lines, 'line')}, as a route is no place.")
    return [record for record in found if record is not None]


def _within_limits(read_bytes: Callable[[int], bytes], name: str) -> bytes:
    """The file's bytes. Counting marks in them refuses most files that are too large unparsed."""
    content = read_bytes(LARGEST_BYTES + 1)
    if len(content) > LARGEST_BYTES:
        raise DataError(f"{name} is over {LARGEST_BYTES >> 20} MB, the limit. Save it as CSV.")
    _check_place_count(max(map(content.count, (b'"Feature"', b"<Placemark", b"<wpt"))), name)
    if sum(map(content.count, (b"{", b"[", b"<"))) - content.count(b"</") > MOST_ELEMENTS:
        raise DataError(f"{name} has over {MOST_ELEMENTS:,} elements, the limit. Save it as CSV.")
    return content


def _check_place_count(count: int, name: str) -> None:
    if count > MAX_PLACES:
        raise DataError(f"{name} has over {MAX_PLACES:,} places and lines, the limit.")


def _record(fields: dict[str, Any], outline: Any = ()) -> Record:
    """The fields as text, at the middle of an outline of (lon, lat) pairs."""
    record = {
        _valid_unicode(key): text
        for key, value in fields.items()
        if not isinstance(value, dict) and (text := _valid_unicode(spelled(value)[:LONGEST_TEXT]))
    }
    if planned := _PLANNED.match(record.get("description", "")):
        start, end = (60 * int(planned[at]) + int(planned[at + 1]) for at in (1, 3))
        record["description"] = planned.string[planned.end() :]
        record.setdefault("stay", f"{(end - start) % 1440} min")
    if len(outline):
        points = np.array([point[:2] for point in outline], float)
        lon, lat = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
        if lat or lon:  # 0, 0 stands for no position
            record |= {"lat": f"{lat:.7f}", "lon": f"{lon:.7f}"}
    return record


def _valid_unicode(text: str) -> str:
    """Text without the lone surrogates that JSON's escapes can spell."""
    return text.encode(errors="replace").decode()


def _json(content: bytes, _name: str) -> Iterator[Record | None]:
    document = json.loads(content)
    if isinstance(document, dict) and "elements" in document:  # Overpass's own JSON
        for each in filter(lambda each: "tags" in each, document["elements"]):
            spot = each.get("center", each)
            outline = [spot] if "lat" in spot else each.get("geometry", [])
            fields = each["tags"] | {"id": f"{each['type']}/{each['id']}"}
            yield _record(fields, [(point["lon"], point["lat"]) for point in outline])
        return
    if isinstance(document, dict):
        single = document.get("type") == "Feature"
        document = [document] if single else document.get("features") or document.get("results", [])
    for each in document:
        yield _feature(each) if "geometry" in each or "properties" in each else _record(each)


def _feature(feature: dict[str, Any]) -> Record | None:
    fields = dict(feature.get("properties") or {})
    if isinstance(fields.get("tags"), dict):
        fields |= fields.pop("tags")
    from_osm = _OSM_ID.fullmatch(str(fields.pop("@id", None) or feature.get("id")))
    if from_osm:
        fields["id"] = from_osm[0]
        fields.pop("stars", None)  # a hotel's class, not a rating
    elif feature.get("id") is not None:
        fields.setdefault("id", feature["id"])
    geometry = feature.get("geometry") or {}
    geometry = (geometry.get("geometries") or [geometry])[0]
    outline = geometry.get("coordinates") or []
    while outline and isinstance(outline[0], list) and isinstance(outline[0][0], list):
        outline = max(outline, key=len) if "Multi" in geometry["type"] else outline[0]
    if "LineString" in geometry.get("type", ""):
        if not from_osm:
            return None
        outline = outline[len(outline) // 2]  # a bridge or a street
    if outline and not isinstance(outline[0], list):
        outline = [outline]
    if link := fields.pop("google_maps_url", None) or fields.pop("Google Maps URL", None):
        fields = _saved_place(fields, link)
    return _record(fields, outline)


def _saved_place(fields: dict[str, Any], link: str) -> dict[str, Any]:
    """A place of Google Takeout's, whose keys were capitalised until 2023."""
    where = fields.get("location") or fields.get("Location") or {}
    names = [fields.get("Title"), *map(where.get, ("name", "Business Name", "address", "Address"))]
    # A place that Google gives no position has its name, or its position, in the link.
    names += parse_qs(urlsplit(link).query).get("q", [])
    spot = where.get("Geo Coordinates", where)
    return {
        "name": next(filter(None, names), ""),
        "lat": spot.get("Latitude"),
        "lon": spot.get("Longitude"),
        "rating": fields.get("five_star_rating_published") or fields.get("Star Rating"),
        "link": link,
    }


def _kmz(content: bytes, name: str) -> Iterator[Record | None]:
    archive = open_archive(io.BytesIO(content), name)
    members = [member for member in archive.namelist() if member.lower().endswith(".kml")]
    if not members:
        raise DataError(f"{name} holds no KML file.")
    with archive.open(min(members, key=lambda member: member.count("/"))) as file:
        return _xml(_within_limits(file.read, name), name)


class _Builder(TreeBuilder):
    """Refuses a document type, whose entities could read other files or fill the memory."""

    def doctype(self, *_: object) -> None:
        raise ParseError("KML and GPX have no DOCTYPE")


def _xml(content: bytes, name: str) -> Iterator[Record | None]:
    root = fromstring(content.lstrip(), XMLParser(target=_Builder()))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag == "gpx":
        return _gpx(root)
    if root.find(".//Placemark") is None and root.find(".//NetworkLink") is not None:
        raise DataError(f"{name} only links to a map on the web. Export the map's data itself.")
    return map(_placemark, root.iter("Placemark"))


def _gpx(root: Element) -> Iterator[Record | None]:
    for point in root.findall("wpt") or root.findall("rte/rtept[name]"):
        lat, lon = point.attrib["lat"], point.attrib["lon"]
        fields = {
            "name": point.findtext("name") or f"{lat},{lon}",
            "category": point.findtext("type"),
            "description": _plain(point.findtext("desc") or point.findtext("cmt") or ""),
        }
        yield _record(fields, [(lon, lat)])


def _placemark(mark: Element) -> Record | None:
    shape = mark.findtext(".//Point/coordinates") or mark.findtext(".//LinearRing/coordinates")
    if not shape and any(part.tag in ("LineString", "Track") for part in mark.iter()):
        return None
    outline = [point.split(",") for point in re.sub(", +", ",", shape or "").split()]
    fields = {data.get("name", ""): data.findtext("value") for data in mark.iter("Data")}
    fields |= {data.get("name", ""): data.text for data in mark.iter("SimpleData")}
    fields["name"] = mark.findtext("name") or mark.findtext("address") or fields.get("name")
    fields["description"] = fields.get("description") or _plain(mark.findtext("description", ""))
    return _record(fields, outline)


def _plain(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", markup[: 20 * LONGEST_TEXT])).split())
