"""Each fast computation against the naive one, on dense matrices."""

import numpy as np
import pytest

from recs_cli.movies.models.parts import cooccurrence, gram, transitions
from recs_cli.movies.models.parts.svd import column_directions


@pytest.mark.parametrize("heavy", [0, 0.07, 0.3, 2])
@pytest.mark.parametrize("head", [3000, 250, 100, 1])
def test_gram_rows_however_the_work_is_split(sample, stars, monkeypatch, head, heavy):
    monkeypatch.setattr(gram, "_HEAD", head)
    monkeypatch.setattr(gram, "_HEAVY", heavy)
    monkeypatch.setattr(gram, "_DENSE_NS", heavy)
    monkeypatch.setattr(gram, "_CELL_NS", 25 if head == 250 else 0)
    monkeypatch.setattr(gram, "_PRODUCTS_AT_ONCE", 100_000)
    monkeypatch.setattr(cooccurrence, "_WORTH_BLOCKS", 0)
    expected = (stars.T * cooccurrence.user_weights(sample.by_user, 0.5)) @ stars / 25
    products = cooccurrence.Cooccurrence.of(sample, 0.5)
    films = np.random.default_rng(0).permutation(sample.film_count)
    for asked in (films, films[:1]):
        found = np.array(list(products.rows(asked)))
        np.testing.assert_allclose(found, expected[asked], rtol=1e-4)
    whole = gram.whole_gram(products.weighted(), map)
    np.testing.assert_allclose(whole, expected, rtol=1e-4)


def test_sequences_equal_a_walk_through_each_history(sample):
    size, rows = sample.film_count, sample.by_user
    after, near = np.zeros((size, size)), np.zeros((size, size))
    for start, stop in zip(rows.starts, rows.starts[1:], strict=False):
        films = rows.columns[start:stop][np.argsort(sample.times[start:stop], kind="stable")]
        gaps = abs(np.subtract.outer(range(len(films)), range(len(films))))
        soon = np.triu((gaps > 0) & (gaps <= transitions.REACH))
        after[np.ix_(films, films)] += soon * transitions.DECAY ** (gaps - 1)
        near[np.ix_(films, films)] += (gaps > 0) * np.maximum(transitions.REACH + 1 - gaps, 0)
    np.testing.assert_allclose(transitions.followers(sample).dense(), after, rtol=1e-5)
    assert (
        np.array([transitions.timeline(sample).nearby(film) for film in range(size)]) == near
    ).all()


def test_singular_values_are_near_the_exact_ones(sample, stars):
    values = column_directions(sample.by_user, 5, 10, seed=0)[0]
    assert np.sqrt(values) == pytest.approx(np.linalg.svd(stars, compute_uv=False)[:5], rel=0.01)
