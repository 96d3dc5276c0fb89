"""Albums as Google Takeout, phones and file servers leave them."""

import json
import shutil

import pytest
from PIL import ExifTags, Image

from recs_cli import images
from recs_cli.core.progress import silent
from recs_cli.images.data.companions import edits_among
from recs_cli.images.data.folders import find_photos
from recs_cli.images.features.metadata import read_metadata

CANCUN = {"latitude": 21.16, "longitude": -86.85}
TAKEOUT = json.dumps({"geoData": CANCUN, "photoTakenTime": {"timestamp": "1700000000"}})
LONG = "a" * 50


def as_folder_or_zip(folder, zipped):
    return shutil.make_archive(folder, "zip", folder) if zipped else folder


def moment(album):
    (found,) = read_metadata(find_photos(album).photos, silent).values()
    return found.position, found.taken


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("photo", "sidecar"),
    [
        ("IMG_1.jpg", "IMG_1.jpg.json"),
        ("IMG_1.JPG", "IMG_1.json"),
        ("IMG_1.jpg", "IMG_1.jpg.supplemental-metadata.json"),
        ("IMG_1(2).jpg", "IMG_1.jpg.supplemental-metadata(2).json"),
        ("IMG_1-bearbeitet.jpg", "IMG_1.jpg.json"),
        ("PXL_20231114_221320000.MP.jpg", "PXL_20231114_221320000.MP.jpg.supplemental-met.json"),
        (f"{LONG}.jpg", f"{LONG[:46]}.json"),
    ],
)
def test_takeouts_sidecars_are_found_by_each_of_their_names(tmp_path, photo, sidecar, zipped):
    (day := tmp_path / "album/day").mkdir(parents=True)
    Image.new("RGB", (8, 8)).save(day / photo)
    (day / sidecar).write_text(TAKEOUT)
    album = as_folder_or_zip(day.parent, zipped)
    assert moment(album) == ((21.16, -86.85), "2023-11-14T22:13:20")
    assert find_photos(album).notes == []


@pytest.mark.parametrize(
    ("ending", "content", "position"),
    [
        ("xmp", '<d exif:GPSLatitude="21,30.0S" exif:GPSLongitude="86,15,0E"/>', (-21.5, 86.25)),
        ("xmp", "<exif:GPSLatitude>1,30N</x><exif:GPSLongitude>2,0W</x>", (1.5, -2)),
        ("json", '{"geoData": {"latitude": 0.0, "longitude": 0.0}}', (10, 20)),
        ("json", json.dumps({"geoData": {}, "geoDataExif": CANCUN}), (21.16, -86.85)),
        ("json", "[1]", (10, 20)),
        ("json", '{"geoData": {"lat', (10, 20)),
    ],
)
def test_a_sidecars_position_wins_if_it_has_one(tmp_path, ending, content, position):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (10.0, 0, 0), 3: "E", 4: (20.0, 0, 0)})
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2020:02:03 04:05:06"
    Image.new("RGB", (8, 8)).save(tmp_path / "a.jpg", exif=exif)
    assert moment(tmp_path)[0] == (10, 20)
    (tmp_path / f"a.jpg.{ending}").write_text(content)
    assert moment(tmp_path) == (position, "2020-02-03T04:05:06")


def test_an_edit_needs_its_original_in_the_same_folder():
    edits = ["a/IMG_1-edited.jpg", "a/IMG_1-modifie\u0301.JPG", "a/IMG_E0042.JPG", "a/b-Edit-2.tif"]
    edits += ["a/IMG_2-edited(1).jpg"]
    others = ["a/IMG_1.HEIC", "a/IMG_0042.HEIC", "a/b.jpg", "a/IMG_2(1).jpg", "b/IMG_1-edited.jpg"]
    assert edits_among(edits + others) == set(edits)


def test_a_takeout_photo_counts_once_and_its_place_is_skipped(sample, tmp_path):
    shutil.copy(sample / "gallery/beach/01.jpg", tmp_path / "IMG_1.jpg")
    settings = images.Settings.load(gallery=sample / "gallery", features="sift")
    first = images.recommend(settings, tmp_path).results[0]
    shutil.copy(sample / "gallery/beach/02.jpg", tmp_path / "IMG_1-edited.jpg")
    (tmp_path / "IMG_1.jpg.json").write_text(json.dumps({"geoData": first}))
    report = images.recommend(settings, tmp_path)
    assert report.scores["photos"] == 1
    assert first["id"] not in [row["id"] for row in report.results]


@pytest.mark.parametrize("zipped", [False, True])
def test_bins_and_thumbnails_are_passed_over_and_named(tmp_path, zipped):
    bins = ["#recycle", "@Recycle", "$Recycle.Bin", "#snapshot", "Trash", "thumbs", "Thumbnails"]
    for folder in (*bins, "x/Previews.lrdata", "@eaDir", "Thumbs up", "Binz"):
        (tmp_path / "album" / folder).mkdir(parents=True)
        (tmp_path / "album" / folder / "a.jpg").touch()
    found = find_photos(as_folder_or_zip(tmp_path / "album", zipped))
    assert [parts[0] for parts, _ in found.entries] == ["Binz", "Thumbs up"]
    assert "#recycle" in found.notes[0]
    assert len(find_photos(tmp_path / "album/thumbs").photos) == 1
