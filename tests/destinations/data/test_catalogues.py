"""The bundled catalogue's own soundness, and the public tables where they are installed."""

import pandas as pd
import pytest

from recs_cli.core.geo.countries import CONTINENTS, countries, find_country
from recs_cli.destinations import CATEGORIES, Settings, evaluate, recommend
from recs_cli.destinations.data.loading import load_catalogue
from recs_cli.destinations.data.themes import THEMES
from recs_cli.destinations.data.visas import Visa
from recs_cli.destinations.parsing.visas import parse_visa


def test_every_bundled_entry_is_whole_and_its_own(places):
    rows, _ = places(Settings.load())
    catalogue = load_catalogue(Settings.load())
    assert len(catalogue) >= 400
    assert len(catalogue.notes) == 1  # nothing unread, and no place twice
    assert {"Maldives", "Mumbai", "San Francisco"} <= rows.keys()
    assert {row["continent"] for row in rows.values()} == set(CONTINENTS)
    assert set(CATEGORIES) <= set(catalogue.labels) == set(THEMES)
    assert len(set(catalogue.descriptions)) == len(catalogue)
    for row in rows.values():
        assert None not in [value for key, value in row.items() if key != "state"], row
        assert countries()[find_country(row["country"])].code == row["country_code"]


def test_bundled_positions_fit_their_seasons_and_visas_their_countries():
    catalogue = load_catalogue(Settings.load())
    warmer_in_july = catalogue.celsius[6] > catalogue.celsius[0]
    assert (warmer_in_july == (catalogue.latitude > 0))[abs(catalogue.latitude) > 20].all()
    by_country = [parse_visa(countries()[at].visa_india) for at in catalogue.country_at]
    assert catalogue.visa.tolist() == by_country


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
    assert ndcg["cosine"] >= 0.18 > ndcg["paper"] > ndcg["chance"]
