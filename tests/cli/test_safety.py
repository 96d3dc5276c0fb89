"""No option is dropped, no file is lost, and nothing is left behind or readable by others."""

import errno
import io
import os
import signal
import subprocess
import sys
import time

import openpyxl
import pyarrow.parquet
import pytest
import typer
import yaml

from recs_cli.cli.main import GROUPS, app
from recs_cli.output import terminal

RECS = [sys.executable, "-m", "recs_cli"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, modes and /dev/stdout")
RATINGS = "user,item,rating\n" + "".join(
    f"{user},{item},{1 + user * item % 5}\n"
    for user in range(1, 30)
    for item in range(1, 20)
    if (user + item) % 3
)
SWEEP = ("movies", "evaluate", "--method", "ease", "--sweep", "ease.regularisation=1,100")
SWEEP += ("--set", "evaluate.folds=2")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RECS_CONFIG_DIR", "config")
    for name, text in {
        "d/ratings.csv": RATINGS,
        "d/movies.csv": "item,title\n1,=1+1\n2,007\n3,a\x1b[2J\x9b2J\n",
        "p/places.csv": "name,category\nA,beach\nB,beach\n",
        "config/movies.yaml": "# mine\nk: 3 # short\nEase:\n  rank: 8\nseed: 0\n",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def test_every_option_that_takes_one_value_is_refused_twice(recs):
    root, tried = typer.main.get_command(app), 0
    for name in GROUPS:
        group = root.get_command(None, name)
        for words, command in [([], group), *(([sub], c) for sub, c in group.commands.items())]:
            for option in command.params:
                if option.opts[0][0] == "-" and not (option.multiple or option.is_flag):
                    result = recs(name, *words, option.opts[0], "1", f"{option.opts[0]}=2")
                    assert result.status == 2 and "given twice" in result.err, option.opts
                    tried += 1
    assert tried > 100


@pytest.mark.parametrize(
    "line",
    [
        "movies --k 1 search star --k 2",
        "movies --id 50 --set k=1 --set K=2",
        "movies evaluate --fail-under ndcg=0.9 --fail-under ndcg=0",
    ],
)
def test_a_value_given_twice_in_other_ways_is_refused(recs, line):
    result = recs(*line.split())
    assert result.status == 2 and "twice" in result.err


@pytest.mark.parametrize(
    ("line", "victim"),
    [
        ("movies --id 1 --data d", "d/ratings.csv"),
        ("movies --id 1 --data d", "p/../d/movies.csv"),
        ("movies --id 1 --data d/ratings.csv", "d/movies.csv"),
        ("movies --id 1 --json", "config/movies.yaml"),
        ("destinations --name A --data p", "p/places.csv"),
    ],
)
def test_an_output_never_replaces_a_file_that_was_found_for_the_run(recs, folder, line, victim):
    before = (folder / victim).read_bytes()
    for _ in ("first run", "from the cache"):
        assert recs(*line.split(), "--output", victim).status == 2
        assert recs(*line.split()).status == 0
    assert (folder / victim).read_bytes() == before


@pytest.mark.parametrize("line", ["movies --id 1 --data d", "destinations --name A --data p"])
def test_an_earlier_output_beside_the_data_is_replaced(recs, folder, line):
    for _ in range(2):
        assert recs(*line.split(), "--output", f"{line[-1]}/out.json").status == 0


def test_exported_splits_never_replace_an_input(recs, folder):
    export = ("movies", "evaluate", "--method", "popular", "--export-splits", "s")
    assert recs(*export, "--data", "d").status == 0
    part = sorted((folder / "s").iterdir())[-1]
    before = part.read_bytes()
    assert recs(*export, "--data", part).status == 2
    assert part.read_bytes() == before


def test_the_best_run_updates_the_users_own_config_and_keeps_the_rest(recs, folder):
    assert recs(*SWEEP, "--k", 7, "--save-best", "config/movies.yaml").status == 0
    text = (folder / "config/movies.yaml").read_text()
    assert "# mine\nk: 3 # short\n" in text
    kept = {"k": 3, "Ease": {"rank": 8, "regularisation": 100}, "seed": 0, "method": "ease"}
    assert yaml.safe_load(text) == kept


def test_the_best_run_replaces_only_an_earlier_one_or_a_config_in_use(recs, folder):
    (folder / "mine.yaml").write_text("ease.regularisation: 5\nfilters: {min_year: }\n")
    assert recs(*SWEEP, "--save-best", "mine.yaml").status == 2
    assert recs(*SWEEP, "--save-best", "mine.yaml", "--config", "mine.yaml").status == 0
    saved = yaml.safe_load((folder / "mine.yaml").read_text())
    assert (saved["ease.regularisation"], saved["filters"]) == (100, {"min_year": None})
    assert [recs(*SWEEP, "--save-best", "best.yaml").status for _ in range(2)] == [0, 0]


@posix
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_output_to_stdout_by_name_appends_to_a_log(tmp_path, name):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("ab") as stream:
        subprocess.run([*RECS, "config", "path", "--output", name], stdout=stream, check=True)
    assert log.read_text().startswith("earlier\n") and "cache" in log.read_text()


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_part_file(tmp_path, name):
    grid = "ease.regularisation=" + ",".join(map(str, range(1, 500)))
    command = [*RECS, *SWEEP[:5], grid, "--output", tmp_path / "out.csv"]
    default = lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)  # noqa: E731 (under nohup too)
    with subprocess.Popen(command, preexec_fn=default) as child:
        while not any(tmp_path.iterdir()) and child.poll() is None:
            time.sleep(0.01)
        time.sleep(0.05)
        child.send_signal(number := getattr(signal, name))
    assert (child.returncode, list(tmp_path.iterdir())) == (128 + number, [])


@posix
def test_the_cache_is_private(recs, tmp_path, monkeypatch):
    monkeypatch.setenv("RECS_CACHE_DIR", str(tmp_path))
    (tmp_path / "recs-entries").mkdir(mode=0o755)
    recs("images", "--user", "ana")
    kept = [tmp_path / "recs-entries", *(path for path in tmp_path.rglob("*") if path.is_file())]
    assert len(kept) > 2 and not any(path.stat().st_mode & 0o077 for path in kept)


def test_parquet_and_excel_hold_the_rows_and_text_stays_text(recs, folder):
    search = ("movies", "search", "--data", "d", "--k", 0)
    rows = recs(*search, "--json").rows
    assert recs(*search, "--output", "a.parquet").status == 0
    assert pyarrow.parquet.read_table("a.parquet").to_pylist() == rows
    assert recs(*search, "--output", "a.xlsx").status == 0
    header, *lines = openpyxl.load_workbook("a.xlsx").active.rows
    titles = [line[[cell.value for cell in header].index("title")] for line in lines]
    assert len(lines) == len(rows) and {cell.data_type for cell in titles} == {"s"}
    assert {"=1+1", "007"} < {cell.value for cell in titles}
    assert recs("config", "show", "--output", "mixed.parquet").status == 0


@pytest.mark.parametrize("words", ["a.xls", "a.csv.gz", "a.html", "a.parquet --json"])
def test_an_ending_that_would_lie_is_refused(recs, folder, words):
    assert recs("movies", "--id", 50, "--output", *words.split()).status == 2
    assert not list(folder.glob("a.*"))


@pytest.mark.parametrize("form", ["table", "csv", "json", "jsonl"])
def test_no_escape_code_reaches_a_terminal(recs, folder, form):
    out = recs("movies", "search", "--data", "d", "--k", 0, "--format", form).out
    assert "2J" in out and not {"\x1b", "\x9b"} & set(out)


def test_windows_word_for_a_closed_pipe_is_understood(monkeypatch):
    class Closed(io.BytesIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(BrokenPipeError):
        terminal._write_all(Closed(), b"row")


@posix
def test_a_signal_that_arrives_inside_a_finaliser_still_ends_the_run():
    script = (
        "import signal, time; from recs_cli.cli import main\n"
        "class Doomed:\n"
        "    def __del__(self): signal.raise_signal(signal.SIGTERM)\n"
        "main.execute = lambda: [bool(Doomed()), time.sleep(20), 0][-1]\n"
        "main.main()"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 143
