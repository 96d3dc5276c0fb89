import numpy as np
import pytest

from recs_cli import routes
from recs_cli.routes import Settings
from recs_cli.routes.data.city import Trip
from recs_cli.routes.models.methods import METHODS
from recs_cli.storage.cache import cached_record
from recs_cli.storage.packing import pack


@pytest.mark.parametrize("method", METHODS)
def test_a_batch_scores_each_traveller_as_alone(city_of, method):
    settings = Settings.load()
    city, users = city_of(settings), np.array([3, -1, 40])
    model = METHODS[method].fit(city, settings)
    alone = [model.score(city.travellers(users[[n]]))[0] for n in range(3)]
    assert np.allclose(model.score(city.travellers(users)), alone, atol=1e-3)


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("visits", [None, True])
def test_a_model_is_plain_arrays_that_score_the_same_from_the_cache(town, city_of, name, visits):
    settings = town(visits=visits)
    city = city_of(settings)
    asked = {METHODS[name]: city.travellers(np.array([0 if visits else -1, -1]))}
    if trip_method := METHODS[name].trip_method:
        asked[trip_method] = [Trip(0, 3, 2), Trip(1, 1, 1)]
    for method, queries in asked.items():
        model = method.fit(city, settings)
        assert type(model) is method.record and model.__struct_config__.frozen
        plain = np.ndarray | int | float | dict | None
        assert all(isinstance(value, plain) for value in pack(model).values())
        key = [city.key, method.record.__name__]
        stored = cached_record("routes/test", key, method.record, lambda model=model: model)
        assert np.array_equal(stored.score(queries), model.score(queries))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_follows_an_interest_and_skips_the_visited(town, method):
    settings = town(visits=True, method=method)
    assert {row["id"] for row in routes.places(settings, "ann").results} == {"4", "5", "10"}
    assert routes.places(settings, "ann", ["market"]).results[0]["id"] == "5"
