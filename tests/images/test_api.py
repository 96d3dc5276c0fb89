"""From an album to places, on the drawn sample."""

import shutil
import subprocess
import sys

import pytest
from PIL import ExifTags, Image

from recs_cli import images
from recs_cli.core.errors import DataError, UsageError


def section(report, key):
    return next(each.rows for each in report.details if each.key == key)


def counts(report):
    return {row["style"]: row["count"] for row in section(report, "profile") if row["count"]}


@pytest.fixture
def recommend(sample, album):
    def run(**changes):
        settings = images.Settings.load(
            {"gallery": sample / "gallery", "features": "sift"} | changes
        )
        return images.recommend(settings, album)

    return run


@pytest.mark.parametrize("method", ["styles", "paper"])
def test_a_traveller_gets_their_own_profile_and_like_minded_neighbours(method):
    report = images.recommend(images.Settings.load(method=method), user="Ana")
    assert counts(report) == {"beach": 6, "food": 3, "city": 1}
    assert [row["traveller"] for row in section(report, "travellers")] == ["jon", "dev", "greta"]
    assert all("beach" in row["categories"] for row in report.results[:3])
    assert report.data == {"name": "sample", "simulated": True}
    assert {"recognised", "mean_confidence", "mmd"} <= set(report.scores)


def test_neighbours_add_the_styles_that_they_like_too():
    def interests(weight):
        report = images.recommend(images.Settings.load({"travellers.weight": weight}), user="jon")
        return {row["style"]: row["interest"] for row in section(report, "profile")}

    assert interests(0) == {"beach": 0.625, "food": 0.375}
    assert set(interests(0.3)) == {"beach", "food", "city", "historic", "forest"}
    assert sum(interests(0.3).values()) == pytest.approx(1, abs=1e-3)


def test_without_peers_the_profile_alone_decides(recommend):
    report = recommend()
    assert section(report, "travellers") == []
    assert report.query["categories"] == pytest.approx({"beach": 2 / 3, "city": 1 / 3}, abs=1e-3)
    assert all("beach" in row["photos"] or "city" in row["photos"] for row in report.results)


def test_an_album_among_its_peers_is_not_its_own_neighbour(recommend, sample, album):
    shutil.copytree(album, album.with_name("backup"))
    shutil.copytree(sample / "test/beach", album.with_name("surfer"))
    report = recommend(peers=album.parent, labelled=sample / "labelled")
    assert [row["traveller"] for row in section(report, "travellers")] == ["surfer"]


def test_copies_and_broken_files_do_not_sway_the_profile(recommend, album):
    for number in range(5):
        shutil.copy(album / "city1.jpg", album / f"city1 ({number}).jpg")
    (album / "cut.jpg").write_bytes((album / "city2.jpg").read_bytes()[:900])
    report = recommend()
    assert counts(report) == {"beach": 4, "city": 2}
    assert f"Skipped {album}/cut.jpg: truncated or damaged." in report.notes
    assert "Left out 5 exact copies of photos." in report.notes


def test_an_album_with_no_usable_photo_is_an_error(recommend, album):
    for photo in album.iterdir():
        photo.write_bytes(b"")
    with pytest.raises(DataError, match=r"No photo can be used: .*beach1\.jpg") as raised:
        recommend()
    assert str(raised.value).count("empty, damaged or not a photo") == 1


def test_filters_reach_the_catalogue(recommend):
    rows = recommend(**{"places.max_budget": 40, "places.continent": "Asia"}, k=3).results
    assert len(rows) == 3
    assert all(row["budget"] <= 40 for row in rows)
    assert recommend(**{"places.max_budget": 0}).results == []


