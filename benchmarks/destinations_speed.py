"""`recs destinations` against the plain pandas and scikit-learn script that the paper describes.

Whole processes, on the bundled catalogue and on a simulated one. A first run is set against the
script from nothing, and a repeated one against the script with its table and vectors saved. The
scripts do less: they compare no descriptions or climates, and match a wish only by its words.

    python benchmarks/destinations_speed.py [--rows 1000000] [--rounds 3] [--data KEPT.csv]
"""

import argparse
import sys
import tempfile
from itertools import count
from pathlib import Path

import numpy as np
from timing import RECS, first_run, in_turns, process, ratios, show

from recs_cli import destinations
from recs_cli.core.paths import bundled

SAMPLE = bundled("sample_data", "destinations", "destinations.csv")

# Each script takes a table or a saved model, a query, and perhaps a file to save the model in.
PLAIN_SCRIPT = """
import pickle, sys
import numpy as np, pandas as pd

source, name, *saved = sys.argv[1:]
if source.endswith(".pickle"):
    places, vectors = pickle.load(open(source, "rb"))
else:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.preprocessing import normalize

    places = pd.read_csv(source, engine="pyarrow")
    text = places.categories + " " + places.min_budget_usd.astype(str) + " " + places.visa_india
    vectors = normalize(CountVectorizer(dtype=np.float32).fit_transform(text.fillna("")))
if saved:
    pickle.dump((places, vectors), open(saved[0], "wb"))
queries = places.index[places.destination == name] if name else places.index
similarity = (vectors @ vectors[queries].T.toarray()).T
similarity[np.arange(len(queries)), queries] = -1
best = np.argpartition(-similarity, range(5))[:, :5]
print(places.iloc[best.ravel()].to_csv())
"""
WISH_SCRIPT = """
import pickle, sys
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

source, wish, *saved = sys.argv[1:]
if source.endswith(".pickle"):
    places, words, vectors = pickle.load(open(source, "rb"))
else:
    places, words = pd.read_csv(source, engine="pyarrow"), TfidfVectorizer(stop_words="english")
    vectors = words.fit_transform(places.description)
if saved:
    pickle.dump((places, words, vectors), open(saved[0], "wb"))
fit = pd.Series((vectors @ words.transform([wish]).T).toarray().ravel())
print(places.loc[fit.nlargest(5).index].to_csv())
"""
NAME, WISH = "Maldives", "quiet island with good diving"


def simulate(rows: int, path: Path) -> None:
    """Write bundled places with new names, positions, budgets and texts. The first is NAME."""
    import pandas as pd

    random = np.random.default_rng(0)
    real = pd.read_csv(SAMPLE, dtype=str, keep_default_na=False)
    places = real.sample(rows, replace=True, random_state=0).reset_index(drop=True)
    syllables = np.array([a + b for a in "bdfghklmnprstvz" for b in "aeiou"], object)
    picks = random.choice(len(syllables) ** 4, rows, replace=False)
    parts = [syllables[picks // len(syllables) ** power % len(syllables)] for power in range(4)]
    places["destination"] = pd.Series(parts[0] + parts[1] + parts[2] + parts[3]).str.title()
    places.loc[0, "destination"] = NAME
    places["other_names"] = ""
    extra = random.choice(destinations.CATEGORIES, rows).astype(object)
    places["categories"] += ", " + extra + ":" + random.integers(1, 6, rows).astype(str)
    budgets = places.min_budget_usd.astype(float) * random.lognormal(0, 0.3, rows)
    places["min_budget_usd"] = budgets.round().astype(int)
    for column, spread in (("latitude", 2), ("longitude", 2), ("temp_jan_c", 2), ("temp_jul_c", 2)):
        places[column] = (places[column].astype(float) + random.normal(0, spread, rows)).round(3)
    places["longitude"] = ((places.longitude + 180) % 360 - 180).round(3)
    places["latitude"] = places.latitude.clip(-90, 90)
    places["description"] = places.description.str.split(n=14).str[:14].str.join(" ")  # one line
    places = places.drop(columns=["renown", "crowds", "seasons", "advisory"])
    places["description"] += " Near " + places.destination.sample(frac=1, random_state=1).array
    places.to_csv(path, index=False)


def compare(job: str, options: list, script: str, table: Path, query: str, rounds: int) -> None:
    """Show a first and a repeated run. A wish differs each time, so that it is encoded afresh."""
    peer, turn = [sys.executable, "-c", script], count()

    def ours() -> list:
        wish = ["--about", f"{WISH} {next(turn)}"] if query == WISH else []
        return [RECS, "destinations", *options, *wish]

    first = {"recs": lambda: first_run(ours()), "script": lambda: process([*peer, table, query])}
    show(f"{job}: first run", ratios(in_turns(first, rounds)))
    with tempfile.TemporaryDirectory() as cache:
        saved = Path(cache, "model.pickle")
        process([*peer, table, query, saved])
        process(ours(), RECS_CACHE_DIR=cache)
        repeated = {
            "recs": lambda: process(ours(), RECS_CACHE_DIR=cache),
            "script, saved model": lambda: process([*peer, saved, query]),
        }
        show(f"{job}: repeated", ratios(in_turns(repeated, rounds)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--data", type=Path, help="the simulated table; made if it is not there")
    options = parser.parse_args()
    rounds = options.rounds
    compare("Bundled, --name", ["--name", NAME], PLAIN_SCRIPT, SAMPLE, NAME, rounds)
    compare("Bundled, --all", ["--all", "--format", "csv"], PLAIN_SCRIPT, SAMPLE, "", rounds)
    compare("Bundled, --about", [], WISH_SCRIPT, SAMPLE, WISH, rounds)
    with tempfile.TemporaryDirectory() as scratch:
        large = options.data or Path(scratch, "places.csv")
        if not large.exists():
            simulate(options.rows, large)
        query = ["--data", large, "--name", NAME]
        compare(f"Simulated {large.name}, --name", query, PLAIN_SCRIPT, large, NAME, rounds)


if __name__ == "__main__":
    main()
