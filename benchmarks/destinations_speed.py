"""`recs destinations` against the plain pandas and scikit-learn script that the paper describes.

Whole processes, on the bundled catalogue and on a simulated one of --rows places.

    python benchmarks/destinations_speed.py [--rows 1000000]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import RECS, Timing, process, show

from recs_cli import destinations
from recs_cli.core.paths import bundled

SAMPLE = bundled("sample_data", "destinations", "destinations.csv")

# One row of similarities, not the all-pairs matrix of most such scripts, which would not fit.
PLAIN_SCRIPT = """
import sys
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

places = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
text = places.categories + " " + places.min_budget_usd + " " + places.visa_india
counts = CountVectorizer().fit_transform(text)
for query in places.index[places.destination == sys.argv[2]] if sys.argv[2] else places.index:
    similarity = pd.Series(cosine_similarity(counts[query], counts)[0])
    print(places.loc[similarity.drop(query).nlargest(5).index].to_csv())
"""

# For a wish, the usual script has no text encoder: it only matches words.
WISH_SCRIPT = """
import sys
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

places = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
words = TfidfVectorizer(stop_words="english")
vectors = words.fit_transform(places.description)
fit = pd.Series((vectors @ words.transform([sys.argv[2]]).T).toarray().ravel())
print(places.loc[fit.nlargest(5).index].to_csv())
"""
WISHES = ["quiet island with good diving", "ruins in the desert", "jazz bars", "tea plantations"]


def simulate(rows: int, path: Path, first: str) -> None:
    """Write bundled places with new names, positions, budgets and texts. `first` is one name."""
    import pandas as pd

    random = np.random.default_rng(0)
    real = pd.read_csv(SAMPLE, dtype=str, keep_default_na=False)
    places = real.sample(rows, replace=True, random_state=0).reset_index(drop=True)
    syllables = np.array([a + b for a in "bdfghklmnprstvz" for b in "aeiou"], object)
    picks = random.choice(len(syllables) ** 4, rows, replace=False)
    parts = [syllables[picks // len(syllables) ** power % len(syllables)] for power in range(4)]
    places["destination"] = pd.Series(parts[0] + parts[1] + parts[2] + parts[3]).str.title()
    places.loc[0, "destination"] = first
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


def compare(job: str, ours: list, peer: list, cache: Path) -> list[dict]:
    plain = process([sys.executable, "-c", PLAIN_SCRIPT, *peer])
    rows = []
    for run, repeats in (("first", 1), ("repeated", 3)):
        timing = process([RECS, "destinations", *ours], repeats, RECS_CACHE_DIR=str(cache))
        rows.append(row(f"{job}, {run}", timing, plain))
    return rows


def row(job: str, timing: Timing, plain: Timing) -> dict:
    return {
        "job": job,
        "recs s": timing.seconds,
        "recs MB": round(timing.megabytes),
        "script s": plain.seconds,
        "script MB": round(plain.megabytes),
        "times faster": f"{plain.seconds / timing.seconds:.1f}",
    }


def new_wishes(cache: Path) -> dict:
    """Wishes that were not asked before, so that each loads and runs the encoder."""
    process([RECS, "destinations", "--about", "a first wish"], RECS_CACHE_DIR=str(cache))
    ours, plain = [], []
    for wish in WISHES:
        ours.append(process([RECS, "destinations", "--about", wish], RECS_CACHE_DIR=str(cache)))
        plain.append(process([sys.executable, "-c", WISH_SCRIPT, SAMPLE, wish]))
    return row("bundled, a new --about", min(ours), min(plain))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    count = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        large = folder / "places.csv"
        simulate(count, large, name := "Maldives")
        rows = [
            *compare("bundled", ["--name", "Maldives"], [SAMPLE, "Maldives"], folder / "one"),
            *compare("bundled, --all", ["--all", "--format", "csv"], [SAMPLE, ""], folder / "all"),
            new_wishes(folder / "one"),
            *compare(f"{count:,} rows", ["--data", large, "--name", name], [large, name], folder),
        ]
        show("A query, as a whole process", rows)


if __name__ == "__main__":
    main()
