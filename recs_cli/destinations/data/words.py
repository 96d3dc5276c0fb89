"""Which places' texts hold which words, and how well a text fits some words (BM25)."""

import re
from bisect import bisect_left
from itertools import pairwise, starmap

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.text import fold
from recs_cli.storage.texts import Texts

_SATURATION, _LENGTH_SHARE = 3.0, 0.75  # BM25's k1 and b
# Stop words, and those that any wish for a trip may hold.
_STOP_TEXT = """a about also am an and any are around as at be best break but by can city cities
could destination destinations do enthusiast enthusiasts famous find for from get go going good
great has have holiday holidays i in into is it its just known like likes looking lot lots love
lover lovers m me more most much my near nearby nice of on or our place places plenty really
renowned s see should some something somewhere spot spots t than that the their there these they
this to too top travel trip us vacation very visit want we what where which who with world would you
your"""
_STOP_WORDS = frozenset(_STOP_TEXT.split())


def stems(words: list[str]) -> list[str]:
    """Each word without its case, accents and English ending: "Dives" and "diving" are one."""
    from Stemmer import Stemmer

    found: list[str] = Stemmer("english").stemWords([fold(word) for word in words])
    return found


def key_words(text: str) -> list[str]:
    """The words of a text that say something, folded."""
    words = map(fold, re.findall(r"[^\W\d_]+", text))
    return list(dict.fromkeys(word for word in words if word not in _STOP_WORDS))


class WordIndex(Struct, frozen=True, eq=False):
    """How often each stem occurs in each place's texts."""

    vocabulary: Texts  # sorted
    counts: SparseRows  # a row for each stem, and a column for each place
    lengths: NDArray  # each place's number of words, over the mean
    stream: NDArray  # the descriptions end to end, as positions in `vocabulary`
    starts: NDArray  # where each description begins in it

    def mentions(self, *words: str) -> NDArray[np.bool_]:
        """Marks the places whose texts hold one word, or two in a row."""
        found = np.zeros(len(self.lengths), bool)
        found[(self._row(*words) if len(words) == 1 else self._pair(*words))[0]] = True
        return found

    def rarity(self, word: str) -> float:
        """The word's inverse document frequency."""
        return self._rarity(len(self._row(word)[0]))

    def fit(self, words: list[str]) -> NDArray:
        """Every place's BM25 score (Robertson and Zaragoza 2009).

        Two words in a row count as a third, so "street art" is more than a street and some art.
        """
        scores = np.zeros(len(self.lengths))
        for places, counts in (*map(self._row, words), *starmap(self._pair, pairwise(words))):
            usual = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * self.lengths[places])
            scores[places] += self._rarity(len(places)) * counts / (counts + usual)
        return scores

    def _rarity(self, holders: int) -> float:
        return float(np.log1p((len(self.lengths) - holders + 0.5) / (holders + 0.5)))

    def _row(self, word: str) -> tuple[NDArray, NDArray]:
        """The places that have a word, and how often."""
        at = self._position(word)
        return (np.empty(0, np.intp), np.empty(0)) if at is None else self.counts.row(at)

    def _pair(self, first: str, second: str) -> tuple[NDArray, NDArray]:
        """The places whose description has two words in a row, and how often."""
        one, other = self._position(first), self._position(second)
        if one is None or other is None:
            return np.empty(0, np.intp), np.empty(0)
        found = np.flatnonzero(self.stream[:-1] == one)
        found = found[self.stream[found + 1] == other]
        places, following = np.searchsorted(self.starts, [found, found + 1], side="right") - 1
        return np.unique(places[places == following], return_counts=True)

    def _position(self, word: str) -> int | None:
        [stem] = stems([word])
        at = bisect_left(self.vocabulary, stem)
        return at if self.vocabulary[at : at + 1] == [stem] else None
