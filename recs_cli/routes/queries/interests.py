"""Matches what a traveller asks for or avoids, such as `museum` or `history`, to places."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.text import first_few, fold, singular
from recs_cli.routes.data.city import City, Places, Travellers
from recs_cli.routes.queries.themes import theme_called

MENTION = 0.5  # how well a place fits an interest that its text names and its category does not
_ENDING = re.compile(r"(?<=\w{5})(ical|ic|al|y|e)$")


class Wishes(NamedTuple):
    """Who travels, and what they asked for."""

    traveller: Travellers  # one row
    interests: dict[str, np.ndarray]  # for each interest, how well each place fits it

    @property
    def notes(self) -> list[str]:
        lacking = [interest for interest, fit in self.interests.items() if not fit.any()]
        return [f"No place here is known for: {first_few(lacking)}."] if lacking else []


def make_wishes(city: City, user: int, interests: Sequence[str]) -> Wishes:
    """The history of a user (-1 for a newcomer), with the interests that they typed."""
    traveller = city.travellers(np.array([user]))
    named = [part.strip() for typed in interests for part in split_list(city.places, typed)]
    fits = {interest: interest_fit(city.places, interest) for interest in named}
    traveller.interests[0] = np.max([traveller.interests[0], *fits.values()], axis=0)
    return Wishes(traveller, fits)


def split_list(places: Places, typed: str) -> list[str]:
    """`museum,park` is two words, unless a category has that very name."""
    return [typed] if typed in places.categories else typed.split(",")


def interest_fit(places: Places, interest: str) -> np.ndarray:
    """How well each place fits a category, a word or a theme, from 0 to 1.

    A theme may fit no place. Any other word that fits none is a UsageError.
    """
    theme = theme_called(fold(interest))
    categories, category = np.unique(places.categories, return_inverse=True)

    def mentioned(words: str, texts: list[str]) -> np.ndarray:
        wanted = [_roots(word) for word in [interest, *words.split(", ")] if fold(word)]
        return np.array([any(word in text for word in wanted) for text in map(_roots, texts)])

    texts = places.texts()
    if theme:  # "a listed monument" is historic
        texts = [f"{text} {merits}" for text, merits in zip(texts, places.merits, strict=True)]
    fit = np.maximum(
        mentioned(theme.categories if theme else "", categories.tolist())[category],
        MENTION * mentioned(theme.mentions if theme else "", texts),
    )
    if fit.any():
        return fit / fit.max()
    if theme:
        return fit
    if not any(categories):
        raise UsageError(f"No place mentions '{interest}', and the places have no category column.")
    raise unknown_choice("interest", interest, [name.lower() for name in categories[:40] if name])


def in_category(places: Places, name: str) -> np.ndarray:
    """Marks the places of a category, also where it is one of several, as in `Park; Museum`."""
    wanted = singular(name)
    cells, cell = np.unique(places.categories, return_inverse=True)
    listed = ([text, *re.split(r"[,;|/]", text)] for text in cells.tolist())
    return np.array([bool(wanted) and wanted in map(singular, parts) for parts in listed])[cell]


def _roots(text: str) -> str:
    """Words without their endings and between spaces, so that `history` finds `Historical`.

    Snowball's stems would not do: they keep those two apart, and `botany` from `Botanical`.
    """
    return f" {' '.join(_ENDING.sub('', word) for word in singular(text).split())} "
