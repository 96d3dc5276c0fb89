"""What a title alone says of a film: its words and its series."""

import re
from functools import cache

from recs_cli.core.text import fold, singular

_STOP_WORDS = (
    "a about after against all also an and are as at be been before between both but by can de "
    "del der di die do du during each el en episode film for from get had has have he her him "
    "his how i if in into is it its la le les me more most movie must my no not of off on once "
    "one only or other our out over own part she so some than that the their them then "
    "there these they this three through to two under until up upon vol was we were what when "
    "where which while who whose why will with you your"
)
_SKIPPED = frozenset(_STOP_WORDS.split())
_NUMBER = r"(\d\d?|ii|iii|iv|v|vi|vii|viii|ix|x)"
_NUMERAL = re.compile(_NUMBER)
_SUBTITLE = re.compile(r":\s|\s[-–]\s| and the | with a ")
_INSTALMENT = re.compile(rf"^(the|a|an) |( (part|vol|chapter|episode))? {_NUMBER}$")


def words(text: str) -> list[str]:
    """The words that carry meaning, folded and singular."""
    return [word for word in map(_stem, fold(text).split()) if word] if text else []


def series_name(name: str) -> str:
    """A spoken title, folded, without its number or subtitle: `toy story` for `Toy Story 2`."""
    return _INSTALMENT.sub("", fold(_SUBTITLE.split(name, maxsplit=1)[0]))


@cache
def _stem(word: str) -> str:
    if word in _SKIPPED or _NUMERAL.fullmatch(word):
        return ""
    return singular(word) if word.endswith("s") else word
