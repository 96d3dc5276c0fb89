import numpy as np

from recs_cli import routes
from recs_cli.routes.queries.interests import interest_fit


def test_an_interest_is_a_category_before_it_is_a_word(town, city_of):
    places = city_of(
        town(pois=town.places + "11,Tower,Historical,48.23,16.37,5,By the park\n")
    ).places
    assert interest_fit(places, "Parks").tolist() == [0, 0, 1, 0, 0, 1, 0.5]
    assert interest_fit(places, "sculpture").tolist() == [0, 1, 0, 1, 0, 0, 0]
    assert interest_fit(places, "history").tolist() == [0, 0, 0, 0, 0, 0, 1]


def test_a_fountain_is_no_more_historic_than_a_church_or_a_listed_bridge(town, city_of):
    kinds = "Castle", "Monument", "Church", "Bridge", "Zoo"
    rows = (f"Sight {n},{kind},48.2{n},16.37" for n, kind in enumerate(kinds))
    settings = town(pois="\n".join(["name,category,lat,lon", *rows]))
    places = city_of(settings).places
    places = places._replace(merits=np.array(["", "", "", "a listed monument", ""]))
    assert interest_fit(places, "historic").tolist() == [1, 0.5, 0.5, 0.5, 0]
    best = routes.places(settings, interests=["historic"]).results[0]
    assert best["why"] == "for your interest in historic places"
