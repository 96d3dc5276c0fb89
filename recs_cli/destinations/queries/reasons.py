"""The reason shown beside each recommended place."""

import math
import re
from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.passages import sentences
from recs_cli.destinations.data.words import key_words, stems
from recs_cli.destinations.models.cosine import degrees_apart
from recs_cli.destinations.queries.finder import Finder
from recs_cli.destinations.readers.words import is_quick_to_index, load_words

_SAME_BUDGET = math.log(1.3)
_SAME_CLIMATE = 3  # degrees Celsius
_MOST_SHARED = 4
_HAS_QUALITY = 0.7
_LONGEST_QUOTE = 26  # words
_HEADING = 5  # words at most
_MOST_ENCODED = 50  # rows whose quote is worth a run of the encoder


def reasons(finder: Finder, places: NDArray, liked: Sequence[int]) -> list[str]:
    """The reason for each place of a list."""
    traits = _shared_traits(finder.catalogue, places, liked)
    return [
        _reason(finder, place, liked, rank, alike)
        for rank, (place, alike) in enumerate(zip(places.tolist(), traits, strict=True), 1)
    ]


def _reason(finder: Finder, place: int, liked: Sequence[int], rank: int, traits: str) -> str:
    """What a place shares with the liked ones, or its main categories; and the text that fits."""
    catalogue, wish = finder.catalogue, finder.wish
    words = [word for each in finder.categories.values() for word in each.words]
    words += key_words(wish.topic) if wish else []
    quote = (
        _quote(catalogue, place, words) if words and (wish or is_quick_to_index(catalogue)) else ""
    )
    qualities = []
    if wish:
        qualities = [
            name for name, degree in wish.qualities.items() if degree[place] >= _HAS_QUALITY
        ]
        if not quote and rank <= _MOST_ENCODED:
            quote = _excerpt(wish.closest_sentence(place).split(), 0)
    theirs = {label for other in liked for label in catalogue.categories(other)}
    labels = [label for label in catalogue.categories(place) if label in theirs or not liked]
    parts = quote and f'"{quote}"', ", ".join(qualities), ", ".join(labels[:_MOST_SHARED]), traits
    said = "; ".join(filter(None, parts))
    return said or ("the closest left, with little in common" if liked else "")


def _shared_traits(catalogue: Catalogue, places: NDArray, liked: Sequence[int]) -> list[str]:
    """For each place, "similar budget, season" or the like, if it is so to any liked one."""
    alike = np.zeros((3, len(places)), bool)
    budget, climate, season = alike
    budgets, celsius, months = catalogue.log_budget, catalogue.celsius, catalogue.months
    for other in liked:
        budget |= np.abs(budgets[places] - budgets[other]) <= _SAME_BUDGET
        if len(celsius):
            climate |= degrees_apart(celsius[:, places], celsius[:, other]) <= _SAME_CLIMATE
        common = np.bitwise_count(months[places] & months[other])
        season |= 2 * common > np.bitwise_count(months[places] | months[other])
    names = (", ".join(compress(("budget", "climate", "season"), row)) for row in alike.T.tolist())
    return [traits and f"similar {traits}" for traits in names]


def _quote(catalogue: Catalogue, place: int, words: list[str]) -> str:
    """The first sentence with the most, and the rarest, of these words. Empty if none has any."""
    rarity = dict(zip(stems(words), map(load_words(catalogue).rarity, words), strict=True))
    text = catalogue.text(place)
    spellings = list(set(re.findall(r"[^\W\d_]+", text)))
    stem_of = {
        w: stem for w, stem in zip(spellings, stems(spellings), strict=True) if stem in rarity
    }

    def weight(piece: str) -> float:
        held = [stem_of.get(word, "") for word in re.findall(r"[^\W\d_]+", piece)]
        in_a_row = set(pairwise(held)) & set(pairwise(rarity))
        found = [*sorted(set(held) - {""}), *(second for _, second in sorted(in_a_row))]
        return sum(rarity[stem] for stem in found)

    if not stem_of:
        return ""
    # Of equals, a whole sentence says more than a heading.
    best = max(sentences(text), key=lambda each: (weight(each), each.count(" ") > _HEADING)).split()
    return _excerpt(best, max(range(len(best)), key=lambda at: weight(best[at])))


def _excerpt(words: list[str], middle: int) -> str:
    """A sentence, cut around one of its words if it is long."""
    start = max(min(middle - _LONGEST_QUOTE // 2, len(words) - _LONGEST_QUOTE), 0)
    end = start + _LONGEST_QUOTE
    return ("…" if start else "") + " ".join(words[start:end]) + ("…" if end < len(words) else "")
