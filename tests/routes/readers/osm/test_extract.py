import csv

import numpy as np
import pytest

from recs_cli import routes
from recs_cli.core.errors import UsageError
from recs_cli.core.geo.polygons import within_rings
from recs_cli.routes.data.lookup import CityLookup


def test_sights_and_eateries_have_their_facts(riverside):
    city_map = riverside.read()
    sights, eateries = city_map.sights, city_map.eateries
    columns = sights.names, sights.other_names, sights.categories, sights.stay, sights.indoor
    assert list(zip(*columns, strict=True))[:3] == [
        ("Sea Museum", "Museu do Mar", "Museum", 75, 1),
        ("North View", "", "Viewpoint", 15, 0),
        ("Blue Mosque", "", "Mosque", 20, 1),
    ]
    assert sights.prominence.argmax() == 0 and city_map.country == "PT"
    cafe = eateries.names, eateries.categories, eateries.descriptions, eateries.hours
    assert list(zip(*cafe, strict=True)) == [("Bica", "Cafe", "coffee shop", "24/7")]


def test_a_sight_is_listed_once_and_trifles_not_at_all(blank):
    town = blank()
    town.node(0.01, 0.01, tourism="museum", name="Castle", opening_hours="10:00-17:00")
    town.square(0, 0, 0.05, historic="castle", name="Castle")
    town.node(2, 2, historic="castle", name="Castle")
    town.node(1, 0, historic="memorial", name="Plaque")
    town.node(1, 1, historic="memorial", name="Great Column", wikipedia="en:Column")
    town.node(1, 2, leisure="garden", name="Villa Garden", access="private")
    halves = town.way((3, 0), (3, 0.05), (3.05, 0)), town.way((3, 0), (3.02, -0.1), (3.05, 0))
    town.relation(*halves, type="multipolygon", historic="palace", name="Palace")
    sights = town.read().sights
    assert sights.names.tolist() == ["Castle", "Castle", "Great Column", "Palace"]
    assert sights.hours.tolist() == ["10:00-17:00", "", "", ""] and sights.ids[-1] == "r1"


def test_a_large_park_lies_at_its_gate(blank):
    town = blank()
    town.square(0, 0, 2, leisure="park", name="Great Park")
    town.node(2, 0, barrier="gate")
    sights = town.read().sights
    assert (sights.lat[0], sights.lon[0]) == town.at(2, 0)


@pytest.mark.parametrize("direction", [1, -1])
def test_a_shore_that_the_extract_cuts_off_still_bounds_the_water(blank, direction):
    town = blank()
    town.way((1, -3), (1, 0), (3, 3), highway="residential")
    town.way(*[(0, -4), (0.5, 0), (0, 4)][::direction], natural="coastline")
    town.square(-2, 0, 0.5, natural="coastline")
    (sea,) = [
        parts for kind, parts in town.read().shapes.within((0, -90, 90, 0)) if kind == "water"
    ]
    points = np.array([town.at(2, 0), town.at(-1, 0), town.at(-1.8, 0.2)])
    assert within_rings(sea, points).tolist() == [False, True, False]


def test_hotels_addresses_and_local_names_are_found(riverside, city_of):
    city = city_of(routes.Settings.load(osm=str(riverside.write())))
    lookup = CityLookup(city, np.arange(city.size))
    assert lookup.point("museu do mar").name == "Sea Museum"
    for typed in ("Hotel Sol", "sol", "Hotell Sol"):
        assert lookup.point(typed) == ("Hotel Sol", *riverside.at(-0.01, 0.4), None)
    for typed in ("Quay 12", "12 Quay, Lisbon", "Quay, 12"):
        assert lookup.point(typed)[1:3] == riverside.at(-0.01, 0.6)
    with pytest.raises(UsageError, match="No place"):
        lookup.point("Quay 13")


