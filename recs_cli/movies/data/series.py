"""What a title alone says of a film: its words and its series."""

import re
from functools import cache

from recs_cli.core.text import fold, singular
from recs_cli.movies.data.titles import ENGLISH_ARTICLES

_STOP_WORDS = (
    "a about after against all also an and are as at be been before between both but by can de "
    "del der di die do du during each el en episode film for from get had has have he her him "
    "his how i if in into is it its la le les me more most movie must my no not of off on once "
    "one only or other our out over own part she so some than that the their them then "
    "there these they this three through to two under until up upon vol was we were what when "
    "where which while who whose why will with you your"
)
_SKIPPED = frozenset(_STOP_WORDS.split())
_NUMERAL = re.compile(r"\d\d?|ii|iii|iv|v|vi|vii|viii|ix|x")
_SUBTITLE = re.compile(r":\s|\s[-–]\s| and the | with a ")
_INSTALMENTS = ("part", "vol", "chapter", "episode")


def words(text: str) -> list[str]:
    """The words that carry meaning, folded and singular."""
    return [word for word in map(_stem, fold(text).split()) if word] if text else []


def series_name(name: str) -> str:
    """A spoken title, folded, without its number or subtitle: `toy story` for `Toy Story 2`."""
    kept = fold(_SUBTITLE.split(name, maxsplit=1)[0]).split()
    if len(kept) > 1 and kept[0] in ENGLISH_ARTICLES:
        del kept[0]
    if len(kept) > 1 and _NUMERAL.fullmatch(kept[-1]):
        del kept[-2 if len(kept) > 2 and kept[-2] in _INSTALMENTS else -1 :]
    return " ".join(kept)


@cache
def _stem(word: str) -> str:
    if word in _SKIPPED or _NUMERAL.fullmatch(word):
        return ""
    return singular(word) if word.endswith("s") else word
