"""Plurals, as categories and folder names have them."""

import pytest

from recs_cli.core.text import singular

PLURALS = (
    "boxes box, volcanoes volcano, beaches beach, churches church, galleries gallery, movies movie,"
    " safaris safari, canoes canoe, glasses glass, buses bus, spas spa, zoos zoo, caves cave,"
    " houses house, djs dj, christmas christmas, oasis oasis, campus campus"
)


@pytest.mark.parametrize(("plural", "one"), [pair.split() for pair in PLURALS.split(",")])
def test_a_plural_and_its_singular_meet(plural, one):
    assert singular(plural) == singular(one) == one


def test_every_word_of_a_label_is_folded():
    assert singular("Ancient_Ruins & Cafés") == "ancient ruin and cafe"
