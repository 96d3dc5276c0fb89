"""Wishes in plain words."""

import math
import re

import numpy as np
import pytest

from recs_cli.core.errors import UsageError
from recs_cli.destinations import Settings, recommend
from recs_cli.destinations.data.loading import load_catalogue
from recs_cli.destinations.data.passages import passages
from recs_cli.destinations.data.words import stems
from recs_cli.destinations.parsing.wishes import parse_wish
from recs_cli.destinations.readers.words import load_words
from recs_cli.networks import text as encoder

TABLE = """name,description
Alba,Truffles and red wine among hazelnut groves.
Bray,Clubs and bars stay open until dawn beside a sandy beach.
Cove,An empty sandy beach below dunes and pine woods.
Dale,Chairlifts and powder snow above a chalet village.
"""


def wish(text, *names, unlike=(), **overrides):
    settings = Settings.load({key.replace("__", "."): value for key, value in overrides.items()})
    return recommend(settings, names, unlike, about=text)


def names(report):
    return [row["name"] for row in report.results]


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("beach without nightlife", "beach", ["nightlife"]),
        ("beach without clubs, bars or casinos", "beach", ["clubs", "bars", "casinos"]),
        ("old town, not too touristy, with good food", "old town, with good food", ["touristy"]),
        ("no crowds and sandy beaches", "and sandy beaches", ["crowds"]),
        ("a non-touristy village", "a village", ["touristy"]),
        ("islands away from the crowds in May", "islands in May", ["crowds"]),
        ("lakes but I don't want rain", "lakes", ["rain"]),
        ("canals, not in Italy", "canals", ["in Italy"]),
        ("not far from Notre-Dame for a few days", "not far from Notre-Dame for a few days", []),
    ],
)
def test_what_is_not_wanted(text, wanted, unwanted):
    assert parse_wish(text) == (wanted, unwanted)


def test_every_part_of_a_wish_counts_and_the_reason_quotes_the_text():
    for row in wish("quiet island with good diving").results:
        assert {"island", "diving"} <= set(row["categories"].split(", "))
        assert row["crowds"] <= 2
        assert re.match('"…?(.*?)…?"', row["why"])[1] in row["description"]


def test_a_users_table_is_matched_by_meaning_with_no_word_in_common(table):
    report = recommend(table(TABLE), about="snowboarding")
    assert names(report)[0] == "Dale"
    assert report.results[0]["why"] == '"Chairlifts and powder snow above a chalet village."'


def test_without_turns_the_order_round(table):
    assert names(recommend(table(TABLE), about="beach with nightclubs"))[0] == "Bray"
    assert names(recommend(table(TABLE), about="beach without nightclubs"))[0] == "Cove"
    rows = wish("beach without nightlife", k=50).results
    assert not any("entertainment" in row["categories"] for row in rows)


def test_a_wish_goes_with_names_and_filters():
    report = wish("street food", "Kyoto", unlike=["Rome"], filters__max_budget=40, k=8)
    assert all(row["budget"] <= 40 and "food" in row["categories"] for row in report.results)
    assert names(report) != names(wish("street food", filters__max_budget=40, k=8))


def test_months_and_areas_in_a_wish_are_conditions():
    assert all(row["latitude"] < 0 for row in wish("skiing in August").results)
    assert wish("northern lights", filters__month="jul").results == []
    rows = wish("ruins in Peru or Mexico", k=30).results
    assert {row["country"] for row in rows} == {"Peru", "Mexico"}
    assert "Italy" not in {row["country"] for row in wish("canals, not in Italy", k=99).results}
    assert wish("wine near Lyon").results[0]["distance_km"] < 300


def test_a_long_text_is_taken_by_paragraph(table):
    filler = "Buses leave from the main station every hour and tickets are sold on board.\n" * 6
    hidden = "Puffins and gannets nest in their thousands on the cliffs north of the harbour."
    cells = {"A": filler * 3, "B": f"{filler}Birds\n{hidden}\n{filler * 2}", "C": filler * 4}
    text = "name,description\n" + "".join(f'{name},"{cell}"\n' for name, cell in cells.items())
    first = recommend(table(text), about="seabird colonies").results[0]
    assert (first["name"], first["why"]) == ("B", f'"{hidden}"')
    assert [len(part.split()) for part in passages("word " * 400, 8)] == [160, 160, 80]


def test_a_large_table_is_read_only_where_it_fits_best(table):
    report = recommend(table(TABLE, {"wishes.most_places": 2}), about="empty beach")
    assert names(report)[:2] == ["Cove", "Bray"]
    assert "Only the 2 places" in " ".join(report.notes)


