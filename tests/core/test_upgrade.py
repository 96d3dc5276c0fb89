"""Stored config files keep opening. Those in stored/v1 were written by version 0.1.0."""

import json
from importlib import import_module
from pathlib import Path

import pytest
import yaml

from recs_cli.core.retired import CHANGES, Renamed, RenamedValues, Retired
from recs_cli.core.upgrade import ConfigWarning, upgraded

STORED = Path(__file__).with_name("stored") / "v1"
QUERIES = {
    "movies": ["--id", 50],
    "routes": ["--hours", 3],
    "destinations": ["--name", "Kyoto"],
    "images": ["--user", "ana"],
}


def leaves(tree, prefix=""):
    for name, value in tree.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


@pytest.mark.parametrize("path", sorted(STORED.iterdir()), ids=lambda path: path.name)
def test_a_stored_config_opens_whole(recs, path):
    system = path.name.split("-")[0]
    result = recs(system, *QUERIES[system], "--config", path, "--json")
    assert result.status == 0 and result.rows
    params, notes = dict(leaves(result.json["params"])), " ".join(result.json["notes"])
    for key, value in leaves(yaml.safe_load(path.read_text())):
        match CHANGES[system].get(key):
            case None:
                assert params[key] == value, key
            case Renamed(new_key):
                assert params[new_key] == value and key in notes
            case RenamedValues(values):
                assert params[key] == values.get(str(value), value)
            case Retired(default):
                assert (key in notes) == (value != default), key


@pytest.mark.parametrize("system", QUERIES)
def test_the_table_agrees_with_the_old_and_the_new_defaults(system):
    old = dict(leaves(json.loads((STORED / f"{system}-params.json").read_text())))
    new = dict(leaves(import_module(f"recs_cli.{system}").Settings.load().params()))
    assert old.keys() - new.keys() <= CHANGES[system].keys() <= old.keys()
    for key, change in CHANGES[system].items():
        assert (key in new) == isinstance(change, RenamedValues), key
        assert not isinstance(change, Retired) or change.default == old[key], key
        assert not isinstance(change, Renamed) or change.key in new, key


@pytest.fixture
def changes(monkeypatch):
    table = {
        "old.penalty": Renamed("ease.regularisation"),
        "old.odds": Retired(0.5, "It is fitted."),
        "rules.fast": Retired(True, "It always is."),
        "method": RenamedValues({"linear": "ease"}),
    }
    monkeypatch.setitem(CHANGES, "movies", table)


@pytest.mark.parametrize(
    "text",
    ["old:\n  odds: 0.50\nrules:\n  fast: yes", "Old.Odds: 5e-1", '{"old": {"odds": 0.5}}', "old:"],
)
def test_a_retired_key_at_its_old_default_is_dropped_in_silence(changes, recs, tmp_path, text):
    (tmp_path / "old.yaml").write_text(text)
    shown = recs("config", "show", "movies", "--config", tmp_path / "old.yaml", "--json").json
    assert shown == recs("config", "show", "movies", "--json").json


def test_other_changes_are_applied_with_a_note(changes, recs, tmp_path):
    text = "method: Linear\nold:\n  penalty: 7\n  odds: 1\nease:\n  rank: 8\nrules:\n  sort: lift"
    (tmp_path / "old.yaml").write_text(text)
    shown = recs("config", "show", "movies", "--config", tmp_path / "old.yaml", "--json").json
    params = dict(leaves(shown["params"]))
    keys = ("method", "ease.regularisation", "ease.rank", "rules.sort")
    assert [params[key] for key in keys] == ["ease", 7, 8, "lift"]
    assert shown["notes"] == [
        "old.yaml: method: Linear is now called ease.",
        "old.yaml: old.penalty is now called ease.regularisation.",
        "old.yaml: old.odds is retired, and its value is not used. It is fitted.",
    ]
    with pytest.warns(ConfigWarning):
        import_module("recs_cli.movies").Settings.load(config=tmp_path / "old.yaml")


def test_a_new_key_wins_over_its_old_name(changes):
    content, _ = upgraded({"ease.regularisation": 1, "old": {"penalty": 2}}, "movies")
    assert content == {"ease.regularisation": 1}


def test_a_typed_key_that_is_gone_says_what_took_its_place(changes, recs):
    result = recs("config", "show", "movies", "--set", "old.odds=1")
    assert (result.status, result.err) == (2, "Error: old.odds is retired. It is fitted.\n")
