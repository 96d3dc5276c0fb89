"""Finding the files of a data folder."""

from pathlib import Path

import pytest

from recs_cli.core.errors import DataError
from recs_cli.storage import sources


def fill(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_visible_files_come_shallowest_first_to_two_levels(tmp_path):
    listed = ["b.csv", "z.csv", "a/x.csv", "c/a.csv", "a/b/x.csv"]
    fill(tmp_path, [*listed, "a/b/c/deep.csv", ".hidden.csv", "__MACOSX/b.csv"])
    assert sources.files_in(tmp_path) == [tmp_path / name for name in listed]


def test_a_crowded_folder_is_refused_without_looking_at_the_rest(tmp_path, monkeypatch):
    fill(tmp_path, [f"logs/{number}.csv" for number in range(50)])
    monkeypatch.setattr(sources, "_MOST_FILES", 5)
    looked_at, is_file = [], Path.is_file
    monkeypatch.setattr(Path, "is_file", lambda path: looked_at.append(path) or is_file(path))
    with pytest.raises(DataError, match="over 5 files"):
        sources.files_in(tmp_path)
    assert len(looked_at) < 10
