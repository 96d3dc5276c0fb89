"""The built-in styles."""

import numpy as np
import pytest

from recs_cli.destinations import CATEGORIES
from recs_cli.images.models import builtin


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
