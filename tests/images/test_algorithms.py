"""The SVM, the MMD, visual words and similar travellers, against naive versions and peers."""

import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from recs_cli.core.maths.vectors import softmax, unit
from recs_cli.destinations import CATEGORIES
from recs_cli.images import Settings
from recs_cli.images.features import visual_words as words
from recs_cli.images.models import adaptation, builtin, mmd, svm, travellers
from recs_cli.images.models.adaptation import Examples
from recs_cli.images.settings import Words

STYLES = 5


def domain(seed, counts, shift=0.0):
    """Clusters around the same five centres. `shift` moves them all towards the first."""
    centres = np.random.default_rng(0).normal(size=(STYLES, 40))
    labels = np.repeat(np.arange(STYLES), counts)
    noise = np.random.default_rng(seed).normal(size=(len(labels), 40)) * 0.7
    vectors = centres[labels] + noise + shift * centres[0]
    return Examples(vectors.astype(np.float32), labels, np.arange(len(labels)))


def accuracy(target, adapt, labelled=None):
    settings = Settings.load(adapt=adapt)
    verdict = adaptation.classify(domain(1, 30), labelled, target.vectors, STYLES, settings)
    return np.mean(verdict.probabilities.argmax(axis=1) == target.labels), verdict


def test_kernels_match_their_formulas():
    a, b = unit(np.random.default_rng(0).normal(size=(2, 6, 4)))
    expected = {
        "gaussian": rbf_kernel(a, b, gamma=0.35),
        "linear": a @ b.T,
        "polynomial": polynomial_kernel(a, b, degree=3, gamma=0.5, coef0=0.5),
        "laplacian": np.exp(-0.7 * cdist(a, b) / 2**0.5),
    }
    parts = list(expected.values())
    expected |= {"sum": np.mean(parts, 0), "weighted": np.average(parts, 0, [0.4, 0.1, 0.2, 0.3])}
    for name, values in expected.items():
        settings = Settings.load({"svm.kernel": name, "svm.gamma": 0.7}).svm
        np.testing.assert_allclose(svm.kernel(a, b, settings), values, atol=1e-9)


def test_the_stored_machine_agrees_with_scikit_learn():
    train, test = domain(1, 20), domain(2, 10).vectors
    settings = Settings.load({"svm.kernel": "gaussian"}).svm
    machine = svm.fit(train.vectors, train.labels, None, STYLES, settings)
    peer = OneVsRestClassifier(SVC(C=settings.c, gamma=1 / (2 * train.vectors.var(0).sum())))
    margins = peer.fit(train.vectors, train.labels).decision_function(test)
    expected = softmax(settings.sharpness * margins)
    np.testing.assert_allclose(machine.probabilities(test, settings), expected, atol=2e-3)


def test_support_vectors_weigh_by_their_closeness_to_the_labelled_photos():
    train, beaches = domain(1, 20), domain(2, [4, 0, 0, 0, 0]).vectors
    machine = svm.fit(train.vectors, train.labels, None, STYLES, Settings.load().svm)
    weights, own = svm.closeness(machine, beaches, 1), train.labels[machine.rows] == 0
    distances = cdist(train.vectors[machine.rows], beaches, "sqeuclidean") / (2 * machine.scale**2)
    np.testing.assert_allclose(weights, np.exp(-distances).mean(axis=1), rtol=1e-4)
    assert weights[own].min() > weights[~own].max()


def test_mmd_matches_the_double_sum():
    a, b = domain(1, 3).vectors, domain(2, 2, shift=1).vectors
    width = 2 * np.concatenate([a, b]).var(axis=0).sum()

    def mean(x, y):
        pairs = [(p, q) for i, p in enumerate(x) for j, q in enumerate(y) if x is not y or i != j]
        return np.mean([np.exp(-((p - q) ** 2).sum() / width) for p, q in pairs])

    expected = mean(a, a) + mean(b, b) - 2 * mean(a, b)
    assert mmd.discrepancy(a, b) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("count", [3, 30])
def test_the_projection_solves_tca_as_published(count):
    a, b = (domain(seed, count, seed - 1).vectors.astype(float) for seed in (1, 2))
    x, n = np.concatenate([a, b]), len(a)
    signs = np.repeat([1 / n, -1 / n], n)[:, None]
    centring = np.eye(2 * n) - 1 / (2 * n)
    _, axes = scipy.linalg.eigh(x.T @ centring @ x, x.T @ signs @ signs.T @ x + 0.01 * np.eye(40))
    expected = unit(centring @ x @ axes[:, -4:])
    ours = mmd.transfer(a, b, mmd.overall_gap(a, b), 4, 0.01)(x)
    np.testing.assert_allclose(ours @ ours.T, expected @ expected.T, atol=1e-3)


