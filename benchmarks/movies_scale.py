"""Whole processes on simulated ratings, from the CSV file to the output, with peak memory.

    python benchmarks/movies_scale.py neighbours --size 10m   top-20 cosine neighbours of every film
    python benchmarks/movies_scale.py users --size 1m         top 10 for every user, and its nDCG
    python benchmarks/movies_scale.py predict --size 1m       a first prediction, by every method
    python benchmarks/movies_scale.py queries --size 25m      single queries, first and repeated
    python benchmarks/movies_scale.py evaluate --size 25m     an evaluation
    python benchmarks/movies_scale.py bound --size 10m        what bounding EASE costs

With --shuffled, the ratings are of the other kind that movies_data.py makes.
Peers: implicit, similaripy.
"""

import argparse
import json
import sys
import tempfile
from functools import partial
from pathlib import Path

from movies_data import SIZES, generate, generate_shuffled
from timing import RECS, Timing, first_run, in_turns, process, ratios, show

PEERS = Path(__file__).with_name("movies_peers.py")


def recs(cache: Path, *arguments: object, repeats: int = 1) -> Timing:
    return process([RECS, "movies", *arguments], repeats, RECS_CACHE_DIR=str(cache))


def against_peers(ours: list, peers: dict[str, list], rounds: int) -> list[dict]:
    """First runs, in turns: `recs movies` with these arguments, and each peer's script."""
    rivals = {"recs": partial(first_run, [RECS, "movies", *ours])} | {
        name: partial(process, [sys.executable, PEERS, name, *arguments])
        for name, arguments in peers.items()
    }
    return ratios(in_turns(rivals, rounds))


def row(name: str, timing: Timing) -> dict[str, object]:
    return {"": name, "seconds": timing.seconds, "peak MB": round(timing.megabytes)}


def neighbours(data: Path, work: Path, rounds: int) -> list[dict]:
    output = work / "lists.csv"
    ours = ["--data", data, "--all", "movies", "--method", "cosine", "--k", 20, "--output", output]
    files = [data / "ratings.csv", output]
    return against_peers(ours, {"similaripy_cosine": files, "implicit_cosine": files}, rounds)


def users(data: Path, work: Path, rounds: int) -> list[dict]:
    """Both fit the earliest nine tenths of the ratings, and their files are scored on the rest."""
    import numpy as np
    import pyarrow.csv

    table = pyarrow.csv.read_csv(data / "ratings.csv")
    times = table["timestamp"].to_numpy()
    tested = times >= np.quantile(times, 0.9)
    # Neither file has a list for a user who first comes after the cut.
    known = np.isin(table["userId"], table["userId"].filter(~tested).unique())
    train, test = work / "train.csv", work / "test.csv"
    pyarrow.csv.write_csv(table.filter(~tested), train)
    pyarrow.csv.write_csv(table.filter(tested & known), test)
    source = ("--catalogue", data / "movies.csv")

    def accuracy(lists: Path) -> dict:
        split = ("--train", train, "--test", test, "--recommendations", lists)
        scored = recs(
            work / "scoring", "evaluate", *source, *split, "--method", "popular", "--json"
        )
        scores = json.loads(scored.stdout)["results"][-1]
        return {key: scores[key] for key in ("ndcg", "ndcg_low", "ndcg_high", "users")}

    own, theirs = work / "recs.csv", work / "als.csv"
    ours = ["--data", train, *source, "--all", "users", "--output", own]
    rows = against_peers(ours, {"implicit_als": [train, theirs]}, rounds)
    return [each | accuracy(lists) for each, lists in zip(rows, (own, theirs), strict=True)]


def predict(data: Path, _work: Path, rounds: int) -> list[dict]:
    return against_peers(["predict", "--data", data, "--user", 7, "--id", 50], {}, rounds)


def queries(data: Path, work: Path, rounds: int) -> list[dict]:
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
            first, repeated[folder] = recs(cache, *asked), recs(cache, *asked, repeats=rounds)
        slower = repeated[data].seconds / repeated[small].seconds
        rows += [row(f"{name}, first", first), row(f"{name}, repeated", repeated[data])]
        rows[-1]["times the small set's"] = slower
    return rows


def evaluate(data: Path, work: Path, _rounds: int) -> list[dict]:
    return [row("evaluate", recs(work / "cache", "evaluate", "--data", data, "--json"))]


def bound(data: Path, work: Path, _rounds: int) -> list[dict]:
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
    jobs = {job.__name__: job for job in (neighbours, users, predict, queries, evaluate, bound)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--size", choices=SIZES, default="1m")
    parser.add_argument("--shuffled", action="store_true")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each rival")
    parser.add_argument("--keep", type=Path, help="a folder in which generated data is kept")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        name = arguments.size + ("-shuffled" if arguments.shuffled else "")
        write = generate_shuffled if arguments.shuffled else generate
        folder = write((arguments.keep or Path(scratch)) / name, arguments.size)
        rows = jobs[arguments.job](folder, Path(scratch), arguments.rounds)
        show(f"{arguments.job}, {name} ratings", rows)
