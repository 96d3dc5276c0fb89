"""The paper's tables and counts, on the real MovieLens 100K."""

import pytest

from recs_cli import movies

TABLES = {
    50: ("181 172 271 121 498 222 82 228 174 230 229 227 210 286 173", 12),
    222: ("82 228 230 229 227 62 449 380 450 373 897 210 174 257 271", 3),
    258: ("7 429 1006 9 15 64 357 196 475 282 496 179 427 508 215", 0),
}


def ask(settings, film, method):
    return movies.recommend(settings.change({"k": 15, "method": method}), id=film)


def ids(rows):
    return [row["id"] for row in rows]


@pytest.mark.parametrize("film", TABLES)
def test_n1_is_the_papers_table(ml100k, film):
    assert ids(ask(ml100k, film, "knn").results) == TABLES[film][0].split()


@pytest.mark.parametrize("film", TABLES)
def test_matches_come_first_and_n1_fills_up(ml100k, film):
    n1, count = TABLES[film][0].split(), TABLES[film][1]
    n2 = ids(movies.recommend(ml100k.change({"k": 0, "method": "rules"}), id=film).results)
    paper, hybrid = ask(ml100k, film, "paper"), ask(ml100k, film, "hybrid")
    assert ids(paper.results) == sorted(n1, key=lambda each: each not in n2)
    assert ids(hybrid.results)[:count] == ids(paper.results)[:count]
    for report in (paper, hybrid):
        assert [row["matched"] for row in report.results] == [True] * count + [False] * (15 - count)
        assert report.scores["matching_ratio"] == pytest.approx(count / 15, abs=1e-4)


@pytest.mark.parametrize(("length", "count"), [(2, 1809), (3, 55096), (4, 315269)])
def test_rule_counts(ml100k, length, count):
    assert movies.rules(ml100k.change({"rules.max_length": length})).scores["rules"] == count


@pytest.mark.parametrize("support", [None, 50, "0.053"])
def test_rules_exactly_at_the_thresholds_count(ml100k, support):
    rows = movies.rules(ml100k.change({"k": 0, "rules.support": support})).collect()
    assert len(rows) == 1809
    assert sum(row["confidence"] == 0.6 for row in rows) == 24


def scores(settings, task, *methods):
    changes = {"evaluate.task": task, "evaluate.methods": list(methods)}
    return {row["method"]: row for row in movies.evaluate(settings.change(changes)).results}


def test_quality_for_users(ml100k):
    found = scores(ml100k, "users", "blend", "ease", "popular")
    assert found["popular"]["ndcg"] == pytest.approx(0.205, abs=0.001)
    assert found["ease"]["ndcg"] == pytest.approx(0.417, abs=0.001)
    assert found["blend"]["ndcg"] > 0.42


def test_quality_for_items(ml100k):
    found = scores(ml100k, "items", "fans", "knn")
    assert found["knn"]["ndcg"] == pytest.approx(0.045, abs=0.001)
    assert found["fans"]["ndcg"] > 0.26


def test_quality_for_ratings(ml100k):
    found = scores(ml100k, "ratings", "bayes", "mf")
    assert found["bayes"]["rmse"] < 0.89
    assert found["mf"]["rmse"] < 0.92
