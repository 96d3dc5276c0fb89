"""The built-in styles and their phrases."""

import runpy

import numpy as np
import pytest

from recs_cli import images
from recs_cli.core.progress import silent
from recs_cli.destinations import CATEGORIES, THEMES
from recs_cli.images.features.texts import shipped_vectors
from recs_cli.images.models import builtin
from recs_cli.images.models.prompts import built_in_phrases, load_prompts
from recs_cli.images.models.training import Prompts, Training


def test_the_styles_are_the_destinations_categories_and_every_theme_has_a_phrase():
    assert builtin.STYLES[1:] == CATEGORIES
    assert {phrase.style for phrase in built_in_phrases()} == set(builtin.STYLES)
    assert {phrase.theme for phrase in built_in_phrases()} == {*THEMES, "other"}


def test_a_photo_takes_the_style_and_theme_of_its_phrase():
    prompts = Prompts(np.eye(3), np.array([0, 1, 1]), ["other", "beach", "diving"])
    photos = np.array([[0.1, 0, 0], [0, 0.1, 0.02], [0.05, 0.04, 0.045]])
    probabilities = builtin.fit(Training(None, None, photos, 3, prompts)).score(photos)
    assert probabilities.argmax(axis=1).tolist() == [0, 1, 1]
    assert probabilities.sum(axis=1) == pytest.approx(1)
    themes = builtin.themes(prompts, photos, np.array([2, 1, 1]), ["other", "beach", "hotels"])
    assert themes == ["hotels", "beach", "diving"]


def test_no_shipped_vector_is_missing_or_stale(sample):
    wanted = runpy.run_path(str(sample / "make_text_vectors.py"))["bundled_texts"]()
    assert set(shipped_vectors()) == set(wanted), "run sample_data/images/make_text_vectors.py"


def test_a_users_theme_gets_the_style_of_its_name_or_of_the_nearest_phrase():
    phrases = {"reefs": "a coral reef underwater", "old castles": "a forest", "other": "a bedroom"}
    prompts = load_prompts(images.Settings.load({"phrases": phrases}), silent)
    assert prompts.themes[-3:] == list(phrases)
    assert [builtin.STYLES[at] for at in prompts.labels[-3:]] == ["beach", "historic", "other"]
