"""`evaluate`: its metrics, its splits, and that no test photo reaches training."""

import shutil

import pytest
from sklearn import metrics

from recs_cli import images
from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.evaluation.experiment import choose_best
from recs_cli.images.evaluation import styles
from recs_cli.images.evaluation.plan import plan


def evaluate(**asked):
    own = {key.replace("__", "."): value for key, value in asked.items()}
    return images.evaluate(images.Settings.load(own))


@pytest.fixture
def trained_on(monkeypatch):
    """The training and test photos of each classification from now on."""
    runs, assign_styles = [], styles.assign_styles

    def watching(photos, gallery, *rest):
        runs.append(({photo.path for photo in gallery.of}, {photo.path for photo in photos}))
        return assign_styles(photos, gallery, *rest)

    monkeypatch.setattr(styles, "assign_styles", watching)
    return runs


def test_the_main_methods_stand_beside_chance():
    rows = evaluate().results
    assert [(row["method"], row["default"]) for row in rows] == [
        ("styles", True),
        ("paper", False),
        ("chance", False),
    ]
    assert rows[0]["accuracy"] > 0.9
    assert rows[2]["accuracy"] == rows[2]["recall"] == pytest.approx(1 / 6, abs=1e-6)


def test_each_adaptation_closes_the_samples_gap():
    rows = evaluate(evaluate__adapt="none,mmd,cdsvm,mmd+cdsvm").results
    assert [row["adapt"] for row in rows] == ["none", "mmd", "cdsvm", "mmd+cdsvm"]
    assert all(row["gain_low"] > 0.2 for row in rows[1:])
    assert rows[1]["mmd_after"] < rows[1]["mmd"]


def test_metrics_and_the_confusion_matrix_match_scikit_learn(sample):
    report = evaluate(evaluate__adapt="none")
    settings = images.Settings.load(gallery=sample / "gallery", adapt="none")
    rows = images.classify(settings, [sample / "test"]).results
    truths, guesses = [row["path"].split("/")[-2] for row in rows], [row["style"] for row in rows]
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        truths, guesses, average="macro", zero_division=0
    )
    expected = [metrics.accuracy_score(truths, guesses), precision, recall, f1]
    found = [report.results[0][name] for name in ("accuracy", "precision", "recall", "macro_f1")]
    assert found == pytest.approx(expected, abs=1e-6)
    assert report.chart.confusions[0].counts == metrics.confusion_matrix(truths, guesses).tolist()


def test_folds_test_every_photo_once_and_never_train_on_it(sample, trained_on):
    rows = evaluate(
        gallery=sample / "gallery", evaluate__folds=3, evaluate__adapt="none", sift__words=16
    ).results
    assert rows[0]["photos"] == len(set().union(*(test for _, test in trained_on))) == 48
    assert all(not train & test and len(train | test) == 48 for train, test in trained_on)


def test_the_papers_split_holds_out_a_fifth(sample, trained_on):
    evaluate(gallery=sample / "test", evaluate__features="sift", sift__words=16)
    assert [(len(train), len(test)) for train, test in trained_on] == [(48, 12)]


def test_the_best_is_chosen_without_the_test_photos(trained_on):
    asked = {"evaluate.sweep": {"svm.c": ["1", "3"]}, "evaluate.adapt": "none", "sift.words": 16}
    choose_best(images.Settings.load(asked), plan)
    assert len(trained_on) == 2
    assert all("gallery" in path for train, test in trained_on for path in train | test)


def test_only_shared_classes_and_unseen_photos_are_scored(sample, tmp_path):
    for style, name in (("beach", "Beach"), ("city", "city"), ("food", "desserts")):
        shutil.copytree(sample / "test" / style, tmp_path / name)
    shutil.copy(sample / "gallery/city/01.jpg", tmp_path / "city/leak.jpg")
    report = evaluate(gallery=sample / "gallery", evaluate__test=tmp_path, evaluate__adapt="none")
    assert report.results[0]["photos"] == 20
    assert report.chart.confusions[0].predictions == ["beach", "city"]
    assert "desserts, food, forest, historic, mountain" in report.notes[0]
    assert "Left out 1 photo" in report.notes[1]


def test_a_test_on_the_gallery_itself_is_refused(sample):
    with pytest.raises(DataError, match="no usable photo that the other folders lack"):
        evaluate(gallery=sample / "gallery", evaluate__test=sample / "gallery")


def test_cdsvm_needs_labels(sample):
    with pytest.raises(UsageError, match="needs --labelled"):
        evaluate(gallery=sample / "gallery", evaluate__adapt="cdsvm")
