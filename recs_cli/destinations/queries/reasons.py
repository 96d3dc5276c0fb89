"""The reason shown beside each recommended place."""

import math
import re
from functools import cache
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
_SAME_CLIMATE = 3.001  # degrees Celsius: exactly 3 counts, however it is rounded
_MOST_SHARED = 4
_HAS_QUALITY = 0.7
_LONGEST_QUOTE = 26  # words
_HEADING = 5  # words at most
_MOST_ENCODED = 50  # rows whose quote is worth a run of the encoder


def reasons(finder: Finder, places: NDArray, liked: NDArray) -> list[str]:
    """The reason for each listed place. `liked` has a row for each: the places it is to be like."""
    catalogue, whys = finder.catalogue, []
    traits = _shared_traits(catalogue, places, liked)
    for place, others, text, alike in zip(
        places.tolist(), liked.tolist(), _fitting_texts(finder, places), traits, strict=True
    ):
        labels = catalogue.categories(place)
        if others:
            theirs = set().union(*map(catalogue.categories, others))
            labels = [label for label in labels if label in theirs]
        said = "; ".join(filter(None, (text, ", ".join(labels[:_MOST_SHARED]), alike)))
        whys.append(said or ("the closest left, with little in common" if others else ""))
    return whys


def _fitting_texts(finder: Finder, places: NDArray) -> list[str]:
    """For each place, a quote that fits the words asked for, and the wished qualities it has."""
    catalogue, wish = finder.catalogue, finder.wish
    words = [word for each in finder.categories.values() for word in each.words]
    if not wish and not (words and is_quick_to_index(catalogue)):
        return [""] * len(places)
    words += key_words(wish.topic) if wish else []
    qualities, texts = wish.qualities if wish else {}, []
    for rank, place in enumerate(places.tolist(), 1):
        quote = _quote(catalogue, place, words) if words else ""
        if wish and not quote and rank <= _MOST_ENCODED:
            quote = _excerpt(wish.closest_sentence(place).split(), 0)
        held = [name for name, degree in qualities.items() if degree[place] >= _HAS_QUALITY]
        texts.append("; ".join(filter(None, (quote and f'"{quote}"', ", ".join(held)))))
    return texts


def _shared_traits(catalogue: Catalogue, places: NDArray, liked: NDArray) -> list[str]:
    """For each place, "similar budget, season" or the like, if it is so to any of its liked."""
    budgets, celsius, months = catalogue.log_budget, catalogue.celsius, catalogue.months
    listed = places[:, None]
    budget = np.abs(budgets[listed] - budgets[liked]) <= _SAME_BUDGET
    climate = degrees_apart(celsius[:, listed], celsius[:, liked]) <= _SAME_CLIMATE
    common = np.bitwise_count(months[listed] & months[liked])
    season = 2 * common > np.bitwise_count(months[listed] | months[liked])
    alike = np.any([budget, climate & bool(len(celsius)), season], axis=2)
    return [_similar_in(*row) for row in alike.T.tolist()]


@cache
def _similar_in(*alike: bool) -> str:
    traits = ", ".join(compress(("budget", "climate", "season"), alike))
    return traits and f"similar {traits}"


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
