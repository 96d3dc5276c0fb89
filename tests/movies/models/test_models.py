"""Each fast computation against the naive one, on dense matrices."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from recs_cli.movies.data.dataset import most_rated
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models import cosine, ease, fans
from recs_cli.movies.models.person_lists import personal_model


def test_cosine_equals_scikit_learns(sample, stars, settings):
    found = cosine.fit(sample, settings).score(np.arange(sample.film_count))
    np.testing.assert_allclose(found, cosine_similarity(stars.T), atol=1e-5)


def test_fans_without_corrections_is_a_rules_confidence(sample, stars, settings):
    plain = settings.change({f"fans.{key}": 0 for key in settings.value("fans")})
    found, expected = fans.fit(sample, plain).score(np.array([49]))[0], stars[:, 49] @ stars
    expected[49] = 0
    np.testing.assert_allclose(found / found.max(), expected / expected.max(), atol=1e-5)


def test_ease_equals_the_closed_form(sample, stars, settings):
    x = stars / 5
    inverse = np.linalg.inv(x.T @ x + 200 * np.eye(sample.film_count))
    expected = x @ (np.eye(sample.film_count) - inverse / inverse.diagonal())
    np.testing.assert_allclose(
        ease.fit(sample, settings).score(sample.histories), expected, atol=1e-4
    )


@pytest.mark.parametrize("method", ["ease", "blend"])
def test_a_bounded_model_asks_about_and_recommends_its_tail(sample, settings, method):
    model = personal_model(
        sample, settings.change({f"{method}.films": 150}), method, sample.histories
    )
    tail = np.setdiff1d(np.arange(sample.film_count), most_rated(sample.counts, 150))
    rare_only = sample.by_user.where(np.isin(sample.by_user.columns, tail))
    scores = model.score(Histories(rare_only))
    scores[sample.by_user.entry_rows(), sample.by_user.columns] = -np.inf
    best = np.argsort(-scores, axis=1)[:, :10]
    assert len(np.intersect1d(best, tail)) > len(tail) / 4
