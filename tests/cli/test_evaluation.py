"""The options that every `evaluate` has."""

import pytest
import yaml
from PIL import Image

SWEEP = ("movies", "evaluate", "--method", "ease", "--sweep", "ease.regularisation=1,100")


def test_a_sweep_equals_the_loop_that_it_replaces(recs):
    swept = recs(*SWEEP, "--sweep", "k=5,10", "--json").rows
    assert [(row["ease.regularisation"], row["k"]) for row in swept] == [
        (value, k) for value in (1, 100) for k in (5, 10)
    ]
    for row in swept:
        single = (
            "--set",
            f"ease.regularisation={row.pop('ease.regularisation')}",
            "--k",
            row.pop("k"),
        )
        assert recs(*SWEEP[:4], *single, "--json").rows == [row]


def test_the_best_run_is_saved_as_a_config(recs, tmp_path):
    assert recs(*SWEEP, "--save-best", tmp_path / "best.yaml").status == 0
    saved = yaml.safe_load((tmp_path / "best.yaml").read_text())
    assert (saved["method"], saved["ease"]) == ("ease", {"regularisation": 100})
    params = recs("movies", "--user", 1, "--config", tmp_path / "best.yaml", "--json").json[
        "params"
    ]
    assert (params["method"], params["ease"]["regularisation"]) == ("ease", 100)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--fail-under ndcg=0.2", 0),
        ("--fail-under ndcg=0.2 --fail-under recall=0.99", 3),
        ("--fail-under ndcg=0.2 --method popular", 3),
        ("--fail-under ndcg=0.99 --sweep k=5,10", 3),
        ("--fail-under ndcg=high", 2),
        ("--fail-under ndgc=0.2", 2),
        ("--sweep ease.nope=1,2", 2),
        ("--sweep k=", 2),
        ("--plot picture.gif", 2),
    ],
)
def test_exit_statuses(recs, options, status):
    result = recs(*SWEEP[:4], "--split", "kfold", *options.split(), "--json")
    assert result.status == status
    assert status != 3 or (result.rows and "Failed" in result.err)


@pytest.mark.parametrize("words", [SWEEP, ("destinations", "evaluate"), ("images", "evaluate")])
def test_a_plot_is_drawn(recs, words, tmp_path):
    assert recs(*words, "--plot", tmp_path / "plot.png").status == 0
    with Image.open(tmp_path / "plot.png") as picture:
        assert len(picture.convert("RGB").getcolors(1 << 24)) > 50