def test_only_real_visits_are_cited_and_they_decide(recs, riverside, write):
    query = ("routes", "places", "--osm", riverside.write(), "--json")
    alone = recs(*query)
    assert alone.rows[0]["name"] == "Sea Museum" and "visited by" not in alone.out
    lat, lon = riverside.at(0.21, 0.5)
    rows = "".join(f"u{user},2024-05-01 10:00,{lat},{lon}\n" for user in range(5))
    best = recs(*query, "--checkins", write("c.csv", "user,time,lat,lon\n" + rows)).rows[0]
    assert (best["name"], best["why"]) == ("Blue Mosque", "visited by 100%")


def test_the_best_sights_of_real_cities_are_in_the_guide(real_data):
    folder = real_data("osm")
    with (folder / "sights_in_guide.csv").open(encoding="utf-8") as file:
        listed = {row["id"] for row in csv.DictReader(file) if row["in_guide"] == "1"}
    hits = [
        row["id"] in listed
        for city in ("porto", "munchen", "helsinki", "malta")
        for row in routes.places(routes.Settings.load(osm=f"{folder}/{city}.osm.pbf")).results
    ]
    assert np.mean(hits) >= 0.5


def test_a_building_gives_way_to_the_known_sight_inside_it(blank):
    town = blank()
    town.square(0, 0, 0.05, building="yes", tourism="attraction", name="Traders' Hall")
    town.node(0.02, 0.02, tourism="museum", name="Exchange", wikidata="Q1")
    town.square(1, 0, 0.05, building="yes", historic="palace", name="Palace", wikidata="Q2")
    town.node(1.02, 0.02, tourism="museum", name="Treasury", wikidata="Q3")
    sights = town.read().sights
    assert sights.names.tolist() == ["Exchange", "Treasury", "Palace"]
    assert sights.other_names[0] == "Traders' Hall"


def test_a_palace_its_courtyard_and_its_museum_are_one_visit(blank):
    town = blank()
    town.square(0, 0, 0.2, historic="palace", name="Residenz", wikidata="Q1")
    town.square(0.05, 0.05, 0.02, tourism="attraction", name="Fountain Court")
    town.node(0.1, 0.1, tourism="museum", name="Residenzmuseum", wikidata="Q2")
    town.node(0.15, 0.1, amenity="theatre", name="Court Theatre", wikidata="Q3")
    sights = town.read().sights
    assert sights.names.tolist() == ["Residenzmuseum", "Court Theatre"]
    assert sights.other_names[0] == "Residenz;Fountain Court"


def test_a_whole_town_is_no_stop(blank):
    town = blank()
    town.square(0, 0, 0.9, historic="heritage", name="Old City", wikidata="Q1")
    town.square(2, 0, 0.2, place="suburb", tourism="attraction", name="Walled Town")
    town.square(6, 0, 9, leisure="nature_reserve", name="Wide Range", wikidata="Q2")
    town.square(4, 0, 0.9, leisure="park", name="Great Park")
    assert town.read().sights.names.tolist() == ["Great Park"]


def test_a_famous_tower_comes_before_a_small_museum(blank):
    town = blank()
    town.square(0, 0, 0.03, tourism="museum", name="Local Museum", wikidata="Q1")
    town.square(1, 0, 0.007, tourism="attraction", name="Tower", wikidata="Q2", height="75 m")
    assert town.read().sights.prominence.argmax() == 1


def test_a_sight_is_found_by_its_name_in_its_article_s_language(blank):
    town = blank()
    town.node(0, 0, tourism="attraction", name="Dom", name__de="Frauenkirche", wikipedia="de:Dom")
    assert town.read().sights.other_names.tolist() == ["Frauenkirche"]


def test_a_dive_site_is_no_stop_but_a_beach_with_diving_is(blank):
    town = blank()
    town.node(0, 0, historic="wreck", name="Wreck", wikidata="Q1", sport="scuba_diving")
    town.node(0, 1, natural="beach", name="Bay", sport="scuba_diving")
    assert town.read().sights.names.tolist() == ["Bay"]
