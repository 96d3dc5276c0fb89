import numpy as np
import pytest

from recs_cli import routes
from recs_cli.core.errors import DataError
from recs_cli.routes import Settings


def by_method(report):
    return {row["method"]: row for row in report.results}


def test_no_method_beats_chance_on_random_trips(town):
    """Any leak of a tested trip into a count or a model would show here."""
    rng = np.random.default_rng(0)
    pois = "id,lat,lon\n" + "".join(
        f"{n},{48 + rng.random() / 50},{16 + rng.random() / 50}\n" for n in range(40)
    )
    rows = (
        f"u{u},{p},{1_700_000_000 + 60 * n}\n"
        for u in range(200)
        for n, p in enumerate(rng.permutation(40)[:4])
    )
    report = routes.evaluate(
        town({"evaluate.folds": 4}, pois=pois, visits="user,place,time\n" + "".join(rows))
    )
    assert all(row["inner_f1"] < 2 / 38 + 0.04 for row in report.results)


def test_the_smallest_city_can_be_evaluated_and_tuned(town, recs, tmp_path):
    settings = town(visits=True)
    for task in ("trips", "places"):
        files = ["--pois", settings.pois, "--visits", settings.visits]
        assert (
            recs(
                "routes", "evaluate", *files, "--task", task, "--save-best", tmp_path / "best.yaml"
            ).status
            == 0
        )
    with pytest.raises(DataError, match="no trip has 3 places"):
        routes.evaluate(town(visits="user,place,time\na,1,1700000000"))


def test_a_large_fold_is_sampled_with_a_note():
    report = routes.evaluate(
        Settings.load({"evaluate.max_cases": 7, "evaluate.methods": "popular"})
    )
    assert report.results[0]["trips"] == 70 and "max_cases" in report.notes[0]


@pytest.mark.parametrize(
    ("city", "trips", "f1", "pairs_f1"),
    [("toronto", 335, 0.678, 0.384), ("osaka", 47, 0.663, 0.365), ("glasgow", 112, 0.744, 0.505)],
)
def test_popular_repeats_the_published_protocol(real_data, city, trips, f1, pairs_f1):
    overrides = {"evaluate.methods": "popular", "evaluate.split": "leave-one-out"}
    (row,) = routes.evaluate(
        Settings.load(overrides, data=str(real_data("flickr-cikm16")), city=[city])
    ).results
    assert (row["trips"], row["f1"], row["pairs_f1"]) == pytest.approx(
        (trips, f1, pairs_f1), abs=1e-3
    )


def test_the_default_keeps_its_quality_on_real_trips(real_data):
    rows = []
    for data, cities in (("flickr-cikm16", ["all"]), ("flickr", ["budapest", "vienna"])):
        settings = Settings.load(
            {"evaluate.methods": "ranker"}, data=str(real_data(data)), city=cities
        )
        rows.append(routes.evaluate(settings).results[-1])
    trips = [row["trips"] for row in rows]
    assert sum(trips) == 1524
    assert np.average([row["f1"] for row in rows], weights=trips) >= 0.72
    assert np.average([row["pairs_f1"] for row in rows], weights=trips) >= 0.48


def test_the_default_beats_ease_on_real_places(real_data):
    overrides = {"evaluate.task": "places", "evaluate.methods": "ranker,ease,paper"}
    cities = ["toronto", "budapest", "vienna", "osaka"]
    pooled = by_method(
        routes.evaluate(Settings.load(overrides, data=str(real_data("flickr")), city=cities))
    )
    assert pooled["ranker"]["recall"] > pooled["ease"]["recall"]
    assert pooled["paper"]["gain_low"] > 0
