import csv
import json
from collections import Counter
from xml.etree import ElementTree

import pytest

PLAN = ("routes", "--city", "toronto", "--start", "CN Tower", "--hours", 5)


def read(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_main_query(recs):
    found = recs(*PLAN, "--json").json
    assert found["data"]["simulated"] and found["scores"]["total_min"] <= 300
    assert found["results"][0]["name"] == found["query"]["start"] == "CN Tower"
    assert {"route", "rank", "id", "name", "arrival", "stay_min", "leg_km", "why"} <= set(
        found["results"][1]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "For example"),
        (("profile",), "For example"),
        (("--city", "torronto"), "Unknown city 'torronto'"),
        (("--hours", 0), "plan.hours"),
        (("--hours", 4, "--mode", "fly"), "walk"),
        (("--hours", 4, "--day", "someday"), "weekday"),
        (("--hours", 4, "--start-time", "25:00"), "time of day"),
        (("--hours", 4, "--export", "route.kml"), ".gpx"),
        (("--hours", 4, "--city", "toronto", "--city", "vienna"), "one --city"),
        (("--hours", 4, "places"), "--hours"),
    ],
)
def test_mistakes_exit_2(recs, arguments, message):
    result = recs("routes", *arguments)
    assert result.status == 2 and message in result.err


def test_a_city_alone_gets_a_day(recs):
    assert 400 < recs("routes", "--city", "vienna", "--json").json["scores"]["total_min"] <= 480


def test_the_table_tells_totals_in_hours_and_minutes(recs):
    minutes = round(recs(*PLAN, "--json").json["scores"]["total_min"])
    assert f"total {minutes // 60} h {minutes % 60} min" in recs(*PLAN).out


def test_the_table_of_hidden_places_shows_precision(recs):
    assert "precision" in recs("routes", "evaluate", "--task", "places", "--method", "popular").out


def test_map_and_exports_hold_the_route(recs, tmp_path):
    page, gpx, geojson = (tmp_path / f"route.{ending}" for ending in ("html", "gpx", "geojson"))
    names = [row["name"] for row in recs(*PLAN, "--map", page, "--export", gpx, "--json").rows]
    recs(*PLAN, "--export", geojson)
    assert [
        name.text for name in ElementTree.parse(gpx).findall("{*}rte/{*}rtept/{*}name")
    ] == names
    assert [
        f["properties"]["name"] for f in json.loads(geojson.read_text())["features"][1:]
    ] == names
    assert "CN Tower" in page.read_text()


def test_matched_visits_are_valid_input_and_plan_the_same(recs, tmp_path):
    visits = tmp_path / "visits.csv"
    assert recs("routes", "match", "--output", visits).status == 0
    again = recs(*PLAN, "--user", "u3", "--visits", visits, "--json").json
    assert again["results"] == recs(*PLAN, "--user", "u3", "--json").rows


def test_awkward_text_and_dates_survive_the_trip_through_a_visits_file(recs, tmp_path):
    pois, check_ins, visits = (tmp_path / f"{name}.csv" for name in ("pois", "check_ins", "out"))
    pois.write_text('id,name,lat,lon\n007,"=Bar, ""Grill""",48,16\nNA,B,49,16')
    check_ins.write_text("user,time,lat,lon\n-u,1903-01-01 10:00,48,16\nNA,4500-01-01 10:00,49,16")
    recs("routes", "match", "--pois", pois, "--checkins", check_ins, "--output", visits)
    assert [(row["user"], row["name"], row["arrival"][:4]) for row in read(visits)] == [
        ("'-u", '\'=Bar, "Grill"', "1903"),
        ("NA", "B", "4500"),
    ]
    found = recs("routes", "places", "--pois", pois, "--visits", visits, "--user=-u", "--json")
    assert [(row["id"], row["visitors"]) for row in found.rows] == [("NA", 1)]


def test_a_batch_of_users_names_its_misses(recs):
    result = recs("routes", "places", "--user", "-", "--k", 2, "--json", stdin="u1\nnobody\nu2\n")
    assert result.status == 1 and "nobody" in result.err
    alone = recs("routes", "places", "--user", "u2", "--k", 2, "--json").rows
    assert result.rows[2:] == [{"query": "u2", **row} for row in alone]


@pytest.mark.parametrize("task", ["trips", "places"])
def test_another_tool_s_popularity_on_the_exported_splits_scores_as_ours(recs, tmp_path, task):
    evaluate = (
        "routes",
        "evaluate",
        "--task",
        task,
        "--folds",
        2,
        "--set",
        "evaluate.repeats=2",
        "--method",
        "popular",
    )
    recs(*evaluate, "--export-splits", tmp_path)
    lines = ["fold,query,rank,id"]
    for fold in (1, 2):
        train, test = (
            read(tmp_path / f"toronto-fold{fold}-{part}.csv") for part in ("train", "test")
        )
        visitors = Counter(place for _, place in {(row["user"], row["id"]) for row in train})
        ranked = sorted(visitors, key=lambda place: (-visitors[place], int(place)))
        lines += [
            f"{fold},{query},{rank},{place}"
            for query in {row["query"] for row in test}
            for rank, place in enumerate(ranked)
        ]
    (tmp_path / "lists.csv").write_text("\n".join(lines))
    theirs, ours = recs(*evaluate, "--recommendations", tmp_path / "lists.csv", "--json").rows
    assert theirs["method"] == "file"
    for metric in ("f1", "pairs_f1") if task == "trips" else ("recall", "precision", "ndcg"):
        assert theirs[metric] == ours[metric]


def test_a_sweep_and_workers_give_the_rows_of_single_runs(recs):
    evaluate = ("routes", "evaluate", "--folds", 2, "--method", "ranker", "--json")
    swept = recs(*evaluate, "--sweep", "ranker.trip_regularisation=1,5000").rows
    single = recs(*evaluate, "--set", "ranker.trip_regularisation=5000", "--workers", 2).rows
    assert swept[0]["f1"] != swept[1]["f1"] == single[0]["f1"]


def test_the_title_names_a_file_without_its_folders(recs, tmp_path):
    places = tmp_path / "mine.csv"
    places.write_text("name,lat,lon\nTower,48.2,16.37\nPark,48.21,16.37\n")
    assert "(mine.csv)" in recs("routes", "--pois", str(places), "--hours", "3").out
