import numpy as np
import pytest

from recs_cli.routes import Settings
from recs_cli.routes.evaluation.splits import part_count, split


def cases(city):
    return set(zip(city.visits.trip.tolist(), city.visits.place.tolist(), strict=True))


def test_each_long_trip_is_tested_once_and_whole(city_of):
    settings = Settings.load()
    city, tested = city_of(settings), []
    for part in range(part_count(city, settings)):
        train, test = split(city, settings, part, validation=False)
        assert cases(train) | cases(test) == cases(city)
        assert set(train.visits.trip).isdisjoint(test.visits.trip)
        tested += set(test.visits.trip)
    assert sorted(tested) == np.flatnonzero(np.bincount(city.visits.trip) >= 3).tolist()


def test_no_visit_to_a_hidden_place_is_left_in_training(city_of):
    settings = Settings.load({"evaluate.task": "places"})
    city = city_of(settings)
    train, test = split(city, settings, 0, validation=False)
    assert set(train.pairs).isdisjoint(test.pairs)
    assert len(set(test.pairs)) / len(set(city.pairs)) == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("task", ["trips", "places"])
def test_validation_stays_inside_the_training_part(city_of, task):
    settings = Settings.load({"evaluate.task": task})
    outer, inner = (
        split(city_of(settings), settings, 1, validation) for validation in (False, True)
    )
    assert cases(inner.test) and cases(inner.train) | cases(inner.test) == cases(outer.train)
