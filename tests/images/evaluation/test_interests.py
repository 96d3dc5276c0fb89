"""`evaluate --task recommend`."""

import pytest

from recs_cli import images
from recs_cli.core.errors import UsageError


def evaluate(**asked):
    own = {key.replace("__", "."): value for key, value in asked.items()}
    return images.evaluate(images.Settings.load(own))


def test_similar_travellers_beat_plain_filtering_and_popularity():
    rows = evaluate(evaluate__task="recommend", evaluate__neighbours="1,3,50").results
    found = {(row["method"], row["neighbours"]): row for row in rows}
    assert list(found) == [(m, n) for m in ("styles", "cf") for n in (1, 3, 9)] + [
        ("popularity", None)
    ]
    ours, plain, popular = found["styles", 3], found["cf", 3], found["popularity", None]
    assert ours["default"]
    assert ours["precision"] > plain["precision"] > popular["precision"]
    assert ours["rmse"] < plain["rmse"] < popular["rmse"]


def test_k_is_how_many_hidden_styles_are_foretold():
    usual, whole = (evaluate(evaluate__task="recommend", k=k) for k in (None, 10))
    assert (usual.query["k"], whole.query["k"]) == (1, 3)
    assert {row["recall"] for row in whole.results} == {1}


def test_one_methods_styles_are_never_reported_as_anothers():
    with pytest.raises(UsageError, match="one of --method styles or paper"):
        evaluate(evaluate__task="recommend", evaluate__methods="styles,paper")
