import json

import pytest
import yaml

from recs_cli.destinations.parsing.months import parse_months


def test_a_december_beach_under_60_dollars_a_day(recs, tmp_path, monkeypatch):
    job = ["destinations", "--category", "beach", "--month", "dec", "--max-budget", 60]
    rows = recs(*job, "--json", "--map", tmp_path / "map.html").rows
    assert len(rows) == 5
    for row in rows:
        assert row["budget"] <= 60
        assert "beach" in row["categories"]
        assert parse_months(row["activity_months"]) & parse_months("dec")
        assert row["name"] in (tmp_path / "map.html").read_text(encoding="utf-8")
    monkeypatch.setenv("COLUMNS", "80")
    shown = recs(*job)
    assert max(map(len, shown.out.splitlines())) <= 80
    assert "passport IN (India) as of 2026-02-17" in recs(*job, "--passport", "IN").out
    assert rows[0]["description"][:20] in " ".join(shown.out.split())
    assert "model-labelled estimates (2027-01)" in shown.err


def test_the_json_document(recs):
    document = recs("destinations", "--name", "Maldives", "--json").json
    assert document["data"]["simulated"] is False
    assert document["query"]["name"] == "Maldives"
    assert set(document["scores"]) == {"mean_similarity", "category_agreement", "budget_error"}
    fields = "rank id name country similarity budget best_months language visa why"
    assert all(set(fields.split()) <= set(row) for row in document["results"])


def test_params_repeat_the_run(recs, tmp_path):
    first = recs("destinations", "--country", "NO", "--month", 7, "--diverse", "--k", 3, "--json")
    (tmp_path / "run.yaml").write_text(json.dumps(first.json["params"]))
    assert recs("destinations", "--config", tmp_path / "run.yaml", "--json").json == first.json


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "recs destinations --name Maldives"),
        (["--name", "Granada"], 2, "Granada, Spain"),
        (["--name", "Paris", "--k", 0], 2, "k"),
        (["--max-budget", "nan"], 2, "not a number"),
        (["--all", "--name", "Paris"], 2, "drop --name"),
        (["--all", "--about", "sun"], 2, "--about"),
        (["--about", " "], 2, "takes a wish"),
        (["--about", "sun", "--method", "paper"], 2, "reads no texts"),
        (["--name", "Paris", "evaluate"], 2, "--name"),
        (["--name", "Paris", "--data", "missing.csv"], 1, "missing.csv"),
        (["evaluate", "--pairs", "missing.csv"], 1, "missing.csv"),
        (["--max-budget", 0], 0, "Loosen --max-budget"),
        (["evaluate", "--fail-under", "far_off=0.001"], 3, "far_off"),
    ],
)
def test_exit_statuses(recs, arguments, status, message):
    result = recs("destinations", *arguments)
    assert result.status == status
    assert message in result.err


def test_our_own_batch_scores_the_same_as_an_outside_file(recs, tmp_path):
    recs("destinations", "--all", "--include-advisories", "--output", tmp_path / "lists.csv")
    rows = recs(
        "destinations", "evaluate", "--recommendations", tmp_path / "lists.csv", "--json"
    ).rows
    cosine, file = (next(r for r in rows if r["method"] == name) for name in ("cosine", "file"))
    assert all(file[key] == cosine[key] for key in ("category_agreement", "far_off", "coverage"))


def test_a_sweep_equals_single_runs_and_is_judged_on_the_other_half(recs, tmp_path):
    command, key = (
        ["destinations", "evaluate", "--method", "cosine", "--json"],
        "cosine.weights.budget",
    )
    swept = recs(*command, "--sweep", f"{key}=3,0", "--save-best", tmp_path / "best.yaml").json
    single = recs(*command, "--set", f"{key}=3", "--set", "evaluate.part=test").rows[0]
    assert single.items() <= swept["results"][0].items()
    assert yaml.safe_load((tmp_path / "best.yaml").read_text())["cosine"]["weights"]["budget"] == 0
    assert recs("destinations", "--name", "Paris", "--config", tmp_path / "best.yaml").status == 0


def test_what_a_catalogue_can_not_do_is_refused(recs, tmp_path):
    path, page = tmp_path / "places.csv", tmp_path / "map.html"
    path.write_text("name,type\n" + "".join(f"P{number},city\n" for number in range(2200)))
    for options, message in [
        (["--map", page], "needs coordinates"),
        (["--near", "P2"], "--near needs a column"),
        (["--diverse", "--k", 2100], "up to 2,000"),
    ]:
        result = recs("destinations", "--data", path, "--name", "P1", *options)
        assert result.status == 2
        assert message in result.err
    assert not page.exists()


def test_users_text_stays_text(recs, tmp_path):
    path, page = tmp_path / "places.csv", tmp_path / "map.html"
    path.write_text("name,type,lat,lon\nA,city,1,1\n=[red]<script>x()</script>,city,5,5\n")
    command = ["destinations", "--data", path, "--name", "A"]
    assert "=[red]<script>" in recs(*command, "--map", page).out
    assert "<script>x()" not in page.read_text(encoding="utf-8")
    assert ",'=[red]" in recs(*command, "--format", "csv").out


def test_a_repeated_query_imports_no_heavy_library(recs_process):
    command = ["destinations", "--name", "Maldives", "--json"]
    first = recs_process(*command)
    again = recs_process(*command, PYTHONPROFILEIMPORTTIME="1")
    assert again.json == first.json
    imported = {line.rpartition("|")[2].strip() for line in again.err.splitlines()}
    assert "numpy" in imported
    assert not imported & {"pandas", "scipy", "sklearn", "pyarrow"}
