from itertools import pairwise, permutations

import numpy as np
import pytest

from recs_cli import routes
from recs_cli.core.errors import UsageError
from recs_cli.core.geo.geography import distance_km
from recs_cli.routes import Settings
from recs_cli.routes.clock import parse_time
from recs_cli.routes.planning.calendar import Calendar


def names(report):
    return [row["name"] for row in report.results if row["kind"] != "meal"]


def with_hours(places, **hours):
    head, *lines = places.splitlines()
    return "\n".join(
        [
            f"{head},opening_hours",
            *(f'{line},"{hours.get("p" + line.split(",")[0], "")}"' for line in lines),
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_plan_keeps_every_promise(seed, city_of):
    rng = np.random.default_rng(seed)
    hours, days, weekday = (
        float(rng.choice([5, 6.5, 9])),
        int(rng.integers(1, 4)),
        int(rng.integers(7)),
    )
    overrides = {
        "plan.hours": hours,
        "plan.days": days,
        "plan.day": f"2024-01-0{weekday + 1}",
        "plan.rounds": 20,
        "travel.mode": str(rng.choice(["walk", "cycle", "drive", "transit"])),
    }
    settings = Settings.load(overrides, city=[str(rng.choice(["toronto", "vienna"]))], k=2)
    start, end = (rng.choice([None, "1", "8", "11"]) for _ in range(2))
    report = routes.recommend(settings, start, end, must=["12"], avoid=["3"])
    places = city_of(settings).places
    opening = dict(zip(places.ids, places.hours, strict=True))
    for route in {row["route"] for row in report.results}:
        rows = [row for row in report.results if row["route"] == route]
        visited = [row["id"] for row in rows if row["stay_min"] and row["id"]]
        assert len(visited) == len(set(visited)) and "12" in visited and "3" not in visited
        assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
        for day in range(1, days + 1):
            stops = [row for row in rows if row["day"] == day]
            assert (
                parse_time(stops[-1]["departure"]) - parse_time(stops[0]["arrival"]) <= 60 * hours
            )
            assert start in (None, stops[0]["id"]) and end in (None, stops[-1]["id"])
            for before, stop in pairwise(stops):
                km = distance_km(before["lat"], before["lon"], stop["lat"], stop["lon"])
                assert stop["leg_km"] == pytest.approx(km, abs=1e-3)
                assert parse_time(stop["arrival"]) - parse_time(
                    before["departure"]
                ) == pytest.approx(stop["leg_min"], abs=1.1)
            for stop in (stop for stop in stops if stop["stay_min"] and stop["id"]):
                leaves = parse_time(stop["departure"])
                windows = Calendar(stop["date"], 48, 16).windows(opening[stop["id"]], 0)
                assert any(a <= leaves - stop["stay_min"] and leaves <= b for a, b in windows)
    best = [row for row in report.results if row["route"] == 1]
    total = sum(row["leg_min"] + row["wait_min"] + row["stay_min"] for row in best)
    assert report.scores["total_min"] == pytest.approx(total, abs=1)


@pytest.mark.parametrize("hours", [1, 2, 3, 4.5])
def test_a_route_has_the_highest_sum_of_the_scores_that_places_shows(town, hours):
    plain = {"plan.repeat_share": 1, "plan.travel_cost": 0, "plan.pace": "packed"}
    settings = town({"plan.hours": hours, "travel.mode": "walk", **plain}, visits=True)
    places = {row["id"]: row for row in routes.places(settings).results}

    def minutes(ids):
        stops = [places[id_] for id_ in ids]
        km = sum(distance_km(a["lat"], a["lon"], b["lat"], b["lon"]) for a, b in pairwise(stops))
        return km * 1.3 / 4.8 * 60 + sum(stop["stay_min"] for stop in stops)

    orders = [("1", *rest) for size in range(6) for rest in permutations(set(places) - {"1"}, size)]
    best = max(
        sum(places[id_]["score"] for id_ in ids) for ids in orders if minutes(ids) <= 60 * hours
    )
    assert routes.recommend(settings, "Gate").scores["score"] == pytest.approx(best, abs=2e-3)


def test_two_days_in_vienna_hold_its_great_sights():
    full_days = {"plan.days": 2, "plan.pace": "packed", "meals.skip": True}
    report = routes.recommend(Settings.load(full_days, city=["vienna"]))
    sights = {"Schönbrunn Palace", "St. Stephen's Cathedral", "Hofburg Palace", "Upper Belvedere"}
    assert sights <= set(names(report))
    assert report.scores["distance_km"] < 15
    assert all(row["leg_estimated"] for row in report.results if row["leg_km"])


def test_the_return_of_a_round_trip_is_no_visit(town):
    report = routes.recommend(town({"plan.stops": 3}), "gate", "1")
    assert names(report)[0] == names(report)[-1] == "Gate"
    assert [row["stay_min"] > 0 for row in report.results] == [True, True, True, False]


@pytest.mark.parametrize("method", ["ranker", "paper", "fuzzy", "ease", "popular"])
@pytest.mark.parametrize("visits", [None, True])
def test_stops_count_both_ends(town, method, visits):
    report = routes.recommend(town({"plan.stops": 4}, visits=visits, method=method), "1", "5")
    assert len(set(names(report))) == 4
    assert (names(report)[0], names(report)[-1]) == ("Gate", "Market Hall")


def test_places_alone_plan_by_distance_and_interest(town):
    settings = town({"plan.stops": 2})
    assert names(routes.recommend(settings, "Gate")) == ["Gate", "Art Museum"]
    assert names(routes.recommend(settings, "Gate", interests=["parks"])) == ["Gate", "Rose Garden"]


def test_a_user_is_not_sent_where_they_have_been(town):
    assert set(names(routes.recommend(town(visits=True), user="ann"))) == {
        "Clock Museum",
        "Market Hall",
        "Hill Park",
    }


def test_a_position_is_a_start_but_no_place(town):
    first, second, *_ = routes.recommend(town({"plan.hours": 3}), "48.19, 16.37").results
    assert (first["id"], first["stay_min"], second["name"]) == (None, 0, "Gate")


def test_alternatives_really_differ_and_the_best_comes_first():
    report = routes.recommend(Settings.load({"plan.hours": 6, "plan.rounds": 60}, k=3), "CN Tower")
    stops = [
        {row["id"] for row in report.results if row["route"] == n and row["kind"] == "visit"}
        for n in (1, 2, 3)
    ]
    for one, other in permutations(stops, 2):
        assert one and len(one & other) <= len(one) / 2
    scores = [row["score"] for row in report.details[0].rows]
    assert scores == sorted(scores, reverse=True)


def test_a_place_that_shuts_for_lunch_is_visited_in_one_piece(town):
    pois = with_hours(town.places, p2="09:00-09:45, 14:00-18:00")
    rows = routes.recommend(town(pois=pois), "Gate", must=["2"]).results
    assert parse_time(next(row for row in rows if row["id"] == "2")["departure"]) >= 15 * 60


def test_a_closed_day_moves_a_visit_or_refuses_it(town):
    pois = with_hours(town.places, p2="Tu-Su 10-18")
    assert "Art Museum" not in names(routes.recommend(town({"plan.day": "mon"}, pois=pois)))
    rows = routes.recommend(
        town({"plan.day": "mon", "plan.days": 2}, pois=pois), must=["2"]
    ).results
    assert [row["day"] for row in rows if row["id"] == "2"] == [2]
    with pytest.raises(UsageError, match=r"Monday.*--day"):
        routes.recommend(town({"plan.day": "mon"}, pois=pois), must=["2"])


def test_an_impossible_request_names_the_hours_that_make_it_possible(town):
    def walk(hours):
        settings = town({"plan.hours": hours, "travel.mode": "walk"})
        return routes.recommend(settings, "Gate", "Hill Park", must=["2"])

    with pytest.raises(UsageError, match=r"--hours 3\.75 or more"):
        walk(1)
    assert len(walk(3.75).results) == 3
    with pytest.raises(UsageError, match="too little"):
        walk(3.5)


@pytest.mark.parametrize(
    ("overrides", "request_", "message"),
    [
        ({"plan.stops": 2}, {"start": "1", "end": "2", "must": ["3"]}, "--stops 3 or more"),
        ({"plan.stops": 1}, {"start": "1", "end": "2"}, "--stops 2 or more"),
        ({}, {"must": ["2"], "avoid": ["Art Museum"]}, "both asked for and in --avoid"),
        ({}, {"start": "Museum"}, r"Art Museum \(id 2\); Clock Museum"),
        ({}, {"start": "16.37,48.2"}, "Latitude goes first: 48.2,16.37"),
        ({}, {"start": "40,-70"}, "km from the nearest place"),
        ({}, {"interests": ["musem"]}, "Did you mean 'museum'"),
        ({}, {"user": "anne"}, "Closest: ann"),
    ],
)
def test_what_cannot_be_planned_says_why(town, overrides, request_, message):
    with pytest.raises(UsageError, match=message):
        routes.recommend(town(overrides, visits=True), **request_)


NIGHT = """name,lat,lon,stay_min,category,opening_hours
Bar,48.200,16.37,60,Bar,18:00-02:00
Club,48.201,16.37,60,Bar; Music,Fr 22:00-06:00
Fish Market,48.202,16.37,60,Market,Sa 01:00-05:00
Office,48.203,16.37,200,Sight,Mo-Fr 00:00-24:00
Church,48.204,16.37,30,Sight,"9-12, 15-18"
Park,48.205,16.37,30,Park,
"""


@pytest.mark.parametrize(
    ("day", "time", "names"),
    [
        ("saturday", "00:30", {"Bar", "Club", "Fish Market", "Park"}),
        ("friday", "22:00", {"Bar", "Club", "Fish Market", "Park"}),
        ("friday", "00:30", {"Bar", "Office", "Park"}),
    ],
)
def test_opening_hours_hold_on_both_sides_of_midnight(town, day, time, names):
    settings = town({"plan.hours": 8, "plan.day": day, "plan.start_time": time}, pois=NIGHT)
    assert {row["name"] for row in routes.recommend(settings).results} == names


def test_an_end_is_visited_in_a_window_that_the_day_reaches_or_else_passed(town):
    settings = town({"plan.hours": 2}, pois=NIGHT)
    last = routes.recommend(settings, "Park", "Church").results[-1]
    assert (last["name"], last["stay_min"]) == ("Church", 30) and last["departure"] <= "11:00"
    last = routes.recommend(settings, "Park", "Bar").results[-1]
    assert (last["name"], last["stay_min"]) == ("Bar", 0)


def test_a_start_that_opens_tomorrow_does_not_move_the_plan_there(town):
    settings = town({"plan.hours": 2, "plan.day": "friday"}, pois=NIGHT)
    first = routes.recommend(settings, "Fish Market").results[0]
    assert (first["arrival"], first["stay_min"]) == ("09:00", 0)


def test_every_remedy_that_is_named_works(town):
    with pytest.raises(UsageError, match=r"Give --hours 10 or more, or --start-time 16:00\.$"):
        routes.recommend(town({"plan.hours": 3}, pois=NIGHT), must=["Bar"])
    far = {"must": ["Gate", "Hill Park"]}
    with pytest.raises(UsageError, match=r"or more, or --mode transit, or --days 2\.$"):
        routes.recommend(town({"plan.hours": 2, "travel.mode": "walk"}), **far)
    for remedy in ({"travel.mode": "transit"}, {"plan.days": 2}):
        rows = routes.recommend(town({"plan.hours": 2} | remedy), **far).results
        assert {row["name"] for row in rows} >= set(far["must"])


def test_no_day_is_left_empty_for_nothing(town):
    pois = "name,lat,lon,stay_min,hours\nMuseum,48.2,16.37,120,Tu-Su 10-18\nPark,48.201,16.37,30,"
    settings = town({"plan.hours": 3, "plan.days": 2, "plan.day": "monday"}, pois=pois)
    rows = routes.recommend(settings).results
    assert [(row["day"], row["name"]) for row in rows] == [(1, "Park"), (2, "Museum")]


def test_avoid_takes_a_list_of_categories_and_finds_one_among_several(town):
    settings = town({"plan.hours": 8, "plan.day": "friday", "plan.start_time": "22:00"}, pois=NIGHT)
    rows = routes.recommend(settings, avoid=["music,parks"]).results
    assert {row["name"] for row in rows} == {"Bar", "Fish Market"}


def test_avoiding_a_category_spares_a_must(town):
    found = names(routes.recommend(town(), must=["2"], avoid=["museums"]))
    assert "Art Museum" in found and "Clock Museum" not in found


def test_too_short_a_day_is_an_empty_success(town):
    report = routes.recommend(town({"plan.hours": 0.1}))
    assert report.results == [] and any("--hours" in note for note in report.notes)
