"""When adaptation is applied, and what it gains."""

import numpy as np
import pytest

from recs_cli.images import Settings
from recs_cli.images.models import adaptation
from recs_cli.images.models.training import Training

STYLES = 5


@pytest.fixture
def accuracy(domain):
    def run(target, adapt, labelled=None):
        training = Training(domain(1, 30), labelled, target.vectors, STYLES)
        model = adaptation.fit(training, Settings.load(adapt=adapt))
        return np.mean(model.score(target.vectors).argmax(axis=1) == target.labels), model

    return run


def test_adaptation_undoes_a_shift_and_lowers_the_mmd(domain, accuracy):
    target, labelled = domain(2, 30, shift=1.3), domain(3, 3, shift=1.3)
    assert accuracy(target, "none")[0] < 0.7
    score, model = accuracy(target, "mmd")
    assert score > 0.95
    assert model.measures["mmd_after"] < model.measures["mmd"] / 5
    assert accuracy(target, "cdsvm", labelled)[0] > 0.9


@pytest.mark.parametrize("counts", [[0, 90, 0, 0, 0], [0, 45, 45, 0, 0], [1, 1, 1, 1, 1]])
def test_the_default_leaves_narrow_and_small_albums_alone(domain, accuracy, counts):
    album = domain(2, counts, shift=0.4)
    default, plain = (accuracy(album, adapt)[1] for adapt in ("auto", "none"))
    np.testing.assert_array_equal(default.score(album.vectors), plain.score(album.vectors))


def test_the_default_aligns_a_large_varied_collection(domain, accuracy):
    score, model = accuracy(domain(2, 30, shift=0.7), "auto")
    assert model.measures["mmd_after"] < model.measures["mmd"]
    assert score >= accuracy(domain(2, 30, shift=0.7), "none")[0]


def test_mmd_on_an_album_of_one_style_warns(domain, accuracy):
    _, model = accuracy(domain(2, [0, 40, 0, 0, 0]), "mmd")
    assert "few of the gallery's styles" in model.notes[0]
