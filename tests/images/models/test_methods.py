"""Every method gives a model that can be stored, and that scores photos alone or in a batch."""

import numpy as np
import pytest

from recs_cli.core.maths.vectors import unit
from recs_cli.images import Settings
from recs_cli.images.models import builtin
from recs_cli.images.models.methods import METHODS
from recs_cli.images.models.training import Examples, Prompts, Training
from recs_cli.storage.cache import cached_record
from recs_cli.storage.packing import pack, unpack


def check(model, vectors, styles, key):
    expected = model.score(vectors)
    assert expected.shape == (len(vectors), styles)
    np.testing.assert_allclose(expected.sum(axis=1), 1, rtol=1e-5)
    np.testing.assert_allclose(model.score(vectors[3:4]), expected[3:4], atol=1e-4)
    stored = cached_record("images/tested", key, type(model), lambda: model)
    for copy in (unpack(type(model), pack(model)), stored):
        np.testing.assert_allclose(copy.score(vectors), expected, atol=1e-6)
        assert (copy.measures, copy.notes) == (model.measures, model.notes)
    with pytest.raises(AttributeError, match="immutable"):
        model.notes = []


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("features", ["sift", "embedding"])
@pytest.mark.parametrize("adapt", ["none", "mmd+cdsvm"])
def test_a_gallery_model(domain, name, features, adapt):
    target = domain(2, 6, shift=1).vectors
    training = Training(domain(1, 8), domain(3, 2, shift=1) if adapt != "none" else None, target, 5)
    model = METHODS[name].fit(training, Settings.load(features=features, adapt=adapt))
    assert (model.projection is None) == (adapt == "none")
    assert (model.outliers is None) == (features == "sift")
    check(model, target, 5, [name, features, adapt])


@pytest.mark.parametrize("with_labels", [False, True])
def test_a_model_of_the_built_in_styles(with_labels):
    vectors = unit(np.random.default_rng(0).normal(size=(6, 16)).astype(np.float32))
    prompts = Prompts(vectors[:3], np.arange(3), ["other", "beach", "hiking"])
    styles = len(builtin.STYLES) + 1
    labelled = Examples(vectors[:2], np.array([1, styles - 1]), np.arange(2))
    training = Training(None, labelled if with_labels else None, vectors, styles, prompts)
    check(METHODS["styles"].fit(training, Settings.load()), vectors, styles, with_labels)
