"""Other people's tables: each kind of spelling, and each way that a file can be wrong."""

import csv
import io
import json
import zipfile

import pandas as pd
import pytest

from recs_cli.core.errors import DataError, UsageError
from recs_cli.destinations import Settings, recommend
from recs_cli.destinations.data.loading import load_catalogue
from recs_cli.destinations.data.months import NAMES

CLEAN = """name,country,categories,budget,best months,lat,lon
Málaga,Spain,"beach, art",62.5,Apr-Jun,36.72,-4.42
Liège,Belgium,"city, food",70,May-Sep,50.63,5.57
Swakopmund,Namibia,"desert, beach",1200,Oct-Apr,-22.68,14.53
Malmö,Sweden,"city, art",90,Jun-Aug,55.6,13
"""


def rewritten(separator, change):
    out = io.StringIO()
    rows = csv.reader(io.StringIO(CLEAN))
    csv.writer(out, delimiter=separator).writerows([change(cell) for cell in row] for row in rows)
    return out.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        rewritten(";", lambda cell: cell.replace(".", ",")),
        rewritten("\t", str).encode("utf-16"),
        rewritten(",", " {} ".format).encode("utf-8-sig"),
        "My trips,,,\n\n" + CLEAN.replace("\nLi", "\n,,,,,,\nLi"),
        CLEAN.replace("name,country", "NAME,Country").replace(",1200,", ',"1,200",'),
        CLEAN + "Total,,,1422.5,,,\n",
        CLEAN + CLEAN.splitlines()[1],
        CLEAN.replace("-22.68,14.53", "22.68° S,14.53° E"),
    ],
    ids=range(8),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(table, places, content):
    assert places(table(content, name="other.csv"))[0] == places(table(CLEAN))[0]


def test_a_code_page_can_be_named(table, places):
    assert places(table(CLEAN.encode("cp850"), encoding="cp850"))[0] == places(table(CLEAN))[0]


def test_na_among_names_of_countries_is_a_blank(table, places):
    rows, _ = places(table("name,country,type\nA,NA,beach\nB,Norway,city\n"))
    assert (rows["A"]["country"], rows["A"]["visa"]) == (None, "unknown")


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "zip"])
def test_other_formats(table, places, tmp_path, ending):
    frame, path = pd.read_csv(io.StringIO(CLEAN)), tmp_path / f"places.{ending}"
    if ending == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("inner/places.csv", CLEAN)
            archive.writestr("README.md", "About")
    else:
        (frame.to_excel if ending == "xlsx" else frame.to_parquet)(path, index=False)
    assert places(Settings.load(data=str(path)))[0] == places(table(CLEAN))[0]


def test_the_papers_own_columns(table, places):
    rows, notes = places(
        table(
            "Index,Destination,Category,Min Budget(Per Day in $),Best Months,State/Country,"
            "Continent,Language,Visa\n"
            "0,Mumbai,Historical Beaches,30,Nov-Feb,Maharashtra,Asia,Marathi,No\n"
            '1,San Francisco,Commercial,135,Sep-Nov,"California, USA",North America,English,Yes\n'
        )
    )
    assert (rows["Mumbai"]["visa"], rows["San Francisco"]["visa"]) == ("visa-free", "required")
    assert rows["San Francisco"]["budget_text"] == "$135"
    assert rows["San Francisco"]["country_code"] == "US"
    assert rows["Mumbai"]["id"] == "mumbai-maharashtra"
    assert rows["Mumbai"]["budget"] == 30
    assert "columns.ROLE" not in notes  # nothing was guessed


def test_times_of_day_are_not_months_even_when_most_say_all(table, places):
    times = ["All", "All", "All", "Anytime", "Evening", "Morning"]
    lines = "".join(f"P{at},Fort,{time},Yes,4.5\n" for at, time in enumerate(times))
    settings = table("Name,Type,Best Time to visit,DSLR Allowed,Google review rating\n" + lines)
    rows, notes = places(settings)
    assert {(row["best_months"], row["categories"]) for row in rows.values()} == {(None, "fort")}
    assert "'Best Time to visit' was not used for months" in notes
    with pytest.raises(UsageError, match="--month needs a column"):
        recommend(settings.change({"filters.month": "dec"}))


def test_of_columns_that_look_alike_the_right_one_serves(table, places):
    header = "city,max_budget,budget,rainy months,Best time (days),best_month_start,best_month_end"
    rows, _ = places(table(f"{header}\nA,50,30,4,3,Nov,Mar\nB,90,40,3,5,5,9\n"))
    assert [(row["budget"], row["best_months"]) for row in rows.values()] == [
        (30, "Nov-Mar"),
        (40, "May-Sep"),
    ]


def test_seasons_by_latitude_or_else_by_country(table, places):
    rows, _ = places(
        table(
            "place,country,season,lat,lon\nA,Chile,Summer,,\nB,Norway,Summer,,\n"
            "C,Brazil,Summer,2.8,-60.7\n"
        )
    )
    assert [rows[name]["best_months"] for name in "ABC"] == ["Dec-Feb", "Jun-Aug", "Jun-Aug"]


