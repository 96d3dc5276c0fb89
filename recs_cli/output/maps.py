"""The page of `--map`: a drawing and a list that are whole without a network, or even scripts."""

from html import escape
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlencode

from recs_cli.core.errors import UsageError
from recs_cli.core.report import Layer, Marker, Report
from recs_cli.core.text import printable
from recs_cli.output.drawing.frame import Frame
from recs_cli.output.drawing.ground import ground

COLOURS = ("#0b6bcb", "#c93a50", "#1f8556", "#8e5bc4", "#b86e00", "#00838f", "#7a5c3e")
STREET_KM, REGION_KM = 0.6, 900  # the least that a map of a city, and of whole places, spans
TRAVEL_MODES = {"walk": "walking", "cycle": "bicycling", "drive": "driving", "transit": "transit"}


def check_tiles(address: str) -> None:
    """Refuse what is not the address of a tile service."""
    named = all(part in address for part in ("{z}", "{x}", "{y}"))
    if not named or not address.startswith(("https://", "http://")):
        raise UsageError("--tiles takes an address like https://tiles.example.org/{z}/{x}/{y}.png.")


def map_page(report: Report, tiles: str = "", tiles_credit: str = "") -> str:
    """The page. With `tiles`, a service's pictures cover the drawing wherever they load."""
    main = [layer for layer in report.layers if not layer.faint and layer.markers]
    markers = [marker for layer in main for marker in layer.markers]
    ways = [point for marker in markers if marker.way for point in marker.way.line]
    in_city = report.command.startswith("routes")
    frame = Frame([(m.lat, m.lon) for m in markers] + ways, STREET_KM if in_city else REGION_KM)
    under = ground(frame, report.basemap)
    faint = [marker for layer in report.layers if layer.faint for marker in layer.markers]
    title = _text(report.title + (" (simulated data)" if report.data["simulated"] else ""))
    credits = _text(" ".join(filter(None, [report.data.get("credit"), under.credit, tiles_credit])))
    width, height = frame.extent * 1.25
    groups = list(enumerate(main))
    folder = Path(__file__).parent / "drawing"
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><link rel="icon" href="data:,">
<style>{(folder / "page.css").read_text(encoding="utf-8")}</style></head><body>
<div id="map" class="{"sea" if under.sea else ""}">
<svg role="img" aria-label="Map" style="--pixel:{max(width, height) / 400:.2f}"
 viewBox="{-width / 2:.0f} {-height / 2:.0f} {width:.0f} {height:.0f}"
 data-world="{frame.centre[0]} {frame.centre[1]} {frame.scale} {frame.world_km}"
 data-tiles="{escape(tiles)}">
<g>{under.svg}</g><g id="tiles"></g>
<g class="faint">{"".join(_dot(frame, marker) for marker in [*faint, *under.towns])}</g>
{"".join(_ways(frame, number, layer) for number, layer in groups)}
{"".join(_pins(frame, number, layer) for number, layer in groups)}
</svg>
<div id="buttons" hidden><button aria-label="Zoom in">+</button><button
 aria-label="Zoom out">&minus;</button><button aria-label="Show all">All</button></div>
<div id="scale"></div><div id="credit">{credits}</div></div>
<main><h1>{title}</h1>{f"<p>{_text(report.caption)}</p>" if report.caption else ""}
{"".join(_list(number, layer) for number, layer in groups)}
<footer>{"".join(f"<p>{_text(note)}</p>" for note in _shareable_notes(report) if in_city)}</footer>
</main>
<script>{(folder / "page.js").read_text(encoding="utf-8")}</script></body></html>
"""


def _shareable_notes(report: Report) -> list[str]:
    """The notes, without the credit, which is on the map, or any that may hold a file's path."""
    credit = report.data.get("credit")
    return [note for note in report.notes if note != credit and not {"/", "\\"} & set(note)]


def _attributes(number: int, layer: Layer) -> str:
    colour = COLOURS[number % len(COLOURS)]
    state = "off" if layer.hidden else ""
    return f'data-layer="{number}" style="--colour:{colour}" class="{state}"'


def _translate(frame: Frame, marker: Marker) -> str:
    x, y = frame.units([(marker.lat, marker.lon)])[0]
    return f'transform="translate({x:.1f} {y:.1f})"'


def _dot(frame: Frame, marker: Marker) -> str:
    name = _text(marker.name)
    return (
        f'<g {_translate(frame, marker)}><g class="pin"><title>{name}</title><circle r="2.5"/>'
        f'<text class="name" x="5" y="4">{name}</text></g></g>'
    )


def _ways(frame: Frame, number: int, layer: Layer) -> str:
    paths = []
    for before, marker in pairwise(layer.markers if layer.joined else []):
        way = marker.way
        line = frame.path([way.line if way else [(m.lat, m.lon) for m in (before, marker)]])
        style = "estimated" if way and way.estimated else ""
        paths.append(f'<path class="line leg {style}" d="{line}"/>')
    return f"<g {_attributes(number, layer)}>{''.join(paths)}</g>"


def _pins(frame: Frame, number: int, layer: Layer) -> str:
    # Markers at one spot, such as both ends of a round trip, share a pin.
    spots: dict[tuple[float, float], list[int]] = {}
    for order, marker in enumerate(layer.markers):
        spots.setdefault((marker.lat, marker.lon), []).append(order)
    pins = []
    for orders in reversed(spots.values()):
        marker = layer.markers[orders[0]]
        label = ",".join(filter(None, (layer.markers[order].label for order in orders[:3])))
        half = max(10, 4 + 3.3 * len(label))
        pins.append(
            f'<a href="#stop-{number}-{orders[0]}"><g {_translate(frame, marker)}><g class="pin">'
            f'<text class="name" x="{half + 3}" y="4">{_text(marker.name)}</text>'
            f'<rect x="{-half}" y="-10" width="{2 * half}" height="20" rx="10"/>'
            f'<text class="label" y="4">{_text(label)}</text></g></g></a>'
        )
    return f"<g {_attributes(number, layer)}>{''.join(pins)}</g>"


def _list(number: int, layer: Layer) -> str:
    items = []
    for order, marker in enumerate(layer.markers):
        if marker.way and order:
            link = _directions(layer.markers[order - 1], marker, marker.way.mode)
            items.append(
                f'<li class="way">{_text(marker.way.text)} <a href="{escape(link)}" '
                'target="_blank" rel="noreferrer">Directions</a></li>'
            )
        when = f"<time>{_text(marker.when)}</time>" if marker.when else ""
        lines = "".join(f"<p>{_text(line)}</p>" for line in marker.text.splitlines())
        items.append(
            f'<li class="stop" id="stop-{number}-{order}"><b>{_text(marker.label)}</b>'
            f"<div>{when}<h3>{_text(marker.name)}</h3>{lines}</div></li>"
        )
    tick = f'<input type="checkbox"{"" if layer.hidden else " checked"}>'
    return (
        f"<section {_attributes(number, layer)}><h2><label>{tick} {_text(layer.name)}</label></h2>"
        f"<ol>{''.join(items)}</ol></section>"
    )


def _directions(origin: Marker, target: Marker, mode: str) -> str:
    """A Google Maps link, which a phone opens in the app if it has it."""
    origin_, target_ = (f"{marker.lat:.6f},{marker.lon:.6f}" for marker in (origin, target))
    query = {"api": 1, "origin": origin_, "destination": target_, "travelmode": TRAVEL_MODES[mode]}
    return f"https://www.google.com/maps/dir/?{urlencode(query)}"


def _text(text: str) -> str:
    return escape(printable(text))
