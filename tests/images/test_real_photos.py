"""Accuracy on real photos, with the networks from the hub. benchmarks/ measures the full sets."""

from itertools import permutations

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.io import loadmat

from recs_cli import images
from recs_cli.core.maths.vectors import squared_distances, unit
from recs_cli.images.features.network import SIGLIP, Network
from recs_cli.images.features.texts import text_vectors
from recs_cli.images.models import mmd
from recs_cli.images.models.prompts import built_in_phrases


@pytest.fixture(scope="module")
def photos(real_data):
    return real_data("photos")


def styles(paths, **asked):
    return np.array(
        [row["style"] for row in images.classify(images.Settings.load(asked), paths).results]
    )


@pytest.mark.parametrize(
    ("features", "name", "least"),
    [("sift", "scene8", 0.78), ("conv", "intel6", 0.87), ("embedding", "wonders7", 0.96)],
)
def test_gallery_accuracy(photos, features, name, least):
    asked = {"gallery": photos / name / "train", "evaluate.test": photos / name / "test"}
    report = images.evaluate(images.Settings.load(asked | {"evaluate.features": features}))
    assert report.results[0]["accuracy"] >= least


def test_a_gallery_rejects_rooms_and_keeps_its_own_kind(photos):
    gallery = photos / "wonders7/train"
    assert np.mean(styles([photos / "indoor"], gallery=gallery) == "other") >= 0.95
    assert np.mean(styles([photos / "wonders7/test"], gallery=gallery) == "other") <= 0.05


def album_of(folder, *photos):
    folder.mkdir(parents=True)
    for number, photo in enumerate(photos):
        (folder / f"{photo.parent.name}{number}.jpg").symlink_to(photo)
    return folder


def first(folder, count):
    return sorted(folder.iterdir())[:count]


def been_there(report):
    return [row["name"] for each in report.details if each.key == "been_there" for row in each.rows]


def test_built_in_styles(photos):
    folders = {
        "beach": "*/test/sea",
        "mountain": "*/test/mountain",
        "nature": "*/test/forest",
        "city": "*/test/street",
        "historic": "wonders7/test/*",
    }
    recalls = [
        np.mean(styles(sorted(photos.glob(f"{pattern}/*.jpg"))[::3]) == style)
        for style, pattern in folders.items()
    ]
    assert np.mean(recalls) >= 0.93


def test_rooms_and_receipts_are_other_until_labels_say_otherwise(photos, tmp_path):
    receipt = Image.new("RGB", (300, 600), "white")
    for line in range(25):
        ImageDraw.Draw(receipt).text(
            (20, 22 * line), f"Item {line} ..... {line * 3.7:.2f}", "black", font_size=18
        )
    receipt.save(tmp_path / "receipt.png")
    bedrooms = first(photos / "indoor/bedroom", 13)
    assert set(styles([tmp_path / "receipt.png", *bedrooms])) == {"other"}
    mine = album_of(tmp_path / "mine/hotels", *bedrooms[:8]).parent
    assert np.mean(styles(bedrooms[8:], labelled=mine) == "hotels") > 0.7
    beaches = first(photos / "scene8/train/sea", 4)
    assert list(styles(beaches, labelled=mine)) == list(styles(beaches))


def test_a_folder_of_peaks_leads_to_mountains(photos, tmp_path):
    album = album_of(tmp_path / "trip", *first(photos / "scene8/train/mountain", 4))
    report = images.recommend(images.Settings.load(k=3), album)
    assert report.data["simulated"] is False
    assert all("mountain" in row["categories"] for row in report.results)


def test_a_landmark_is_recognised_and_leads_to_its_like(photos, tmp_path):
    album = album_of(tmp_path / "trip", *first(photos / "wonders7/train/petra", 4))
    report = images.recommend(images.Settings.load(), album)
    assert been_there(report) == ["Petra"]
    assert "Petra" not in [row["name"] for row in report.results]
    assert "desert" in report.results[0]["categories"]
    kept = images.recommend(images.Settings.load({"places.visited_km": 0}), album)
    assert kept.results[0]["name"] == "Petra"


def test_a_users_own_places_and_phrase(photos, tmp_path):
    album = album_of(tmp_path / "trip", *first(photos / "wonders7/train/petra", 4))
    (tmp_path / "places.csv").write_text(
        "name,country,description\n"
        "Bergen,Norway,A rainy harbour of wooden houses between fjords\n"
        "Hegra,Saudi Arabia,Tombs carved into sandstone in the desert\n"
        "Petra,Jordan,The Treasury carved into rose-red cliffs\n"
    )
    own = {"places.data": tmp_path / "places.csv", "phrases.jordan": "the Treasury at Petra"}
    report = images.recommend(images.Settings.load(own), album)
    assert been_there(report) == ["Petra"]
    assert [row["name"] for row in report.results] == ["Hegra", "Bergen"]
    assert report.results[0]["theme"] == "jordan"


def test_the_shipped_vectors_are_what_the_network_gives(photos):
    texts = [phrase.text for phrase in built_in_phrases()[::40]]
    encoder = Network.named("siglip", SIGLIP, quantise=True).load_text_half()
    fresh = unit(np.array([encoder.encode(text) for text in texts]))
    assert (fresh * text_vectors(texts, images.Settings.load())).sum(axis=1).min() > 0.98


def test_tca_reaches_its_published_accuracy_on_office_caltech(photos):
    domains = []
    for file in (photos / "office_caltech_surf").glob("*.mat"):
        stored = loadmat(file)
        shares = stored["fts"] / stored["fts"].sum(axis=1, keepdims=True)
        domains.append((unit((shares - shares.mean(0)) / shares.std(0)), stored["labels"].ravel()))
    scores, defaults = [], images.Settings.load().mmd
    for (source, labels), (target, truth) in permutations(domains, 2):
        gap = mmd.overall_gap(source, target)
        project = mmd.transfer(source, target, gap, 30, defaults.regularisation)
        nearest = squared_distances(project(target), project(source)).argmin(axis=1)
        scores.append(np.mean(labels[nearest] == truth))
    assert np.mean(scores) == pytest.approx(0.462, abs=0.01)
