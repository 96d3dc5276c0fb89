import json
import zipfile

import pytest

from recs_cli import routes
from recs_cli.core.errors import DataError
from recs_cli.output import tracks
from recs_cli.routes import Settings
from recs_cli.routes.readers import geo_files

TWO = [("Mühle", 48.5, 16.25), ("Weir", 48.25, 16.5)]
RING = [[16.4, 48.2], [16.6, 48.2], [16.6, 48.3], [16.4, 48.3], [16.4, 48.2]]
KML = """<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Folder>
<Placemark><name>Mühle</name><description><![CDATA[An <b>old</b> mill]]></description>
<ExtendedData><Data name="Category"><value>museum</value></Data></ExtendedData>
<Point><coordinates> 16.25,48.5,0 </coordinates></Point></Placemark>
<Placemark><name>Weir</name><Polygon><outerBoundaryIs><LinearRing><coordinates>
16.4,48.2 16.6,48.2 16.6,48.3 16.4,48.2</coordinates></LinearRing></outerBoundaryIs></Polygon>
</Placemark>
<Placemark><name>Walk</name><LineString><coordinates>16,48 17,48</coordinates></LineString>
</Placemark></Folder></Document></kml>"""
GPX = """<gpx xmlns="http://www.topografix.com/GPX/1/0"><wpt lat="48.5" lon="16.25">
<name>Mühle</name></wpt><wpt lat="48.25" lon="16.5"><name>Weir</name></wpt></gpx>"""


def feature(coordinates, kind="Point", **properties):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})


def spots(city):
    return sorted(zip(city.places.names, city.places.lat, city.places.lon, strict=True))


OLD_TAKEOUT = collection(
    feature([16.25, 48.5], **{"Google Maps URL": "x", "Location": {"Business Name": "Mühle"}}),
    feature(
        [0, 0],
        **{"Google Maps URL": "x", "Location": {"Latitude": "48.25", "Longitude": "16.5"}},
        Title="Weir",
    ),
)
NEW_TAKEOUT = collection(
    feature([16.25, 48.5], google_maps_url="x", location={"name": "Mühle", "address": "1 Lane"}),
    feature(
        [0, 0],
        google_maps_url="http://maps.example/?q=48.25,16.5",
        location={"address": "Weir"},
        Comment="No position",
    ),
)
OVERPASS = collection(
    feature([16.25, 48.5], name="Mühle", tourism="museum", **{"@id": "node/1", "name:en": "Mill"}),
    feature([[RING]], "MultiPolygon", name="Weir", type="multipolygon", leisure="nature_reserve"),
)
ELEMENTS = [
    {"type": "node", "id": 1, "lat": 48.5, "lon": 16.25, "tags": {"name": "Mühle"}},
    {"type": "way", "id": 1, "center": {"lat": 48.25, "lon": 16.5}, "tags": {"name": "Weir"}},
    {"type": "node", "id": 2, "lat": 48.1, "lon": 16.1},
]
RECORDS = [{"name": name, "latitude": lat, "longitude": lon} for name, lat, lon in TWO]
TEXTS = [OLD_TAKEOUT, NEW_TAKEOUT, OVERPASS, KML, GPX]
TEXTS += [json.dumps({"elements": ELEMENTS}), json.dumps(RECORDS)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_a_format_is_known_by_its_content(write, city_of, text, encoding):
    assert spots(city_of(Settings.load(pois=str(write("saved", text, encoding))))) == TWO


def test_a_kmz_brings_its_data_and_skips_its_lines(tmp_path, city_of):
    with zipfile.ZipFile(tmp_path / "map.kmz", "w") as archive:
        archive.writestr("doc.kml", KML)
    city = city_of(Settings.load(pois=str(tmp_path / "map.kmz")))
    assert spots(city) == TWO and "skipped 1 line" in city.notes[0]
    assert (city.places.categories[0], city.places.descriptions[0]) == ("museum", "An old mill")


def test_tags_give_categories_and_other_names(town, city_of):
    places = city_of(town(pois=OVERPASS)).places
    found = zip(places.names, places.categories, places.other_names, strict=True)
    assert sorted(found) == [("Mühle", "museum", "Mill"), ("Weir", "nature reserve", "")]
    table = "@id\t@type\t@lat\t@lon\tname\ttourism\n7\tnode\t48.5\t16.25\tMill\tmuseum"
    assert city_of(town(pois=table)).places.categories.tolist() == ["museum"]


@pytest.mark.parametrize("export", [tracks.gpx, tracks.geojson])
def test_an_exported_route_opens_as_its_stops(town, city_of, export):
    report = routes.recommend(town({"plan.stops": 3}), start="Gate", end="Gate")
    stops = {(row["name"], row["lat"], row["lon"]) for row in report.results}
    city = city_of(town(pois=export(report.title, report.layers)))
    assert set(spots(city)) == stops and " to " not in " ".join(city.places.descriptions)
    stays = {row["name"]: row["stay_min"] for row in report.results if row["stay_min"]}
    assert dict(zip(city.places.names, city.places.stay, strict=True)) == stays


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE gpx [<!ENTITY a "aaaa">]><gpx><wpt><name>&a;</name></wpt></gpx>', "DOCTYPE"),
        ('<!DOCTYPE kml [<!ENTITY a SYSTEM "other.txt">]><kml>&a;</kml>', "DOCTYPE"),
        (KML[:300], "cut short"),
        (OVERPASS[:100], "cut short"),
        ('{"features": ' + "[" * 100_000, "not laid out"),
        ('{"features": [5]}', "not laid out"),
        ("<gpx><trk/></gpx>", "no places"),
        ("<kml><NetworkLink/></kml>", "only links"),
        (collection(feature([1_800_000, 6_100_000], name="Projected")), "is no position"),
    ],
    ids=range(9),
)
def test_a_bad_file_names_its_fault(town, city_of, text, cause):
    with pytest.raises(DataError, match=cause):
        city_of(town(pois=text))


def test_a_file_past_the_limit_is_refused(town, city_of, monkeypatch):
    monkeypatch.setattr(geo_files, "LARGEST_BYTES", 100)
    with pytest.raises(DataError, match="the limit"):
        city_of(town(pois=KML))


@pytest.mark.parametrize(
    ("text", "what"),
    [
        # These two are cut short, so only a refusal before parsing names the limit.
        ("<gpx>" + '<wpt lat="1" lon="2"/>' * 4, "3 places"),
        ("<kml>" + "<a/>" * 20, "20 elements"),
        (json.dumps([{"name": "A"}] * 4), "3 places"),
    ],
)
def test_too_many_places_or_elements_are_refused(town, city_of, monkeypatch, text, what):
    monkeypatch.setattr(geo_files, "MAX_PLACES", 3)
    monkeypatch.setattr(geo_files, "MOST_ELEMENTS", 20)
    with pytest.raises(DataError, match=f"over {what}"):
        city_of(town(pois=text))
