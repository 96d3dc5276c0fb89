"""Write ratings.csv: simulated viewers rating the real films of movies.csv.

Each viewer has a few tastes and follows some series (franchises and directors). Both raise the
chance of watching a film and the rating it gets. The columns `tastes`, `series`, `fame` and
`quality` of movies.csv are model-labelled inputs of this simulation; `recs` does not read them.
The other columns are model-labelled too, and the descriptions were written for this project.

    python sample_data/movies/simulate.py
"""

import csv
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent
VIEWERS = 600
FIRST_DAY = 1_704_067_200  # 2024-01-01, after the newest film
DAY = 86_400


def flags(cells: list[str]) -> np.ndarray:
    """One row a film and one column a label, from cells such as "space|adventure"."""
    labels = sorted({label for cell in cells for label in cell.split("|") if label})
    return np.array([[label in cell.split("|") for label in labels] for cell in cells], float)


def simulate(films: list[dict[str, str]], seed: int = 1977) -> list[tuple[int, str, int, int]]:
    """Rows of (viewer, film id, stars, time)."""
    rng = np.random.default_rng(seed)
    tastes, series = (flags([film[key] for film in films]) for key in ("tastes", "series"))
    fame, quality = (np.array([float(film[key]) for film in films]) for key in ("fame", "quality"))
    tastes /= np.sqrt(tastes.sum(axis=1, keepdims=True))
    # Tastes that share films tend to share viewers.
    kinship = tastes.T @ tastes + 0.3
    np.fill_diagonal(kinship, 0)
    kinship /= kinship.sum(axis=1, keepdims=True)
    appeal = fame**2 @ tastes

    rows = []
    for viewer in range(1, VIEWERS + 1):
        first = rng.choice(len(appeal), p=appeal / appeal.sum())
        profile = rng.normal(0, 0.12, len(appeal))
        profile[first] += 1
        profile[rng.choice(len(appeal), 2, replace=False, p=kinship[first])] += (0.7, 0.5)
        affinity = np.minimum(tastes @ profile, 1.1)
        keenness = affinity @ series / series.sum(axis=0)
        following = series @ (rng.random(len(keenness)) < 0.04 + 0.5 * keenness)

        urge = 0.75 * fame + 3.6 * affinity + 2.6 * following + rng.gumbel(size=len(films))
        watched = np.argsort(-urge)[: int(np.clip(rng.lognormal(3.85, 0.45), 15, 160))]
        stars = quality - 0.65 + 0.8 * affinity + 0.45 * following + rng.normal(0, 0.3)
        stars = np.clip(np.rint(stars + rng.normal(0, 0.55, len(films))), 1, 5)

        # A series is watched in one go, and a taste comes in phases.
        moment = tastes @ rng.random(len(appeal)) + rng.normal(0, 0.15, len(films))
        together = series @ (moment @ series / series.sum(axis=0))
        watched = watched[np.argsort(np.where(following, together, moment)[watched], kind="stable")]
        times = (
            FIRST_DAY + rng.integers(300 * DAY) + rng.integers(6 * DAY, size=len(watched)).cumsum()
        )
        rows += [
            (viewer, films[film]["movieId"], int(stars[film]), int(time))
            for film, time in zip(watched, times, strict=True)
        ]
    return rows


if __name__ == "__main__":
    with (FOLDER / "movies.csv").open(encoding="utf-8", newline="") as source:
        ratings = simulate(list(csv.DictReader(source)))
    with (FOLDER / "ratings.csv").open("w", encoding="utf-8", newline="") as target:
        writer = csv.writer(target, lineterminator="\n")
        writer.writerow(["userId", "movieId", "rating", "timestamp"])
        writer.writerows(ratings)
