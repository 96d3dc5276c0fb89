"""blend, with one set of defaults, on four kinds of data, beside the simple methods.

python benchmarks/movies_next.py [--tweets movietweetings-50k] [--beauty amazon-beauty.csv.gz]

The two MovieLens sets are downloaded. The other two are scored if their paths are given.
"""

import argparse
import json
import tempfile
from pathlib import Path

import pandas as pd
from timing import RECS, process, show

from recs_cli.storage.datasets.locate import locate


def bare_ratings(folder: Path) -> Path:
    """ml-latest-small without times or genres, and only the films with five ratings or more."""
    table = pd.read_csv(locate("ml-latest-small", "movies").path / "ratings.csv", usecols=[0, 1, 2])
    table[table.groupby("movieId").rating.transform("size") >= 5].to_csv(
        folder / "bare.csv", index=False
    )
    return folder / "bare.csv"


def scores(name: str, data: object, split: str, *methods: str) -> dict[str, object]:
    command = [RECS, "movies", "evaluate", "--data", data, "--split", split, "--json"]
    command += ["--set", "evaluate.max_users=100000"]
    command += [word for method in ("blend", *methods) for word in ("--method", method)]
    rows = json.loads(process(command).stdout)["results"]
    found = {row["method"]: f"{row['ndcg']:.4f}" for row in rows}
    return {"data": name, "split": split, "users": rows[0]["users"], **found}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tweets", help="the folder of MovieTweetings' 50K snapshot")
    parser.add_argument("--beauty", help="Amazon Beauty (5-core) as user, item and timestamp")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tasks = [
            ("MovieTweetings", arguments.tweets, "future", "ease", "trending"),
            ("ml-100k", "ml-100k", "future", "ease", "trending"),
            ("ml-latest-small", "ml-latest-small", "future", "ease", "trending"),
            ("Amazon Beauty", arguments.beauty, "leave-one-out", "sequence"),
            ("ml-100k", "ml-100k", "official", "ease"),
            ("ml-latest-small, bare", bare_ratings(Path(scratch)), "kfold", "ease"),
        ]
        show("nDCG@10", [scores(*task) for task in tasks if task[1]])
