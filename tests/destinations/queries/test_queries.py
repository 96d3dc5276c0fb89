from itertools import combinations

import pytest

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.geography import distance_km
from recs_cli.destinations import CATEGORIES, Settings, places_for, recommend, search
from recs_cli.destinations.parsing.months import parse_months


def ask(*names, unlike=(), k=5, **values):
    own = ("passport", "near", "diverse", "method")
    overrides = {key if key in own else f"filters.{key}": value for key, value in values.items()}
    return recommend(Settings.load(overrides, k=k), names, unlike)


def column(report, key):
    return [row[key] for row in report.results]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("MALDIVES", "maldives"),
        ("Maldivs", "maldives"),
        ("krakow", "krakow-poland"),
        ("tromso", "tromso-norway"),
        ("Bombay", "mumbai-india"),
        ("Serengeti", "serengeti-national-park-tanzania"),
        ("Granada, Spain", "granada-spain"),
        ("granada,NI", "granada-nicaragua"),
        ("Granada Spain", "granada-spain"),
        ("Grenada, Andalusia", "granada-spain"),
        ("Washington, D.C.", "washington-d-c-united-states"),
        ("la-paz-mexico", "la-paz-mexico"),
    ],
)
def test_names_are_forgiving(typed, meant):
    assert ask(typed).query["id"] == meant


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Granada", '"Granada, Nicaragua"; "Granada, Spain"'),
        ("Paris, Japan", "Closest: Paris, France"),
        ("Parma, Spain", "Closest: Parma, Italy"),
        ("Leeds", "Nearest to Leeds, England, United Kingdom: York"),
        ("Chad", "no place in Chad"),
        ("qqqq", "No place is called"),
        ("", "No place is called"),
    ],
)
def test_a_name_that_is_not_one_place(typed, message):
    with pytest.raises(UsageError, match=message):
        ask(typed)


def test_a_real_town_is_never_taken_for_another(table):
    text = "name,type,lat,lon\nPalma,city,39.57,2.65\nSalento,city,4.64,-75.57\n"
    text += "New York,city,40.71,-74\nFlorence,city,43.77,11.25\nBarcelona,city,41.39,2.17\n"
    for settings in (table(text), table(text, {"catalogue.ignore": "lat,lon"})):
        for typed, closest in [("Parma", "Palma"), ("Salerno", "Salento"), ("York", "New York")]:
            with pytest.raises(
                UsageError, match=f"No place is called '{typed}'. Closest: {closest}"
            ):
                recommend(settings, [typed])
        for typed, meant in [("Firenze", "Florence"), ("Barcelnoa", "Barcelona")]:
            assert f"Took '{typed}' to mean {meant}." in recommend(settings, [typed]).notes


@pytest.mark.parametrize(
    ("typed", "key", "inside"),
    [("Iceland", "country_code", {"IS"}), ("Andalusia", "state", {"Andalusia"}),
     ("scandinavia", "country_code", {"DK", "NO", "SE"}), ("Patagonia", "name", {"El Chaltén"})],
)  # fmt: skip
def test_an_area_is_a_name_and_its_own_places_are_not_listed(typed, key, inside):
    report = ask(typed, k=9999)
    assert len(report.query["like"]) > 1
    assert not inside & set(column(report, key))


def test_likeness_goes_by_what_a_place_is():
    for name, shared in [
        ("Machu Picchu", {"historic", "mountain"}),
        ("Petra", {"historic", "desert"}),
    ]:
        has = [shared <= set(each.split(", ")) for each in column(ask(name), "categories")]
        assert has[0] and sum(has) >= 3


def test_near_takes_any_town_and_near_places_come_first():
    assert max(column(ask(near="Leeds"), "distance_km")) < 200
    assert max(column(ask(category="beach", month="jan", near="London"), "distance_km")) < 4500
    with pytest.raises(UsageError, match="No town is called 'Narnia'"):
        ask(near="Narnia")


def test_advisories_are_left_out_and_counted_or_else_flagged():
    report = ask("Samarkand", k=9999)
    assert not any(column(report, "advisory"))
    everything = recommend(Settings.load(k=9999, include_advisories=True), ["Samarkand"])
    flagged = [row["name"] for row in everything.results if row["advisory"]]
    assert "Isfahan" in flagged
    assert f"Left out {len(flagged)} places under a travel advisory" in " ".join(report.notes)
    for shown in (everything, search(Settings.load(), "Isfahan")):
        assert "advisory" in [each.key for each in shown.columns]
    assert "Isfahan is under a travel advisory" in " ".join(ask("Isfahan").notes)


