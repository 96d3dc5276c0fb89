import math

import numpy as np
import pytest

from recs_cli.core.errors import DataError
from recs_cli.destinations import evaluate

PLACES = """id,name,country,type,budget
1,A,Spain,beach,50
2,B,Spain,beach,55
3,C,Italy,beach,120
4,D,Peru,mountain,50
5,E,Nepal,mountain,20
"""


@pytest.fixture
def rows(table, tmp_path):
    """Each method's row and the notes, with files of pairs or recommendations written first."""

    def run(k=2, **files):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        paths = {f"evaluate.{name}": str(tmp_path / name) for name in files}
        report = evaluate(table(PLACES, paths, k=k))
        return {row["method"]: row for row in report.results}, " ".join(report.notes)

    return run


def test_metrics_by_hand(rows):
    found, _ = rows(
        pairs="query,relevant\n1,2\n1,3\n4,5\n",
        recommendations="query,id,rank\n1,3,2\n1,4,1\n1,2,3\n",
    )
    second = 1 / math.log2(3)
    assert found["file"]["ndcg"] == pytest.approx(second / (1 + second) / 2, abs=1e-6)
    assert (found["file"]["recall"], found["file"]["hit_rate"]) == (0.25, 0.5)
    assert [name for name, row in found.items() if row["default"]] == ["cosine"]


def test_chance_is_the_mean_over_every_possible_list(rows):
    chance = rows(pairs="query,relevant\n1,2\n1,3\n")[0]["chance"]
    lists = [(a in (2, 3), b in (2, 3)) for a in range(2, 6) for b in range(2, 6) if a != b]
    gains = np.array([1, 1 / math.log2(3)])
    assert chance["ndcg"] == pytest.approx(np.mean(lists @ gains) / gains.sum(), abs=1e-6)
    assert chance["hit_rate"] == pytest.approx(np.any(lists, axis=1).mean(), abs=1e-6)
    assert chance["recall"] == 0.5


def test_consistency_by_hand(rows):
    found, notes = rows(recommendations="query,id,score\n1,4,0.2\n1,3,0.9\n1,2,0.1\n")
    assert found["file"]["category_agreement"] == 0.5
    assert found["file"]["budget_error"] == pytest.approx(math.log(120 / 50) / 2, abs=1e-5)
    assert (found["file"]["far_off"], found["file"]["diversity"]) == (0.5, 1)
    assert "consistency checks" in notes
    assert "no list for 4 of the queries" in notes


@pytest.mark.parametrize(
    "text",
    [
        "Query;Relevant\r\n4;5\r\n\r\n1; 2\r\n",
        "My pairs,\nquery,relevant\n1.0,2.0\n4.0,5.0\n",
        "1\t2\n4\t5\n".encode("utf-16"),
        'relevant,query\nb,"A, Spain"\nE,D\n',
        "query,relevant\n1,2\n1,2\n1,1\n4,5\n4,99\n,3\n",
    ],
)
def test_pairs_as_people_save_them(rows, text):
    assert rows(pairs=text)[0] == rows(pairs="query,relevant\n1,2\n4,5\n")[0]


def test_dropped_pairs_are_counted(rows):
    _, notes = rows(pairs="query,relevant\n1,2\n1,2\n1,1\n4,99\n")
    assert "1 row of pairs with a place that is unknown or ambiguous: '99'" in notes
    assert "2 rows of pairs that repeat" in notes


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "empty"), ("query,relevant\n", "no rows"), ("query,relevant\nx,y\n", "the right table")],
)
def test_bad_pairs(rows, text, message):
    with pytest.raises(DataError, match=message):
        rows(pairs=text)


def test_k_beyond_the_catalogue(rows):
    found, _ = rows(k=10**9, pairs="query,relevant\n1,2\n")
    assert {row["recall"] for row in found.values()} == {1}


def test_one_place_is_too_few(table):
    with pytest.raises(DataError, match="too few"):
        evaluate(table("name,type\nA,beach\n"))


def test_filters_in_the_users_config_do_not_touch_an_evaluation(table):
    report = evaluate(table(PLACES, {"filters.month": "dec", "filters.max_budget": 30}))
    assert report.results == evaluate(table(PLACES)).results
    assert "`filters` were not used" in " ".join(report.notes)


def test_pairs_may_hold_wishes_beside_places(rows):
    found, notes = rows(
        pairs="query,relevant\nhigh peaks,4\nhigh peaks,5\n1,2\n1,3\n",
        recommendations="query,id\nhigh peaks,4\nhigh peaks,1\n1,4\n1,5\n",
    )
    precision = {name: row["precision"] for name, row in found.items()}
    assert precision == {"chance": pytest.approx((2 / 5 + 2 / 4) / 2), "cosine": 1, "file": 0.25}
    assert "1 query names no place" in notes


@pytest.mark.parametrize(
    ("header", "cells", "share"),
    [
        ("country code", "AD AI AR BA BF BJ", 1),
        ("country", "Spain ES España Spanien Espagne ESP", 1 / 5),
    ],
)
def test_diversity_counts_each_lists_countries_however_they_are_written(
    table, header, cells, share
):
    lines = "".join(f"P{at},beach,{cell}\n" for at, cell in enumerate(cells.split()))
    rows = evaluate(table(f"name,type,{header}\n{lines}")).results
    assert [row["diversity"] for row in rows] == pytest.approx([share] * 3)
