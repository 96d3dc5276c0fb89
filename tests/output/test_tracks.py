import json
from xml.etree import ElementTree

from recs_cli.core.report import Layer, Marker
from recs_cli.output.tracks import geojson, gpx

NS = {"g": "http://www.topografix.com/GPX/1/1"}
AWKWARD = '<script>alert("Café")</script> & ]]>'
HOME, TOWER = Marker(48.2, 0.00001, AWKWARD, "1", "09:00\x07"), Marker(48.3, 16.4, "Tower", "2")
LAYERS = [Layer("Day 1", [HOME, TOWER, HOME], joined=True), Layer("Other", [Marker(1, 2, "Far")])]


def test_gpx_lists_each_waypoint_once_and_then_the_route():
    root = ElementTree.fromstring(gpx("Vienna", LAYERS).encode())
    assert [child.tag.split("}")[1] for child in root] == ["metadata", "wpt", "wpt", "rte"]
    points = root.findall("g:rte/g:rtept", NS)
    assert [point.findtext("g:name", namespaces=NS) for point in points] == [
        AWKWARD,
        "Tower",
        AWKWARD,
    ]
    assert points[0].attrib == {"lat": "48.2000000", "lon": "0.0000100"}


def test_geojson_puts_longitude_first_and_keeps_text():
    line, *points = json.loads(geojson("Vienna", LAYERS))["features"]
    assert line["geometry"]["coordinates"][1] == [16.4, 48.3]
    assert [point["properties"]["name"] for point in points] == [AWKWARD, "Tower", AWKWARD]


def test_one_stop_makes_no_line():
    features = json.loads(geojson("", [Layer("Day 1", [TOWER], joined=True)]))["features"]
    assert [feature["geometry"]["type"] for feature in features] == ["Point"]


def test_without_a_route_every_marker_is_exported():
    root = ElementTree.fromstring(gpx("", LAYERS[1:]).encode())
    assert [point.findtext("g:name", namespaces=NS) for point in root.findall("g:wpt", NS)] == [
        "Far"
    ]


def test_a_route_that_goes_nowhere_makes_no_line():
    features = json.loads(geojson("", [Layer("Day 1", [TOWER, TOWER], joined=True)]))["features"]
    assert [feature["geometry"]["type"] for feature in features] == ["Point", "Point"]


def test_a_title_from_an_undecodable_file_name_is_valid_unicode():
    assert json.loads(geojson("Caf\udce9", LAYERS))["name"] == "Caf?"