def test_nonsense_is_said_to_fit_nothing(table):
    for text, note in [
        ("tax return", "No text comes"),
        ("寺", "English"),
        ("the best", "nothing in"),
    ]:
        assert note in " ".join(recommend(table(TABLE), about=text).notes)


def test_names_and_categories_need_no_encoder(table, monkeypatch):
    monkeypatch.setattr(encoder, "encode", None)
    assert recommend(Settings.load(), ["Petra"]).results
    assert recommend(Settings.load({"filters.category": "volcano"})).results
    assert recommend(table(TABLE), ["Bray"]).results


def test_a_users_descriptions_can_be_compared_by_meaning(table):
    text = TABLE + "Esk,Ski slopes and cable cars.\n"
    assert names(recommend(table(text, {"catalogue.encode": True}), ["Esk"]))[0] == "Dale"


def test_the_word_index_is_plain_bm25(table):
    catalogue = load_catalogue(table(TABLE + "Esk,Beaches and more beaches; Côte d'Azur.\n"))
    texts = [f"{catalogue.names[at]} {catalogue.text(at)}" for at in range(len(catalogue))]
    documents = [stems(re.findall(r"\w+", text)) for text in texts]
    mean, expected = np.mean(list(map(len, documents))), np.zeros(len(documents))
    for phrase in ("sandi", "beach", "cote", "sandi beach"):
        counts = np.array([f" {' '.join(each)} ".count(f" {phrase} ") for each in documents])
        holders, lengths = np.count_nonzero(counts), np.array(list(map(len, documents)))
        rarity = math.log(1 + (len(documents) - holders + 0.5) / (holders + 0.5))
        expected += rarity * counts / (counts + 3 * (0.25 + 0.75 * lengths / mean))
    found = load_words(catalogue).fit(["sandy", "beaches", "absent", "cote"])
    np.testing.assert_allclose(found, expected, rtol=1e-5)


def test_columns_answer_what_texts_would_get_wrong():
    assert all(abs(row["latitude"]) < 35 for row in wish("winter sun").results)
    assert max(row["budget"] for row in wish("cheap city with good beer").results[:3]) <= 60
    assert {row["country"] for row in wish("Greek island that isn't touristy").results} == {
        "Greece"
    }
    assert max(row["crowds"] for row in wish("Spanish city with tapas but no crowds").results) <= 3


def test_a_wish_may_be_near_any_town():
    assert max(row["distance_km"] for row in wish("city break near Leeds").results) < 300
    assert wish("beach near Roman ruins").params["near"] is None


def test_a_wish_may_name_places_to_be_like_and_unlike():
    assert names(wish("somewhere like Kyoto")) == names(recommend(Settings.load(), ["Kyoto"]))
    assert names(wish("beach, not like Ibiza")) == names(wish("beach", unlike=["Ibiza"]))
    for text in [
        "I like Italian food",
        "I'd like Italy",
        "I dislike Paris",
        "avoid places like Goa",
    ]:
        assert wish(text).query["like"] == []


def test_a_month_counts_in_a_table_with_only_the_seasons_of_activities(table):
    settings = table("name,type\nA,skiing (Dec-Mar)\nB,skiing (Jun-Sep)\nC,beach (Nov-Feb)\n")
    assert names(recommend(settings, about="skiing in August")) == ["B"]
    assert set(names(recommend(settings, about="somewhere in January"))) == {"A", "C"}


def test_the_alps_are_in_europe_and_hold_zermatt():
    rows = wish("hiking in the Alps", k=20).results
    assert {row["continent"] for row in rows} == {"Europe"}
    assert "Zermatt" in {row["name"] for row in rows}


def test_a_lost_city_is_a_ruin_and_a_warm_city_no_atoll():
    assert {"Tikal", "Palenque"} <= set(names(wish("ancient lost city in the jungle")))
    assert "Maldives" not in names(wish("warm city in January"))


def test_no_note_says_that_places_went_unread_when_a_filter_leaves_few(table):
    text = "name,country,description\nAlba,IT,Red wine.\nBray,IE,Pubs.\nCove,IE,Dunes.\n"
    settings = table(text, {"wishes.most_places": 2, "filters.country": "Ireland"})
    assert "read for meaning" not in " ".join(recommend(settings, about="beach").notes)


def test_too_long_a_wish_is_refused_before_the_table_is_read(table):
    with pytest.raises(UsageError, match="up to 1,000 characters"):
        recommend(table("not a table of places"), about="sun " * 300)
