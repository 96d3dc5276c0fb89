"""Positions and angles as people write them."""

import math
import re

_ANGLE = re.compile(
    r"([-+]?)(\d+(?:\.\d+)?)\s*[°º]?\s*"
    r"(?:(\d+(?:\.\d+)?)['′]\s*(?:(\d+(?:\.\d+)?)[\"″]\s*)?)?([NSEW])?"
)
_POINT = re.compile(r"(?i)\s*point")
_JOINED = re.compile(r"\d[-+]\d")  # "12-3" is an id, not two angles


def parse_position(text: str) -> tuple[float, float] | None:
    """Latitude and longitude of `48.2, 16.37`, `33°54'S 18°25'E` or WKT's `POINT (16.37 48.2)`."""
    rest, wkt = _POINT.subn("", text, count=1)
    first, second = angles(rest, 2)
    if math.isnan(first) or _JOINED.search(rest):
        return None
    return (second, first) if wkt else (first, second)


def angles(text: str, count: int) -> list[float]:
    """So many angles, each written as -33.9, 33.9° S or 33°54'S; or else as many NaN."""
    text = text.replace("−", "-")
    found, rest = _ANGLE.findall(text), _ANGLE.sub("", text)
    if len(found) != count or rest.strip(" ,;/()[]" if count > 1 else " "):
        return [math.nan] * count
    degrees = []
    for sign, whole, minutes, seconds, side in found:
        size = float(whole) + float(minutes or 0) / 60 + float(seconds or 0) / 3600
        degrees.append(-size if sign == "-" or side in ("S", "W") else size)
    # A longitude that comes first says so by its letter.
    return degrees[::-1] if found[0][-1] in ("E", "W") else degrees
