"""The route planner against the exact optimum of HiGHS: gap and time on seeded problems.

python benchmarks/routes_planner.py [--places 30] [--problems 12]
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
from timing import show

from recs_cli.routes.planning.orienteering import solve
from recs_cli.routes.settings import Settings

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.routes.oracle import optimum, random_problem


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--places", type=int, default=30)
    parser.add_argument("--problems", type=int, default=12, help="for each length of day")
    options = parser.parse_args()
    rounds = Settings.load().plan.rounds
    rows = []
    for hours in (4, 6, 8):
        gaps, ours, theirs = [], 0.0, 0.0
        for seed in range(options.problems):
            problem = random_problem(options.places, 100 * hours + seed, 60.0 * hours)
            started = time.perf_counter()
            (tour,) = solve(problem, rounds, 0)
            planned = time.perf_counter()
            gaps.append(max(1 - problem.score[tour.nodes].sum() / optimum(problem), 0))
            ours, theirs = ours + planned - started, theirs + time.perf_counter() - planned
        rows.append(
            {
                "hours": hours,
                "mean gap": f"{np.mean(gaps):.2%}",
                "worst gap": f"{max(gaps):.2%}",
                "recs s": ours / len(gaps),
                "HiGHS s": theirs / len(gaps),
                "ratio": f"{theirs / ours:.0f}x",
            }
        )
    show(f"Best route among {options.places} places", rows)


if __name__ == "__main__":
    main()
