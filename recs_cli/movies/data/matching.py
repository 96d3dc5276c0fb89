"""Matches the titles in a file, such as a person's history, to the catalogue."""

from collections import defaultdict

from recs_cli.core.names import Names
from recs_cli.movies.data import lookup, titles
from recs_cli.movies.data.dataset import Dataset

_MISSPELT = 92  # least similarity, of 100, between two spellings of one title


class TitleMatcher:
    """Stricter than a typed title: with nobody to ask, a miss is better than a wrong film."""

    def __init__(self, data: Dataset) -> None:
        index: Names = lookup.names(data)
        self.catalogue, self.years = data.catalogue, data.catalogue.years.tolist()
        self.named: dict[str, list[int]] = defaultdict(list)
        self.of_year: dict[int, dict[str, int]] = defaultdict(dict)
        self.pieces: dict[int, dict[str, list[int]]] = {}
        for key, film in zip(index.spellings, map(int, index.owners), strict=True):
            self.named[key].append(film)
            self.of_year[self.years[film]].setdefault(key, film)

    def films(self, title: str, year: int) -> list[int]:
        """The film, with any copies of it in the catalogue; or nothing."""
        key = titles.key(title)
        same = [film for each in titles.keys(title)[:1] for film in self.named.get(each, [])]
        same = self.named.get(key) or same
        if not year:
            return same if len({self.years[film] for film in same}) == 1 else []
        # Sources differ by a year on films that opened at a festival or abroad.
        for years in ([year], [year - 1, year + 1], [0]):
            if found := [film for film in same if self.years[film] in years]:
                return found
        return (self._by_piece(title, key, year) or self._misspelt(key, year)) if key else []

    def _by_piece(self, title: str, key: str, year: int) -> list[int]:
        """`Star Wars` for `Star Wars: Episode IV - A New Hope` of the same year, or the reverse."""
        films = self.of_year[year]
        if year not in self.pieces:
            self.pieces[year] = defaultdict(list)
            for film in set(films.values()):
                for piece in set(titles.part_keys(self.catalogue.titles[film])):
                    self.pieces[year][piece].append(film)
        found = self.pieces[year].get(key) or [
            films[p] for p in titles.part_keys(title) if p in films
        ]
        return found if len(found) == 1 else []

    def _misspelt(self, key: str, year: int) -> list[int]:
        from rapidfuzz import fuzz, process

        films = self.of_year[year]
        best = process.extractOne(key, list(films), scorer=fuzz.ratio, score_cutoff=_MISSPELT)
        # "Vol. 1" and "Vol. 2" are nearly the same text, and may share a year.
        if best and [*filter(str.isdigit, key)] == [*filter(str.isdigit, best[0])]:
            return [films[best[0]]]
        return []
