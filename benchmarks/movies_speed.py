"""Speed on MovieLens 100K: a repeated query, and mining rules.

    python benchmarks/movies_speed.py query|rules [--data ml-100k]

Peers: implicit, mlxtend.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import RECS, call_seconds, process, show

from recs_cli.movies import Settings
from recs_cli.movies.data.loading import load
from recs_cli.movies.models.paper import association
from recs_cli.movies.models.paper.itemsets import frequent_itemsets
from recs_cli.storage.datasets.locate import locate

PEERS = Path(__file__).with_name("movies_peers.py")
SUPPORT, CONFIDENCE = 50, 0.6


def query(data: str, cache: str) -> list[dict]:
    """Whole processes. The best of several runs, so ours finds its cache filled."""
    folder, asked = (
        locate(data, "movies").path,
        [RECS, "movies", "--data", data, "--id", 50, "--k", 15],
    )
    first = process([*asked, "--json"], RECS_CACHE_DIR=cache).seconds
    ours = {
        "recs --json": process([*asked, "--json"], 7, RECS_CACHE_DIR=cache).seconds,
        "recs, table": process(asked, 7, RECS_CACHE_DIR=cache).seconds,
        "recs --json, first run": first,
    }
    peers = {
        job: process([sys.executable, PEERS, job, folder], 3).seconds
        for job in ("implicit_query", "paper_query")
    }
    rows = [
        {
            "": name,
            "seconds": own,
            **{f"{job} / this": theirs / own for job, theirs in peers.items()},
        }
        for name, own in ours.items()
    ]
    return rows + [{"": job, "seconds": seconds} for job, seconds in peers.items()]


def rules(data: str, _cache: str) -> list[dict]:
    """Mining alone: each starts from the likes in its own form, and ends with all the rules."""
    import pandas as pd
    from efficient_apriori import apriori
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    ratings = load(Settings.load(data=data))
    fans = ratings.by_film.where(ratings.by_film.values >= ratings.liked_from)
    liked = fans.dense().T > 0
    liked = liked[liked.any(axis=1)]
    baskets, share = (
        [tuple(np.flatnonzero(row).tolist()) for row in liked],
        (SUPPORT - 0.5) / len(liked),
    )

    def ours(length: int) -> list:
        levels = frequent_itemsets(fans, SUPPORT, length, CONFIDENCE)
        return association.generate(levels, CONFIDENCE, len(liked))

    def mlxtend(length: int) -> pd.DataFrame:
        itemsets = fpgrowth(pd.DataFrame(liked), share, max_len=length)
        return association_rules(itemsets, len(liked), min_threshold=CONFIDENCE - 1e-9)

    miners = {
        "recs": ours,
        "efficient-apriori": lambda length: apriori(baskets, share, CONFIDENCE, length)[1],
        "mlxtend": mlxtend,
    }

    def timed(name: str, length: int) -> dict:
        counts = []
        seconds = call_seconds(
            lambda: counts.append(len(miners[name](length))), 3 if name == "recs" else 1
        )
        return {"length": length, "": name, "rules": counts[0], "seconds": seconds}

    runs = [[timed(name, length) for name in miners] for length in (3, 4)]
    return [
        row | {"times recs' time": row["seconds"] / run[0]["seconds"]}
        for run in runs
        for row in run
    ]


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (query, rules)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--data", default="ml-100k", help="ml-100k, or a folder with a copy of it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        show(f"{arguments.job}, {arguments.data}", jobs[arguments.job](arguments.data, scratch))
