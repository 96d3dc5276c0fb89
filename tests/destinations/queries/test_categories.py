"""Phrases given to --category, and the seasons of activities."""

import pytest

from recs_cli.destinations import Settings, recommend
from recs_cli.destinations.data.months import format_months
from recs_cli.destinations.parsing.activities import parse_activities


def listed(category, month=(), k=9999):
    return recommend(Settings.load({"filters.category": category, "filters.month": month}, k=k))


def test_skiing_in_july_is_in_the_south():
    rows = listed("skiing", "jul").results
    assert {"Bariloche", "Queenstown"} <= {row["name"] for row in rows[:6]}
    assert all(row["latitude"] < 0 for row in rows[:10])
    assert not {"Aspen", "Bansko"} & {row["name"] for row in rows}


def test_northern_lights_need_dark_nights():
    assert listed("northern lights", "jul").results == []
    assert min(row["latitude"] for row in listed("northern lights", "jan", 10).results) > 58


@pytest.mark.parametrize(
    ("phrase", "holds"),
    [
        ("volcano", lambda row: "volcano" in f"{row['name']} {row['description']}".lower()),
        ("hot springs", lambda row: "hot spring" in row["why"].lower().replace("-", " ")),
        ("christmas market", lambda row: "christmas markets" in row["seasons"]),
        (
            "desert ruins",
            lambda row: "desert" in row["categories"] and "ruin" in row["why"].lower(),
        ),
        (
            "beach without nightlife",
            lambda row: "beach" in row["categories"] and "entertainment" not in row["categories"],
        ),
    ],
)
def test_a_phrase_gives_what_was_asked(phrase, holds):
    rows = listed(phrase).results
    assert len(rows) >= 5
    assert [row["name"] for row in rows if not holds(row)] == []


def test_a_phrase_is_found_in_names_too():
    assert "Zion National Park" in {row["name"] for row in listed("national parks").results}


def test_a_phrase_is_never_rewritten_in_silence(table):
    settings = table("name,type\nA,mountain\nB,entertainment\n")
    for phrase, note in [("volcano", "wider mountain stood in"), ("nightlife", "entertainment")]:
        report = recommend(settings.change({"filters.category": phrase}))
        assert len(report.results) == 1
        assert note in " ".join(report.notes)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (
            "skiing (Dec-Mar); Northern Lights (Sep, Oct)",
            {"skiing": "Dec-Mar", "aurora": "Sep-Oct"},
        ),
        ("beach, truffle hunting (Oct-Nov), food (5)", {"truffle hunting": "Oct-Nov"}),
        ("ski: Dec, Jan; hiking Jun-Sep", {"skiing": "Dec-Jan", "trekking": "Jun-Sep"}),
        ("Winter (Dec-Mar) for skiing, Summer (Jun-Sep)", {"skiing": "Dec-Mar"}),
        ("May, Jun, Nov, Dec (Christmas markets)", {"christmas markets": "Nov-Dec"}),
        (
            "autumn colour (Oct); diving (year-round)",
            {"autumn colour": "Oct", "diving": "Year-round"},
        ),
        ("Spring (Apr-May), dry season (Nov), monsoon (Jul), no skiing (Aug)", {}),
    ],
)
def test_seasons_as_people_write_them(cell, expected):
    assert {name: format_months(bits) for name, bits in parse_activities(cell).items()} == expected


@pytest.mark.parametrize(
    "text",
    [
        'name,type,best months\nA,"skiing (Dec-Mar), hiking",Jun-Sep\nB,skiing (Jul-Aug),Jan\n',
        'name,type,best months,seasons\nA,"skiing, hiking",Jun-Sep,ski (Dec-Mar)\n'
        "B,skiing,Jan,ski (Jul-Aug)\n",
        'name,type,best months\nA,"skiing, hiking","Dec-Mar for skiing, Jun-Sep"\nB,skiing,Jul\n',
        "name,lat,lon,seasons\nA,47,11,skiing (winter); hiking (summer)\nB,-41,-71,skiing (Jul)\n",
    ],
)
def test_a_season_belongs_to_its_activity_in_a_users_table(table, text):
    def names(category, month):
        settings = table(text, {"filters.category": category, "filters.month": month})
        return [row["name"] for row in recommend(settings).results]

    assert (names("skiing", "jul"), names("skiing", "jan")) == (["B"], ["A"])
    assert names("hiking", "jul") == ["A"]


def test_skiing_without_a_season_of_its_own_is_in_the_local_winter(table):
    text = (
        "name,country,type,best months\nA,Canada,skiing,Jun-Sep\nB,Chile,skiing,Dec-Feb\n"
        'C,New Zealand,adventure,"Jan, Jul (skiing)"\n'
    )
    for month, expected in [("jan", {"A"}), ("jul", {"B", "C"})]:
        settings = table(text, {"filters.category": "skiing", "filters.month": month})
        assert {row["name"] for row in recommend(settings).results} == expected


def test_southern_lights_are_in_the_south():
    rows = listed("southern lights", "jun").results
    assert rows
    assert all(row["latitude"] < -40 for row in rows)


def test_a_phrase_is_found_in_other_words_too():
    report = listed("street food")
    assert {"Bangkok", "George Town", "Marrakesh"} <= {row["name"] for row in report.results}
    assert all("food" in row["categories"] for row in report.results)
    assert "stalls" in " ".join(report.notes)
