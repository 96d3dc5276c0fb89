"""Vocabularies and histograms of visual words."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist

from recs_cli.images.features import visual_words
from recs_cli.images.settings import Words


@given(arrays(np.uint8, (12, 6)), st.integers(1, 3), st.integers(1, 5))
def test_a_histogram_counts_each_descriptor_under_its_nearest_words(descriptors, bands, votes):
    vocabulary = np.random.default_rng(0).random((4, 6)).astype(np.float32)
    heights = np.arange(12) / 12 + 0.01
    nearest = cdist(visual_words.rooted(descriptors), vocabulary).argsort(axis=1)[:, :votes]
    parts = [nearest, *(np.split(nearest, bands) if bands > 1 else [])]
    counts = np.concatenate([np.bincount(part.ravel(), minlength=4) for part in parts])
    found = visual_words.histogram(descriptors, heights, vocabulary, Words(4, votes, bands))
    np.testing.assert_allclose(found**2, counts / counts.sum(), atol=1e-6)


def test_a_vocabulary_ignores_the_descriptors_order():
    descriptors = np.random.default_rng(0).integers(0, 255, (200, 8), np.uint8)
    first, second = (
        visual_words.learn_vocabulary(rows, 5, 0) for rows in (descriptors, descriptors[::-1])
    )
    np.testing.assert_array_equal(first, second)
