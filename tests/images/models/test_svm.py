"""The SVM and its kernels, against their formulas and scikit-learn."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from recs_cli.core.maths.vectors import softmax, unit
from recs_cli.images import Settings
from recs_cli.images.models import svm

STYLES = 5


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
        np.testing.assert_allclose(svm.Kernel.of(settings).between(a, b), values, atol=1e-9)


def test_the_stored_machine_agrees_with_scikit_learn(domain):
    train, test = domain(1, 20), domain(2, 10).vectors
    settings = Settings.load({"svm.kernel": "gaussian"}).svm
    machine = svm.fit(train.vectors, train.labels, None, STYLES, settings)
    peer = OneVsRestClassifier(SVC(C=settings.c, gamma=1 / (2 * train.vectors.var(0).sum())))
    margins = peer.fit(train.vectors, train.labels).decision_function(test)
    expected = softmax(settings.sharpness * margins)
    np.testing.assert_allclose(machine.score(test), expected, atol=2e-3)


def test_support_vectors_weigh_by_their_closeness_to_the_labelled_photos(domain):
    train, beaches = domain(1, 20), domain(2, [4, 0, 0, 0, 0]).vectors
    machine = svm.fit(train.vectors, train.labels, None, STYLES, Settings.load().svm)
    weights, own = svm.closeness(machine, beaches, 1), train.labels[machine.rows] == 0
    distances = cdist(train.vectors[machine.rows], beaches, "sqeuclidean") / (2 * machine.scale**2)
    np.testing.assert_allclose(weights, np.exp(-distances).mean(axis=1), rtol=1e-4)
    assert weights[own].min() > weights[~own].max()
