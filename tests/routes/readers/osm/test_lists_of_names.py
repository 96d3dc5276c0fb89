import pytest

from recs_cli import routes
from recs_cli.core.errors import DataError
from recs_cli.routes import Settings


def listed(write, riverside, text):
    return routes.places(
        Settings.load(pois=str(write("list.csv", text)), osm=str(riverside.write()))
    )


@pytest.mark.parametrize(
    "text",
    [
        "Museu do Mar\nNorth View\nBica\nHotel Sol\nLost Tower\n",
        "Place name\nMuseu do Mar\nNorth View\nBica\nHotel Sol\nLost Tower\n",
        "Title,Note,URL\n,,\nMuseu do Mar,,\nNorth View,,\nBica,,\nHotel Sol,,\nLost Tower,,",
        "name,lat,lon\nMuseu do Mar,,\nNorth View,,\nBica,,\nHotel Sol,,\nLost Tower,,",
    ],
)
def test_names_are_found_and_misses_named(write, riverside, text):
    report = listed(write, riverside, text)
    rows = {row["name"]: row for row in report.results}
    assert set(rows) == {"Museu do Mar", "North View", "Bica", "Hotel Sol"}
    museum = rows["Museu do Mar"]
    assert (museum["lat"], museum["lon"]) == riverside.at(-0.01, 0)
    assert (museum["category"], museum["stay_min"]) == ("Museum", 75)
    assert "1 place not found on the map: Lost Tower" in " ".join(report.notes)
    assert "Took" not in " ".join(report.notes)


def test_a_loose_match_is_said_and_namesakes_are_not_guessed(write, riverside):
    for east in (1, 3):
        riverside.node(0.21, east, tourism="viewpoint", name="Lookout")
    report = listed(write, riverside, "Mosque\nSea Museum, Lisbon\nLookout\n")
    notes = " ".join(report.notes)
    assert len(report.results) == 2 and "Lookout (fits 2 places)" in notes
    assert "Took 'Mosque' to mean Blue Mosque" in notes and "to mean Sea Museum" in notes


def test_a_station_is_found_without_that_word(write, riverside):
    riverside.node(0.21, 1, railway="station", name="Lisboa - Rossio")
    report = listed(write, riverside, "Rossio Train Station\n")
    assert report.results[0]["lat"] == riverside.at(0.21, 1)[0]
    assert "Took 'Rossio Train Station' to mean Lisboa - Rossio." in report.notes


def test_the_users_own_cells_win(write, riverside):
    text = "name,stay,priority\nSea Museum,20,low\nNorth View,,high"
    found = [(row["name"], row["stay_min"]) for row in listed(write, riverside, text).results]
    assert found == [("North View", 15), ("Sea Museum", 20)]


def test_a_list_needs_a_map_that_has_some_of_it(write, riverside):
    with pytest.raises(DataError, match="none of its places is on this map: Lost Tower"):
        listed(write, riverside, "Lost Tower\n")
    with pytest.raises(DataError, match="--city NAME or --osm FILE"):
        routes.places(Settings.load(pois=str(write("list.csv", "Lost Tower\n"))))


def test_a_city_brings_its_map(write, riverside, publishers):
    publishers.region("Portugal", 3, riverside.write().read_bytes())
    settings = Settings.load(pois=str(write("list.txt", "Sea Museum\n")), city=["lisbon"])
    report = routes.places(settings)
    assert [row["category"] for row in report.results] == ["Museum"] and report.data["credit"]
