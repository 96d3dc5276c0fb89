import numpy as np
import pytest

from recs_cli import routes
from recs_cli.routes import Settings
from recs_cli.routes.data.city import Trip
from recs_cli.routes.models.ranker import counts
from recs_cli.routes.models.ranker import places as place_ranker
from recs_cli.routes.models.ranker import trips as trip_ranker


def test_counts_equal_a_naive_count(city_of):
    city = city_of(Settings.load())
    found, follows, later = counts.city_counts(city), *np.zeros((2, city.size, city.size))
    for rows in city.trips():
        trip = city.visits.place[rows]
        follows[trip[:-1], trip[1:]] += 1
        for position, place in enumerate(trip):
            later[place, trip[position + 1 :]] += 1
    cells = np.ix_(found.slots, found.slots)
    assert np.array_equal(found.follows[cells], follows) and np.array_equal(
        found.later[cells], later
    )


def test_a_part_never_learns_from_its_own_counts(city_of):
    city = city_of(Settings.load())
    for part, others in counts.cross_fitted(city, city.visits.user):
        rest = counts.count(
            city.with_visits(~np.isin(city.visits.user, part.visits.user)), others.slots
        )
        assert all(np.allclose(*tables, atol=1e-3) for tables in zip(others, rest, strict=True))


def test_a_trip_s_chances_add_up_to_its_stops(city_of):
    settings = Settings.load()
    city = city_of(settings)
    chances = trip_ranker.fit(city, settings).score([Trip(0, 3, 4)])[0]
    assert chances.sum() == pytest.approx(4, abs=1e-4) and chances[0] == chances[3] == 0


def test_the_rankers_still_learn_when_a_city_outgrows_their_tables(monkeypatch):
    monkeypatch.setattr(counts, "PAIRED_PLACES", 15)
    monkeypatch.setattr(trip_ranker, "SHORTLIST", 20)
    monkeypatch.setattr(place_ranker, "RIVALS", 20)
    for task in ("trips", "places"):
        overrides = {
            "evaluate.task": task,
            "evaluate.folds": 2,
            "evaluate.repeats": 2,
            "evaluate.methods": "ranker",
        }
        assert routes.evaluate(Settings.load(overrides, seed=991)).results[0]["gain"] > 0
