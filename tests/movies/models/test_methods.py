"""What every method's model must do."""

import numpy as np
import pytest

from recs_cli.movies.models.interface import FilmModel, Pairs
from recs_cli.movies.models.methods import METHODS, PREDICTORS
from recs_cli.movies.models.person_lists import personal_model
from recs_cli.storage.cache import cached_record

CHOSEN = np.array([49, 3, 200])


@pytest.fixture
def small(settings):
    """Small enough that the bounded models have a tail."""
    return settings.change({"ease.films": 150, "blend.films": 150})


def check(model, queries_for, key):
    """It is frozen, scores the same after a trip through the cache, and a batch as one by one."""
    assert isinstance(model, tuple) or model.__struct_config__.frozen
    scores = model.score(queries_for(CHOSEN))
    assert len(scores) == len(CHOSEN)
    restored = cached_record("movies/test", key, type(model), lambda: model)
    np.testing.assert_array_equal(restored.score(queries_for(CHOSEN)), scores)
    np.testing.assert_allclose(model.score(queries_for(CHOSEN[1:2]))[0], scores[1], atol=1e-5)


@pytest.mark.parametrize("name", METHODS)
def test_a_list_model_is_a_record_that_scores_batches(sample, small, name):
    model = METHODS[name].fit(sample, small)
    check(model, np.array if isinstance(model, FilmModel) else sample.histories.take, name)
    assert np.shape(list(model.film_rows(CHOSEN))) == (len(CHOSEN), sample.film_count)


@pytest.mark.parametrize("name", METHODS)
def test_a_model_for_people_is_a_record_that_scores_batches(sample, small, name):
    model = personal_model(sample, small, name, sample.histories.take(CHOSEN))
    check(model, sample.histories.take, ["people", name])


@pytest.mark.parametrize("name", PREDICTORS)
def test_a_model_of_ratings_is_a_record_that_scores_batches(sample, small, name):
    check(PREDICTORS[name].fit(sample, small), lambda rows: Pairs(rows, rows), ["ratings", name])
