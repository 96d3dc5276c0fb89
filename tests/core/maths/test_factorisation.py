import numpy as np
import pytest

from recs_cli.core.maths.factorisation import factorise

OPTIONS = {"factors": 4, "epochs": 80, "learning_rate": 0.03, "regularisation": 0.01, "seed": 0}


def low_rank():
    rng = np.random.default_rng(1)
    table = 3 + rng.normal(size=(80, 2)) @ rng.normal(size=(2, 50)) + rng.normal(size=50)
    return table, rng.random(table.shape) < 0.6


@pytest.mark.parametrize("scale", [1, 100])
def test_held_out_cells_are_recovered_at_any_scale(scale):
    table, known = low_rank()
    table = table * scale
    model = factorise(*np.nonzero(known), table[known], table.shape, **OPTIONS)
    error = model.predict(*np.nonzero(~known)) - table[~known]
    assert np.sqrt(np.mean(error**2)) < 0.1 * table.std()


def test_a_seed_repeats():
    table, known = low_rank()
    first, second = (
        factorise(*np.nonzero(known), table[known], table.shape, **OPTIONS) for _ in range(2)
    )
    pairs = np.nonzero(known)
    assert first.predict(*pairs) == pytest.approx(second.predict(*pairs), abs=1e-4)


def test_weights_pull_towards_the_heavier_example():
    zeros = np.zeros(2, int)
    model = factorise(
        zeros, zeros, np.array([1.0, 0.0]), (1, 1), weights=np.array([3.0, 1.0]), **OPTIONS
    )
    assert model.predict(zeros, zeros) == pytest.approx(0.75, abs=0.02)


def test_one_item_in_every_example_does_not_diverge_and_unseen_items_are_neutral():
    values = np.random.default_rng(2).integers(1, 6, 5000).astype(float)
    users, items = np.arange(5000), np.zeros(5000, int)
    model = factorise(users, items, values, (5000, 2), **OPTIONS)
    assert np.abs(model.predict(users, items) - values).mean() < 0.3
    assert not model.item_factors[1].any()
    assert model.item_bias[1] == 0


def test_large_data_in_few_fixed_batches_is_recovered_too(monkeypatch):
    monkeypatch.setattr("recs_cli.core.maths.factorisation.BATCH", 8)
    monkeypatch.setattr("recs_cli.core.maths.factorisation.MOST_BATCHES", 4)
    table, known = low_rank()
    model = factorise(*np.nonzero(known), table[known], table.shape, **OPTIONS)
    error = model.predict(*np.nonzero(~known)) - table[~known]
    assert np.sqrt(np.mean(error**2)) < 0.1 * table.std()
