import pytest

from recs_cli import routes
from recs_cli.core.errors import UsageError
from recs_cli.routes import Settings

CITIES = """id,name,city,lat,lon
1,Tram,Lisbon,38.71,-9.13
2,Tiles,Lisboa,38.72,-9.12
3,Quay,,38.70,-9.14
1,Cellar,Porto,41.14,-8.61
2,Bookshop,"PORTO, Portugal",41.15,-8.61
"""


def names(settings):
    return sorted(row["name"] for row in routes.places(settings).results)


@pytest.mark.parametrize("header", ["city", "Town", "venue_city", "City (English)", "Destination"])
def test_the_city_chooses_its_rows(town, header):
    pois = CITIES.replace("city", header)
    assert names(town(pois=pois, city=["porto"])) == ["Bookshop", "Cellar"]
    assert names(town(pois=pois, city=["Lisbon"])) == ["Quay", "Tiles", "Tram"]


def test_one_table_given_as_data_is_read_alike(write):
    settings = Settings.load(data=str(write("trips.csv", CITIES)), city=["porto"])
    assert names(settings) == ["Bookshop", "Cellar"]


def test_a_city_must_be_chosen_and_be_there(town):
    with pytest.raises(UsageError, match="several cities: Lisboa, Lisbon"):
        names(town(pois=CITIES))
    with pytest.raises(UsageError, match="no place in Faro"):
        names(town(pois=CITIES, city=["faro"]))


def test_adjoining_towns_are_one_city_unless_one_is_asked_for(write):
    text = "name,city,lat,lon\nTower,Porto,41.14,-8.61\nCellar,Gaia,41.13,-8.61"
    pois = str(write("porto.csv", text))
    assert names(Settings.load(pois=pois)) == ["Cellar", "Tower"]
    assert names(Settings.load(pois=pois, city=["porto"])) == ["Tower"]


def test_without_the_column_positions_decide(town):
    pois = "name,lat,lon\nTram,38.71,-9.13\nTiles,38.72,-9.12\nCellar,41.14,-8.61"
    assert names(town(pois=pois, city=["porto"])) == ["Cellar"]
    elsewhere = routes.places(town(city=["porto"]))
    assert "no place is within 25 km of Porto" in " ".join(elsewhere.notes)


def test_another_citys_visits_are_not_credited_to_the_same_ids(town):
    visits = "user,city,place\nann,Lisbon,1\nbob,Lisbon,1\ncy,Porto,2"
    report = routes.places(town(pois=CITIES, visits=visits, city=["porto"]))
    assert {row["name"]: row["visitors"] for row in report.results} == {"Bookshop": 1, "Cellar": 0}
    with pytest.raises(UsageError, match="visits in Lisbon, Porto"):
        routes.places(town(visits=visits))
