"""`recs images` from the command line, on the drawn sample."""

import json
import os
import shutil

import pytest

from recs_cli.core.paths import bundled

SAMPLE = bundled("sample_data", "images")
GALLERY = ("--gallery", SAMPLE / "gallery")


def test_no_query_shows_examples(recs):
    done = recs("images")
    assert done.status == 2
    assert "recs images --user ana" in done.err


def test_the_table_fits_80_columns(recs, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    out = recs("images", "--user", "ana").out
    assert max(map(len, out.splitlines())) <= 80
    assert all(part in out for part in ("simulated", "Style profile", "Similar travellers"))


def test_params_repeat_the_run(recs, tmp_path):
    first = recs(
        "images", "--user", "ben", "--month", "jul", "--k", 3, "--method", "paper", "--json"
    )
    assert (first.json["params"]["features"], first.json["params"]["adapt"]) == (
        "sift",
        "mmd+cdsvm",
    )
    (tmp_path / "run.yaml").write_text(json.dumps(first.json["params"]))
    assert (
        recs("images", "--user", "ben", "--config", tmp_path / "run.yaml", "--json").out
        == first.out
    )


def test_classify_finishes_the_rest_and_exits_1_for_a_broken_photo(recs, tmp_path):
    shutil.copy(SAMPLE / "gallery/food/01.jpg", tmp_path / os.fsdecode(b"caf\xe9.JPG"))
    (tmp_path / "empty.jpg").touch()
    done = recs("images", *GALLERY, "classify", tmp_path, "--json")
    assert done.status == 1
    assert [(list(row), row["style"]) for row in done.rows] == [
        (["path", "style", "confidence"], "food")
    ]
    assert "empty.jpg: empty, damaged or not a photo" in done.err


def test_the_report_holds_every_photo_and_place(recs, tmp_path):
    done = recs("images", "--user", "ana", "--report", tmp_path / "ana.html", "--json")
    page = (tmp_path / "ana.html").read_text()
    assert page.count("<img ") == 10 + 3 * len(done.rows)
    assert all(row["name"] in page for row in done.rows)


def test_a_data_set_of_plain_albums(recs):
    done = recs("images", "--data", SAMPLE / "albums", *GALLERY, "--user", "hiro", "--json")
    assert done.json["query"]["user"] == "hiro"
    assert len(done.json["details"]["travellers"]) == 3


def test_evaluate_draws_its_confusion_matrix(recs, tmp_path):
    done = recs(
        "images",
        "evaluate",
        "--adapt",
        "none",
        "--plot",
        tmp_path / "a.svg",
        "--fail-under",
        "accuracy=0.9",
    )
    assert done.status == 3
    assert "Confusion matrix" in done.out
    assert "historic" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (("--album", "no/such/folder"), 1, "does not exist"),
        (("--user", "ana", "--album", SAMPLE), 2, "not both"),
        (("--user", "ana", "--features", "surf"), 2, "sift"),
        (("--user", "ana", "--method", "papr"), 2, "Did you mean 'paper'"),
        (("--user", "ana", "--month", "smarch"), 2, "smarch"),
        (("evaluate", "--test", SAMPLE / "albums"), 1, "No folder of"),
    ],
)
def test_mistakes_are_named(recs, words, status, message):
    done = recs("images", *words)
    assert (done.status, done.out) == (status, "")
    assert message in done.err


def test_a_shell_pattern_may_name_videos_and_a_missing_path_costs_only_itself(recs, tmp_path):
    (tmp_path / "clip.MOV").touch()
    paths = (SAMPLE / "gallery/food/01.jpg", tmp_path / "clip.MOV")
    done = recs("images", "classify", *GALLERY, *paths, "--json")
    assert (done.status, len(done.rows)) == (0, 1)
    assert "clip.MOV" in done.json["notes"][0]
    done = recs("images", "classify", *GALLERY, *paths, tmp_path / "gone.jpg", "--json")
    assert (done.status, len(done.rows)) == (1, 1)
    assert "gone.jpg does not exist" in done.err


@pytest.mark.parametrize(
    ("command", "idle"),
    [
        ("classify --user ana", "--k 3 --month dec --min-budget 0"),
        ("evaluate --adapt none", "--k 3 --neighbours 2"),
        ("evaluate --task recommend", "--folds 3"),
    ],
)
def test_an_option_with_no_effect_is_taken_and_named(recs, command, idle):
    plain = recs("images", *command.split(), "--json")
    done = recs("images", *command.split(), *idle.split(), "--json")
    assert (done.status, done.rows) == (0, plain.rows)
    assert f"No effect from {', '.join(idle.split()[::2])}:" in done.json["notes"][-1]
    assert done.json["notes"][:-1] == plain.json["notes"]


def test_five_places_unless_k_is_given(recs):
    usual, three = (recs("images", "--user", "ana", *k, "--json") for k in ((), ("--k", 3)))
    assert (len(usual.rows), usual.json["params"]["k"], len(three.rows)) == (5, 5, 3)
