"""The stays of a dated route as an iCalendar file (RFC 5545), in the city's time zone."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from uuid import NAMESPACE_URL, uuid5
from zoneinfo import ZoneInfo

from recs_cli.core.report import Marker, Report
from recs_cli.core.text import printable

_LONGEST_LINE = 75  # bytes
_LOCAL = "%Y%m%dT%H%M%S"


def icalendar(report: Report) -> str:
    """An event for each stay of the best route."""
    assert report.time_zone
    zone = ZoneInfo(report.time_zone())
    markers = [m for layer in report.layers if not layer.hidden for m in layer.markers]
    stops = [(marker, *marker.period) for marker in markers if marker.period]
    stays = [(marker, begins, ends) for marker, begins, ends in stops if begins < ends]
    first, last = (stops[0][1], stops[-1][2]) if stops else (datetime.now(),) * 2
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//recs//routes//EN"]
    lines += [f"X-WR-CALNAME:{_text(report.title)}", *_time_zone(zone, first, last)]
    for marker, begins, ends in stays:
        lines += _event(marker, begins, ends, zone, report.data.get("credit", ""))
    return "".join(f"{_folded(line)}\r\n" for line in [*lines, "END:VCALENDAR"])


def _event(
    marker: Marker, begins: datetime, ends: datetime, zone: ZoneInfo, credit: str
) -> list[str]:
    way = f"Getting there: {marker.way.text}" if marker.way else ""
    description = "\n".join(filter(None, [marker.text, way, credit]))
    # With the same id, a second import updates an event instead of adding one.
    uid = uuid5(NAMESPACE_URL, f"geo:{marker.lat},{marker.lon};{marker.name};{begins.date()}")
    return [
        "BEGIN:VEVENT",
        f"UID:{uid}",
        f"DTSTAMP:{datetime.now(UTC):{_LOCAL}}Z",
        f"DTSTART;TZID={zone.key}:{begins:{_LOCAL}}",
        f"DTEND;TZID={zone.key}:{ends:{_LOCAL}}",
        f"SUMMARY:{_text(marker.name)}",
        f"LOCATION:{_text(marker.name)}",
        f"GEO:{marker.lat:.6f};{marker.lon:.6f}",
        f"DESCRIPTION:{_text(description)}",
        "END:VEVENT",
    ]


def _time_zone(zone: ZoneInfo, first: datetime, last: datetime) -> Iterator[str]:
    """The zone's offset on the day before the trip, and each change of it during the trip."""
    yield from ("BEGIN:VTIMEZONE", f"TZID:{zone.key}")
    moment = first.replace(minute=0, second=0, microsecond=0, tzinfo=UTC) - timedelta(days=1)
    before = None
    while moment <= last.replace(tzinfo=UTC) + timedelta(days=1):
        local = moment.astimezone(zone)
        if not before or local.utcoffset() != before.utcoffset():
            before = before or local
            kind = "DAYLIGHT" if local.dst() else "STANDARD"
            onset = moment + (before.utcoffset() or timedelta())
            yield from (f"BEGIN:{kind}", f"DTSTART:{onset:{_LOCAL}}", f"TZOFFSETFROM:{before:%z}")
            yield from (f"TZOFFSETTO:{local:%z}", f"END:{kind}")
            before = local
        moment += timedelta(minutes=30)
    yield "END:VTIMEZONE"


def _text(text: str) -> str:
    return "\\n".join(re.sub(r"[\\;,]", r"\\\g<0>", printable(line)) for line in text.splitlines())


def _folded(line: str) -> str:
    """The line in pieces that are short enough, cut between characters."""
    pieces = [""]
    for character in line:
        if len((pieces[-1] + character).encode()) > _LONGEST_LINE:
            pieces.append(" ")
        pieces[-1] += character
    return "\r\n".join(pieces)
