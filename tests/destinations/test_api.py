import numpy as np
import pytest

from recs_cli import destinations
from recs_cli.core.errors import UsageError
from recs_cli.destinations import Settings


def test_every_printed_id_and_label_is_located(places):
    settings = Settings.load()
    for row in places(settings)[0].values():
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
    listed = destinations.list_places(settings)
    assert "bombay" in listed.other_names[listed.names.index("Mumbai")]
    gains = np.array([wanted.get(name, -np.inf) for name in listed.names])

    def names(gain):
        report = destinations.places_by_gain(gain, settings, skip=[(41.9, 12.5)], skip_km=20)
        return [row["name"] for row in report.results]

    assert names(lambda chosen: gains) == ["Venice", "Florence"]
    assert names(lambda chosen: gains - (np.inf if len(chosen) else 0)) == ["Venice"]
