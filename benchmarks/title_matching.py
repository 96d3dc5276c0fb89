"""How often a title is taken for another film, and how often a real spelling is missed.

    python benchmarks/title_matching.py ML_LATEST_SMALL MOVIETWEETINGS/movies.dat

MovieTweetings spells titles as IMDb does, and links.csv says which MovieLens film each is, if any.
Ids are used only to judge the answers.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from recs_cli.movies import Settings
from recs_cli.movies.data import titles
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.loading import load
from recs_cli.movies.data.matching import TitleMatcher

HIDDEN = 500

Query = tuple[str, int]  # a title with its year, and its IMDb id


def judge(name: str, data: Dataset, queries: list[Query], show: bool) -> None:
    """Prints the outcomes for a history's row and for a typed title, with and without a year."""
    for typed, dated in ((False, True), (False, False), (True, True), (True, False)):
        matcher, tally = TitleMatcher(data, typed), Counter[str]()
        for full, imdb_id in queries:
            title, year = titles.split_year(full)
            match = matcher.match(title, year if dated else 0)
            if not match.films:
                outcome = "several fit" if match.rivals else "not found"
            elif imdb_id in data.catalogue.imdb_ids[match.films]:
                outcome = "right"
            else:
                outcome = "namesake" if match.exact else "other film"
            tally[outcome] += 1
            lost = outcome == "not found" and dated and imdb_id in data.catalogue.imdb_ids
            if show and typed != dated and (outcome == "other film" or lost):
                print(f"    {full} -> {[data.catalogue.titles[film] for film in match.films]}")
        how = f"{'typed' if typed else 'history'}, {'with' if dated else 'no'} year"
        print(f"{name} ({len(queries):,}), {how}: {dict(sorted(tally.items()))}")


def without(folder: Path, ids: set[str], copy: Path) -> Dataset:
    """The data set without these films."""
    for name, column in (("movies.csv", 0), ("links.csv", 0), ("ratings.csv", 1)):
        lines = (folder / name).read_text("utf-8").splitlines()
        kept = (line for line in lines if line.split(",")[column] not in ids)
        (copy / name).write_text("\n".join(kept), "utf-8")
    return load(Settings.load(data=str(copy)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("movielens", type=Path)
    parser.add_argument("imdb_titles", type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1), default=1, help="0 is for tuning")
    parser.add_argument("--show", action="store_true", help="print the mistakes")
    given = parser.parse_args()
    data = load(Settings.load(data=str(given.movielens)))
    films, known = data.catalogue, set(data.catalogue.imdb_ids.tolist())
    rows = [line.split("::") for line in given.imdb_titles.read_text("utf-8").splitlines()]
    spelled = [(row[1], int(row[0])) for row in rows[given.half :: 2]]
    judge("present", data, [each for each in spelled if each[1] in known], given.show)
    judge("absent", data, [each for each in spelled if each[1] not in known], given.show)
    shuffled = np.random.default_rng(0).permutation(data.film_count)
    hidden = shuffled[given.half :: 2][:HIDDEN].tolist()
    queries = [
        (f"{titles.spoken(films.titles[film])} ({films.years[film]})", int(films.imdb_ids[film]))
        for film in hidden
    ]
    with tempfile.TemporaryDirectory() as copy:
        rest = without(given.movielens, {films.ids[film] for film in hidden}, Path(copy))
        judge("hidden", rest, queries, given.show)


if __name__ == "__main__":
    main()
