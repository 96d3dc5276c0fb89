"""Accuracy of `recs images` on public photo sets: the tables of docs/images-methods.md.

    python benchmarks/images_quality.py PHOTOS [--only TABLE,...]

The tables are galleries, transfer, albums, built-in, landmarks, other and tca.

PHOTOS holds intel6, scene8 and wonders7 (each <train|test>/<class>/*.jpg), indoor/<room>/*.jpg
and office_caltech_surf/*.mat. The first run computes every photo's features; later ones reuse them.
"""

import argparse
from collections import defaultdict
from itertools import combinations, permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.io import loadmat
from timing import show

from recs_cli import images
from recs_cli.core.maths.vectors import squared_distances, unit
from recs_cli.images.models import mmd

SETS = ("intel6", "scene8", "wonders7")
SHARED = ("buildings", "forest", "mountain", "sea", "street")
PAIRS = (("intel6", "scene8"), ("scene8", "intel6"))
BUILT_IN = {
    "beach": ["intel6/test/sea", "scene8/test/sea"],
    "mountain": ["intel6/test/mountain", "intel6/test/glacier", "scene8/test/mountain"],
    "nature": ["intel6/test/forest", "scene8/test/forest"],
    "city": ["intel6/test/street", "scene8/test/street", "scene8/test/inside_city"],
    "historic": ["wonders7/test"],
}
LANDMARKS = {
    "chichen_itza": "Mérida",
    "christ_the_redeemer_statue": "Rio de Janeiro",
    "machu_picchu": "Machu Picchu",
    "petra": "Petra",
    "taj_mahal": "Agra",
    "the_great_wall_of_china": "Beijing",
    "the_roman_colosseum": "Rome",
}
SURF_DIMENSIONS = 30  # of the projection, for these 800-bin histograms
Rows = list[dict[str, object]]


def accuracies(gallery: Path, test: Path, **options: object) -> list[float]:
    asked = {"gallery": gallery, "evaluate.test": test, **options}
    return [row["accuracy"] for row in images.evaluate(images.Settings.load(asked)).results]


def styles(paths: list[Path], **options: object) -> np.ndarray:
    report = images.classify(images.Settings.load(options), paths)
    return np.array([row["style"] for row in report.results])


def galleries(root: Path) -> Rows:
    """Each set's train folder against its test folder."""
    variants = {
        "sift": {"features": "sift"},
        "sift, keypoints and no bands": {"features": "sift", "sift.dense": False, "sift.bands": 1},
        "conv": {"features": "conv"},
        "conv, C = 0.005": {"features": "conv", "svm.c": 0.005, "svm.kernel": "gaussian"},
        "paper": {"method": "paper"},
        "embedding": {},
        "embedding, 32 bits": {"embedding.quantise": False},
    }
    rows: Rows = []
    for label, options in variants.items():
        asked = options | {"evaluate.methods": options.get("method", "styles")}
        scores = {
            name: accuracies(root / name / "train", root / name / "test", **asked)[0]
            for name in SETS
        }
        rows.append({"features": label, **scores})
    return rows


def transfer(root: Path) -> Rows:
    """One set's train folder against the other's test folder, then with 5 labels of each class."""
    found = defaultdict(list)
    for source, target in PAIRS:
        with TemporaryDirectory() as labelled:
            for name in SHARED:
                Path(labelled, name).mkdir()
                for photo in sorted((root / target / "train" / name).iterdir())[:5]:
                    Path(labelled, name, photo.name).symlink_to(photo)
            for labels, adapts in (
                (None, ["none", "mmd", "auto"]),
                (labelled, ["cdsvm", "mmd+cdsvm", "auto"]),
            ):
                for kind in ("sift", "conv", "embedding"):
                    asked = {"labelled": labels, "features": kind, "evaluate.adapt": adapts}
                    scores = accuracies(root / source / "train", root / target / "test", **asked)
                    for adapt, score in zip(adapts, scores, strict=True):
                        found[adapt + (", labels" if labels else ""), kind].append(score)
    rows: dict[str, dict[str, object]] = defaultdict(dict)
    for (adapt, kind), scores in found.items():
        rows[adapt] |= {"adapt": adapt, kind: float(np.mean(scores))}
    return list(rows.values())


