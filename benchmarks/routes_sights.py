"""Fits the weights that rank sights from their tags, and measures them and the walks.

    python benchmarks/routes_sights.py FOLDER

FOLDER holds `<city>.osm.pbf`, `sights_in_guide.csv` (city, id, in_guide) and, for some cities,
`walks_<city>.csv` (from_lat, from_lon, to_lat, to_lon, metres). Each city's sights are ranked with
weights that were fitted to the other cities.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score
from timing import show

from recs_cli.core.maths.logit import Choices, fit_choices, gather
from recs_cli.routes import Settings
from recs_cli.routes.data.files import Extract
from recs_cli.routes.data.loading import load_map
from recs_cli.routes.planning.travel import Router
from recs_cli.routes.readers.osm.prominence import WEIGHTS, terms
from recs_cli.routes.readers.osm.scan import scan
from recs_cli.routes.readers.osm.sights import find_sights

# What the fit is pulled towards, in the order of WEIGHTS.
RULE_OF_THUMB = np.array([1.0, 0.8, 1.2, 0.6, 0.1, 0.5])
REGULARISATION = 30

City = tuple[np.ndarray, np.ndarray]  # sights x terms, and marks for those in the guide


def fit(cities: list[City]) -> np.ndarray:
    """Each sight of the guide is a choice over the sights of its city that are not in it."""
    most, parts = max(len(listed) for _, listed in cities), []
    for features, listed in cities:
        for sight in np.flatnonzero(listed):
            offered = np.pad(~listed, (0, most - len(listed)))
            offered[sight] = True
            padded = np.pad(features, ((0, most - len(listed)), (0, 0)))
            parts.append(Choices(padded[None], offered[None], sight[None], np.ones(1)))
    return fit_choices(gather(parts), RULE_OF_THUMB, REGULARISATION)


def sights(folder: Path) -> None:
    with (folder / "sights_in_guide.csv").open(encoding="utf-8") as file:
        guide = list(csv.DictReader(file))
    in_guide, cities, rows = {row["id"] for row in guide if row["in_guide"] == "1"}, {}, []
    for name in sorted({row["city"] for row in guide}):
        found = find_sights(scan(folder / f"{name}.osm.pbf"))
        features = np.array([terms(each.tags, each.square_metres) for each in found], np.float32)
        cities[name] = features, np.array([not in_guide.isdisjoint(each.ids) for each in found])
    for name, (features, listed) in cities.items():
        scores = features @ fit([city for other, city in cities.items() if other != name])
        precision = float(listed[np.argsort(-scores, stable=True)[:10]].mean())
        rows.append({"city": name, "precision@10": precision, "auc": roc_auc_score(listed, scores)})
    means = {key: float(np.mean([row[key] for row in rows])) for key in ("precision@10", "auc")}
    show("Sights, with the city held out", [*rows, {"city": "mean", **means}])
    show("Weights, from all cities", [dict(zip(WEIGHTS, fit([*cities.values()]), strict=True))])


def walks(folder: Path) -> None:
    settings, rows = Settings.load({"travel.mode": "walk"}), []
    for file in sorted(folder.glob("walks_*.csv")):
        name, pairs = file.stem.removeprefix("walks_"), np.loadtxt(file, delimiter=",", skiprows=1)
        city_map = load_map(Extract(folder / f"{name}.osm.pbf"), settings)
        for how, used in (("streets", city_map), ("straight lines", None)):
            minutes = Router(settings.travel, used).legs(pairs[:, :2], pairs[:, 2:4]).minutes
            error = abs(minutes.diagonal() * settings.travel.walk.kmh / 0.06 / pairs[:, 4] - 1)
            figures = {"median": np.median(error), "90th percentile": np.quantile(error, 0.9)}
            rows.append({"city": name, "by": how, "walks": len(pairs), **figures})
    show("Relative error of walks", rows)


if __name__ == "__main__":
    sights(Path(sys.argv[1]))
    walks(Path(sys.argv[1]))
