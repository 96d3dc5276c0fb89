import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from recs_cli.core.errors import DataError
from recs_cli.storage import cache
from recs_cli.storage.atomic import saving
from recs_cli.storage.cache import cached
from recs_cli.storage.sources import fingerprint
from recs_cli.storage.texts import Texts


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RECS_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


class Builder:
    calls = 0

    def __call__(self):
        self.calls += 1
        return {
            "grid": np.arange(600, dtype=np.float32).reshape(20, 30).T,
            "none": np.empty((0, 3), np.int8),
            "names": Texts.of(["Amélie", "", "007"]),
            "facts": {"scale": (1, np.int64(5))},
        }


def check(entry):
    np.testing.assert_array_equal(entry["grid"], np.arange(600).reshape(20, 30).T)
    assert entry["none"].shape == (0, 3)
    assert list(entry["names"]) == ["Amélie", "", "007"]
    assert entry["facts"] == {"scale": [1, 5]}


def test_an_entry_is_built_once_for_a_key(folder):
    build = Builder()
    for key in ("a", "a", "b"):
        check(cached("movies/test", key, build))
    assert build.calls == 2


@pytest.mark.parametrize("always_checked", [0, 1 << 20])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:20] + b"?" + data[21:],
        lambda data: data[:-900] + b"?" + data[-899:],
    ],
)
def test_a_damaged_entry_is_rebuilt(folder, monkeypatch, damage, always_checked):
    monkeypatch.setattr(cache, "_ALWAYS_CHECKED", always_checked)
    cached("movies/test", "a", build := Builder())
    (path,) = folder.rglob("*.bin")
    path.write_bytes(damage(path.read_bytes()))
    check(cached("movies/test", "a", build))
    assert build.calls == 2


def test_everything_works_without_a_writable_cache(folder):
    folder.write_text("a file, where a folder should be")
    check(cached("movies/test", "a", Builder()))


def test_runs_at_once_all_get_the_entry(folder):
    with ThreadPoolExecutor(8) as pool:
        for entry in pool.map(lambda _: cached("movies/test", "a", Builder()), range(16)):
            check(entry)


def test_a_kill_during_a_write_leaves_no_entry(folder):
    script = (
        "import os, pathlib, numpy; from recs_cli.storage.cache import cached\n"
        "pathlib.Path.replace = lambda *_: os._exit(9)\n"
        "cached('movies/test', 'a', lambda: {'grid': numpy.ones(5)})"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    check(cached("movies/test", "a", Builder()))


def test_old_entries_make_room(folder, monkeypatch):
    monkeypatch.setattr(cache, "_KIND_BUDGET", 7000)
    for key in range(10):
        cached("movies/test", key, Builder())
    assert len(list(folder.rglob("*.bin"))) == 3


def test_a_change_within_one_clock_tick_changes_the_fingerprint(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("1,2")
    before, status = fingerprint(tmp_path), path.stat()
    path.write_text("1,3")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert fingerprint(tmp_path) != before


def test_texts_are_found_whole():
    texts = Texts.of(["50", "5", "é", "5"])
    assert [texts.find(text) for text in ("5", "0", "é", "50\0005", "")] == [1, -1, 2, -1, -1]
    assert (texts[-2], texts[1:3], list(Texts.of([]))) == ("é", ["5", "é"], [])


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_write_keeps_the_earlier_file(tmp_path, failure):
    path = tmp_path / "out.csv"
    path.write_text("earlier")
    with pytest.raises((KeyboardInterrupt, DataError)), saving(path) as file:
        file.write(b"half")
        raise failure
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("out.csv", "earlier")
    ]


def test_damage_to_a_large_entry_shows_though_its_time_is_set_back(folder, monkeypatch):
    monkeypatch.setattr(cache, "_ALWAYS_CHECKED", 0)
    cached("movies/test", "a", build := Builder())
    (path,) = folder.rglob("*.bin")
    status, data = path.stat(), path.read_bytes()
    while path.stat().st_ctime_ns == status.st_ctime_ns:  # until the clock has ticked
        path.write_bytes(data[:-900] + b"?" + data[-899:])
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    for _ in range(2):
        check(cached("movies/test", "a", build))
    assert build.calls == 2
