import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.metrics import mean_absolute_error, ndcg_score, root_mean_squared_error

from recs_cli import movies
from recs_cli.core.errors import DataError, UsageError
from recs_cli.movies.evaluation.plan import plan
from recs_cli.movies.evaluation.splits import make_folds
from recs_cli.movies.models import ease, methods
from recs_cli.movies.models.blend import fitting as blend
from recs_cli.movies.models.film_lists import best_except, film_lists
from recs_cli.movies.models.interface import Pairs
from recs_cli.movies.models.parts import cooccurrence

SPLITS = ["kfold", "time", "leave-one-out"]


@pytest.fixture
def timed(settings):
    return settings.change({"evaluate.split": "time"})


def row_of(settings, method, **changes):
    options = {f"evaluate.{key}": value for key, value in changes.items()}
    return movies.evaluate(settings.change({"evaluate.methods": method, **options})).results[-1]


def test_filters_in_the_users_config_do_not_touch_an_evaluation(timed):
    plain = timed.change({"evaluate.methods": "popular"})
    report = movies.evaluate(plain.change({"filters.min_ratings": 50}))
    assert report.results[-1]["ndcg"] == movies.evaluate(plain).results[-1]["ndcg"]
    assert "`filters` were not used" in " ".join(report.notes)


def test_the_users_task_agrees_with_scikit_learn(timed):
    split = make_folds(timed).split(1)
    relevant, seen = split.test.dense() >= 4, split.train.by_user.dense() > 0
    scores = np.where(seen, -9, ease.fit(split.train, timed).score(split.train.histories))
    judged = relevant.any(axis=1)
    top = np.argsort(-scores[judged], axis=1)[:, :10]
    hits = np.take_along_axis(relevant[judged], top, axis=1).sum(axis=1)
    row = row_of(timed, "ease")
    assert row["ndcg"] == pytest.approx(
        ndcg_score(relevant[judged], scores[judged], k=10), abs=1e-5
    )
    assert row["recall"] == pytest.approx(np.mean(hits / relevant[judged].sum(axis=1)), abs=1e-5)
    assert row["precision"] == pytest.approx(hits.mean() / 10, abs=1e-5)
    assert row["coverage"] == pytest.approx(len(np.unique(top)) / scores.shape[1], abs=1e-5)
    assert (row["users"], row["empty_lists"]) == (judged.sum(), 0)


def test_the_items_task_agrees_with_one_query_at_a_time(timed):
    few = timed.change({"evaluate.max_users": 12, "evaluate.task": "items"})
    planned, split = plan(few), make_folds(few).split(1)
    outcome, train = planned.score(few, planned.candidates[0], 1, False), split.train
    relevant, stars = split.test.dense() >= 4, train.by_user.dense()
    for user, found in zip(outcome.units, outcome.samples["ndcg"], strict=True):
        picker = best_except(np.flatnonzero(stars[user]), 10)
        queries = np.flatnonzero(stars[user] >= 4)
        scores = np.zeros((len(queries), train.film_count))
        for row, answer in enumerate(film_lists(train, few, "hybrid", queries, picker, False)):
            scores[row, answer.lists[0]] = np.arange(10, 0, -1)
        assert found == pytest.approx(ndcg_score([relevant[user]] * len(queries), scores, k=10))


def test_the_ratings_task_agrees_with_scikit_learn(timed):
    split = make_folds(timed).split(1)
    users, actual = split.test.entry_rows(), split.test.values
    raw = (
        methods.PREDICTORS["bayes"].fit(split.train, timed).score(Pairs(users, split.test.columns))
    )
    row, predicted = row_of(timed, "bayes", task="ratings"), np.clip(raw, 1, 5)
    assert row["rmse"] == pytest.approx(root_mean_squared_error(actual, predicted), abs=1e-5)
    assert row["mae"] == pytest.approx(mean_absolute_error(actual, predicted), abs=1e-5)
    assert row["gain_high"] < 0