def test_adaptation_undoes_a_shift_and_lowers_the_mmd():
    target, labelled = domain(2, 30, shift=1.3), domain(3, 3, shift=1.3)
    assert accuracy(target, "none")[0] < 0.7
    score, verdict = accuracy(target, "mmd")
    assert score > 0.95
    assert verdict.scores["mmd_after"] < verdict.scores["mmd"] / 5
    assert accuracy(target, "cdsvm", labelled)[0] > 0.9


@pytest.mark.parametrize("counts", [[0, 90, 0, 0, 0], [0, 45, 45, 0, 0], [1, 1, 1, 1, 1]])
def test_the_default_leaves_narrow_and_small_albums_alone(counts):
    album = domain(2, counts, shift=0.4)
    default, plain = (accuracy(album, adapt)[1] for adapt in ("auto", "none"))
    np.testing.assert_array_equal(default.probabilities, plain.probabilities)


def test_the_default_aligns_a_large_varied_collection():
    score, verdict = accuracy(domain(2, 30, shift=0.7), "auto")
    assert verdict.scores["mmd_after"] < verdict.scores["mmd"]
    assert score >= accuracy(domain(2, 30, shift=0.7), "none")[0]


def test_mmd_on_an_album_of_one_style_warns():
    _, verdict = accuracy(domain(2, [0, 40, 0, 0, 0]), "mmd")
    assert "few of the gallery's styles" in verdict.notes[0]


@given(arrays(np.uint8, (12, 6)), st.integers(1, 3), st.integers(1, 5))
def test_a_histogram_counts_each_descriptor_under_its_nearest_words(descriptors, bands, votes):
    vocabulary = np.random.default_rng(0).random((4, 6)).astype(np.float32)
    heights = np.arange(12) / 12 + 0.01
    nearest = cdist(words.rooted(descriptors), vocabulary).argsort(axis=1)[:, :votes]
    parts = [nearest, *(np.split(nearest, bands) if bands > 1 else [])]
    counts = np.concatenate([np.bincount(part.ravel(), minlength=4) for part in parts])
    found = words.histogram(descriptors, heights, vocabulary, Words(4, votes, bands))
    np.testing.assert_allclose(found**2, counts / counts.sum(), atol=1e-6)


def test_a_vocabulary_ignores_the_descriptors_order():
    descriptors = np.random.default_rng(0).integers(0, 255, (200, 8), np.uint8)
    first, second = (
        words.learn_vocabulary(rows, 5, 0) for rows in (descriptors, descriptors[::-1])
    )
    np.testing.assert_array_equal(first, second)


@given(arrays(np.int64, (6, 4), elements=st.integers(0, 5)), st.integers(0, 7))
def test_only_the_nearest_travellers_have_a_say(counts, neighbours):
    profiles = travellers.shares(counts)
    alike = travellers.cosine(profiles[:1], profiles[1:])[0]
    nearest = [
        at for at in sorted(range(5), key=lambda at: -alike[at])[:neighbours] if alike[at] > 0
    ]
    expected = np.zeros(5)
    expected[nearest] = alike[nearest] / sum(alike[nearest])
    np.testing.assert_allclose(travellers.print_message(alike[None], neighbours)[0], expected)


def test_built_in_styles_are_the_destinations_categories():
    assert builtin.STYLES[1:] == CATEGORIES


@pytest.mark.parametrize(
    ("classes", "style"),
    [
        ({963: 12}, "food"),  # pizza
        ({291: 12}, "wildlife"),  # lion
        ({819: 12}, "entertainment"),  # stage
        ({916: 12}, "other"),  # web site
        ({978: 9, 977: 8, 460: 7, 484: 5}, "beach"),  # seashore, sandbar, breakwater, catamaran
        ({}, "other"),
    ],
)
def test_imagenet_classes_give_their_style(classes, style):
    logits = np.zeros((1, 1000), np.float32)
    logits[0, list(classes)] = list(classes.values())
    probabilities = builtin.style_probabilities(logits)[0]
    assert builtin.STYLES[probabilities.argmax()] == style
    assert probabilities.sum() == pytest.approx(1)
