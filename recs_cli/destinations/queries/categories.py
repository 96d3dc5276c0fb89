"""What a --category phrase means: a category, an activity, or words of the descriptions."""

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from recs_cli.core.errors import unknown_choice
from recs_cli.core.text import singular
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.themes import (
    THEMES,
    USUAL_SEASONS,
    activities_in,
    activity_named,
    own_labels,
    paraphrases,
    synonym_of,
    themes_of,
)
from recs_cli.destinations.data.words import key_words
from recs_cli.destinations.parsing.wishes import Wish, parse_wish
from recs_cli.destinations.queries.filters import require_column
from recs_cli.destinations.readers.words import is_quick_to_index, load_words

_FEWEST_FOR_A_TERM = 3  # descriptions that hold two words in a row, from which they are one term
_MOST_CHOICES = 40  # a message lists the themes rather than more labels than this


class Category(Struct):
    """The places that have what a phrase asks for."""

    passes: NDArray
    labels: list[str] = field(default_factory=list)  # those parts of the phrase that are labels
    words: list[str] = field(default_factory=list)  # and those sought in the texts
    activities: list[str] = field(default_factory=list)  # whose seasons count for --month
    notes: list[str] = field(default_factory=list)


def read_category(catalogue: Catalogue, typed: str) -> Category:
    """A phrase such as "beach", "desert ruins" or "beach without nightlife"."""
    # A table's own label, such as "no cars", is not a negation.
    is_label = own_labels(typed, catalogue.labels, by_theme=False)
    wanted, unwanted = Wish(typed, []) if is_label else parse_wish(typed)
    found = Category(np.ones(len(catalogue), bool))
    if wanted or not unwanted:
        found = _read_phrase(catalogue, wanted or typed)
    found.activities = activities_of(catalogue, wanted)
    for phrase in unwanted:
        other = _read_phrase(catalogue, phrase)
        found.passes = found.passes & ~other.passes
        found.notes += other.notes
    return found


def activities_of(catalogue: Catalogue, text: str) -> list[str]:
    """The activities that a text names and that this catalogue's places have seasons for."""
    return [
        activity
        for activity in activities_in(text, catalogue.activities)
        if activity in catalogue.activities
        or (activity in USUAL_SEASONS and own_labels(activity, catalogue.labels))
    ]


def text_fit(catalogue: Catalogue, category: Category) -> NDArray:
    """From 0 to 1: how much each text dwells on the words, and is typical of those that pass."""
    parts = []
    if is_quick_to_index(catalogue) and (words := load_words(catalogue).fit(category.words)).any():
        parts.append(words / words.max())
    if catalogue.meanings.size and category.passes.any():
        meanings = catalogue.centred_meanings
        cosines = meanings @ meanings[category.passes].mean(axis=0)
        parts.append(np.maximum(cosines, 0) / cosines.max())
    fit: NDArray = np.mean(parts or [np.ones(len(catalogue))], axis=0)
    return fit


def _read_phrase(catalogue: Catalogue, phrase: str) -> Category:
    """The phrase as a whole if it has a meaning of its own, else each of its words."""
    if whole := _label_or_activity(catalogue, phrase):
        return whole
    if is_quick_to_index(catalogue) and (words := key_words(phrase)):
        if (
            len(words) == 2
            and (term := _two_word_term(catalogue, phrase)).passes.sum() >= _FEWEST_FOR_A_TERM
        ):
            return term
        parts = [
            _label_or_activity(catalogue, word) or _mentioned(catalogue, word) for word in words
        ]
        if all(part.passes.any() for part in parts):
            sought = " and ".join(f"'{part.words[0]}'" for part in parts if not part.labels)
            notes = [f"Looked for {sought} in the descriptions."] if sought else []
            return Category(
                np.all([part.passes for part in parts], axis=0),
                [label for part in parts for label in part.labels],
                [word for part in parts for word in part.words],
                notes=[*notes, *(note for part in parts for note in part.notes)],
            )
    require_column(catalogue, "--category", "categories")
    if not (themes := themes_of(phrase)):
        known = catalogue.labels if len(catalogue.labels) <= _MOST_CHOICES else THEMES
        raise unknown_choice("category", phrase, known)
    if singular(phrase) in THEMES:
        return Category(np.zeros(len(catalogue), bool), [phrase])
    note = f"Nothing is listed as '{phrase}', so the wider {' or '.join(themes)} stood in for it."
    return Category(catalogue.strengths(phrase) > 0, [phrase], notes=[note])


def _label_or_activity(catalogue: Catalogue, phrase: str) -> Category | None:
    """A label, another word for a theme, or an activity that has seasons."""
    if own_labels(phrase, catalogue.labels):
        passes = catalogue.strengths(phrase) > 0
        if (catalogue.listed.by_place.values == 1).all():  # else the table's grades decide
            passes |= catalogue.season(activity_named(phrase)) > 0
        return Category(passes, [phrase])
    if (themes := synonym_of(phrase)) and (passes := catalogue.strengths(phrase) > 0).any():
        note = f"Took '{phrase}' to mean the category {' or '.join(themes)}."
        return Category(passes, themes, [phrase], notes=[note])
    activity = activity_named(phrase)
    # A safari is only one kind of wildlife, so there the word itself is looked for.
    if activity in catalogue.activities and not own_labels(activity, catalogue.labels):
        return Category(catalogue.season(activity) > 0, words=key_words(f"{phrase} {activity}"))
    return None


def _mentioned(catalogue: Catalogue, word: str) -> Category:
    return Category(load_words(catalogue).mentions(word), words=[word])


def _two_word_term(catalogue: Catalogue, phrase: str) -> Category:
    """The places that hold a phrase of two words, or tell of it in other words."""
    words, others = key_words(phrase), paraphrases(phrase)
    passes = _with_phrase(catalogue, words)
    # Stalls are street food only in a place that is known for food.
    known = [found.passes for word in words if (found := _label_or_activity(catalogue, word))]
    for other in others:
        passes |= np.all([load_words(catalogue).mentions(*other.split()), *known], axis=0)
    also = f" (also as {', '.join(others)})" if others else ""
    note = f"Looked for '{phrase}'{also} in the descriptions."
    return Category(passes, words=key_words(" ".join([phrase, *others])), notes=[note])


def _with_phrase(catalogue: Catalogue, words: list[str]) -> NDArray:
    """Marks the places whose description or name holds these two words in a row."""
    index, phrase = load_words(catalogue), singular(" ".join(words))
    found = index.mentions(*words)
    for place in np.flatnonzero(index.mentions(words[0]) & index.mentions(words[1])).tolist():
        found[place] |= phrase in singular(catalogue.names[place])
    return found