def test_the_place_where_the_album_was_taken_is_skipped(recommend, album):
    first = recommend().results[0]
    exif = Image.Exif()
    lat, lon = first["latitude"], first["longitude"]
    where = ("NS"[lat < 0], (abs(lat), 0.0, 0.0), "EW"[lon < 0], (abs(lon), 0.0, 0.0))
    exif.get_ifd(ExifTags.IFD.GPSInfo).update(dict(enumerate(where, 1)))
    with Image.open(album / "beach1.jpg") as image:
        image.copy().save(album / "beach1.jpg", exif=exif, quality=95)
    assert first["id"] not in [row["id"] for row in recommend().results]
    assert recommend(**{"places.visited_km": 0}).results[0]["id"] == first["id"]


def test_a_style_that_maps_to_nothing_is_reported_and_can_be_mapped(recommend, sample, tmp_path):
    for style, name in (("beach", "Plages"), ("city", "Villes")):
        shutil.copytree(sample / "gallery" / style, tmp_path / "styles" / name)
    report = recommend(gallery=tmp_path / "styles")
    assert report.results == []
    assert any("No category of places goes with Plages, Villes" in note for note in report.notes)
    mapped = recommend(gallery=tmp_path / "styles", **{"categories.plages": "beach"})
    assert all(row["picked_for"] == "beach" for row in mapped.results)


def test_strangers_and_a_gallerys_other_folder_do_not_sway_the_profile(
    recommend, sample, album, tmp_path
):
    for style, name in (("beach", "beach"), ("city", "city"), ("food", "Other")):
        shutil.copytree(sample / "gallery" / style, tmp_path / "styles" / name)
    shutil.copy(sample / "gallery/food/01.jpg", album)
    report = recommend(gallery=tmp_path / "styles")
    assert counts(report) == {"beach": 4, "city": 2, "other": 1}
    assert report.scores["recognised"] == pytest.approx(6 / 7, abs=1e-4)
    assert not report.untold
    assert set(report.query["categories"]) == {"beach", "city"}


def test_the_default_uses_labels_even_of_a_new_style(sample, tmp_path):
    for style in ("beach", "city"):
        shutil.copytree(sample / "gallery" / style, tmp_path / "styles" / style)
    shutil.copytree(sample / "labelled", tmp_path / "mine")
    settings = images.Settings.load(gallery=tmp_path / "styles", features="sift")
    for labelled, expected in ((None, 0), (tmp_path / "mine", 10)):
        rows = images.classify(
            settings.change({"labelled": labelled}), [sample / "test/food"]
        ).results
        assert [row["style"] for row in rows].count("food") == expected


def test_file_names_and_order_change_nothing(sample, tmp_path):
    photos = sorted((sample / "test").glob("*/*.jpg"))
    for number, photo in enumerate(reversed(photos)):
        shutil.copy(photo, tmp_path / f"{number}.jpg")
    settings = images.Settings.load(gallery=sample / "gallery", adapt="mmd")
    first, second = (
        images.classify(settings, [path]).results for path in (sample / "test", tmp_path)
    )
    assert [row | {"path": ""} for row in first] == [row | {"path": ""} for row in second[::-1]]


@pytest.mark.parametrize(
    "asked",
    [{"features": "sift"}, {"features": "embedding"}, {"method": "paper"}, {"adapt": "mmd"}],
)
def test_the_sample_never_judges_a_real_album(album, asked):
    with pytest.raises(UsageError, match="needs --gallery DIR"):
        images.recommend(images.Settings.load(asked), album)


def test_an_unknown_traveller_gets_the_closest():
    with pytest.raises(UsageError, match="Closest: greta"):
        images.recommend(images.Settings.load(), user="gretta")


def test_the_script_draws_the_bundled_sample(sample, tmp_path):
    subprocess.run([sys.executable, sample / "make_sample.py", tmp_path], check=True)
    drawn, bundled = (
        [p.relative_to(root) for p in sorted(root.rglob("*.jpg"))] for root in (tmp_path, sample)
    )
    assert drawn == bundled
    settings = images.Settings.load(gallery=sample / "gallery", labelled=sample / "labelled")
    first, second = (
        images.classify(settings, [root / "albums/ana"]).results for root in (tmp_path, sample)
    )
    assert [row["style"] for row in first] == [row["style"] for row in second]
