import math

import pytest

from recs_cli import destinations
from recs_cli.core.errors import UsageError
from recs_cli.destinations import Settings


def test_every_printed_id_and_label_is_located():
    settings = Settings.load()
    for row in destinations.places(settings):
        expected = tuple(row[key] for key in ("name", "country_code", "latitude", "longitude"))
        assert destinations.locate(settings, row["id"]) == expected
        assert destinations.locate(settings, f"{row['name']}, {row['country']}") == expected


@pytest.mark.parametrize("name", ["Lisbonn", "Granada", "Atlantis"])
def test_locate_never_guesses(name):
    with pytest.raises(UsageError):
        destinations.locate(Settings.load(), name)


def test_own_scores_pass_through_filters_and_skipping():
    settings = Settings.load({"filters.country": "Italy"})
    wanted = {"Paris": 1.0, "Rome": 0.9, "Venice": 0.8, "Florence": 0.7}
    scores = [wanted.get(row["name"], math.nan) for row in destinations.places(settings)]
    report = destinations.rank_places(scores, settings, skip=[(41.9, 12.5)], skip_km=20)
    assert [(row["name"], row["similarity"]) for row in report.results] == [
        ("Venice", 0.8),
        ("Florence", 0.7),
    ]
    with pytest.raises(UsageError, match="one score for each"):
        destinations.rank_places([1.0], settings)