@pytest.mark.parametrize("kind", SPLITS)
def test_parts_do_not_overlap_and_validation_stays_inside_training(settings, stars, kind):
    folds = make_folds(settings.change({"evaluate.split": kind}))
    outer, inner = folds.split(1), folds.split(1, validation=True)
    assert (outer.train.by_user.dense() + outer.test.dense() == stars).all()
    assert (inner.train.by_user.dense() + inner.test.dense() == outer.train.by_user.dense()).all()
    if kind == "leave-one-out":
        assert (outer.test.lengths == 1).all()
    if kind != "kfold":
        latest = np.maximum.reduceat(outer.train.times, outer.train.by_user.starts[:-1])
        assert (folds.data.times[folds.numbers == 1] >= outer.test.per_entry(latest)).all()


def test_test_ratings_do_not_reach_a_model(timed):
    folds = make_folds(timed)
    rows = folds.data.by_user
    spoiled = replace(
        folds.data, by_user=rows.with_values(np.where(folds.numbers == 1, 1, rows.values))
    )
    trains = [each.split(1).train for each in (folds, replace(folds, data=spoiled, _made={}))]
    first, second = (blend.fit(t, timed).score(t.histories) for t in trains)
    assert (first == second).all()


def test_a_sweep_counts_once_and_equals_separate_runs(timed, monkeypatch):
    counted, whole_gram = [], cooccurrence.whole_gram
    monkeypatch.setattr(
        cooccurrence, "whole_gram", lambda *given: counted.append(1) or whole_gram(*given)
    )
    asked = timed.change({"evaluate.methods": "ease", "seed": 5})
    sweep = {"evaluate.sweep": {"ease.regularisation": "10,100,1000"}}
    swept = movies.evaluate(asked.change(sweep)).collect()
    assert len(counted) == 1
    assert len({row["ndcg"] for row in swept}) == 3
    assert swept[1]["ndcg"] == row_of(asked.change({"ease.regularisation": 100}), "ease")["ndcg"]


@pytest.fixture
def pair(write, settings):
    train = write("train.csv", "user,item,rating\na,1,5\nb,1,5\nb,2,4\nb,3,2\n")
    test = write("test.csv", "user,item,rating\na,1,1\na,2,5\nb,4,4\n")
    return settings.change({"evaluate.train": str(train), "evaluate.test": str(test)})


def test_a_test_rating_that_is_also_in_training_is_left_out(pair):
    report = movies.evaluate(pair)
    assert "Left out 1 test rating" in " ".join(report.notes)
    assert [row["method"] for row in report.results] == ["blend", "ease", "cosine", "popular"]
    assert report.results[-1]["ndcg"] == 1


def test_external_lists_lose_seen_films_and_missing_users_score_nothing(pair, write):
    lists = write("lists.csv", "user,item,rank\na,2,3\na,3,2\na,1,1\nz,1,1\n")
    row = row_of(pair, "popular", recommendations=str(lists))
    assert (row["method"], row["empty_lists"]) == ("file", 1)
    assert row["ndcg"] == pytest.approx(1 / np.log2(3) / 2, abs=1e-6)


def test_external_lists_for_films_are_scored_for_each_fan(pair, write):
    lists = write("lists.csv", "query,id,rank\n1,3,1\n1,2,2\n")
    row = row_of(pair, "popular", task="items", recommendations=str(lists))
    assert row["ndcg"] == pytest.approx(1 / np.log2(3) / 2, abs=1e-6)


def test_external_predictions(pair, write):
    guesses = write("guesses.csv", "user,item,prediction\na,2,4\nb,4,4\n")
    row = row_of(pair, "mean", task="ratings", recommendations=str(guesses))
    assert (row["rmse"], row["mae"]) == pytest.approx((0.5**0.5, 0.5), abs=1e-6)


def test_one_folds_lists_are_not_scored_on_all_folds(settings, write):
    with pytest.raises(DataError, match="needs a fold column"):
        lists = write("lists.csv", "user,item\n1,50\n")
        row_of(settings, "popular", split="kfold", recommendations=str(lists))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"evaluate.split": "official"}, "no official split"),
        ({"evaluate.train": "a.csv"}, "both --train and --test"),
        ({"evaluate.methods": "mf"}, "Unknown method 'mf'"),
        ({"k": 0}, "--k"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(settings, changes, message):
    with pytest.raises(UsageError, match=message):
        movies.evaluate(settings.change(changes))