WARM_SUMMER = [2, 3, 7, 11, 15, 19, 22, 21, 17, 12, 7, 3]


@pytest.mark.parametrize(
    "cells",
    [
        {"avg_temp": json.dumps({str(m + 1): {"avg": t} for m, t in enumerate(WARM_SUMMER)})},
        {
            "temps": str(
                {
                    name: {"min": t - 4, "max": t + 4}
                    for name, t in zip(NAMES, WARM_SUMMER, strict=True)
                }
            )
        },
        {"Monthly temperatures": "; ".join(f"{t},0" for t in WARM_SUMMER)},
        dict(zip(NAMES, WARM_SUMMER, strict=True)),
        {f"temp_{m + 1}_f": t * 1.8 + 32.1 for m, t in enumerate(WARM_SUMMER)},
        {name: "x" * (5 <= m <= 8) for m, name in enumerate(NAMES)},
        {name: 5 if 5 <= m <= 8 else 2 for m, name in enumerate(NAMES)},
    ],
    ids=["json", "python", "list", "columns", "fahrenheit", "ticks", "grades"],
)
def test_months_from_temperatures_or_a_column_each(table, places, cells):
    rows, _ = places(table(pd.DataFrame([{"city": "A", **cells}]).to_csv(index=False)))
    assert (rows["A"]["best_months"], rows["A"]["categories"]) == ("Jun-Sep", None)


def test_spaces_part_categories_only_where_the_words_are_categories(table, places):
    spaced = (
        "name,category\nGoa,Beaches Nightlife\nMumbai,Historical Beaches\nMale,Beaches Luxury\n"
    )
    assert places(table(spaced))[0]["Male"]["categories"] == "luxury, beaches"
    phrases = "name,category\nBar,Coastal Town\nRuaha,National Park\nNice,Coastal City\n"
    assert places(table(phrases))[0]["Nice"]["categories"] == "coastal city"


def test_rainfall_is_not_temperature(table, places):
    rain = {f"rain_{name}": 20 + at for at, name in enumerate(NAMES)}
    rows, _ = places(table(pd.DataFrame([{"city": "A", "type": "beach", **rain}]).to_csv()))
    assert (rows["A"]["best_months"], rows["A"]["categories"]) == (None, "beach")


@pytest.mark.parametrize(
    "text",
    [
        'name,tags\nA,"Beaches, food (steak, wine)"\nB,hiking\n',
        "name,tags\nA,\"['beaches', 'food']\"\nB,['hiking']\n",
        "name,activities\nA,beaches|food\nB,hiking\n",
        'name,category\nA,"beaches:5, food (4), hiking:1"\nB,hiking:5\n',
        "name,beaches,food,hiking\nA,x,xx,\nB,,,X\n",
        "name,is_beaches,has_food,hiking\nA,TRUE,yes,no\nB,false,0,1\n",
        "name,beaches,food,hiking,safety\nA,5,4,2,5\nB,1,3,5,5\n",
        "name,beaches_score,food_score,hiking_score\nA,90,75,10\nB,5,20,99\n",
        "name,beaches,food,hiking,skiing\nA,5,4,1,1\nB,1,2,5,1\n",
        "name,category 1,category 2\nA,beaches,food\nB,hiking,\n",
    ],
)
def test_categories_as_lists_ticks_or_scores(table, places, text):
    rows, _ = places(table(text))
    assert set(rows["A"]["categories"].split(", ")) == {"beaches", "food"}
    assert rows["B"]["categories"] == "hiking"
    found = recommend(table(text, {"filters.category": "beach"})).results
    assert [row["name"] for row in found] == ["A"]


@pytest.mark.parametrize(
    ("header", "cells", "budgets", "note"),
    [
        ("cost", ["$52", "$1,200", "NA", "Varies"], [52, 1200, None, None], "'Varies'"),
        ("Cost of Living", ["Low", "Medium-high", "Luxury"], [35, 110, 160], "Luxury 160"),
        ("price_level", ["1", "2", "3"], [35, 75, 160], "levels stand for"),
        ("Cost (1-10)", ["2", "5", "10"], [64, 160, 320], "levels stand for"),
        ("cost per week (EUR)", ["700", "70"], [100, 10], "in EUR"),
        ("daily cost", ["$50", "$60", "₹4000"], [50, 60, None], "'₹4000'"),
        ("flight cost", ["$500", "$600"], [None, None], "did not use 'flight cost'"),
    ],
)
def test_budget_columns(table, places, header, cells, budgets, note):
    frame = pd.DataFrame({"name": list("ABCD")[: len(cells)], "type": "beach", header: cells})
    rows, notes = places(table(frame.to_csv(index=False)))
    assert [row["budget"] for row in rows.values()] == budgets
    assert note in notes


