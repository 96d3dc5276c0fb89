"""Write simulated ratings at any scale, in MovieLens' CSV layout.

Activity and popularity are heavy-tailed as in MovieLens. Every user mixes a few tastes, every film
serves one or two, and a user rates taste by taste, so there is structure for a model to find.
With --shuffled there are no tastes, popularity has a longer tail, and the rows come in any order.

    python benchmarks/movies_data.py FOLDER --size 10m [--shuffled]
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

# name: (ratings, users, films)
SIZES = {
    "100k": (100_000, 1_000, 1_700),
    "1m": (1_000_000, 6_000, 3_700),
    "10m": (10_000_000, 70_000, 10_000),
    "25m": (25_000_000, 160_000, 60_000),
}
TASTES = 60
GENRES = 18
USERS_AT_ONCE = 5_000


def generate(folder: Path, size: str, seed: int = 0) -> Path:
    """The folder, with ratings.csv and movies.csv in it. An earlier run's files are kept."""
    if (folder / "movies.csv").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    total, users, films = SIZES[size]
    rng = np.random.default_rng(seed)
    # With this curve the top 1,000 films of 10,000 have about two thirds of the ratings, as in
    # MovieLens 10M, and most films of 60,000 have a handful.
    popularity = rng.permutation((np.arange(films) + 350.0) ** -1.9)
    served = rng.integers(TASTES, size=(films, 2))
    quality = rng.normal(0, 0.4, films) + 0.08 * np.log(popularity / np.median(popularity))
    styles = rng.normal(0, 0.5, (films, 4))
    shelves = [
        np.cumsum(popularity * (0.04 + (served == taste) @ [6.0, 3.0])) for taste in range(TASTES)
    ]
    activity = rng.lognormal(0, 1.2, users)
    activity = np.minimum(20 + activity / activity.mean() * (total / users - 20), films / 3)

    def draw(first: int, wanted: np.ndarray) -> pa.Table:
        # Draws repeat, more so for heavy users, so there are more of them than are kept.
        owner = np.repeat(np.arange(len(wanted)), (wanted * (1.6 + wanted / 150)).astype(int))
        phase = np.minimum(rng.geometric(0.3, len(owner)) - 1, 7)
        taste = rng.integers(TASTES, size=(len(wanted), 8))[owner, phase]
        film = np.empty(len(owner), int)
        for each, shelf in enumerate(shelves):
            chosen = np.flatnonzero(taste == each)
            film[chosen] = np.searchsorted(shelf, rng.random(len(chosen)) * shelf[-1])
        fresh = np.sort(np.unique(owner * films + film, return_index=True)[1])
        place = np.arange(len(fresh)) - np.searchsorted(owner[fresh], owner[fresh])
        kept = fresh[place < wanted[owner[fresh]]]
        owner, film, phase, taste = owner[kept], film[kept], phase[kept], taste[kept]
        leaning = rng.normal(0, 0.45, (len(wanted), 5))[owner]
        stars = 3.1 + quality[film] + leaning[:, 4] + 0.4 * (served[film, 0] == taste)
        stars += (leaning[:, :4] * styles[film]).sum(axis=1) + rng.normal(0, 0.7, len(film))
        begun = rng.integers(900_000_000, 1_500_000_000, len(wanted))[owner]
        return pa.table(
            {
                "userId": first + owner + 1,
                "movieId": film + 1,
                "rating": np.clip(np.round(stars * 2) / 2, 0.5, 5),
                "timestamp": begun + ((phase + rng.normal(0, 1, len(film))) * 1e6).astype(int),
            }
        )

    plain = pyarrow.csv.WriteOptions(include_header=False)
    with (folder / "ratings.csv").open("wb") as file:
        file.write(b"userId,movieId,rating,timestamp\n")
        for first in range(0, users, USERS_AT_ONCE):
            pyarrow.csv.write_csv(draw(first, activity[first : first + USERS_AT_ONCE]), file, plain)
    lines = [
        f"{film + 1},Simulated Film {film + 1} ({1950 + film % 70}),"
        + "|".join(sorted({f"Genre {taste % GENRES}" for taste in tastes}))
        for film, tastes in enumerate(served.tolist())
    ]
    (folder / "movies.csv").write_text("\n".join(["movieId,title,genres", *lines, ""]))
    return folder


def generate_shuffled(folder: Path, size: str, seed: int = 0) -> Path:
    """As `generate`, but every user draws films in proportion to (rank + 150) ** -1.5."""
    if (folder / "movies.csv").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    total, users, films = SIZES[size]
    rng = np.random.default_rng(seed)
    activity = rng.lognormal(0, 1.1, users)
    popularity = rng.permutation((np.arange(films) + 150.0) ** -1.5)
    draws = total * 3 // 2  # some repeat
    owner = np.repeat(np.arange(users), rng.multinomial(draws, activity / activity.sum()))
    pairs = np.sort(owner * films + rng.choice(films, draws, p=popularity / popularity.sum()))
    pairs = rng.permutation(pairs[np.diff(pairs, prepend=-1) > 0])[:total]
    table = {
        "userId": pairs // films + 1,
        "movieId": pairs % films + 1,
        "rating": rng.integers(1, 11, len(pairs)) / 2,
        "timestamp": rng.integers(900_000_000, 1_500_000_000, len(pairs)),
    }
    pyarrow.csv.write_csv(
        pa.table(table), folder / "ratings.csv", pyarrow.csv.WriteOptions(quoting_header="none")
    )
    lines = [f"{film},Simulated Film {film} (2000),Genre" for film in range(1, films + 1)]
    (folder / "movies.csv").write_text("\n".join(["movieId,title,genres", *lines, ""]))
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", choices=SIZES, default="1m")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--shuffled", action="store_true")
    arguments = parser.parse_args()
    write = generate_shuffled if arguments.shuffled else generate
    write(arguments.folder, arguments.size, arguments.seed)
