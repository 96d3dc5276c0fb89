import csv
import io
import subprocess
import sys

import pytest

from recs_cli.cli import movies_flags as cli
from recs_cli.movies.models.methods import METHODS, PREDICTORS


def test_the_main_command(recs):
    report = recs("movies", "--id", 50, "--k", 15, "--json").json
    assert report["query"] == {"id": "50", "title": "Star Wars (1977)"}
    assert (report["params"]["method"], report["data"]["simulated"]) == ("hybrid", True)
    assert len(report["results"]) == 15
    matches = sum(row["matched"] for row in report["results"])
    assert report["scores"]["matching_ratio"] == pytest.approx(matches / 15, abs=1e-4)
    assert matches


def test_help_names_every_method():
    assert (tuple(METHODS), tuple(PREDICTORS)) == (cli.LISTS, cli.RATINGS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "recs movies --id 50"),
        (("--id", 9999), "Closest"),
        (("--user", "nobody"), "--like"),
        (("predict", "--user", "nobody", "--id", 50), "No user has the id"),
        (("--id", 50, "--title", "jaws"), "one thing"),
        (("--about", " "), "a few words"),
        (("--id", 50, "--novelty", 2), "novelty"),
        (("--all", "users", "--id", 50), "just one"),
        (("--title", "jaws", "--title", "up"), "--like"),
        (("--id", 50, "--genre", "comdy"), "Did you mean 'comedy'"),
        (("--id", 50, "--min-year", 2000, "--max-year", 1990), "after"),
        (("--id", 50, "--method", "bayes"), "Choose from"),
        (("rules", "--support", 0), "support"),
        (("rules", "--confidence", 60), "confidence"),
    ],
)
def test_mistakes_exit_2_and_say_what_to_do(recs, arguments, message):
    result = recs("movies", *arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_batch_from_stdin_finishes_and_names_its_misses(recs):
    result = recs("movies", "--id", "-", "--k", 2, "--format", "csv", stdin="50\nnope\n\n1\n")
    assert [row["query"] for row in csv.DictReader(io.StringIO(result.out))] == [
        "50",
        "50",
        "1",
        "1",
    ]
    assert result.status == 1
    assert "'nope'" in result.err


def test_a_user_who_has_seen_everything_does_not_stop_a_batch(recs, tmp_path):
    (tmp_path / "r.csv").write_text("user,item,rating\nall,1,5\nall,2,4\nsome,1,5\n")
    result = recs("movies", "--all", "users", "--data", tmp_path / "r.csv", "--json")
    assert [(row["query"], row["id"]) for row in result.rows] == [("some", "2")]
    assert (result.status, result.json["scores"]["empty_lists"]) == (0, 1)


def test_titles_stay_text(recs, tmp_path, monkeypatch):
    titles = ["[REC]", "a [/b]", ":smile:", "=1+1"]
    rows = [
        f"{user},{number},5,{title}" for number, title in enumerate(["q", *titles]) for user in "ab"
    ]
    (tmp_path / "r.csv").write_text("\n".join(["user,item,rating,title", *rows]))
    monkeypatch.setenv("COLUMNS", "80")
    asked = ("movies", "--id", 0, "--data", tmp_path / "r.csv")
    assert all(title in recs(*asked).out for title in titles)
    assert ",'=1+1," in recs(*asked, "--format", "csv").out
    assert [row["title"] for row in recs(*asked, "--json").rows] == titles
    assert recs(*asked, "--json").out.count("\n") == 1


def test_exported_splits_and_our_own_lists_score_as_the_method_does(recs, tmp_path):
    asked = ("movies", "evaluate", "--method", "blend", "--json")
    direct = recs(*asked, "--split", "time", "--export-splits", tmp_path).rows[0]
    train, test, lists = (
        tmp_path / f"{name}.csv" for name in ("fold1-train", "fold1-test", "lists")
    )
    alike = ("--set", "blend.validation=time")
    recs("movies", "--all", "users", *alike, "--data", train, "--output", lists)
    own, outside = recs(*asked, "--train", train, "--test", test, "--recommendations", lists).rows
    assert outside["ndcg"] == own["ndcg"] == pytest.approx(direct["ndcg"], abs=0.02)
    assert own["users"] == direct["users"]


def test_search_finds_ids(recs):
    assert [row["id"] for row in recs("movies", "search", "godfather", "--json").rows[:3]] == [
        "152",
        "153",
        "154",
    ]


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "recs_cli", "movies", "--all", "users", "--format", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.wait(), child.stderr.read()) == (0, b"")


@pytest.mark.parametrize(
    "query", ["--id 50", "--title fargo", "--user 7", "rules", "predict --user 7 --id 1"]
)
def test_a_repeated_query_imports_no_heavy_library(recs, recs_process, query):
    recs("movies", *query.split())
    imports = recs_process("movies", *query.split(), "--json", PYTHONPROFILEIMPORTTIME="1").err
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"pandas", "scipy", "sklearn", "pyarrow", "efficient_apriori"}