def test_advisories_are_noted_only_where_they_changed_the_list():
    assert "advisory" not in " ".join(ask("Maldives").notes)
    everything = recommend(Settings.load(k=10, include_advisories=True), ["Samarkand"])
    assert any(column(everything, "advisory"))
    assert "under a travel advisory" in " ".join(ask("Samarkand", k=10).notes)


def test_a_tables_own_advisories(table):
    cells = ["", "none", "Level 2: increased caution", "Level 4: Do not travel", "yes", "hmm"]
    text = "".join(f"P{at},city,{cell}\n" for at, cell in enumerate(cells))
    report = recommend(table(f"name,type,travel advisory\n{text}"), ["P0"])
    assert column(report, "name") == ["P1", "P2", "P5"]
    assert "'hmm'" in " ".join(report.notes)


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ({}, False),
        ({"passport": "IN"}, True),
        ({"method": "paper"}, True),
        ({"visa_free": True}, True),
    ],
)
def test_the_visa_column_appears_when_it_is_asked_about(values, shown):
    report = ask("Paris", **values)
    assert ("visa" in [each.key for each in report.columns]) == bool(report.caption) == shown
    assert all(row["visa"] and row["passport"] == "IN" for row in report.results)


def test_like_begets_like():
    for name, category in [
        ("Maldives", "beach"),
        ("Serengeti", "wildlife"),
        ("Zermatt", "mountain"),
    ]:
        assert all(category in why for why in column(ask(name), "why"))


def test_several_names_and_unlike():
    both = ask("Kyoto", "Rome", k=500)
    assert not {"Kyoto", "Rome"} & set(column(both, "name"))
    assert both.results == ask("Rome", "Kyoto", k=500).results
    plain, steered = column(ask("Bali", k=30), "name"), ask("Bali", unlike=["Phuket"], k=30)
    assert "Phuket" in plain
    assert "Phuket" not in column(steered, "name")
    assert column(steered, "name").index("Siargao") <= plain.index("Siargao")
    with pytest.raises(UsageError, match="in both"):
        ask("Mumbai", unlike=["Bombay"])


@pytest.mark.parametrize(
    ("filters", "holds"),
    [
        ({"month": "nov-jan"}, lambda row: parse_months(row["best_months"]) & 0b110000000001),
        ({"max_budget": 30}, lambda row: row["budget"] <= 30),
        ({"min_budget": 200}, lambda row: row["budget"] >= 200),
        (
            {"category": ["Beaches", "food"]},
            lambda r: {"beach", "food"} <= set(r["categories"].split(", ")),
        ),
        ({"continent": "the americas"}, lambda row: row["continent"].endswith("America")),
        ({"country": ["NA", "norway"]}, lambda row: row["country_code"] in ("NA", "NO")),
        ({"country": ["Spain, Italy"]}, lambda row: row["country_code"] in ("ES", "IT")),
        ({"country": "Scotland"}, lambda row: row["state"] == "Scotland"),
        ({"language": "spanish"}, lambda row: "Spanish" in row["language"]),
        ({"visa_free": True}, lambda row: row["visa"] in ("visa-free", "own country")),
        ({"visa": "on-arrival,eta"}, lambda row: row["visa"] in ("on arrival", "ETA")),
        (
            {"max_distance": 600},
            lambda r: distance_km(48.86, 2.35, r["latitude"], r["longitude"]) <= 600,
        ),
    ],
)
def test_a_filter_keeps_exactly_the_places_that_pass_in_the_same_order(filters, holds):
    expected = [row["id"] for row in ask("Paris", k=9999).results if holds(row)]
    assert column(ask("Paris", k=9999, **filters), "id") == expected != []


def test_a_season_is_the_places_own():
    found = set(column(ask(month="summer", k=9999), "name"))
    assert {"Torres del Paine", "Oslo"} <= found
    assert "Dubai" not in found


@pytest.mark.parametrize(
    "filters",
    [{"month": "13"}, {"category": "beeech"}, {"continent": "atlantis"}, {"country": "Narnia"},
     {"visa": "stamp"}, {"max_distance": 5}, {"near": "95,10"}, {"method": "magic"}],
)  # fmt: skip
def test_a_value_that_means_nothing_is_a_usage_error(filters):
    with pytest.raises(UsageError):
        ask(**filters)


def test_an_empty_list_names_the_filter_to_loosen():
    report = ask(category="skiing", continent="europe", max_budget=20)
    assert report.results == []
    assert "Loosen --max-budget (" in report.notes[-1]
    assert "from 48 a day" in report.notes[-1]
    assert "more than one" in ask(country="Peru", continent="asia", max_budget=1).notes[-1]