@pytest.mark.parametrize(
    ("header", "cells", "rules"),
    [
        ("Visa required", ["Yes", "no", ""], ["required", "visa-free", "unknown"]),
        ("visa_free", ["TRUE", "0", "90"], ["visa-free", "required", "visa-free"]),
        ("Visa on arrival", ["yes", "yes", "no"], ["on arrival", "on arrival", "unknown"]),
        ("Visa", ["eVisa", "No visa needed", "not visa-free"], ["e-visa", "visa-free", "unknown"]),
        ("Visa ($)", ["25", "80", "50"], ["unknown"] * 3),
    ],
)
def test_a_tables_own_visas(table, places, header, cells, rules):
    frame = pd.DataFrame({"name": list("ABC"), "type": "beach", header: cells})
    assert [row["visa"] for row in places(table(frame.to_csv()))[0].values()] == rules


def test_columns_can_be_named_or_ignored(table, places):
    text = "Ort,Art,cost,budget\nWien,city,90,60\n"
    chosen = {"columns.name": "Ort", "columns.categories": "Art"}
    assert places(table(text, chosen))[0]["Wien"]["budget"] == 60
    assert places(table(text, chosen | {"columns.budget": "cost"}))[0]["Wien"]["budget"] == 90
    assert places(table(text, chosen | {"catalogue.ignore": "budget"}))[0]["Wien"]["budget"] == 90


def test_ids_are_the_files_own_and_na_is_namibia(table, places):
    rows, _ = places(table("id,name,country,type\n007,A,NA,beach\nNA,B,NO,city\n,C,N/A,city\n"))
    assert [(rows[n]["id"], rows[n]["country_code"]) for n in "AB"] == [("007", "NA"), ("NA", "NO")]
    assert (rows["C"]["id"], rows["C"]["country"], rows["C"]["visa"]) == ("c", None, "unknown")


def test_namesakes_in_one_country_stay_apart_whatever_the_order(table):
    lines = ["Portland,USA,Oregon,food", "Portland,USA,Maine,beach", "Bend,USA,Oregon,food"]
    one, other = (
        table("\n".join(["name,country,state,type", *rows]), name=f"{len(rows[0])}.csv")
        for rows in (lines, lines[::-1])
    )
    assert list(load_catalogue(one).ids) == list(load_catalogue(other).ids)
    with pytest.raises(UsageError, match="Portland, Maine"):
        recommend(one, ["Portland"])
    assert [row["state"] for row in recommend(one, ["Portland, Oregon"]).results] == [
        "Oregon",
        "Maine",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "name,country,type,lat,lon\nUluru,AU,desert,-25.344,131.036\n"
        "Ayers Rock,AU,desert,-25.345,131.037\n",
        "name,country,type\nUluru,Australia,desert\nULURU National Park,AUS,nature\n",
        "name,country,type,aka\nUluru,AU,desert,Ayers Rock\nAyers Rock,AU,desert,\n",
        "name,country,type,about\nUluru,AU,desert,A red monolith that glows at dusk in the desert\n"
        "Ayers Rock,AU,desert,A red monolith that glows at dusk in the desert\n",
    ],
    ids=["position", "name", "alias", "description"],
)
@pytest.mark.parametrize("method", ["cosine", "paper"])
def test_a_place_that_is_there_twice(table, text, method):
    settings = table(text + "Petra,JO,desert\nOslo,NO,city\n", method=method)
    assert [row["name"] for row in recommend(settings, ["Uluru"]).results] == ["Petra", "Oslo"]
    assert len(recommend(settings, ["Petra"]).results) == 2


def test_neighbours_in_a_table_of_sights_are_not_duplicates(table):
    names = ["Albertina", "Belvedere", "Leopold", "Mumok", "Secession", "Hofburg"]
    lines = "".join(f"{name},museum,48.20{at},16.36\n" for at, name in enumerate(names))
    assert len(recommend(table("name,type,lat,lon\n" + lines), ["Mumok"]).results) == 5


def test_impossible_positions_are_dropped_and_said(table, places):
    text = 'name,type,coordinates\nA,x,"48.2, 16.4"\nB,city,"0, 0"\nC,city,"148, 16"\nD,city,inf\n'
    rows, notes = places(table(text))
    assert [row["longitude"] for row in rows.values()] == [16.4, None, None, None]
    assert "3 cells of 'coordinates'" in notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("name,type\n", "no rows"),
        ("a,b\n1,2\n", "columns.name=HEADER"),
        ("name,type\n,beach\n", "has no names"),
        ("name,population\nOslo,700000\n", "nothing to compare"),
        ("id,name,type\n1,A,beach\n1,B,city\n", "line 3.*also that of another place, on line 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(table, text, message):
    with pytest.raises(DataError, match=message):
        load_catalogue(table(text))


def test_one_place_alone_gives_an_empty_list(table):
    report = recommend(table("name,type\nOslo,city\n"), ["Oslo"])
    assert report.results == []
    assert "no other place" in report.notes[-1]


def test_a_file_changed_at_once_is_read_again(table, places):
    assert places(table("name,cost\nA,$10\n"))[0]["A"]["budget"] == 10
    assert places(table("name,cost\nA,$20\n"))[0]["A"]["budget"] == 20
