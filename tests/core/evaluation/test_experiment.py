from typing import ClassVar

import numpy as np
import pytest
from scipy import stats

from recs_cli.core.errors import UsageError
from recs_cli.core.evaluation.experiment import (
    Candidate,
    Plan,
    choose_best,
    run_experiment,
    shortfalls,
)
from recs_cli.core.evaluation.outcome import Outcome, summary
from recs_cli.core.progress import silent
from recs_cli.core.settings import Evaluation, Settings


class Toy(Settings, frozen=True):
    system: ClassVar[str] = "toy"
    method: str
    dial: float
    evaluate: Evaluation


@pytest.fixture
def calls():
    return []


@pytest.fixture
def planner(calls):
    """`tuned` is best at dial 2 on validation data, and at dial 3 on test data."""

    def score(settings, candidate, part, validation):
        calls.append((candidate.labels["method"], settings.dial, part, validation))
        level = 1 - abs(settings.dial - (2 if validation else 3)) / 10 if candidate.default else 0.1
        return Outcome({"ndcg": level + np.array([-0.01, 0, 0.01])}, group=part[0])

    plain = Candidate({"method": "plain"}, ignores=("dial",))
    tuned = Candidate({"method": "tuned"}, {"method": "tuned"}, default=True)
    data, parts = {"name": "toy", "simulated": True}, ["a1", "a2", "b1"]
    return lambda _: Plan(
        data, {}, "", [plain, tuned], plain, parts, score, "ndcg", [], group="city"
    )


@pytest.fixture
def toy(common):
    def make(**sweep):
        return Toy(**common().params(), method="plain", dial=3, evaluate=Evaluation([], sweep))

    return make


def test_a_sweep_streams_and_runs_what_it_cannot_affect_once(toy, planner, calls):
    report = run_experiment(toy(dial=["1", "2", "3"]), planner, silent)
    rows = iter(report.results)
    first = [next(rows) for _ in range(6)]
    assert [(row["method"], row["city"]) for row in first][3:] == [
        ("tuned", "a"),
        ("tuned", "b"),
        ("tuned", "pooled"),
    ]
    assert len(calls) == 6
    assert [row["gain"] for row in rows if row["default"] and row["city"] == "pooled"] == [0.8, 0.9]
    assert [method for method, *_ in calls].count("plain") == 3


def test_the_best_is_chosen_without_test_data(toy, planner, calls):
    best = choose_best(toy(dial=["1", "2", "3"]), planner)
    assert best.overrides == {"dial": 2, "method": "tuned"}
    assert all(validation for *_, validation in calls)
    with pytest.raises(UsageError, match="changes the test"):
        choose_best(toy(seed=["1", "2"]), planner)


def test_thresholds_judge_the_default_and_not_the_baseline(toy, planner):
    report = run_experiment(toy(), planner, silent)
    assert shortfalls(report, {"ndcg": 0.5}) == []
    assert shortfalls(report, {"ndcg": 1.5}) == ["tuned pooled: ndcg is 1.0, under 1.5"]
    with pytest.raises(UsageError, match="Did you mean 'ndcg'"):
        shortfalls(report, {"ndgc": 0.5})


def test_intervals_equal_a_paired_t_test():
    base, noise = np.random.default_rng(0).random((2, 40))
    better = base + noise / 10
    row = summary([Outcome({"f1": better})], [Outcome({"f1": base})], "f1", pooled=True)
    paired, single = stats.ttest_rel(better, base), stats.ttest_1samp(better, 0)
    assert (row["gain_low"], row["gain_high"]) == pytest.approx(
        paired.confidence_interval(), abs=1e-6
    )
    assert (row["f1_low"], row["f1_high"]) == pytest.approx(single.confidence_interval(), abs=1e-6)


def test_the_same_people_in_more_folds_are_no_more_evidence():
    fold = Outcome({"f1": np.random.default_rng(0).random(30)}, units=np.arange(30) * 2)
    assert summary([fold] * 5, [fold] * 5, "f1", False) == summary([fold], [fold], "f1", False)


def test_folds_or_cases_weigh_alike_as_asked():
    parts = [Outcome({"rmse": np.array([1.0])}), Outcome({"rmse": np.array([9.0, 9, 9])})]
    assert summary(parts, parts, "rmse", pooled=False)["rmse"] == pytest.approx(5**0.5)
    assert summary(parts, parts, "rmse", pooled=True)["rmse"] == pytest.approx(7**0.5)
