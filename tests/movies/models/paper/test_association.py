import re

import numpy as np
import pytest
from efficient_apriori import apriori
from hypothesis import given
from hypothesis import strategies as st

from recs_cli import movies
from recs_cli.core.errors import UsageError
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.models.paper import association, itemsets


def measures(rules):
    return {(rule.lhs, rule.rhs): (rule.count_full, rule.confidence, rule.lift) for rule in rules}


@given(st.integers(0, 10**6), st.integers(1, 130), st.integers(2, 6), st.sampled_from([0, 0.5, 1]))
def test_rules_equal_those_of_a_full_apriori_run(seed, users, length, confidence):
    liked = np.random.default_rng(seed).random((users, 7)) < 0.5
    support = users // 8 + 1
    fans = SparseRows.of(*np.nonzero(liked.T), np.ones(liked.sum()), liked.T.shape)
    levels = itemsets.frequent_itemsets(fans, support, length, confidence)
    baskets = [tuple(np.flatnonzero(row).tolist()) for row in liked]
    expected = apriori(baskets, (support - 0.5) / users, confidence, max_length=length)[1]
    assert measures(association.generate(levels, confidence, users)) == measures(expected)


def test_the_report_holds_the_oracles_rules(settings, sample, stars):
    rows = movies.rules(settings.change({"k": 0, "rules.max_length": 3})).collect()
    ids = np.array(list(sample.catalogue.ids))
    expected = apriori([tuple(ids[row >= 4]) for row in stars], 31.5 / 600, 0.6, max_length=3)[1]
    found = {
        tuple(frozenset(row[side].split("|")) for side in ("antecedent", "consequent")): row
        for row in rows
    }
    assert len(rows) == len(expected) > 100
    for rule in expected:
        row = found[frozenset(rule.lhs), frozenset(rule.rhs)]
        measured = [row["support"], row["confidence"], row["lift"]]
        assert measured == pytest.approx([rule.support, rule.confidence, rule.lift], abs=1e-6)


@pytest.mark.parametrize("measure", ["confidence", "support", "lift"])
def test_the_top_rules_are_the_start_of_the_sorted_whole(settings, measure):
    whole = movies.rules(settings.change({"k": 0, "rules.sort": measure})).collect()
    assert [row[measure] for row in whole] == sorted((row[measure] for row in whole), reverse=True)
    assert movies.rules(settings.change({"k": 7, "rules.sort": measure})).results == whole[:7]


def test_rules_by_film_and_filter(settings):
    rows = movies.rules(settings.change({"k": 0, "filters.exclude": "51"}), ids=[50]).collect()
    assert all("50" in (row["antecedent"], row["consequent"]) for row in rows)
    assert "51" in {row["antecedent"] for row in rows} - {row["consequent"] for row in rows}


def test_an_explosion_is_refused_with_values_that_work(settings):
    asked = settings.change({"rules.support": 1, "rules.max_length": 3})
    with pytest.raises(UsageError, match="--max-length") as refusal:
        movies.rules(asked)
    support = re.search(r"--support (\d+)", str(refusal.value))[1]
    assert movies.rules(asked.change({"rules.support": support})).results


def test_the_automatic_support_rises_rather_than_explode(settings, monkeypatch):
    monkeypatch.setattr(itemsets, "MAX_ITEMSETS", 500)
    report = movies.rules(settings.change({"rules.confidence": 0.61}))
    assert report.scores["min_support"] > 32
    assert report.results


@pytest.mark.parametrize(
    ("changes", "hint"),
    [
        ({"rules.support": 590}, "needs 590. Lower --support"),
        ({"rules.confidence": 1, "rules.support": 100}, "--confidence"),
        ({"liked_from": 6}, "--liked-from"),
    ],
)
def test_no_rules_come_with_the_reason(settings, changes, hint):
    asked = settings.change(changes | {"method": "rules"})
    for report in (
        movies.rules(asked),
        movies.recommend(asked, id=50),
        movies.recommend(asked, user=1),
    ):
        assert not report.results
        assert hint in " ".join(report.notes)


@pytest.mark.parametrize("confidence", [0.2, 0.6, 1])
def test_n2_holds_just_the_rules_between_two_films(sample, settings, confidence):
    options = settings.change({"rules.confidence": confidence}).rules
    table, expected = association.mine(sample, options, 2), np.zeros((353, 353), np.float32)
    expected[table.left[:, 0], table.right[:, 0]] = table.confidence
    found = association.linked(sample, options).dense()
    np.testing.assert_array_equal(found, np.maximum(expected, expected.T))
