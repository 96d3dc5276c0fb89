"""Speed on MovieLens 100K: a query, first and repeated, and mining rules.

    python benchmarks/movies_speed.py query|rules [--data ml-100k] [--rounds N]

Peers: implicit, mlxtend.
"""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import RECS, Timing, call_seconds, first_run, in_turns, process, ratios, show

from recs_cli.movies import Settings
from recs_cli.movies.data.loading import load
from recs_cli.movies.models.paper import association
from recs_cli.movies.models.paper.itemsets import frequent_itemsets
from recs_cli.storage.datasets.locate import locate

PEERS = Path(__file__).with_name("movies_peers.py")
SUPPORT, CONFIDENCE = 50, 0.6


def query(data: str, rounds: int = 11) -> None:
    """Whole processes: from nothing, and then from our cache and from the peer's saved model."""
    folder = locate(data, "movies").path
    asked = [RECS, "movies", "--data", data, "--id", 50, "--k", 15]
    implicit = [sys.executable, PEERS, "implicit_query", folder]
    first = {
        "recs --json": partial(first_run, [*asked, "--json"]),
        "implicit": partial(process, implicit),
        "pandas, scikit-learn and efficient-apriori": partial(
            process, [sys.executable, PEERS, "paper_query", folder]
        ),
    }
    show(f"First query, {data}", ratios(in_turns(first, rounds)))
    with tempfile.TemporaryDirectory() as kept:
        repeated = {
            "recs --json": partial(process, [*asked, "--json"], RECS_CACHE_DIR=kept),
            "recs, table": partial(process, asked, RECS_CACHE_DIR=kept),
            "implicit, saved model": partial(process, [*implicit, Path(kept, "model.npz")]),
        }
        in_turns(repeated, 1)
        show(f"Repeated query, {data}", ratios(in_turns(repeated, rounds)))


def rules(data: str, rounds: int = 3) -> None:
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

    def timed(name: str, length: int) -> Timing:
        counts = []
        seconds = call_seconds(lambda: counts.append(len(miners[name](length))), 1)
        return Timing(seconds, 0, str(counts[0]), 0, 0)

    for length in (3, 4):
        runs = in_turns({name: partial(timed, name, length) for name in miners}, rounds)
        own = runs["recs"].seconds
        rows = [
            {"": name, "rules": run.stdout, "seconds": run.seconds, "ratio": run.seconds / own}
            for name, run in runs.items()
        ]
        show(f"Rules up to length {length}, {data}", rows)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (query, rules)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--data", default="ml-100k", help="ml-100k, or a folder with a copy of it")
    parser.add_argument("--rounds", type=int, default=argparse.SUPPRESS, help="runs of each rival")
    arguments = vars(parser.parse_args())
    jobs[arguments.pop("job")](**arguments)
