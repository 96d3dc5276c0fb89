"""The future split, repeated events, and the measures that go with them."""

import csv
from itertools import combinations

import numpy as np
import pytest

from recs_cli import movies
from recs_cli.core.errors import UsageError
from recs_cli.movies.evaluation import measures
from recs_cli.movies.evaluation.splits import make_folds

ORDERS = """customer_id,product_id,order_date
a,tea,2024-01-01
a,rice,2024-01-02
a,tea,2024-02-01
b,rice,2024-01-01
b,tea,2024-01-04
b,oil,2024-02-03
c,tea,2024-02-05
"""


@pytest.fixture
def orders(settings, write):
    return settings.change({"data": str(write("orders.csv", ORDERS)), "k": 1})


@pytest.mark.parametrize("asked", [{}, {"cut": "0.5,70%"}, {"split": "future", "folds": 3}])
def test_nothing_after_a_cut_reaches_training_or_validation(settings, asked):
    folds = make_folds(settings.change({"evaluate": asked}))
    assert (folds.kind, folds.count) == ("future", 1 + len(asked))
    for fold, moment in enumerate(folds.moments, 1):
        train, inner = folds.split(fold).train, folds.split(fold, validation=True)
        assert len(train.times) == np.count_nonzero(folds.data.times < moment)
        assert inner.train.times.max() < train.times.max() < moment
        assert len(inner.train.times) == np.count_nonzero(train.times <= inner.train.times.max())
        assert folds.data.times[folds.parts(fold)[1]].min() >= moment


def test_folds_alone_still_mean_random_folds(settings):
    assert make_folds(settings.change({"evaluate.folds": 3})).kind == "kfold"


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"cut": "1980-01-01"}, "runs from"),
        ({"cut": "soon"}, "takes a date"),
        ({"cut": "0.5", "split": "kfold"}, "goes with --split future"),
    ],
)
def test_a_bad_cut_is_refused(settings, asked, message):
    with pytest.raises(UsageError, match=message):
        make_folds(settings.change({"evaluate": asked}))


def test_known_and_new_users_are_scored_apart_and_repeats_only_if_asked(orders):
    asked = orders.change({"evaluate": {"cut": "2024-02-01", "methods": "popular"}})
    once, again = (
        movies.evaluate(asked.change({"include_seen": each})).results[0] for each in (False, True)
    )
    assert (once["users"], once["new_users"], once["ndcg"]) == (1, 1, 1)
    assert (again["users"], again["new_users"]) == (2, 1)


def test_repeats_are_merged_after_the_split(recs, orders, tmp_path):
    asked = ("--split", "leave-one-out", "--method", "popular", "--export-splits", tmp_path / "d")
    recs("movies", "evaluate", "--data", orders.data, *asked)
    train, test = (
        [row[:2] for row in csv.reader((tmp_path / f"d/fold1-{part}.csv").read_text().splitlines())]
        for part in ("train", "test")
    )
    assert ["a", "tea"] in train
    assert test[1:] == [["a", "tea"], ["b", "oil"]]


@pytest.mark.parametrize(
    ("split", "cut"), [("future", "future"), ("time", "time"), ("kfold", "random")]
)
def test_own_files_are_validated_as_they_were_cut(recs, settings, tmp_path, split, cut):
    recs("movies", "evaluate", "--split", split, "--method", "popular", "--export-splits", tmp_path)
    files = {part: str(tmp_path / f"fold1-{part}.csv") for part in ("train", "test")}
    assert make_folds(settings.change({"evaluate": files})).cut == cut


def test_blend_beats_the_trending_baseline_and_cutoffs_equal_separate_runs(settings):
    asked = settings.change({"evaluate": {"methods": "blend", "cut": "0.7"}})
    report = movies.evaluate(asked.change({"evaluate.cutoffs": "5,20"}))
    row = report.results[0]
    assert (report.scores["baseline"], row["gain"] > 0) == ("trending", True)
    for k in (5, 20):
        alone = movies.evaluate(asked.change({"k": k})).results[0]
        assert (row[f"ndcg@{k}"], row[f"map@{k}"]) == (alone["ndcg"], alone["map"])


def test_map_and_mrr():
    found = measures.accuracy(np.array([[0, 1, 0, 1], [0, 0, 0, 0]], bool), np.array([3, 1]), 4)
    assert found["map"].tolist() == pytest.approx([(1 / 2 + 2 / 4) / 3, 0])
    assert found["mrr"].tolist() == [0.5, 0]


def test_novelty_and_diversity_equal_their_definitions(sample):
    lists, genres = np.array([[3, 49, 200, -1], [7, 8, 9, 10]]), sample.catalogue.genre_directions
    means = [np.mean([genres[a] @ genres[b] for a, b in combinations(r[r >= 0], 2)]) for r in lists]
    assert measures.diversity(sample, lists) == pytest.approx(1 - np.mean(means), abs=1e-5)
    shares = sample.counts[lists[lists >= 0]] / len(sample.by_user)
    assert measures.novelty(sample, lists) == pytest.approx(-np.log2(shares).mean())


@pytest.mark.parametrize(("liked_from", "expected"), [(None, 10), (50, 50)])
def test_later_amounts_do_not_set_the_scale_of_training(settings, write, liked_from, expected):
    rows = [f"{n % 7},{n},{100 if n < 20 else 9000},{1_400_000_000 + n * 999}" for n in range(50)]
    path = write("views.csv", "\n".join(["user,item,watch_seconds,timestamp", *rows]))
    asked = {"data": str(path), "evaluate.cut": ["0.4"], "liked_from": liked_from}
    train = make_folds(settings.change(asked)).split(1).train
    assert (train.scale.top, train.liked_from) == (100, expected)
