import pickle
from collections import Counter
from itertools import groupby, pairwise

import pytest

from recs_cli import routes
from recs_cli.core.errors import UsageError
from recs_cli.routes import Settings
from recs_cli.routes.parsing.bookings import split_booking
from recs_cli.routes.planning.comfort import Judge


def vienna(overrides=None, **asked):
    settings = Settings.load({"plan.rounds": 60} | (overrides or {}), city=["vienna"])
    return routes.recommend(settings, **asked)


def meals(report):
    return [row for row in report.results if row["kind"] == "meal"]


def row_of(report, name):
    return next(row for row in report.results if row["name"] == name)


def street(*places):
    """A table of places 220 m apart, from `name,category,stay` and perhaps hours."""
    rows = (f"{48.2 + n / 500},16.37,{place}" for n, place in enumerate(places))
    rows = (row if row.count(",") > 4 else f"{row}," for row in rows)
    return "\n".join(["lat,lon,name,category,stay_min,hours", *rows])


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({}, ["lunch"]),
        ({"plan.hours": 5}, ["lunch"]),
        ({"plan.hours": 3}, []),
        ({"plan.hours": 4, "plan.start_time": "14:00"}, []),
        ({"plan.hours": 12}, ["lunch", "dinner"]),
        ({"plan.days": 2}, ["lunch", "lunch"]),
        ({"plan.hours": 12, "meals.skip": True}, []),
        ({"plan.stops": 1}, []),
    ],
)
def test_meals_come_in_the_days_that_span_them(overrides, expected):
    found = meals(vienna(overrides))
    assert [row["why"].split()[0] for row in found] == expected
    for row in found:
        assert "13:00" <= row["departure"] <= "15:10" or "19:45" <= row["departure"] <= "21:00"


def test_a_meal_is_no_stop():
    report = vienna({"plan.stops": 6})
    assert (report.scores["stops"], len(report.results)) == (6, 7)


def test_one_s_own_restaurants_are_the_meals_and_never_follow_each_other(town):
    sights = [f"Sight {n},Museum,60" for n in range(6)]
    pois = street("A,Restaurant,60", "B,Restaurant,60", "C,Cafe,30", *sights)
    assert [row["name"] for row in meals(routes.recommend(town(pois=pois)))] in (["A"], ["B"])
    assert [row["name"] for row in meals(routes.recommend(town(pois=pois), must=["B"]))] == ["B"]
    for skip in (False, True):
        rows = routes.recommend(town({"meals.skip": skip, "plan.hours": 12}, pois=pois)).results
        assert not any({a["name"], b["name"]} <= set("ABC") for a, b in pairwise(rows))
        assert all(row["departure"] >= "13:00" for row in rows if row["name"] in ("A", "B"))


def test_no_market_is_visited_at_nine(town):
    pois = street("Stalls,Food market,30", "Gate,Landmark,60", "Hall,Museum,60")
    assert row_of(routes.recommend(town(pois=pois)), "Stalls")["departure"] >= "11:00"


def test_churches_do_not_come_four_in_a_row(town):
    churches = [f"Church {n},Church,20" for n in range(5)]
    pois = street(*churches[:4], "Lawn,Park,20", churches[4], "Hall,Museum,20")
    rows = routes.recommend(town({"plan.hours": 4}, pois=pois)).results
    assert len(rows) == 7
    assert max(len(list(run)) for _, run in groupby(row["category"] for row in rows)) < 4


def test_days_keep_to_one_area_are_even_and_do_not_double_back(town):
    spots = [
        (f"{side}{n}", lat + n / 1000)
        for side, lat in (("S", 48.2), ("N", 48.21))
        for n in range(4)
    ]
    pois = "name,lat,lon,stay_min\n" + "\n".join(f"{name},{lat},16.37,40" for name, lat in spots)
    rows = routes.recommend(town({"plan.days": 2, "meals.skip": True}, pois=pois)).results
    for day in (1, 2):
        names = [row["name"] for row in rows if row["day"] == day]
        assert len(names) == 4 and len({name[0] for name in names}) == 1
        assert names in (sorted(names), sorted(names)[::-1])


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("14:00", (None, 840)),
        ("2pm", (None, 840)),
        ("day 2 14:00", (1, 840)),
        ("2 14:00", (1, 840)),
        ("14:00@2", (1, 840)),
        ("Sat 14:00", (1, 840)),
        ("2027-05-15T14:00", (1, 840)),
        ("14:00 on 2027-05-15", (1, 840)),
        ("saturday", (1, None)),
    ],
)
def test_spellings_of_a_booking(when, expected):
    assert split_booking(f"Zoo@{when}", "2027-05-14", 2) == ("Zoo", *expected)


