"""Whole processes on simulated ratings, from the CSV file to the output, with peak memory.

    python benchmarks/movies_scale.py neighbours --size 10m   top-20 cosine neighbours of every film
    python benchmarks/movies_scale.py users --size 1m         top 10 for every user, and its nDCG
    python benchmarks/movies_scale.py queries --size 25m      single queries, first and repeated
    python benchmarks/movies_scale.py evaluate --size 25m     an evaluation
    python benchmarks/movies_scale.py bound --size 10m        what bounding EASE costs

Peers: implicit, similaripy.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from movies_data import SIZES, generate
from timing import RECS, Timing, process, show

PEERS = Path(__file__).with_name("movies_peers.py")
REPEATS = 3


def recs(cache: Path, *arguments: object, repeats: int = 1) -> Timing:
    return process([RECS, "movies", *arguments], repeats, RECS_CACHE_DIR=str(cache))


def cold(work: Path, *arguments: object) -> Timing:
    """The fastest of some runs that each begin with an empty cache."""
    timings = []
    for _ in range(REPEATS):
        with tempfile.TemporaryDirectory(dir=work) as cache:
            timings.append(recs(Path(cache), *arguments))
    return min(timings)


def peer(*arguments: object) -> Timing:
    return process([sys.executable, PEERS, *arguments], REPEATS)


def row(name: str, timing: Timing, ours: Timing | None = None) -> dict[str, object]:
    ratio = {"times recs' time": timing.seconds / ours.seconds} if ours else {}
    return {"": name, "seconds": timing.seconds, "peak MB": round(timing.megabytes), **ratio}


def neighbours(data: Path, work: Path) -> list[dict]:
    output = work / "lists.csv"
    asked = ("--all", "movies", "--method", "cosine", "--k", 20)
    ours = cold(work, "--data", data, *asked, "--output", output)
    peers = ("similaripy_cosine", "implicit_cosine")
    return [
        row("recs", ours),
        *(row(p, peer(p, data / "ratings.csv", output), ours) for p in peers),
    ]


def users(data: Path, work: Path) -> list[dict]:
    """Both fit the same nine tenths of the ratings, and their files are scored on the rest."""
    import numpy as np
    import pyarrow.csv

    table = pyarrow.csv.read_csv(data / "ratings.csv")
    tested = np.random.default_rng(0).random(len(table)) < 0.1
    train, test = work / "train.csv", work / "test.csv"
    pyarrow.csv.write_csv(table.filter(~tested), train)
    pyarrow.csv.write_csv(table.filter(tested), test)
    source = ("--catalogue", data / "movies.csv")

    def ndcg(lists: Path) -> float:
        split = ("--train", train, "--test", test, "--recommendations", lists)
        scored = recs(
            work / "scoring", "evaluate", *source, *split, "--method", "popular", "--json"
        )
        return json.loads(scored.stdout)["results"][-1]["ndcg"]

    own, theirs = work / "recs.csv", work / "als.csv"
    alike = ("--set", "blend.validation=random")  # as the test part is
    ours = cold(work, "--data", train, *source, *alike, "--all", "users", "--output", own)
    als = peer("implicit_als", train, theirs)
    return [
        row("recs", ours) | {"nDCG@10": ndcg(own)},
        row("implicit ALS", als, ours) | {"nDCG@10": ndcg(theirs)},
    ]


def queries(data: Path, work: Path) -> list[dict]:
    """Against the same query on 100,000 simulated ratings. The film is the most rated one."""
    small, cache, rows = generate(data.with_name("100k"), "100k"), work / "cache", []
    for name, option in (("hybrid", "--id"), ("user", "--user")):
        repeated = {}
        for folder in (small, data):
            found = recs(work / "ids", "search", "--data", folder, "--k", 1, "--json")
            asked = (
                "--data",
                folder,
                option,
                json.loads(found.stdout)["results"][0]["id"],
                "--json",
            )
            first, repeated[folder] = recs(cache, *asked), recs(cache, *asked, repeats=5)
        slower = repeated[data].seconds / repeated[small].seconds
        rows += [row(f"{name}, first", first), row(f"{name}, repeated", repeated[data])]
        rows[-1]["times the small set's"] = slower
    return rows


def evaluate(data: Path, work: Path) -> list[dict]:
    return [row("evaluate", recs(work / "cache", "evaluate", "--data", data, "--json"))]


def bound(data: Path, work: Path) -> list[dict]:
    rows = []
    for films in (1000, 2000, 4000, 10_000):
        asked = (
            "--method",
            "ease",
            "--split",
            "kfold",
            "--set",
            f"ease.films={films}",
            "--set",
            "evaluate.max_ratings=1",
        )
        timing = recs(work / "cache", "evaluate", "--data", data, *asked, "--json")
        scores = json.loads(timing.stdout)["results"][0]
        rows.append(
            row(f"{films} films", timing) | {key: scores[key] for key in ("ndcg", "coverage")}
        )
    return rows


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (neighbours, users, queries, evaluate, bound)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--size", choices=SIZES, default="1m")
    parser.add_argument("--keep", type=Path, help="a folder in which generated data is kept")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = generate((arguments.keep or Path(scratch)) / arguments.size, arguments.size)
        show(
            f"{arguments.job}, {arguments.size} ratings", jobs[arguments.job](folder, Path(scratch))
        )