def albums(root: Path) -> Rows:
    """Albums of one or two styles, from the other set than the gallery's."""
    rows: Rows = []
    for size in (1, 2):
        scores = defaultdict(list)
        for source, target in PAIRS:
            for names in combinations(SHARED, size):
                folders = [root / target / "test" / name for name in names]
                truth = np.repeat(names, [len(list(folder.iterdir())) for folder in folders])
                for adapt in ("none", "mmd", "auto"):
                    asked = {"gallery": root / source / "train", "other.embedding": None}
                    scores[adapt].append(np.mean(styles(folders, adapt=adapt, **asked) == truth))
        means = {adapt: float(np.mean(each)) for adapt, each in scores.items()}
        worst = float(np.max(np.subtract(scores["none"], scores["auto"])))
        rows.append({"styles": size, **means, "auto's worst loss": worst})
    return rows


def built_in(root: Path) -> Rows:
    with TemporaryDirectory() as test:
        for style, folders in BUILT_IN.items():
            Path(test, style).mkdir()
            for number, folder in enumerate(folders):
                Path(test, style, str(number)).symlink_to(root / folder)
        report = images.evaluate(images.Settings.load({"evaluate.test": test}))
    assert report.chart
    matrix = report.chart.confusions[0]
    recalls = {
        style: counts[matrix.predictions.index(style)] / sum(counts)
        for style, counts in zip(matrix.truths, matrix.counts, strict=True)
    }
    return [recalls | {"mean": float(np.mean(list(recalls.values())))}]


def landmarks(root: Path) -> Rows:
    """Each test photo of wonders7 as an album by itself, then each landmark's as one album."""
    keeping = images.Settings.load({"places.visited_km": 0, "looks.country_penalty": 0}, k=3)
    rows: Rows = []
    for folder, place in LANDMARKS.items():
        album = root / "wonders7/test" / folder
        lists = [
            [row["name"] for row in images.recommend(keeping, photo).results]
            for photo in sorted(album.iterdir())
        ]
        report = images.recommend(images.Settings.load(), album)
        been = next(each.rows for each in report.details if each.key == "been_there")
        rows.append(
            {
                "landmark": folder,
                "photos": len(lists),
                "first": sum(names[:1] == [place] for names in lists),
                "in the top 3": sum(place in names for names in lists),
                "been there": ", ".join(row["name"] for row in been),
                "places": ", ".join(row["name"] for row in report.results),
            }
        )
    return rows


def other(root: Path) -> Rows:
    """The share of photos that get the style `other`."""
    rows: Rows = []
    for name in (None, *SETS):
        asked = {"gallery": name and root / name / "train"}
        tests = [root / each / "test" for each in ([name] if name else SETS)]
        indoor, outdoor = (
            float(np.mean(styles(paths, **asked) == "other"))
            for paths in ([root / "indoor"], tests)
        )
        rows.append(
            {"gallery": name or "built-in styles", "indoor": indoor, "test photos": outdoor}
        )
    return rows


def tca(root: Path) -> Rows:
    """Nearest-neighbour accuracy over the 12 Office-Caltech pairs, beside the published figures."""
    domains = []
    for file in sorted((root / "office_caltech_surf").glob("*.mat")):
        stored = loadmat(file)
        shares = stored["fts"] / stored["fts"].sum(axis=1, keepdims=True)
        domains.append(((shares - shares.mean(0)) / shares.std(0), stored["labels"].ravel()))
    defaults, scores = images.Settings.load().mmd, defaultdict(list)
    for (source, labels), (target, truth) in permutations(domains, 2):
        a, b = unit(source), unit(target)
        project = mmd.transfer(
            a, b, mmd.overall_gap(a, b), SURF_DIMENSIONS, defaults.regularisation
        )
        for name, pair in (("1-NN", (target, source)), ("TCA", (project(b), project(a)))):
            scores[name].append(np.mean(labels[squared_distances(*pair).argmin(axis=1)] == truth))
    published = {"1-NN": 0.314, "TCA": 0.462}
    return [
        {"method": name, "ours": float(np.mean(each)), "published": published[name]}
        for name, each in scores.items()
    ]


def main() -> None:
    tables = {
        table.__name__.replace("_", "-"): table
        for table in (galleries, transfer, albums, built_in, landmarks, other, tca)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("photos", type=Path)
    parser.add_argument("--only", default=",".join(tables))
    arguments = parser.parse_args()
    for name in arguments.only.split(","):
        show(name, tables[name](arguments.photos.resolve()))


if __name__ == "__main__":
    main()
