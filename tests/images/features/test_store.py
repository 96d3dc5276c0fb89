"""The cache of photo features: a photo is read once, and again only when it changes."""

import os
import shutil

import pytest
from PIL import Image

from recs_cli import images
from recs_cli.images.features import extractors


@pytest.fixture
def classify(sample, album):
    def run(**changes):
        settings = images.Settings.load(changes, gallery=sample / "gallery")
        return images.classify(settings, [album])

    images.classify(images.Settings.load(gallery=sample / "gallery"), [sample / "gallery"])
    return run


def test_one_more_photo_costs_one_photo(classify, sample, album, reads):
    first = classify().results
    assert len(reads) == 6
    assert classify().results == first
    shutil.copy(sample / "gallery/food/01.jpg", album / "zzz.jpg")
    assert [row["style"] for row in classify().results] == [
        *(row["style"] for row in first),
        "food",
    ]
    assert reads[6:] == [str(album / "zzz.jpg")]


def test_a_photo_changed_with_its_size_and_time_kept_is_read_again(classify, sample, album):
    path, size = album / "beach1.jpg", 9000
    path.write_bytes(path.read_bytes().ljust(size))
    before = path.stat()
    assert classify().results[0]["style"] == "beach"
    path.write_bytes((sample / "gallery/food/01.jpg").read_bytes().ljust(size))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert classify().results[0]["style"] == "food"


def test_an_interrupted_run_resumes(classify, reads, monkeypatch):
    read_photo = extractors.read_photo

    def interrupted(photo, *rest):
        if photo.path.endswith("city1.jpg"):
            raise KeyboardInterrupt
        return read_photo(photo, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(extractors, "read_photo", interrupted)
        classify(workers=1)
    assert len(classify().results) == 6
    assert len(reads) == 6


def test_workers_and_a_missing_cache_change_nothing(classify, tmp_path, monkeypatch):
    expected = classify(workers=3).results
    (tmp_path / "file").touch()
    monkeypatch.setenv("RECS_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert classify(workers=1).results == expected


def test_a_sweep_reads_each_photo_once(sample, tmp_path, reads):
    for style in ("beach", "city"):
        shutil.copytree(sample / "gallery" / style, tmp_path / style)
    sweep = {"sift.words": ["8", "16"], "svm.c": ["1", "10"]}
    asked = {"gallery": tmp_path, "evaluate.features": "sift", "evaluate.sweep": sweep}
    assert len(images.evaluate(images.Settings.load(asked)).collect()) == 4
    assert len(reads) == 16


@pytest.mark.parametrize("dense", [True, False])
def test_a_photo_with_no_keypoints_is_named_and_the_run_goes_on(classify, album, dense):
    Image.new("RGB", (300, 200), "grey").save(album / "wall.png")
    report = classify(**{"sift.dense": dense, "sift.words": 64})
    assert report.failures == [f"{album}/wall.png: no keypoints."]
    assert [row["style"] for row in report.results] == ["beach"] * 4 + ["city"] * 2