def test_a_booking_holds_its_day_and_time():
    report = vienna({"plan.days": 2, "plan.day": "2027-05-14"}, must=["Albertina@sat 13:00"])
    row = row_of(report, "Albertina")
    assert (row["day"], row["date"], row["departure"]) == (2, "2027-05-15", "14:30")
    assert row["arrival"] <= "12:50" and len(meals(report)) == 2


@pytest.mark.parametrize(
    ("must", "message"),
    [
        (["Albertina@25:00"], "Can't read when"),
        (["Albertina@2"], "Can't read when"),
        (["Albertina@day 3 14:00"], "not on a day of the plan"),
        (["Albertina@sat 14:00"], "--day sat"),
        (["Albertina@07:00"], "before the day begins"),
        (["Albertina@17:00"], r"--hours 9\.5 or more"),
        (["Albertina@11:00", "Albertina@15:00"], "booked twice"),
        (["Albertina@14:00", "mumok@14:30"], "The bookings for .* or give --days 2"),
    ],
)
def test_a_booking_that_cannot_be_kept_says_why(must, message):
    with pytest.raises(UsageError, match=message):
        vienna(must=must)


def test_each_day_has_its_own_hours_and_the_trip_its_own_ends():
    report = vienna(
        {"plan.hours": "8,8,3", "plan.start_time": "11:00,09:00"},
        hotel="48.2,16.37",
        first_start="48.185,16.376",
        last_end="48.21,16.38",
    )
    days = [list(rows) for _, rows in groupby(report.results, lambda row: row["day"])]
    ends = [(day[0]["lat"], day[-1]["lat"]) for day in days]
    assert ends == [(48.185, 48.2), (48.2, 48.2), (48.2, 48.21)]
    assert days[0][0]["arrival"] >= "11:00" and days[2][-1]["departure"] <= "12:00"
    with pytest.raises(UsageError, match="--days is 2"):
        vienna({"plan.hours": "8,8,3", "plan.days": 2})


def test_a_pace_keeps_time_in_hand():
    relaxed, normal, packed = (vienna({"plan.pace": p}) for p in ("relaxed", "normal", "packed"))
    assert relaxed.scores["total_min"] <= 425 and normal.scores["total_min"] <= 455
    assert relaxed.scores["score"] < packed.scores["score"]


def test_a_rainy_day_has_a_note_only_on_places_that_may_have_a_roof(town):
    def notes(pois):
        return " ".join(routes.recommend(town({"plan.indoor": True}, pois=pois)).notes)

    assert "Left out 2 places not known to have a roof." in notes(town.places)
    assert "roof" not in notes("name,category,lat,lon\nA,Museum,48.2,16.37\nB,Park,48.21,16.37")


def test_a_rainy_day_stays_indoors():
    kinds = Counter(
        row["category"] for row in vienna({"plan.indoor": True, "plan.days": 3}).results
    )
    assert kinds["Museum"] and not {"Park", "Viewpoint", "Market", "Shopping"} & set(kinds)


def test_words_and_local_names_are_understood():
    for word in ("kids", "family"):
        assert "Family" in {row["category"] for row in vienna(interests=[word]).results}
    assert vienna(start="Stephansdom").results[0]["name"] == "St. Stephen's Cathedral"
    report = vienna(interests=["spiritual,beach"])
    assert "Church" in {row["category"] for row in report.results}
    assert "No place here is known for: beach." in report.notes


