"""Towns are found as people name them, and a namesake is never picked in silence."""

import pytest

from recs_cli.core.errors import UsageError
from recs_cli.storage.gazetteer import find_town, nearest_town, towns_named, towns_near


@pytest.mark.parametrize(
    ("typed", "country", "lat"),
    [
        ("leeds", "GB", 53.8),
        ("Ghent", "BE", 51.1),
        ("Cologne", "DE", 50.9),
        ("München", "DE", 48.1),
        ("Lisboa", "PT", 38.7),
        ("Москва", "RU", 55.8),
        ("New York", "US", 40.7),
        ("St Petersburg, Russia", "RU", 59.9),
        ("Valencia, ES", "ES", 39.5),
        ("Portland, Maine", "US", 43.7),
        ("Paris, Texas, USA", "US", 33.7),
        ("Porto", "PT", 41.1),
        ("Bruges", "BE", 51.2),
        ("Zermatt", "CH", 46.0),
    ],
)
def test_a_town_is_found_by_any_usual_name_and_by_its_label(typed, country, lat):
    town = find_town(typed)
    assert (town.country, town.lat) == (country, pytest.approx(lat, abs=0.1))
    assert find_town(town.label) == town


def test_namesakes_of_a_like_size_are_listed():
    with pytest.raises(UsageError, match=r"more than one town: .*United Kingdom.*Massachusetts"):
        find_town("Cambridge")


@pytest.mark.parametrize("typed", ["Lisbn", "Lisbon, Japan"])
def test_an_unknown_town_gets_the_closest(typed):
    with pytest.raises(UsageError, match=r"No town is called .* Closest: Lisbon"):
        find_town(typed)


def test_towns_are_found_by_position():
    assert nearest_town(41.1485, -8.611).name == "Porto"
    assert towns_near(48.15, 11.5, 20)[0].name == "Munich"
    assert towns_near(0, -140, 100) == []


def test_an_anagram_or_an_airport_code_is_not_a_name():
    assert towns_named("Leeds, GB")
    assert towns_named("Sleed, GB") == towns_named("LBA, GB") == towns_named("?") == []


def test_saint_may_be_written_either_way():
    assert towns_named("Saint Albans") == towns_named("St. Albans") != []
