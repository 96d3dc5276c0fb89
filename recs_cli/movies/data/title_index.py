"""Every name of every film, and quick ways to the few that are near a given one."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recs_cli.core.names import Names, is_misspelling
from recs_cli.movies.data import titles
from recs_cli.movies.data.dataset import Dataset
from recs_cli.storage.texts import Texts

# Words that one source writes and another leaves out: `The Godfather Part 2`, `Godfather 2`.
_FILLERS = frozenset((*titles.ENGLISH_ARTICLES, "and", "part", "episode", "chapter", "vol"))


class TitleIndex(NamedTuple):
    spellings: Texts  # as `titles.key` gives them, the most-rated films first
    owners: np.ndarray  # the film that each names


def title_index(data: Dataset) -> TitleIndex:
    def build() -> TitleIndex:
        every, order = list(data.catalogue.titles), np.argsort(-data.counts, kind="stable")
        pairs = [(key, film) for film in order.tolist() for key in titles.keys(every[film])]
        owners = np.array([film for _, film in pairs], np.int32)
        return TitleIndex(Texts.of(key for key, _ in pairs), owners)

    return data.fitted("names", [], TitleIndex, build)


def names(data: Dataset) -> Names:
    """Every name of every film, the most-rated films first."""
    index = title_index(data)
    return Names(index.spellings, index.owners)  # type: ignore[arg-type]


def main_words(key: str) -> list[str]:
    """The words of a key that tell titles apart."""
    return [word for word in key.split() if word not in _FILLERS] or key.split()


class Keys:
    """The catalogue's title keys. Each table is built when first needed."""

    def __init__(self, data: Dataset) -> None:
        index = title_index(data)
        self._films: dict[str, list[int]] = defaultdict(list)
        for key, film in zip(index.spellings, index.owners.tolist(), strict=True):
            self._films[key].append(film)

    def films(self, *keys: str) -> list[int]:
        """The films that have one of these keys."""
        return list(dict.fromkeys(film for key in keys for film in self._films.get(key, ())))

    def respelled(self, key: str) -> list[str]:
        """The keys that differ from this one only in spaces and filler words."""
        return self._by_letters.get("".join(main_words(key)), [])

    def misspelt(self, key: str) -> list[str]:
        """The keys of which this one is a misspelling."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        alike = self._by_shape.get((key[0], key.count(" ")), [])
        near = process.extract(key, alike, scorer=OSA.distance, score_cutoff=2, limit=None)
        return [other for other, _, _ in near if other != key and is_misspelling(key, other)]

    def holding(self, words: list[str]) -> list[str]:
        """The keys that have all these words."""
        rarest, *others = sorted((self._by_word.get(word, set()) for word in words), key=len)
        return sorted(rarest.intersection(*others))

    @cached_property
    def _by_letters(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key in self._films:
            found["".join(main_words(key))].append(key)
        return found

    @cached_property
    def _by_shape(self) -> dict[tuple[str, int], list[str]]:
        found = defaultdict(list)
        for key in self._films:
            found[key[0], key.count(" ")].append(key)
        return found

    @cached_property
    def _by_word(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for key in self._films:
            for word in key.split():
                found[word].add(key)
        return found