def test_near_brings_the_list_closer():
    def km(report):
        return sum(
            distance_km(35.68, 139.76, r["latitude"], r["longitude"]) for r in report.results
        )

    assert km(ask("Paris", near="Tokyo")) < km(ask("Paris")) / 5
    assert ask(near="Tokyo", k=1).results[0]["distance_km"] < 300
    assert ask(near="35.68,139.76", max_distance=10).results[0]["name"] == "Tokyo"


def test_diverse_leaves_the_one_coast():
    assert len(set(column(ask("Naxos"), "country"))) < 5
    rows = ask("Naxos", diverse=True).results
    assert len({row["country"] for row in rows}) == 5
    spots = [(row["latitude"], row["longitude"]) for row in rows]
    assert min(distance_km(*a, *b) for a, b in combinations(spots, 2)) > 300


def test_each_kind_of_visa_is_kept_apart(passports):
    report = ask("Oslo", passport="NA", k=9999)
    visas = {row["country_code"]: row["visa"] for row in report.results}
    assert [visas[code] for code in ["NA", "ZA", "MV", "KE", "IN", "NO", "FR", "GL"]] == [
        "own country", "visa-free", "on arrival", "ETA", "e-visa", "required", "no admission",
        "unknown",
    ]  # fmt: skip
    assert "NA (Namibia) as of 2026-02-17" in report.caption
    free = ask("Oslo", passport="Norway", visa_free=True, k=9999)
    assert set(column(free, "country_code")) == {"NO", "ZA"}
    with pytest.raises(UsageError, match="no passport of Greenland"):
        ask("Oslo", passport="GL")


def test_naming_a_passport_favours_easy_entry():
    def required(**values):
        return column(ask("Tulum", k=20, **values), "visa").count("required")

    assert required(passport="IN") < required()


def test_search_by_name_country_and_category():
    settings = Settings.load(k=50)
    assert column(search(settings, "granada"), "id")[:2] == ["granada-spain", "granada-nicaragua"]
    assert column(search(settings, "Italy"), "renown")[:5] == [5] * 5
    assert all("island" in each for each in column(search(settings, "island"), "categories")[30:])
    assert "Mount Etna" in column(search(settings, "volcano"), "name")[:10]
    assert set(column(search(settings, "japan"), "country")) == {"Japan"}
    assert all("skiing" in each for each in column(search(settings, "skiing"), "categories"))
    assert search(settings, "qqqq").results == []


@pytest.mark.parametrize("category", CATEGORIES)
def test_places_for_one_category(category):
    assert column(places_for({category: 1}, Settings.load()), "picked_for") == [category] * 5


def test_places_for_a_mix_cover_it_and_skip_where_one_has_been():
    mix = {"wildlife": 0.6, "art": 0.4, "beach": 0}
    report = places_for(mix, Settings.load())
    assert {each.split(", ")[0] for each in column(report, "picked_for")} == {"wildlife", "art"}
    first = report.results[0]
    again = places_for(mix, Settings.load(), [(first["latitude"] + 0.3, first["longitude"])])
    assert first["id"] not in column(again, "id")
    with pytest.raises(UsageError):
        places_for({"beach": 0}, Settings.load())


@pytest.mark.parametrize("diverse", [False, True])
def test_a_shorter_list_for_a_mix_is_the_start_of_a_longer_one(diverse):
    mix = {"beach": 0.5, "food": 0.3, "city": 0.2}
    one, three, ten = (
        places_for(mix, Settings.load(k=k, diverse=diverse)).results for k in (1, 3, 10)
    )
    assert (one, three) == (ten[:1], ten[:3])
    assert one[0]["similarity"] == max(row["similarity"] for row in ten)


@pytest.mark.parametrize(("region", "country"), [("Andes", "peru"), ("Himalayas", "nepal")])
def test_a_mountain_range_works_as_a_name(region, country):
    assert any(id_.endswith(country) for id_ in recommend(Settings.load(), [region]).query["like"])


def test_search_finds_part_of_a_name_and_owns_up_to_a_guess():
    found = [row["name"] for row in search(Settings.load(), "york").results]
    assert found[:2] == ["York", "New York City"]
    assert "closest names" in " ".join(search(Settings.load(), "Lisbxxn").notes)


def test_near_an_area_starts_from_one_of_its_places_that_has_coordinates(table):
    text = "name,type,country,lat,lon\nAlba,city,Italy,,\nBra,city,Italy,44.7,7.9\n"
    report = recommend(table(text, near="Italy"))
    assert "Distances are from Bra, Italy." in report.notes
