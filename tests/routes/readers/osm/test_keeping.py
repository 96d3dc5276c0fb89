import sys

import osmium
import pytest

from recs_cli import destinations
from recs_cli.core.errors import UsageError
from recs_cli.routes.data.areas import find_area

PLACES = ("routes", "places", "--json", "--city")


@pytest.fixture
def country(riverside):
    riverside.node(50, 50, tourism="museum", name="Far Museum")
    return riverside.write().read_bytes()


def names(result):
    assert result.status == 0, result.err
    return {row["name"] for row in result.rows}


def test_a_city_is_cut_from_the_smallest_region_and_kept(recs, publishers, country):
    publishers.region("Europe", 30, country + country)
    publishers.region("Portugal", 3, country)
    publishers.region("Elsewhere", 1, b"", middle=(0, 0))
    first = recs(*PLACES, "lisbon")
    assert "Sea Museum" in names(first) and "Far Museum" not in names(first)
    assert "Downloading Portugal (0.0 MB)" in first.err
    assert "OpenStreetMap" in first.json["data"]["credit"] and not first.json["data"]["simulated"]
    assert [path for path in publishers.asked if path.endswith("pbf")] == [
        "/europe/portugal-latest.osm.pbf"
    ]
    publishers.asked.clear()
    assert recs(*PLACES, "Lisboa, Portugal").rows == first.rows
    assert not publishers.asked and len(publishers.kept()) == 1


@pytest.mark.parametrize(("middle", "chosen"), [((38.7, -9.1), "bbbike"), ((44, -70), "europe")])
def test_a_citys_own_file_is_taken_unless_it_is_a_namesakes(
    recs, publishers, country, middle, chosen
):
    publishers.region("Portugal", 3, country)
    publishers.city("Lisbon", country, middle)
    assert names(recs(*PLACES, "lisbon"))
    assert [path.split("/")[1] for path in publishers.asked if path.endswith("pbf")] == [chosen]


def test_a_large_download_needs_a_yes(recs, publishers, country, monkeypatch):
    publishers.region("Portugal", 3, country)
    asking = (*PLACES, "lisbon", "--set", "extracts.ask_above_mb=0")
    refused = recs(*asking)
    assert refused.status == 2 and "--yes" in refused.err and "portugal-latest" in refused.err
    assert not publishers.kept() and not any(path.endswith("pbf") for path in publishers.asked)
    assert names(recs(*asking, "--yes"))


@pytest.mark.parametrize("answer", [True, False])
def test_someone_at_a_terminal_is_asked(publishers, country, monkeypatch, answer):
    from recs_cli import routes
    from recs_cli.cli.consent import with_consent

    publishers.region("Portugal", 3, country)
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda text, err: answer and "Portugal" in text)
    settings = routes.Settings.load({"extracts.ask_above_mb": 0}, city=["lisbon"])
    if answer:
        assert with_consent(settings, routes.places).results
    else:
        with pytest.raises(UsageError, match="Nothing was downloaded"):
            with_consent(settings, routes.places)
    assert len(publishers.kept()) == answer


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("/index-v1.json", b"<html>", "not an index"),
        ("/index-v1.json", None, "HTTP 404"),
        ("/index-v1.json", b'{"features": []}', "No published extract covers Lisbon"),
        ("/europe/portugal-latest.osm.pbf", b"other", "checksum"),
    ],
)
def test_a_failed_refresh_leaves_the_kept_city(recs, publishers, country, path, content, message):
    publishers.region("Portugal", 3, country)
    assert recs("data", "fetch", "lisbon").status == 0
    before = {file: file.read_bytes() for file in publishers.kept()}
    publishers.files[path] = content
    if content is None:
        del publishers.files[path]
    failed = recs("data", "fetch", "lisbon")
    assert failed.status == 1 and message in failed.err
    assert {file: file.read_bytes() for file in publishers.kept()} == before


def test_data_lists_refreshes_and_clears_cities(recs, publishers, riverside):
    assert recs("data", "fetch", "lisbon", "--from", riverside.write()).status == 0
    riverside.node(0.01, 1, tourism="museum", name="New Museum")
    assert "New Museum" not in names(recs(*PLACES, "lisbon"))
    assert recs("data", "fetch", "lisbon", "--from", riverside.write()).status == 0
    assert "New Museum" in names(recs(*PLACES, "lisbon"))
    assert "nothing near Oslo" in recs("data", "fetch", "oslo", "--from", riverside.write()).err

    (kept,) = publishers.kept()
    assert osmium.FileProcessor(kept).header.get("generator").startswith("recs city 1 {")
    own = kept.with_name("lisbon_1.000_1.000_10km.osm.pbf")
    own.write_bytes(riverside.write().read_bytes())
    listed = [row for row in recs("data", "list", "--json").rows if row["name"] == "lisbon"]
    assert [row["path"] for row in listed] == [str(kept)]
    recs("data", "clear")
    assert kept.exists()
    assert recs("data", "clear", "Lisbon").status == 0
    assert publishers.kept() == [own] and not publishers.asked


def test_a_small_country_is_taken_whole(recs, publishers, blank):
    town = blank(origin=(35.9, 14.5))
    town.node(0, 0, tourism="museum", name="Valletta Museum")
    town.node(16, -23, tourism="museum", name="Gozo Museum")
    publishers.region(
        "Malta", 1, town.write().read_bytes(), (36, 14), **{"iso3166-1:alpha2": ["MT"]}
    )
    assert names(recs(*PLACES, "Malta")) == {"Valletta Museum", "Gozo Museum"}


def test_every_destination_has_an_area():
    listed = destinations.list_places(destinations.Settings.load())
    for id_ in list(listed.ids)[::9]:
        assert find_area(id_, 10).name
    assert find_area("Machu Picchu", 10)[1::3] == ("PE", 30)
    assert find_area("Germany", 10).name == "Berlin"
    assert find_area("Granada, Spain", 10).country == "ES" and find_area("USA", 10).country == "US"
    with pytest.raises(UsageError, match="more than one"):
        find_area("Granada", 10)  # and not Grenada


def test_nothing_is_fetched_for_the_sample_a_slip_or_a_query_that_needs_visits(recs, publishers):
    assert names(recs(*PLACES, "vienna"))
    assert "Did you mean 'vienna'" in recs(*PLACES, "viennna").err
    assert "Closest: Lisbon" in recs(*PLACES, "lisbonn").err
    assert recs("routes", "evaluate", "--city", "lisbon").status == 2
    assert recs("data", "fetch", "ml-100").status == 2
    assert not publishers.asked
