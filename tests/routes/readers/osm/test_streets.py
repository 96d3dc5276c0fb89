from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse.csgraph import floyd_warshall

from recs_cli import routes
from recs_cli.core.geo.geography import distance_km
from recs_cli.routes import Settings
from recs_cli.routes.clock import clock
from recs_cli.routes.data.files import Extract
from recs_cli.routes.data.loading import load_map
from recs_cli.routes.data.places import Point
from recs_cli.routes.planning.travel import Router


def router(city_map, mode):
    from msgspec.structs import replace

    return Router(replace(Settings.load().travel, mode=mode), city_map)


def leg(town, mode, origin, target):
    return router(town.read(), mode).leg(Point("", *town.at(*origin)), Point("", *town.at(*target)))


def test_a_walk_takes_the_bridge_and_no_motorway_or_private_road(riverside):
    walk = leg(riverside, "walk", (0, 0), (0.2, 0))
    assert walk.km == pytest.approx(2.2, rel=1e-3) and not walk.estimated
    assert sum(distance_km(*a, *b) for a, b in pairwise(walk.geometry)) == pytest.approx(2.2, 1e-3)
    assert walk.minutes == pytest.approx(27.5, rel=1e-3)


def test_a_long_walk_is_ridden_and_never_quicker_than_a_shorter_one(riverside):
    legs = [leg(riverside, "auto", (0, 0), (0, east)) for east in (2.3, 2.5, 6)]
    assert [(each.mode, each.estimated) for each in legs] == [
        ("walk", False),
        ("transit", True),
        ("transit", True),
    ]
    assert legs[0].minutes <= legs[1].minutes < legs[2].minutes


def test_a_bicycle_goes_round_a_one_way_street(blank):
    town = blank()
    town.way((0, 0), (0, 2), highway="residential", oneway="yes")
    town.way((0, 0), (0.5, 0), (0.5, 2), (0, 2), highway="cycleway")
    there, back = leg(town, "cycle", (0, 0), (0, 2)), leg(town, "cycle", (0, 2), (0, 0))
    assert (there.km, back.km) == pytest.approx((2, 3), rel=1e-3) and back.mode == "cycle"


def test_an_island_is_cut_off_and_what_is_off_the_map_is_estimated(riverside):
    walking = router(riverside.read(), "walk")
    points = np.array([riverside.at(*point) for point in [(0, 0), (0.2, 3), (-3, 1), (9, 0)]])
    assert walking.cut_off(points, points[:0]).tolist() == [False, False, True, False]
    assert walking.cut_off(points, points[2:3]).tolist() == [True, True, False, False]
    assert walking.legs(points[:1], points).estimated.tolist() == [[False, False, True, True]]


@pytest.mark.parametrize("seed", range(3))
def test_walks_equal_a_plain_search_of_all_nodes(blank, seed):
    town, rng = blank(), np.random.default_rng(seed)
    nodes = [tuple(point) for point in rng.uniform(0, 3, (40, 2)).tolist()]
    points, km = np.array([town.at(*node) for node in nodes]), np.zeros((40, 40))
    for way in [range(40), *(rng.permutation(40)[:3] for _ in range(6))]:
        town.way(*(nodes[node] for node in way), highway="path")
        for a, b in pairwise(way):
            km[a, b] = distance_km(*points[a], *points[b])
    expected, walking = floyd_warshall(km, directed=False), router(town.read(), "walk")
    assert walking.legs(points, points).km == pytest.approx(expected, abs=1e-6)
    assert walking.legs(points, points[:2]).km == pytest.approx(expected[:, :2], abs=1e-6)
    line = walking.leg(Point("", *points[3]), Point("", *points[30])).geometry
    assert sum(distance_km(*a, *b) for a, b in pairwise(line)) == pytest.approx(
        expected[3, 30], 1e-3
    )


@pytest.mark.parametrize("city", ["porto", "munchen"])
def test_real_walks_are_within_3_percent_of_the_reference(real_data, city):
    walks = np.loadtxt(real_data("osm") / f"walks_{city}.csv", delimiter=",", skiprows=1)
    city_map = load_map(Extract(real_data("osm") / f"{city}.osm.pbf"), Settings.load())
    km = router(city_map, "walk").legs(walks[:, :2], walks[:, 2:4]).km.diagonal()
    assert np.median(abs(1000 * km / walks[:, 4] - 1)) < 0.03


def test_a_plan_walks_the_streets_and_names_what_it_cannot_reach(recs, recs_process, riverside):
    query = ("routes", "--osm", riverside.write(), "--start", "Sea Museum", "--end", "North View")
    query += ("--stops", 2, "--json")
    found = recs(*query).json
    assert found["results"][-1]["leg_km"] == pytest.approx(2.2, rel=1e-2)
    assert any("left out: Island Fort" in note for note in found["notes"])
    repeated = recs_process(*query, PYTHONPROFILEIMPORTTIME="1")
    assert repeated.json["results"] == found["results"]
    assert "scipy" not in repeated.err and "osmium" not in repeated.err


def test_lunch_and_dinner_both_get_a_table_on_a_day_with_no_time_to_lose(blank):
    town = blank()
    town.way(*((0, east / 2) for east in range(13)), highway="residential")
    for number in range(7):  # each is open only just long enough, so that the order is fixed
        opens = 9 * 60 + 83 * number + 70 * (number > 2)
        hours = f"{clock(opens)}-{clock(opens + 80)}"
        name, east = f"Museum {number}", number * 0.3
        town.node(0.01, east, tourism="museum", name=name, opening_hours=hours)
        town.node(-0.01, east, amenity="restaurant", name=f"Table {number}")
    settings = Settings.load({"plan.hours": 13, "plan.rounds": 60}, osm=town.write())
    meals = [row["name"] for row in routes.recommend(settings).results if row["kind"] == "meal"]
    assert len(meals) == 2 and all(name.startswith("Table") for name in meals)
