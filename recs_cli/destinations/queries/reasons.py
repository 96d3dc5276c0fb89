"""The reason shown beside each recommended place."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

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


def reason(finder: Finder, place: int, liked: Sequence[int], rank: int) -> str:
    """What a place shares with the liked ones, or its main categories; and the text that fits."""
    catalogue, wish = finder.catalogue, finder.wish
    own = catalogue.categories(place)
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
    shared = _in_common(catalogue, place, liked) if liked else ", ".join(own[:_MOST_SHARED])
    reasons = "; ".join(filter(None, (quote and f'"{quote}"', ", ".join(qualities), shared)))
    return reasons or ("the closest left, with little in common" if liked else "")


def _in_common(catalogue: Catalogue, place: int, liked: Sequence[int]) -> str:
    theirs = {label for other in liked for label in catalogue.categories(other)}
    shared = [label for label in catalogue.categories(place) if label in theirs][:_MOST_SHARED]
    others = list(liked)
    budgets = np.abs(catalogue.log_budget[others] - catalogue.log_budget[place])
    climates = degrees_apart(catalogue.celsius[:, others], catalogue.celsius[:, place])
    common = np.bitwise_count(catalogue.months[others] & catalogue.months[place])
    either = np.bitwise_count(catalogue.months[others] | catalogue.months[place])
    alike = {
        "budget": (budgets <= _SAME_BUDGET).any(),
        "climate": len(catalogue.celsius) and (climates <= _SAME_CLIMATE).any(),
        "season": (2 * common > either).any(),
    }
    traits = ", ".join(trait for trait, holds in alike.items() if holds)
    return "; ".join(filter(None, (", ".join(shared), traits and f"similar {traits}")))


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