def test_a_dated_plan_knows_seasons_and_holidays(town):
    pois = street(
        "Lido,Park,30,May-Sep 09:00-19:00", "Hall,Museum,30,10:00-18:00; PH off", "Gate,Gate,30"
    )
    winter, summer = (
        routes.recommend(town({"plan.day": day}, pois=pois)) for day in ("2027-01-06", "2027-07-07")
    )
    assert [row["name"] for row in winter.results] == ["Gate"] and summer.scores["stops"] == 3
    assert any("6 January 2027 is a public holiday" in note for note in winter.notes)
    assert row_of(summer, "Hall")["closes"] == "18:00"


def test_unread_hours_are_marked_on_their_row_and_no_hours_in_a_note(town):
    report = routes.recommend(town(pois=street("Hall,Museum,30,ring the bell", "Gate,Gate,30")))
    assert "hours not understood, check: ring the bell" in row_of(report, "Hall")["why"]
    assert [row_of(report, name)["hours_unread"] for name in ("Hall", "Gate")] == [True, False]
    assert any("no opening hours at all" in note for note in routes.recommend(town()).notes)


def test_two_days_in_porto(real_data):
    settings = Settings.load({"plan.days": 2}, osm=str(real_data("osm") / "porto.osm.pbf"))
    report = routes.recommend(settings)
    assert {"Porto Cathedral", "Palácio da Bolsa"} <= {row["name"] for row in report.results}
    assert len({row["id"] for row in meals(report)} - {None}) == 2
    assert report.scores["distance_km"] < 12
    one_building = {"Portuguese Photography Centre", "Cadeia e Tribunal da Relação"}
    assert not one_building <= {row["name"] for row in report.results}
    assert max(len(marker.way.line) for marker in report.layers[0].markers[1:]) > 5
    copied = pickle.loads(pickle.dumps(report))
    assert copied.results == report.results
    assert copied.layers[0].markers[1].way.line == list(report.layers[0].markers[1].way.line)


@pytest.mark.parametrize(
    "entry", ["(last entry 16:00)", "; last admission at 4pm", "(last entry 4)"]
)
def test_no_stay_begins_after_the_last_entry(town, entry):
    pois = street(f"Hall,Museum,30,10am-6pm {entry}", "Gate,Landmark,20")
    for start, expected in (("15:55", ["Hall", "Gate"]), ("16:05", ["Gate"])):
        settings = town({"plan.start_time": start, "plan.hours": 2}, pois=pois)
        assert [row["name"] for row in routes.recommend(settings).results] == expected


def test_the_quick_judgement_of_a_day_is_never_too_low(monkeypatch):
    timed, compared = Judge.timed, []

    def checked(judge, day, rough, meals):
        if exact := timed(judge, day, rough, meals):
            compared.append(judge.worth([exact], 0) <= judge.worth([rough], 0) + 1e-9)
        return exact

    monkeypatch.setattr(Judge, "timed", checked)
    vienna({"plan.days": 2, "plan.rounds": 61})
    assert compared and all(compared)


@pytest.mark.parametrize(
    ("stay", "overrides", "noted"),
    [(10, {}, True), (35, {}, False), (10, {"plan.pace": "packed"}, False)],
)
def test_a_day_that_the_pace_ends_early_says_so(town, stay, overrides, noted):
    pois = street(*(f"Sight {n},Kind {n},{stay}" for n in range(40)))
    report = routes.recommend(town({"plan.hours": 8} | overrides, pois=pois))
    assert any("ends early" in note for note in report.notes) == noted


@pytest.mark.parametrize(
    ("hours", "left_out"), [(8, []), (3.5, ["Not in the plan: Long."]), (1, [])]
)
def test_a_short_list_names_the_few_places_that_are_not_in_the_plan(town, hours, left_out):
    pois = street("A,Park,40", "B,Church,40", "C,Tower,40", "Long,Museum,220")
    notes = routes.recommend(town({"plan.hours": hours}, pois=pois)).notes
    assert [note.split(" --must")[0] for note in notes if "Not in the plan" in note] == left_out


def test_a_great_sight_a_walk_away_begins_or_ends_a_day(real_data):
    settings = Settings.load({"plan.days": 2}, osm=str(real_data("osm") / "munchen.osm.pbf"))
    plans = [routes.recommend(settings.change({"seed": seed})).results for seed in range(10)]
    assert sum(row["name"] == "Deutsches Museum" for plan in plans for row in plan) >= 8
