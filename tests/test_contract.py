"""What every method of every system promises, as docs/scripting.md states it."""

import csv
import io
import json
import os
import shlex
import subprocess
import sys

import pytest
from rich.cells import cell_len

from recs_cli.destinations.models.methods import METHODS as DESTINATIONS
from recs_cli.images.models.methods import METHODS as IMAGES
from recs_cli.movies.models.methods import METHODS as MOVIES
from recs_cli.routes.models.methods import METHODS as ROUTES

FIELDS = ["command", "data", "params", "query", "results", "scores", "notes", "details"]
# A query, whose last word names what it is about, and the methods that answer it.
QUERIES = {
    "movies --id 50": MOVIES,
    "movies --user 1": MOVIES,
    "routes places --user u1": ROUTES,
    "routes --stops 4 --start 'CN Tower'": ROUTES,
    "destinations --name maldives": DESTINATIONS,
    "images --user ana": IMAGES,
}
OTHER_COMMANDS = [
    "movies search star",
    "movies rules",
    "movies predict --user 1 --id 1",
    "movies evaluate --method popular",
    "routes profile --user u1",
    "routes match",
    "routes evaluate --method popular",
    "destinations search peru",
    "destinations evaluate",
    "images evaluate",
]
SYSTEMS = ["movies", "routes", "destinations", "images"]
WITH_METHOD = [f"{query} --method {name}" for query, names in QUERIES.items() for name in names]


@pytest.fixture
def run(recs):
    return lambda line, *more: recs(*shlex.split(line), *more)


@pytest.mark.parametrize("line", WITH_METHOD + OTHER_COMMANDS)
def test_json_has_one_shape_and_its_params_repeat_the_run(run, line, tmp_path):
    first = run(line, "--json")
    document = first.json
    assert first.status == 0 and list(document) == FIELDS
    assert document["results"] and document["scores"]
    assert document["data"]["simulated"] is not line.startswith("destinations")
    for row in document["results"]:
        assert list(row) == list(document["results"][0])
        assert not any(isinstance(value, dict | list) for value in row.values())
        at_no_place = row.get("kind") == "meal" and row["name"].startswith("Lunch near")
        assert row["id"] is None if at_no_place else isinstance(row.get("id", ""), str)
    (tmp_path / "params.json").write_text(json.dumps(document["params"]))
    again = run(line.split(" --method")[0], "--config", tmp_path / "params.json", "--json").json
    assert (again["results"], again["params"]) == (document["results"], document["params"])


@pytest.mark.parametrize("line", [line for line in WITH_METHOD if "--start" not in line])
def test_a_list_is_ranked_explained_and_never_too_long(run, line):
    for k in (1, 3, 100_000):
        rows = run(line, "--k", k, "--json").rows
        ids = [row["id"] for row in rows]
        assert min(k, 3) <= len(ids) == len(set(ids)) <= k
        assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
        assert all(row["why"] for row in rows)
        assert "--user" in line or shlex.split(line)[2] not in ids


@pytest.mark.parametrize("line", WITH_METHOD)
def test_an_unknown_id_or_name_is_a_usage_error(run, line):
    *asked, _, option, method = shlex.split(line)
    result = run(shlex.join([*asked, "zzqqx", option, method]))
    assert (result.status, result.out) == (2, "") and "zzqqx" in result.err


@pytest.mark.parametrize("line", [*QUERIES, *OTHER_COMMANDS])
def test_the_formats_agree_and_a_table_fits_80_columns(run, line, monkeypatch):
    rows = run(line, "--json").rows
    assert list(map(json.loads, run(line, "--format", "jsonl").out.splitlines())) == rows
    header, *cells = csv.reader(io.StringIO(run(line, "--format", "csv").out))
    assert (header, len(cells)) == (list(rows[0]), len(rows))
    monkeypatch.setenv("COLUMNS", "80")
    table = run(line, "--quiet")
    assert max(map(cell_len, table.out.splitlines())) <= 80 and table.err == ""
    assert ("simulated" in table.out) is not line.startswith("destinations")


@pytest.mark.parametrize("line", QUERIES)
@pytest.mark.parametrize(
    ("wrong", "status"),
    [
        ("--k -1", 2),
        ("--k nan", 2),
        ("--method nope", 2),
        ("--set nope=1", 2),
        ("--nope", 2),
        ("--data nope", 1),
        ("--config nope.yaml", 1),
        ("--output nope/out.csv", 1),
    ],
)
def test_an_error_is_short_and_has_its_status(run, line, wrong, status):
    result = run(f"{line} {wrong}")
    assert (result.status, result.out) == (status, "")
    assert result.err.startswith("Error: ") and result.err.count("\n") <= 2


@pytest.mark.parametrize("system", SYSTEMS)
def test_without_a_query_a_system_shows_examples_that_work(run, system, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(system)
    examples = [line.removeprefix("  recs ") for line in result.err.splitlines()[1:]]
    assert result.status == 2 and len(examples) in (2, 3)
    assert [run(example).status for example in examples] == [0] * len(examples)


@pytest.mark.parametrize("line", QUERIES)
def test_a_method_may_be_typed_in_any_case(run, line):
    assert run(line, "--method", "Paper", "--json").json["params"]["method"] == "paper"


def test_an_option_before_a_subcommand_is_never_dropped(run):
    assert len(run("movies --k 2 --json search star").rows) == 2
    assert "No film in sample is called 'search'" in run("movies --title search").err
    assert run("movies --all users search star").status == 2


@pytest.mark.parametrize("line", QUERIES)
def test_everything_works_without_a_cache(run, line, tmp_path, monkeypatch):
    expected = run(line, "--json").json
    (tmp_path / "file").touch()
    monkeypatch.setenv("RECS_CACHE_DIR", str(tmp_path / "file"))
    assert run(line, "--json").json == expected


def test_an_output_never_replaces_an_input_or_is_left_half_done(run, tmp_path):
    (path := tmp_path / "ratings.csv").write_text(content := "user,item\n1,1\n1,2\n")
    assert run("movies --id 1 --data", path, "--output", path).status == 2
    assert run("movies --id zzqqx --output", path).status == 2
    assert path.read_text() == content


@pytest.mark.parametrize("form", ["table", "json", "jsonl", "csv"])
def test_a_closed_pipe_ends_the_run_quietly(form):
    command = [sys.executable, "-m", "recs_cli", "movies", "--all", "movies", "--format", form]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.read(10)
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
def test_a_full_disk_is_a_clear_error(run):
    result = run("movies --id 50 --output /dev/full")
    assert result.status == 1 and "No space left" in result.err


def test_output_is_utf8_in_any_locale(recs_process):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "Amélie" in recs_process("movies", "search", "amelie", **ascii_only).out
    assert "Amélie" in recs_process("movies", "search", "amélie", **ascii_only).out
