"""The scores of chance, against every possible way to guess."""

from itertools import product

import numpy as np
import pytest

from recs_cli.images.evaluation.measures import measure, measure_chance


@pytest.mark.parametrize(("truths", "styles"), [("aaabb", "abc"), ("abc", "abc"), ("aa", "a")])
def test_chance_is_the_mean_over_every_way_to_guess(truths, styles):
    truths = np.array(list(truths))
    ways = product(styles, repeat=len(truths))
    outcomes = [measure(truths, np.array(guesses), {}) for guesses in ways]
    chance = measure_chance(truths, len(styles))
    assert chance.samples["accuracy"] == pytest.approx(
        np.mean([each.samples["accuracy"] for each in outcomes], axis=0)
    )
    for name in ("recall", "precision", "macro_f1"):
        mean = np.mean([each.overall[name] for each in outcomes])
        assert chance.overall[name] == pytest.approx(mean)
