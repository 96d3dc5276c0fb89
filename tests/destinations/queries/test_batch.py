"""`--all` against the single queries that it stands for."""

import pandas as pd
import pytest

from recs_cli.core.errors import UsageError
from recs_cli.core.paths import bundled
from recs_cli.destinations import evaluate, recommend, recommend_all

SAMPLE = bundled("sample_data", "destinations", "destinations.csv")


@pytest.mark.parametrize(
    "overrides",
    [
        {},
        {"method": "paper"},
        {"diverse": True, "near": "48.2,16.4", "passport": "IN"},
        {"filters.max_distance": 900, "filters.category": "skiing"},
        {"filters.category": "volcano", "include_advisories": True},
    ],
)
def test_a_batch_holds_the_rows_of_single_queries(table, overrides):
    places = pd.read_csv(SAMPLE, dtype=str, keep_default_na=False)[::12]
    twice = places[:20].assign(min_budget_usd="", best_months="")  # duplicates, with gaps
    settings = table(pd.concat([places, twice]).to_csv(index=False), overrides)
    report = recommend_all(settings)
    rows = report.collect()
    assert report.scores == {"queries": len(places) + len(twice), "rows": len(rows)}
    assert rows
    assert rows == [
        {"query": query, **row}
        for query in dict.fromkeys(row["query"] for row in rows)
        for row in recommend(settings, [query]).results
    ]


def test_a_place_without_coordinates_does_not_end_a_batch_with_a_distance_limit(table):
    text = "name,type,lat,lon\nAlba,city,,\nBrig,city,46.3,8\nChur,city,46.9,9.5\n"
    report = recommend_all(table(text, {"filters.max_distance": 200}))
    assert [(row["query"], row["id"]) for row in report.results] == [
        ("brig", "chur"),
        ("chur", "brig"),
    ]
    assert report.failures == ["Alba has no coordinates to measure from."]


@pytest.mark.parametrize("command", [recommend, recommend_all, evaluate])
def test_too_long_a_varied_list_is_refused_before_the_table_is_read(table, command):
    with pytest.raises(UsageError, match="up to 2,000"):
        command(table("not a table of places", diverse=True, k=2001))
