"""Finding photos in the folders that people really have."""

import errno
import os
import shutil
import zipfile

import pytest

from recs_cli import images
from recs_cli.core.errors import DataError
from recs_cli.images.data import folders, loading
from recs_cli.images.data.folders import find_photos


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def listed(folder):
    return ["/".join(parts) for parts, _ in folder.entries]


def test_nested_photos_come_in_natural_order_and_other_files_are_counted(tmp_path):
    photos = ["IMG_2.HEIC", "IMG_10.JPG", "day 1/Ελλάδα.Jpeg", "day 1/写真.webp"]
    clutter = ["._IMG_2.HEIC", ".thumbnails/a.png", "@eaDir/a.jpg", "__MACOSX/a.jpg"]
    touch(tmp_path, *reversed(photos), *clutter, "IMG_2.MOV", "IMG_3.mov", "IMG_10.JPG.xmp")
    folder = find_photos(tmp_path)
    assert listed(folder) == photos
    assert folder.notes == [f"Passed over 2 other files in {tmp_path}: 2 .mov."]


def test_links_are_followed_but_not_round_a_loop_nor_into_a_pipe(tmp_path):
    touch(tmp_path, "album/a.jpg", "elsewhere/b.jpg")
    (tmp_path / "album/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "album")
    (tmp_path / "album/dead.jpg").symlink_to(tmp_path / "gone.jpg")
    os.mkfifo(tmp_path / "album/pipe.jpg")
    assert listed(find_photos(tmp_path / "album")) == ["a.jpg", "linked/b.jpg"]


def test_a_zip_gives_what_its_folder_gives(sample, album, tmp_path):
    archive = shutil.make_archive(tmp_path / "gallery", "zip", sample, "gallery")
    with zipfile.ZipFile(tmp_path / "trip.zip", "w") as packed:
        for photo in album.iterdir():
            packed.write(photo, photo.name)
    loose, zipped = (
        images.classify(images.Settings.load(gallery=gallery, features="sift"), [photos]).results
        for gallery, photos in ((sample / "gallery", album), (archive, tmp_path / "trip.zip"))
    )
    assert [row | {"path": ""} for row in zipped] == [row | {"path": ""} for row in loose]
    assert zipped[0]["path"] == f"{tmp_path}/trip.zip/beach1.jpg"


def test_a_folder_without_photos_says_what_it_holds(tmp_path):
    touch(tmp_path, "a.CR2", "b.cr2")
    with pytest.raises(DataError, match=r"holds no photos .* only 2 \.cr2"):
        find_photos(tmp_path)


def test_limits_refuse_before_any_photo_is_read(sample, album, monkeypatch, reads):
    monkeypatch.setattr(loading, "MOST_EXAMPLES", 10)
    with pytest.raises(DataError, match="48 photos, and the limit for examples is 10"):
        images.classify(images.Settings.load(gallery=sample / "gallery"), [album])
    monkeypatch.setattr(folders, "MOST_FILES", 5)
    with pytest.raises(DataError, match="over 5 files"):
        find_photos(album)
    assert not reads


def test_too_many_files_are_refused_before_any_is_looked_at(album, tmp_path, monkeypatch):
    archive = shutil.make_archive(tmp_path / "trip", "zip", album)
    monkeypatch.setattr(folders, "MOST_FILES", 5)
    monkeypatch.setattr(folders, "stamp", (stamped := []).append)
    for path in (album, archive):
        with pytest.raises(DataError, match="over 5 files"):
            find_photos(path)
    assert not stamped


def test_a_gallery_needs_two_folders(album, tmp_path):
    with pytest.raises(DataError, match="needs a folder for each style"):
        images.classify(images.Settings.load(gallery=album), [album])
    with pytest.raises(DataError, match="two styles or more"):
        images.classify(images.Settings.load(gallery=tmp_path), [album])


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ([".", "./sea/a.jpg", "./city/b.jpg"], ["city/b.jpg", "sea/a.jpg"]),
        (["sea/a.jpg", "sea/b.jpg"], ["sea/a.jpg", "sea/b.jpg"]),
        (["README", "styles/sea/a.jpg", "styles/city/b.jpg"], ["city/b.jpg", "sea/a.jpg"]),
    ],
)
def test_a_zip_keeps_its_styles_however_it_was_packed(tmp_path, members, expected):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as packed:
        for member in members:
            packed.writestr(member, "")
    assert listed(find_photos(tmp_path / "a.zip")) == expected


def test_a_locked_subfolder_costs_only_itself(tmp_path, monkeypatch):
    touch(tmp_path, "a.jpg", "lost+found/b.jpg")
    scandir = os.scandir

    def guarded(path):  # file modes would not stop a test that runs as root
        if str(path).endswith("lost+found"):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    folder = find_photos(tmp_path)
    assert listed(folder) == ["a.jpg"]
    assert "lost+found (Permission denied)" in folder.notes[0]
    with pytest.raises(DataError, match="Cannot read the folder"):
        find_photos(tmp_path / "lost+found")


def test_a_style_may_be_called_train_or_gallery(tmp_path):
    touch(tmp_path, "beach/a.jpg", "gallery/a.jpg", "train/a.jpg")
    for key in ("data", "gallery"):
        found = loading.open_sources(images.Settings.load({key: tmp_path}), "trip", "gallery")
        assert found.gallery.names == ["beach", "gallery", "train"]


def test_an_option_takes_its_own_part_of_a_whole_data_set(tmp_path):
    touch(tmp_path, "train/sea/a.jpg", "train/city/a.jpg", "test/sea/b.jpg")
    settings = images.Settings.load(gallery=tmp_path)
    found = loading.open_sources(settings, "trip", "gallery", str(tmp_path))
    assert (found.gallery.names, found.test.names) == (["city", "sea"], ["sea"])
