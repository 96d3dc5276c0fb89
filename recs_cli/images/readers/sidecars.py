"""Where and when a photo was taken, by the Google Takeout JSON or the XMP file beside it."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime

from recs_cli.images.data.folders import PhotoFile
from recs_cli.images.readers.photos import UNREADABLE, degrees, open_file, real_position

_MOST_BYTES = 1 << 20
# XMP writes a value as an attribute or as an element, and an angle as 21,9.6N or 21,9,36N.
_XMP_VALUE = r"exif:{}\s*(?:=\s*[\"']|>)\s*"
_XMP_ANGLE = r"([\d.,]+)([NSEW])"
_XMP_TIME = r"(\d{4}-\d\d-\d\d(?:T[\d:]+)?)"

PositionAndTime = tuple[tuple[float, float] | None, str]


def read_sidecar(photo: PhotoFile) -> PositionAndTime:
    """The position and the time, each empty if the sidecar lacks it or can't be understood."""
    with suppress(*UNREADABLE, KeyError, TypeError, AttributeError, OverflowError):
        with open_file(photo, photo.sidecar) as file:
            content = file.read(_MOST_BYTES)
        return (_takeout if photo.sidecar.lower().endswith(".json") else _xmp)(content)
    return None, ""


def _takeout(content: bytes) -> PositionAndTime:
    fields = json.loads(content)
    # The first is what the user set, the second what the camera wrote. Zeros mean none.
    places = [fields.get(key) or {} for key in ("geoData", "geoDataExif")]
    positions = [
        real_position(float(place.get("latitude", 0)), float(place.get("longitude", 0)))
        for place in places
    ]
    seconds = int((fields.get("photoTakenTime") or {}).get("timestamp", 0))
    taken = datetime.fromtimestamp(seconds, UTC).isoformat()[:19] if seconds else ""
    return next(filter(None, positions), None), taken


def _xmp(content: bytes) -> PositionAndTime:
    text = content.decode(errors="replace")
    latitude, longitude = (
        re.search(_XMP_VALUE.format(tag) + _XMP_ANGLE, text)
        for tag in ("GPSLatitude", "GPSLongitude")
    )
    time = re.search(_XMP_VALUE.format("DateTimeOriginal") + _XMP_TIME, text)
    position = latitude and longitude and real_position(_angle(latitude), _angle(longitude))
    return position or None, time[1] if time else ""


def _angle(found: re.Match[str]) -> float:
    return degrees(tuple(map(float, found[1].split(","))), found[2])
