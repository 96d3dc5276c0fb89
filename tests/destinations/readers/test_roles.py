"""Columns found by their words and values, and rows that only look like one place."""

import pytest

from recs_cli.core.geo.countries import countries, find_countries, find_country
from recs_cli.destinations import recommend
from recs_cli.destinations.data.loading import load_catalogue


@pytest.mark.parametrize(
    "header",
    [
        "name_fr,name_en,states_name_en,category_en",
        "Name (French),Name (English),Country (English),Type",
        "name:fr,name:en,host_countries,site_category",
        "local_label,monumentName,destination_country,venueCategory",
    ],
)
def test_headers_with_a_language_or_a_prefix(table, places, header):
    rows, _ = places(table(f"{header}\nPalais Rouge,Red Palace,Spain,palace\n"))
    assert rows["Red Palace"]["country_code"] == "ES"


@pytest.mark.parametrize("header", ["City", "Town", "district", "Address", "Location", "Island"])
def test_namesakes_in_different_towns_are_two_places(table, header):
    text = f"Name,State,{header},Type\nRoyal Palace,N,Alton,palace\nRoyal Palace,N,Brigg,palace\n"
    assert load_catalogue(table(text)).canonical.tolist() == [0, 1]
    twice = text.replace("Brigg,palace", "alton,castle")
    assert load_catalogue(table(twice)).canonical.tolist() == [0, 0]


def test_namesakes_an_hour_apart_are_two_places(table):
    text = "name,lat,lon,type\nOld Fort,48.2,16.4,fort\nOld Fort,48.6,16.4,fort\n"
    assert load_catalogue(table(text)).canonical.tolist() == [0, 1]


@pytest.mark.parametrize(
    "rows",
    [
        "East Palace,37.579,126.991,\nShrine,37.574,126.994,\n",
        "East Palace,37.5790,126.991,A residence\nShrine,37.5795,126.991,Halls for rites\n",
        "East Palace,37.5,127,\nShrine,37.5,127,\nTower,37.5,127,\n",
    ],
    ids=["near", "next door", "all at the town's centre"],
)
def test_neighbours_are_not_one_place(table, rows):
    lines = (rows + "Volcano,33.3,126.5,\n").replace("\n", ",cultural\n")
    text = "name,lat,lon,about,category\n" + lines
    assert len(recommend(table(text), ["Volcano"]).results) == rows.count("\n")


@pytest.mark.parametrize(
    ("cell", "codes"),
    [
        ("fr,es", "FR ES"),
        ("FRA | ESP", "FR ES"),
        ("France; Spain", "FR ES"),
        ("France and Spain", "FR ES"),
        ("Zambia/Zimbabwe", "ZM ZW"),
        ("['France', 'Spain']", "FR ES"),
        ("Bosnia and Herzegovina,Croatia", "BA HR"),
        ("Trinidad & Tobago", "TT"),
        ("Georgia, USA", "US"),
        ("Denver, CO", ""),
        ("CA, USA", "US"),
    ],
)
def test_a_cell_may_name_several_countries(cell, codes):
    assert [countries()[at].code for at in find_countries(cell)] == codes.split()


@pytest.mark.parametrize("header", ["iso_code", "countries"])
def test_a_place_on_a_border_lies_in_both_countries(table, header):
    catalogue = load_catalogue(table(f'name,{header},type\nA,"fr,es",peak\nB,fr,city\nC,es,city\n'))
    assert catalogue.lies_in(find_country("France")).tolist() == [True, True, False]
    assert catalogue.lies_in(find_country("Spain")).tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("header", "cells", "columns", "daily"),
    [
        ("Budget", "1500 2400", {}, None),
        ("Estimated cost", "$900 $1800", {}, None),
        ("Budget", "1500 2400", {"budget": "Budget"}, 1500),
        ("Daily budget", "1500 2400", {}, 1500),
        ("Budget (INR)", "1500 2400", {}, 1500),
        ("Budget", "1400/week 2100/week", {}, 200),
        ("Budget", "60 900", {}, 60),
    ],
)
def test_a_bare_budget_is_daily_only_if_it_can_be(table, places, header, cells, columns, daily):
    first, second = cells.split()
    text = f"name,type,{header}\nA,city,{first}\nB,city,{second}\n"
    rows, notes = places(table(text, columns=columns))
    assert rows["A"]["budget"] == daily
    assert ("too much for a day" in notes) == (daily is None)


@pytest.mark.parametrize(
    ("headers", "cells", "note"),
    [
        ("type,daily budget,best months,rating", "beach,40,May,4", ""),
        ("type,Cost of Living,best months", "beach,40,May", "read 'Cost of Living' as budget"),
        ("type,min budget,max budget,months", "beach,40,90,May", "read 'min budget' as budget"),
        ("vibe,budget,months", "beach,40,May", "read 'vibe' as categories"),
        ("type,outlay,months", "beach,40,May", "found no budget, and did not use 'outlay'"),
    ],
)
def test_only_a_choice_of_column_that_could_be_wrong_gets_a_note(table, headers, cells, note):
    catalogue = load_catalogue(table(f"name,{headers}\nAlba,{cells}\nBrig,{cells}\n"))
    expected = [f"places.csv: {note} (--set columns.ROLE=HEADER)."] if note else []
    assert catalogue.notes == expected


def test_a_column_that_the_user_names_is_no_guess_and_the_rest_are_in_the_data(table):
    text = "name,vibe,budget,months,rating\nAlba,beach,40,May,4\n"
    catalogue = load_catalogue(table(text, {"columns.categories": "vibe"}))
    assert catalogue.notes == []
    assert catalogue.data["columns"]["categories"] == "vibe"
    assert catalogue.data["unused_columns"] == ["rating"]


def test_whether_spaces_part_categories_does_not_depend_on_the_order_of_the_rows(table):
    lines = [f"A{at},beach food w{at}" for at in range(210)]
    lines += [f"B{at},harbour w{at}" for at in range(400)]
    labels = [
        list(load_catalogue(table("\n".join(["name,type", *rows]), name=name)).labels)
        for name, rows in (("a.csv", lines), ("b.csv", lines[::-1]))
    ]
    assert labels[0] == labels[1]
