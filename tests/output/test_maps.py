import os
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

from recs_cli.core.errors import UsageError
from recs_cli.core.report import Layer, Marker, Report, Way
from recs_cli.output.drawing.frame import Frame
from recs_cli.output.maps import check_tiles, map_page

WATER, SEA, LAND, FIRST_DAY = (181, 213, 232), (195, 220, 236), (243, 240, 232), (11, 107, 203)
CORNER = Way([(41.14, -8.62), (41.15, -8.62), (41.15, -8.6)], "walk", "35 min on foot, 2.8 km")
DAY = Layer(
    "Day 1",
    [
        Marker(41.14, -8.62, "Quay", "1", "closes 17:30", when="09:00 to 10:00"),
        Marker(41.15, -8.6, "Tower", "2", way=CORNER),
    ],
    joined=True,
)


def river(box):
    yield "water", [np.array([(41.135, -8.7), (41.139, -8.7), (41.139, -8.5), (41.135, -8.5)])]


def page(layers, command="routes", basemap=river, title="Porto", **options):
    data = {"simulated": False, "credit": "Map data © OpenStreetMap contributors"}
    return map_page(
        Report(command, data, {}, title=title, layers=layers, basemap=basemap), **options
    )


@pytest.fixture
def browser(tmp_path):
    """Opens a page with no network but loopback. Gives its DOM and its pixels."""
    program = shutil.which("chromium") or pytest.skip("Chromium is not installed")

    def show(html, size="500,900"):
        file, shot = tmp_path / "map.html", tmp_path / "shot.png"
        file.write_text(html, encoding="utf-8")
        flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom"
        flags += " --disable-background-networking --disable-component-update"
        flags += " --no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        command = [program, *flags.split(), offline, "--virtual-time-budget=2000"]
        command += [f"--user-data-dir={tmp_path / 'profile'}", f"--window-size={size}"]
        command += [f"--screenshot={shot}", file.as_uri()]
        dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
        with Image.open(shot) as image:
            return dom, np.asarray(image.convert("RGB"))

    return show


def share(pixels, colour):
    return (pixels == colour).all(axis=2).mean()


def test_the_page_has_the_timetable_and_loads_nothing():
    html = page([DAY])
    for text in ("09:00 to 10:00", "closes 17:30", "35 min on foot", "OpenStreetMap contributors"):
        assert text in html
    assert "destination=41.150000%2C-8.600000&amp;travelmode=walking" in html
    assert len(re.findall(r"https?://", html)) == 1 and not re.search(r"src=|url\(|@import", html)
    assert re.search(r'class="line leg " d="M[^"l]*l0-\d+l\d+ 0"', html)  # north, then east


def test_users_text_stays_text():
    name = "</script><img src=x onerror=alert(1)>\"'"
    layer = Layer(name, [Marker(41.14, -8.62, name, name, name, name)] * 2, joined=True)
    html = page([layer, Layer("rest", layer.markers, faint=True)], title=name, tiles_credit=name)
    assert "<img" not in html and html.count("</script>") == 1 and "&lt;img src=x" in html


def test_a_route_across_the_date_line_takes_the_short_way():
    frame = Frame([(-16.8, 179.9), (-16.8, -179.5)], 1)
    (west, _), (east, _) = frame.units([(-16.8, 179.9), (-16.8, -179.5)])
    assert west < east and frame.km == pytest.approx(64, abs=1)


def test_a_map_of_nothing_is_still_a_page():
    assert "<svg" in page([], "destinations", None)


def test_tiles_need_an_address_with_their_numbers():
    with pytest.raises(UsageError, match=r"\{z\}"):
        check_tiles("openstreetmap")


@pytest.mark.parametrize("size", ["500,900", "1280,800"])
def test_a_route_is_drawn_and_named_with_no_network(browser, size):
    dom, pixels = browser(page([DAY]), size)
    assert re.search(r'visibility: visible;">Tower', dom)
    assert share(pixels, WATER) > 0.01 and share(pixels, FIRST_DAY) > 0.0005


def test_destinations_have_land_and_sea_with_no_network(browser):
    places = Layer("Found", [Marker(38.7, -9.1, "Lisbon", "1"), Marker(41.9, 12.5, "Rome", "2")])
    dom, pixels = browser(page([places], "destinations", None))
    assert share(pixels, SEA) > 0.05 and share(pixels, LAND) > 0.05
    assert re.search(r'visibility: visible;">(Madrid|Paris|London)', dom)


def test_a_tile_service_of_one_s_own_covers_the_drawing(browser, tmp_path):
    Image.new("RGB", (256, 256), (200, 0, 200)).save(tmp_path / "tile.png")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/tile.png?{{z}}/{{x}}/{{y}}"
        dom, pixels = browser(page([DAY], tiles=address))
        server.shutdown()
    assert share(pixels, (200, 0, 200)) > 0.3
    zoom = int(re.search(r"tile.png\?(\d+)/", dom)[1])
    x, y = (int(n * 2**zoom) for n in (0.476083, 0.374394))  # of 41.145, -8.61 in Web Mercator
    assert f"?{zoom}/{x}/{y}" in dom


def test_the_tiles_option_reaches_the_page_and_needs_one(recs, tmp_path):
    command = ("routes", "--hours", 2, "--tiles", "http://127.0.0.1/{z}/{x}/{y}.png")
    assert recs(*command).status == 2
    assert recs(*command, "--map", tmp_path / "m.html", "--tiles-credit", "By us").status == 0
    html = (tmp_path / "m.html").read_text(encoding="utf-8")
    assert 'data-tiles="http://127.0.0.1/{z}' in html and "By us" in html


def test_a_page_shows_no_path_of_the_user_s_machine():
    notes = [r"Kept the map in C:\Users\ann\porto.pbf.", "Kept it in /home/ann/x.", "Check hours."]
    text = map_page(Report("routes", {"simulated": False}, {}, layers=[DAY], notes=notes))
    assert "<footer><p>Check hours.</p></footer>" in text
