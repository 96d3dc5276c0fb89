import json
from xml.etree import ElementTree

from recs_cli.core.report import Layer, Marker, Way
from recs_cli.output.tracks import geojson, gpx


def test_a_leg_keeps_its_streets_and_their_credit():
    way = Way([(1, 2), (1.5, 2), (1.5, 3)], "walk", "")
    layers = [Layer("Day", [Marker(1, 2, "A"), Marker(1.5, 3, "B", way=way)], joined=True)]
    collection = json.loads(geojson("", layers, "© OSM"))
    assert collection["features"][0]["geometry"]["coordinates"] == [[2, 1], [2, 1.5], [3, 1.5]]
    root = ElementTree.fromstring(gpx("", layers, "© OSM").encode())
    assert [float(point.get("lat")) for point in root.findall(".//{*}trkpt")] == [1, 1.5, 1.5]
    assert collection["attribution"] == root.findtext("{*}metadata/{*}desc") == "© OSM"


def test_the_date_line_cuts_a_line_and_is_minus_180_in_gpx():
    layers = [Layer("Day", [Marker(0, 179, "W"), Marker(2, -179, "E"), Marker(3, 180, "On")], True)]
    assert json.loads(geojson("", layers))["features"][0]["geometry"] == {
        "type": "MultiLineString",
        "coordinates": [[[179, 0], [180, 1]], [[-180, 1], [-179, 2], [-180, 3]]],
    }
    assert 'lon="180' not in gpx("", layers) and 'lon="-180' in gpx("", layers)
