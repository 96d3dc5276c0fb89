"""Every command: its first run, a repeated run, and a repeated call from Python.

    python benchmarks/surface.py [SYSTEM...]

Each is timed on a usual input and on a simulated one of ten times the size or more. A first run
starts from an empty cache, with data sets and network weights already downloaded.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import destinations_speed
import images_data
import movies_data
import routes_data
from timing import RECS, call_seconds, process, show

from recs_cli import destinations, images, movies, routes
from recs_cli.core.report import Report

# The words after `recs`, the parameters that they stand for, and the same call in Python.
Command = tuple[str, dict[str, Any], Callable[[Any], Report]]


def movies_inputs(folder: Path) -> list[dict]:
    return [{"data": "ml-100k"}, {"data": movies_data.generate(folder / "ratings", "1m")}]


def routes_inputs(folder: Path) -> list[dict]:
    (folder / "small").mkdir()
    sizes = ((folder / "small", 40_000, 50), (folder, 400_000, 1_000))
    return [dict(zip(("pois", "checkins"), routes_data.generate(*s), strict=True)) for s in sizes]


def destinations_inputs(folder: Path) -> list[dict]:
    destinations_speed.simulate(5_000, folder / "places.csv")
    return [{}, {"data": folder / "places.csv"}]


def images_inputs(folder: Path) -> list[dict]:
    for name, count in (("usual", 30), ("large", 300)):
        (folder / name / "albums").mkdir(parents=True)
        images_data.write_album(folder / name / "albums" / "me", count, (1600, 1200))
        (folder / name / "test").mkdir()
        images_data.write_album(folder / name / "test" / "beach", count, (1600, 1200))
    return [{"data": folder / "usual"}, {"data": folder / "large"}]


MOVIES: list[Command] = [
    ("--id 50 --k 15", {"k": 15}, lambda s: movies.recommend(s, id="50")),
    ("--user 7", {}, lambda s: movies.recommend(s, user="7")),
    ("--like 1 --like 50", {}, lambda s: movies.recommend(s, likes=["1", "50"])),
    ("--all movies --format csv", {}, lambda s: movies.recommend_each(s, "movies")),
    ("--all users --format csv", {}, lambda s: movies.recommend_each(s, "users")),
    ("search film", {}, lambda s: movies.search(s, "film")),
    ("rules", {}, movies.rules),
    ("fit", {}, movies.fit),
    ("predict --user 7 --id 50", {}, lambda s: movies.predict(s, "7", "50")),
    ("evaluate", {}, movies.evaluate),
]
ROUTES: list[Command] = [
    ("--start 1 --hours 5", {"plan.hours": 5}, lambda s: routes.recommend(s, "1")),
    ("--start 1 --end 4 --stops 5", {"plan.stops": 5}, lambda s: routes.recommend(s, "1", "4")),
    ("--days 2", {"plan.days": 2}, routes.recommend),
    ("places --user 7", {}, lambda s: routes.places(s, "7")),
    ("profile --user 7", {}, lambda s: routes.profile(s, "7")),
    ("match --format csv", {}, routes.match),
    ("evaluate", {}, routes.evaluate),
]
DESTINATIONS: list[Command] = [
    ("--name Maldives", {}, lambda s: destinations.recommend(s, ["Maldives"])),
    ("--category beach", {"filters.category": "beach"}, destinations.recommend),
    ("--about diving", {}, lambda s: destinations.recommend(s, about="diving")),
    ("--near Leeds", {"near": "Leeds"}, destinations.recommend),
    ("--all --format csv", {}, destinations.recommend_all),
    ("search peru", {}, lambda s: destinations.search(s, "peru")),
    ("evaluate", {}, destinations.evaluate),
]
IMAGES: list[Command] = [
    ("--user me", {}, lambda s: images.recommend(s, user="me")),
    ("classify --user me", {}, lambda s: images.classify(s, user="me")),
    ("evaluate", {}, images.evaluate),
]
SYSTEMS = {
    "movies": (movies.Settings, movies_inputs, MOVIES),
    "routes": (routes.Settings, routes_inputs, ROUTES),
    "destinations": (destinations.Settings, destinations_inputs, DESTINATIONS),
    "images": (images.Settings, images_inputs, IMAGES),
}


def measure(system: str, command: Command, inputs: list[dict]) -> dict:
    words, overrides, call = command
    row: dict[str, Any] = {"recs": f"{system} {words}"}
    for size, files in zip(("usual", "large"), inputs, strict=True):
        line = [RECS, system, *words.split(), *(f"--{key}={path}" for key, path in files.items())]
        with tempfile.TemporaryDirectory() as cache:
            os.environ["RECS_CACHE_DIR"] = cache
            row[f"{size}: first"] = process(line).seconds
            repeats = 3 if row[f"{size}: first"] < 3 else 1
            row[f"{size}: again"] = process(line, repeats).seconds
            settings = SYSTEMS[system][0].load(overrides | files)
            row[f"{size}: Python"] = call_seconds(lambda s=settings: call(s).collect(), repeats)
    return row


if __name__ == "__main__":
    for system in sys.argv[1:] or SYSTEMS:
        _, make_inputs, commands = SYSTEMS[system]
        with tempfile.TemporaryDirectory() as scratch:
            inputs = make_inputs(Path(scratch))
            show(f"{system}: seconds", [measure(system, command, inputs) for command in commands])
