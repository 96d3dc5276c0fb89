"""`recs routes match` against reading the file, and against the same job in pandas and cKDTree.

    python benchmarks/routes_match.py [--check-ins 5000000] [--places 10000] [--no-peer]

Whole processes, from the check-ins file to a visits file. The peer reads and writes through
pyarrow. It holds all rows in memory, so give --no-peer for 50,000,000 on a small machine.
"""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

from routes_data import generate
from timing import RECS, first_run, in_turns, process, ratios, show

READ = "import pyarrow.csv, sys; pyarrow.csv.read_csv(sys.argv[1])"
PEER = """
import sys
import numpy as np, pandas as pd, pyarrow.csv
from scipy.spatial import cKDTree

def vectors(frame):
    lat, lon = np.radians(frame.lat), np.radians(frame.lon)
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])

rows, places = pd.read_csv(sys.argv[1], engine="pyarrow").dropna(), pd.read_csv(sys.argv[2])
tree = cKDTree(vectors(places))
rows["place"] = tree.query(vectors(rows), distance_upper_bound=0.2 / 6371.0088, workers=-1)[1]
rows = rows[rows.place < len(places)].sort_values(["user", "time"])
rows["trip"] = ((rows.user.diff() != 0) | (rows.time.diff() > pd.Timedelta(hours=8))).cumsum()
visits = rows.groupby(["user", "trip", "place"], sort=False).time.agg(["min", "max", "size"])
visits = visits.reset_index().join(places[["id", "name"]], on="place")
pyarrow.csv.write_csv(pyarrow.table(visits.drop(columns="place")), sys.argv[3])
"""


def lines(path: Path) -> int:
    with path.open("rb") as file:
        return sum(1 for _ in file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--check-ins", type=int, default=5_000_000)
    parser.add_argument("--places", type=int, default=10_000)
    parser.add_argument("--folder", type=Path, help="keep the generated files here")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        places, check_ins = generate(
            options.folder or Path(scratch), options.check_ins, options.places
        )
        ours, theirs = Path(scratch, "ours.csv"), Path(scratch, "theirs.csv")
        match = [RECS, "routes", "match", "--pois", places, "--checkins", check_ins]
        rivals = {"recs routes match": partial(first_run, [*match, "--output", ours])}
        if not options.no_peer:
            peers = {
                "pandas + cKDTree, same job": [PEER, check_ins, places, theirs],
                "pyarrow, reading alone": [READ, check_ins],
            }
            for name, arguments in peers.items():
                rivals[name] = partial(process, [sys.executable, "-c", *arguments])
        timings = in_turns(rivals, options.repeats)
        assert options.no_peer or lines(ours) == lines(theirs), "the two found different visits"
        show(
            f"{options.check_ins:,} check-ins ({check_ins.stat().st_size >> 20:,} MB), "
            f"{options.places:,} places, {lines(ours) - 1:,} visits",
            ratios(timings),
        )


if __name__ == "__main__":
    main()
