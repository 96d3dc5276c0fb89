"""The bundled catalogue's own soundness, and the public tables where they are installed."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree

from recs_cli.core.geo.countries import CONTINENTS, countries, find_country
from recs_cli.core.geo.geography import chord, distance_km, unit_vectors
from recs_cli.core.text import fold
from recs_cli.destinations import CATEGORIES, Settings, evaluate, recommend
from recs_cli.destinations.data.loading import load_catalogue
from recs_cli.destinations.data.lookup import location
from recs_cli.destinations.data.themes import THEMES
from recs_cli.destinations.data.visas import Visa
from recs_cli.destinations.parsing.visas import parse_visa
from recs_cli.destinations.readers.meanings import SHIPPED_MODEL
from recs_cli.networks.text import encode
from recs_cli.storage.gazetteer import _load as load_towns
from recs_cli.storage.gazetteer import towns_named

# Wild places whose only towns nearby are in the next country.
ACROSS_A_BORDER = {"Abisko", "Koh Lipe", "Upper Mustang"}
# Regions and parks that share a name with a town some way off.
NOT_THE_TOWN = {
    "Cuyabeno", "Death Valley", "Huangshan", "Okanagan Valley", "Pantanal", "Providencia",
    "Tenerife", "Valle de Guadalupe", "Vieques",
}  # fmt: skip


def test_every_bundled_entry_is_whole_and_its_own(places):
    rows, _ = places(Settings.load())
    catalogue = load_catalogue(Settings.load())
    assert len(catalogue) >= 1000
    assert len(catalogue.notes) == 1  # nothing unread, and no place twice
    assert {"Maldives", "Mumbai", "San Francisco"} <= rows.keys()
    assert {row["continent"] for row in rows.values()} == set(CONTINENTS)
    assert set(CATEGORIES) <= set(catalogue.labels) == set(THEMES)
    assert len(set(catalogue.descriptions)) == len(catalogue)
    for row in rows.values():
        assert {key for key in row if row[key] is None} <= {"city", "state", "seasons", "advisory"}
        assert 40 <= len(row["description"].split()) <= 60, row
        assert {row["renown"], row["crowds"]} <= {1, 2, 3, 4, 5}
        assert row["advisory"] in (None, "avoid non-essential travel", "avoid all travel")
        assert "skiing" not in row["categories"] or "skiing" in row["seasons"], row
        assert countries()[find_country(row["country"])].code == row["country_code"]


def test_bundled_positions_fit_their_seasons_and_visas_their_countries():
    catalogue = load_catalogue(Settings.load())
    warmer_in_july = catalogue.celsius[6] > catalogue.celsius[0]
    assert (warmer_in_july == (catalogue.latitude > 0))[abs(catalogue.latitude) > 20].all()
    by_country = [parse_visa(countries()[at].visa_india) for at in catalogue.country_at]
    assert catalogue.visa.tolist() == by_country


def test_no_bundled_text_follows_a_template():
    texts = [fold(text).split() for text in load_catalogue(Settings.load()).descriptions]
    phrases = Counter(
        phrase
        for words in texts
        for phrase in {tuple(words[at : at + 6]) for at in range(len(words) - 5)}
    )
    assert phrases.most_common(1)[0][1] <= 2, phrases.most_common(5)
    openings = Counter(tuple(words[:2]) for words in texts)
    assert openings.most_common(1)[0][1] <= len(texts) / 100, openings.most_common(5)


def test_bundled_positions_and_countries_agree_with_the_gazetteer():
    wrong_country, far, towns = set(), set(), 0
    gazetteer = load_towns()
    tree = KDTree(unit_vectors(gazetteer.lat, gazetteer.lon))
    for place in range(len(catalogue := load_catalogue(Settings.load()))):
        name, code, *position = location(catalogue, catalogue.ids[place])
        around = tree.query_ball_point(unit_vectors(*np.array([position]).T)[0], chord(60))
        if around and code not in {gazetteer.countries[town] for town in around}:
            wrong_country.add(name)
        if namesakes := towns_named(f"{name}, {code}"):
            towns += 1
            if min(distance_km(*position, town.lat, town.lon) for town in namesakes) > 25:
                far.add(name)
    assert towns > len(catalogue) / 2
    assert wrong_country == ACROSS_A_BORDER
    assert far == NOT_THE_TOWN


def test_shipped_vectors_are_those_of_the_texts():
    """After a change to a description, run sample_data/destinations/make_vectors.py."""
    catalogue = load_catalogue(Settings.load())
    assert catalogue.meanings.shape == (len(catalogue), 384)  # every text's checksum is known
    fresh = encode(catalogue.descriptions[::50], SHIPPED_MODEL)
    assert (fresh * catalogue.meanings[::50]).sum(axis=1).min() > 0.98


def test_bundled_visas_agree_with_the_passport_index(real_data):
    path = real_data("passport-index") / "passport-index-tidy-iso2.csv"
    index = pd.read_csv(path, dtype=str, keep_default_na=False).query("Passport == 'IN'")
    rules = dict(
        zip(
            index.Destination,
            (parse_visa(rule, "requirement") for rule in index.Requirement),
            strict=True,
        )
    )
    assert Visa.UNKNOWN not in rules.values()
    for country in countries():
        assert parse_visa(country.visa_india) == rules.get(country.code, Visa.UNKNOWN)


@pytest.mark.parametrize(
    ("file", "count", "name", "expected"),
    [
        ("worldwide_travel_cities", 560, "Milan", {"budget_text": "Luxury", "continent": "Europe"}),
        ("location", 95, "Easter Island", {"budget": 39, "best_months": "Mar-Apr, Oct-Nov"}),
        ("european_destinations", 209, "Malmö", {"country_code": "SE"}),
        ("travel_destinations", 111, "Paris", {"budget": None, "best_months": "Apr-Jun, Sep-Oct"}),
    ],
)
def test_public_tables_need_no_options(real_data, places, file, count, name, expected):
    settings = Settings.load(data=str(real_data("catalogues") / f"{file}.csv"))
    rows, _ = places(settings)
    assert len(load_catalogue(settings)) == count
    assert expected.items() <= rows[name].items()
    assert all(row["country_code"] for row in rows.values())
    assert len(recommend(settings, [name]).results) == 5


@pytest.mark.parametrize("method", ["cosine", "paper"])
def test_real_duplicates_do_not_come_back(real_data, method):
    path = real_data("catalogues") / "worldwide_travel_cities.csv"
    settings = Settings.load(data=str(path), method=method, k=600)
    for name, duplicate in [
        ("Uluru", "Ayers Rock"),
        ("New York", "New York City"),
        ("Krakow", "Kraków"),
    ]:
        assert not {name, duplicate} & {row["name"] for row in recommend(settings, [name]).results}


def test_the_default_finds_covisited_cities_without_coordinates(real_data):
    folder = real_data("catalogues")
    overrides = {
        "data": str(folder / "worldwide_travel_cities.csv"),
        "evaluate.pairs": str(folder / "worldwide_covisited.csv"),
        "catalogue.ignore": "latitude,longitude",
    }
    ndcg = {row["method"]: row["ndcg"] for row in evaluate(Settings.load(overrides)).results}
    assert ndcg["cosine"] >= 0.22 > ndcg["paper"] > ndcg["chance"]
