"""Each fast computation against the naive one, on dense matrices."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.models import blend, cosine, ease, fans
from recs_cli.movies.models.methods import personal_model
from recs_cli.movies.models.paper import similar_users
from recs_cli.movies.models.parts import cooccurrence
from recs_cli.movies.models.parts import transitions as sequence
from recs_cli.movies.models.parts.svd import column_directions


def test_rows_agree_with_the_dense_matrix():
    rng = np.random.default_rng(0)
    matrix = np.float32(rng.integers(1, 6, (9, 12)) * (rng.random((9, 12)) < 0.4))
    matrix[[0, 4, 8]] = 0
    rows = SparseRows.of(*np.nonzero(matrix), matrix[matrix > 0], matrix.shape)
    chosen, other = np.array([7, 0, 7, 2]), np.float32(rng.random((12, 3)))
    assert (rows.take(chosen).dense() == matrix[chosen]).all()
    assert (rows.select_columns(chosen[1:]).dense() == matrix[:, chosen[1:]]).all()
    assert (rows.where(rows.values > 3).dense() == matrix * (matrix > 3)).all()
    assert (rows.transposed().dense() == matrix.T).all()
    assert (rows.sums(rows.values) == matrix.sum(axis=1)).all()
    assert rows.times(other) == pytest.approx(matrix @ other, rel=1e-5)


@pytest.mark.parametrize(("head", "heavy"), [(2000, 0.07), (100, 0.3), (100, 2), (1, 0)])
def test_gram_rows_however_the_work_is_split(sample, stars, settings, monkeypatch, head, heavy):
    monkeypatch.setattr(cooccurrence, "_HEAD", head)
    monkeypatch.setattr(cooccurrence, "_HEAVY", heavy)
    monkeypatch.setattr(cooccurrence, "_WORTH_BLOCKS", 0)
    expected = (stars.T * cooccurrence.user_weights(sample, 0.5)) @ stars / 25
    films = np.random.default_rng(0).permutation(sample.film_count)
    for asked in (films, films[:1]):
        found = np.array(list(cooccurrence.gram_rows(sample, settings, asked, 0.5)))
        np.testing.assert_allclose(found, expected[asked], rtol=1e-4)
    whole = cooccurrence.dense_gram(cooccurrence.weighted(sample, 0.5), settings)
    np.testing.assert_allclose(whole, expected, rtol=1e-4)


def test_cosine_equals_scikit_learns(sample, stars, settings):
    found = list(cosine.film_scores(sample, settings, np.arange(sample.film_count)))
    np.testing.assert_allclose(found, cosine_similarity(stars.T), atol=1e-5)


def test_fans_without_corrections_is_a_rules_confidence(sample, stars, settings):
    plain = settings.change({f"fans.{key}": 0 for key in settings.value("fans")})
    found, expected = next(fans.film_scores(sample, plain, np.array([49]))), stars[:, 49] @ stars
    expected[49] = 0
    np.testing.assert_allclose(found / found.max(), expected / expected.max(), atol=1e-5)


def test_ease_equals_the_closed_form(sample, stars, settings):
    x = stars / 5
    inverse = np.linalg.inv(x.T @ x + 200 * np.eye(sample.film_count))
    expected = x @ (np.eye(sample.film_count) - inverse / inverse.diagonal())
    np.testing.assert_allclose(
        ease.fit(sample, settings).scores(sample.by_user), expected, atol=1e-4
    )


@pytest.mark.parametrize("method", ["ease", "blend"])
def test_a_bounded_model_asks_about_and_recommends_its_tail(sample, settings, method):
    model = personal_model(
        sample, settings.change({f"{method}.films": 150}), method, sample.by_user
    )
    tail = np.setdiff1d(np.arange(sample.film_count), model.arrays["head"])
    rare_only = sample.by_user.where(np.isin(sample.by_user.columns, tail))
    scores = model.scores(rare_only)
    scores[sample.by_user.entry_rows(), sample.by_user.columns] = -np.inf
    best = np.argsort(-scores, axis=1)[:, :10]
    assert len(np.intersect1d(best, tail)) > len(tail) / 4


def test_a_cause_is_the_rated_film_that_adds_most(sample, settings):
    model = blend.fit(sample, settings.change({"blend.films": 150}))
    arrays, people = model.arrays, sample.by_user.take(np.arange(30))
    weights = arrays["inputs"] @ arrays["outputs"].T
    weights[np.ix_(arrays["head"], arrays["head"])] += arrays["dense"]
    weights += SparseRows.unpack(arrays, "links", sample.film_count).dense()
    lists = np.argsort(-model.scores(people), axis=1)[:, :8]
    for history, listed, causes in zip(
        people.dense(), lists, model.causes(people, lists), strict=True
    ):
        assert (causes == (history[:, None] * weights[:, listed]).argmax(axis=0)).all()


def test_sequences_equal_a_walk_through_each_history(sample):
    size, rows = sample.film_count, sample.by_user
    adjacent, near = np.zeros((size, size)), np.zeros((size, size))
    for start, stop in zip(rows.starts, rows.starts[1:], strict=False):
        films = rows.columns[start:stop][np.argsort(sample.times[start:stop], kind="stable")]
        gaps = abs(np.subtract.outer(range(len(films)), range(len(films))))
        adjacent[np.ix_(films, films)] += (gaps > 0) & (gaps <= sequence.WINDOW)
        near[np.ix_(films, films)] += (gaps > 0) * np.maximum(sequence.REACH + 1 - gaps, 0)
    expected = adjacent / (2 * sequence.WINDOW * (sample.counts[:, None] + 10))
    np.testing.assert_allclose(sequence.transitions(sample).dense(), expected, rtol=1e-5)
    assert (np.array([sequence.nearby(sample, film) for film in range(size)]) == near).all()


def test_singular_values_are_near_the_exact_ones(sample, stars):
    values = column_directions(sample.by_user, 5, 10, seed=0)[0]
    assert np.sqrt(values) == pytest.approx(np.linalg.svd(stars, compute_uv=False)[:5], rel=0.01)


@pytest.mark.parametrize("weighted", [False, True])
def test_equation_5(sample, stars, settings, weighted):
    user, film, similarity = 6, 49, {}
    for other in np.flatnonzero(stars[:, film]):
        both = (stars[user] > 0) & (stars[other] > 0)
        if other != user and both.any():
            distance = (
                np.mean((stars[user, both] - stars[other, both]) ** 2) / stars[stars > 0].var()
            )
            similarity[other] = both.sum() / (both.sum() + 10) / (1 + distance)
    nearest = sorted(similarity, key=similarity.get, reverse=True)[:10]
    weights = [similarity[other] if weighted else 1 for other in nearest]
    found = similar_users.predict(sample, settings, np.array([user]), np.array([film]), weighted)
    assert found[0] == pytest.approx(np.average(stars[nearest, film], weights=weights))
