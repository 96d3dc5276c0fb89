import json
from typing import ClassVar, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.settings import Block, PositiveInt, Settings, assignment


class Model(Block, frozen=True):
    rate: float
    support: int | float
    fast: bool


class Toy(Settings, frozen=True):
    system: ClassVar[str] = "toy"
    k: PositiveInt
    method: Literal["paper", "best"]
    passport: str | None
    ids: list[str]
    model: Model


@pytest.fixture(autouse=True)
def defaults(tmp_path, monkeypatch, common):
    tree = common(columns={"user": None}).params() | {"k": 10, "method": "best", "passport": None}
    tree |= {"ids": [], "model": {"rate": 0.1, "support": 50, "fast": False}}
    (tmp_path / "defaults.yaml").write_text(json.dumps(tree))
    monkeypatch.setattr("recs_cli.core.defaults.bundled", lambda *_: tmp_path / "defaults.yaml")
    monkeypatch.setenv("RECS_CONFIG_DIR", str(tmp_path))


@pytest.fixture
def load(tmp_path):
    def run(content):
        (tmp_path / "mine.yaml").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return Toy.load(config=tmp_path / "mine.yaml")

    return run


def test_later_layers_win(tmp_path):
    (tmp_path / "toy.yaml").write_text("k: 1\nseed: 1\nmethod: paper\nmodel:\n  rate: 1\n")
    (tmp_path / "mine.yaml").write_text("k: 2\nseed: 2\nmodel:\n  fast: yes\n")
    found = Toy.load({"k": "3"}, config=tmp_path / "mine.yaml")
    assert (found.k, found.seed, found.method, found.model) == (3, 2, "paper", Model(1, 50, True))


def test_a_parameters_type_decides_how_yaml_is_read(load):
    found = load("passport: NO\nids: [007, 1e3, no]\nmethod: Paper\nmodel: {rate: 1e-3, fast: NO}")
    assert (found.passport, found.ids, found.method) == ("NO", ["007", "1e3", "no"], "paper")
    assert found.model == Model(0.001, 50, False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_config_file_as_editors_save_it(load, encoding):
    assert load("# Réglages préférés\r\nk:\xa0'7'  \r\nmodel.rate: 2\r\n".encode(encoding)).k == 7


def test_an_empty_file_changes_nothing(load):
    assert load("# nothing yet\n") == Toy.load()


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("modle.rate", "1", "Unknown parameter 'modle'. Did you mean 'model'"),
        ("model.rat", "1", "Did you mean 'model.rate'"),
        ("columns.usr", "a", "Did you mean 'user'"),
        ("method", "papr", "Did you mean 'paper'"),
        ("k", "0", "for k: give a whole number of at least 1"),
        ("k", "2.5", "for k"),
        ("k", "", "k needs one value"),
        ("k.x", "1", "k needs one value"),
        ("model", "3", "model.rate=VALUE"),
        ("model.rate", "nan", "model.rate: 'nan' is not a number"),
        ("model.fast", "maybe", "model.fast"),
    ],
)
def test_a_bad_parameter_is_named(key, value, message):
    with pytest.raises(UsageError, match=message):
        Toy.load({key: value})


def test_a_bad_file_is_named_with_its_line(load):
    with pytest.raises(DataError, match=r"mine.yaml, line 2, column 1"):
        load("model:\n\trate: 1\n")
    with pytest.raises(UsageError, match=r"mine.yaml: Unknown parameter 'kk'"):
        load("kk: 1")
    with pytest.raises(UsageError, match=r"mine.yaml: 'k' is set twice"):
        load("k: 1\nseed: 2\nk: 3")


@given(
    st.integers(1, 10**9),
    st.floats(allow_nan=False, allow_infinity=False),
    st.sampled_from(["1", "1.0", "0.05"]),
    st.lists(st.text("aNO01é:#😀", min_size=1)),
)
def test_params_saved_as_json_are_a_config_that_repeats_the_run(load, k, rate, support, ids):
    typed = {"k": str(k), "model.rate": repr(rate), "model.support": support, "ids": ",".join(ids)}
    found = Toy.load(typed | {"separator": "\t"})
    assert (found.k, found.model.rate, found.ids, found.separator) == (k, rate, ids, "\t")
    assert repr(found.model.support) == support
    assert repr(load(json.dumps(found.params(), indent="\t"))) == repr(found)


@given(
    st.sampled_from(["k", "ids", "model", "model.fast", "columns", "method", ".", ""]), st.text()
)
def test_any_set_gives_settings_or_a_usage_error(key, value):
    try:
        assert isinstance(Toy.load(dict([assignment(f"{key}={value}", "--set")])), Toy)
    except UsageError as error:
        assert str(error)
