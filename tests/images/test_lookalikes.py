"""From an album to places that look like it. A stand-in network sees what each test says."""

import json

import numpy as np
import pytest
from PIL import ExifTags, Image

from recs_cli import images
from recs_cli.core.maths.vectors import unit
from recs_cli.images.features.network import Network
from recs_cli.images.features.texts import shipped_vectors, text_vectors

REEF, DUNES, SKI = "a coral reef underwater", "sand dunes in a desert", "skiers on a ski slope"
SUBJECTS = (REEF, DUNES, SKI, "a receipt")


class StandIn:
    """Reads a photo's subject from its corner, and gives a vector a little like that phrase's."""

    side = 224

    def __init__(self):
        texts = [f"a photo of {subject}" for subject in SUBJECTS]
        common = unit(np.array(list(shipped_vectors().values()), np.float32)).mean(axis=0)
        self.subjects = text_vectors(texts, images.Settings.load()) - common

    def encode(self, image):
        pixels = np.asarray(image)
        noise = np.random.default_rng(pixels[100, ::20].ravel()).normal(size=768)
        return (0.25 * self.subjects[pixels[0, 0, 0] // 50] + 0.1 * unit(noise))[None, None]


@pytest.fixture
def shoot(monkeypatch, tmp_path):
    """Adds photos of a subject to an album, and returns its folder."""
    network, random = StandIn(), np.random.default_rng(0)
    monkeypatch.setattr(Network, "load", lambda *_: network)
    monkeypatch.setattr(Network, "load_text_half", lambda *_: pytest.fail("a text is not shipped"))

    def add(subject, count, album="trip", burst=False, day=1):
        (folder := tmp_path / album).mkdir(parents=True, exist_ok=True)
        pixels = np.zeros((16, 16, 3), np.uint8)
        for number in range(count):
            if not (burst and number):
                pixels = random.integers(0, 256, pixels.shape, np.uint8)
            pixels[:2, :2], pixels[-1, -1] = 50 * SUBJECTS.index(subject) + 25, number
            exif = Image.Exif()
            exif[ExifTags.Base.DateTime] = f"2024:05:{day:02} 10:00:00"
            name = f"{subject.split()[1]}-{day}-{number}.png"
            Image.fromarray(pixels).save(folder / name, exif=exif)
        return folder

    return add


def recommend(album, **changes):
    return images.recommend(images.Settings.load({"been.similarity": 1} | changes), album)


def test_each_taste_gets_its_share_of_places_with_the_photos_behind_them(shoot):
    shoot(REEF, 6), shoot(DUNES, 4)
    rows = recommend(shoot("a receipt", 20)).results
    assert [row["theme"] for row in rows] == ["diving", "desert", "diving", "desert", "diving"]
    for row in rows:
        assert row["theme"] in row["categories"]
        subject = {"diving": "coral", "desert": "dunes"}[row["theme"]]
        assert all(name.startswith(subject) for name in row["photos"].split(", "))


def test_a_burst_counts_once(shoot):
    shoot(SKI, 25, burst=True)
    report = recommend(shoot(REEF, 12))
    assert report.scores["photos"] == 13
    assert {row["theme"] for row in report.results} == {"diving"}
    assert any("24 near-copies" in note for note in report.notes)


def test_classify_gives_the_style_and_the_finer_theme(shoot):
    shoot(REEF, 1), shoot(DUNES, 1)
    rows = images.classify(images.Settings.load(), [shoot("a receipt", 1)]).results
    found = [(row["style"], row["theme"]) for row in rows]
    assert found == [("beach", "diving"), ("nature", "desert"), ("other", "other")]


def test_a_users_theme_wins_over_a_built_in_one_of_the_same_meaning(shoot):
    shoot(REEF, 1)
    rows = images.classify(images.Settings.load({"phrases.reefs": REEF}), [shoot(SKI, 1)]).results
    assert sorted(row["theme"] for row in rows) == ["reefs", "skiing"]


def test_filters_hold_and_a_shorter_list_starts_a_longer_one(shoot):
    album, europe = shoot(SKI, 4), {"places.continent": "Europe"}
    short, long = (recommend(album, k=k, **europe).results for k in (2, 6))
    assert short == long[:2]
    assert {row["continent"] for row in long} == {"Europe"}
    assert recommend(album, **{"places.max_budget": 0}).results == []


def test_a_row_claims_no_likeness_where_the_filters_leave_none(shoot):
    album = shoot(REEF, 4)
    assert recommend(album).results[0]["why"] == "looks like your diving photos"
    inland = recommend(album, **{"places.country": "Austria"}).results[-1]
    assert inland["why"] == "the closest left to your diving photos, but not much like them"


def test_a_similar_travellers_style_gets_a_place(shoot):
    shoot(REEF, 2, "peers/bo")
    peers = shoot(SKI, 8, "peers/bo").parent
    rows = recommend(shoot(REEF, 3), peers=peers).results
    theirs = [(row["why"], row["photos"]) for row in rows if row["theme"] != "diving"]
    assert theirs == [("for skiing, which similar travellers like", "")]


def test_a_large_album_is_sampled_across_its_days_whatever_is_cached(shoot, reads):
    for day in range(1, 11):
        album = shoot(REEF if day > 4 else DUNES, 12, day=day)
    small = {"sampling.first": 20, "sampling.most": 80}
    sampled = recommend(album, **small)
    assert len(reads) in (40, 80)
    assert f"Looked at {len(reads)} of 120 photos, from 10 days" in sampled.notes[-1]
    assert sampled.query["categories"]["beach"] == pytest.approx(0.6, abs=0.05)
    whole = recommend(album, **small, **{"sampling.all_photos": True})
    assert (whole.scores["photos"], len(reads)) == (120, 120)
    assert recommend(album, **small).results == sampled.results


@pytest.mark.parametrize("day", [1, 3, 9])
def test_one_more_photo_leaves_nearly_all_of_a_sample_cached(shoot, reads, day):
    for earlier in (2, 4, 6):
        album = shoot(REEF, 40, day=earlier)
    small = {"sampling.first": 30, "sampling.most": 30}
    recommend(album, **small)
    recommend(shoot(DUNES, 1, day=day), **small)
    assert len(reads) <= 32


def test_the_position_of_a_photo_outside_the_sample_still_counts(shoot, reads):
    album, small = shoot(REEF, 30), {"sampling.first": 5, "sampling.most": 5}
    first = recommend(album, **small).results[0]
    unread = next(path for path in sorted(album.iterdir()) if str(path) not in reads)
    unread.with_suffix(".json").write_text(json.dumps({"geoData": first}))
    assert first["id"] not in [row["id"] for row in recommend(album, **small).results]


def test_the_page_shows_descriptions_and_no_path(shoot, recs, tmp_path):
    album = shoot(REEF, 2, "home of ann/trip")
    (album / "clip.mov").touch()
    (album / "broken.jpg").touch()
    done = recs("images", "--album", album, "--report", tmp_path / "page.html", "--json")
    page = (tmp_path / "page.html").read_text()
    assert "Skipped trip/broken.jpg" in page
    assert "home of ann" not in page
    assert page.count("<img ") == 2 + sum(len(row["photos"].split(", ")) for row in done.rows)
    assert all(row["description"].split("'")[0] in page for row in done.rows)
