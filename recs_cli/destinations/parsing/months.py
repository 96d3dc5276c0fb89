"""Best months as people write them, read as the sets of `data.months`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from recs_cli.destinations.data.months import ALL_YEAR
from recs_cli.destinations.parsing.month_remarks import read_remarks
from recs_cli.destinations.parsing.month_words import (
    MONTH_OF,
    NORTHERN_START,
    PART_OF_SEASON,
    RANGE,
    TERM,
    YEAR_ROUND,
)

_LONGEST = 500  # characters. More is an essay, in which a month may be named for any reason
# What may stand beside the dash of a range: "15 May until the end of September".
_FILLER = re.compile(
    r"\b(?:early|mid|late|end)\b-?|\d+(?:st|nd|rd|th)?|\b(?:the|of|up|beginning|start|middle)\b"
    r"|\b(?:anfang|mitte|ende|zum|début|mi|fin|principios|mediados|finales|de)\b-?"
)
_NUMBERS = re.compile(rf"(?:\d+|{RANGE.pattern}|\band\b|[\s,;/|&+()\[\]{{}}'\"])++")
_ANY_TIME = re.compile(r"\W*(?:all|any|any[\s-]*time(?: of year)?|always)\W*")
# Other ways to say "except".
_EXCEPT = re.compile(r"\b(?:apart from|other than|with the exception of|except for)\b")
_BETWEEN = re.compile(r"\b(?:between|zwischen|entre)\b([^,;]*?)\b(?:and|und|et|y)\b")
_MAY_THE_VERB = re.compile(r"\bmay (?:be|get|have|vary|rain|close|not|see|bring|feel|snow)\b")
_SIGNED = re.compile(r"(?:^|[,;])\s*[!-]\w")  # "-Jul" may be not July, until July or a bullet
_CLAUSE = re.compile(r"(?:\([^()]*\)|(?!\bor\b|\band\b)[^,;/&|\n])+")


@lru_cache(4096)  # a column is read to find its role, and then for each hemisphere
def parse_months(text: str, southern: bool = False) -> int | None:
    """The months that a cell recommends, or None unless every word of it is understood."""
    if len(text) > _LONGEST or _SIGNED.search(text):
        return None
    text = _BETWEEN.sub(r"\1 to ", re.sub(r"(?<=\d)\.0\b", "", text.casefold()))
    if _NUMBERS.fullmatch(text):
        return _numbered(text)
    if is_any_time(text):
        return ALL_YEAR
    if not (remarks := read_remarks(_EXCEPT.sub("except", text))):
        return None
    good = _named(_MAY_THE_VERB.sub(" ", remarks.good), southern)
    if not good and not remarks.advises:
        return None  # "monsoon Jun-Sep" alone may be a warning, or the time to see waterfalls
    bad = 0
    for items in remarks.bad:
        first, *others = (_named(item, southern) for item in items)
        if first & good and not all(other & good for other in others):
            return None  # "Jan-Mar except Feb, Oct-Dec": where does the exception end?
        bad |= _named(", ".join(items), southern)
    return (good or ALL_YEAR) & ~bad or None


def is_any_time(text: str) -> bool:
    """Whether a cell is "All" or "Anytime", which a column of times of day holds as well."""
    return _ANY_TIME.fullmatch(text.casefold()) is not None


def _union(sets: Iterable[int]) -> int:
    total = 0
    for months in sets:
        total |= months
    return total


def _span(first: int, last: int) -> int:
    return _union(1 << (first + step) % 12 for step in range((last - first) % 12 + 1))


def _joined(terms: list[tuple[int, int]], dashes: list[bool]) -> int:
    """Terms as (first month, last month), with the months between each pair that a dash joins."""
    months = _union(_span(*term) for term in terms)
    padded = [False, *dashes, False]
    for at, (left, right) in enumerate(pairwise(terms)):
        # In "Jan-Feb-Nov-Dec" the dashes only separate.
        if padded[at : at + 3] == [False, True, False]:
            months |= _span(left[0], right[1])
    return months


def _numbered(text: str) -> int | None:
    found = list(re.finditer(r"\d+", text))
    if not found or any(len(n[0]) > 2 or not 1 <= int(n[0]) <= 12 for n in found):
        return None
    dashes = [bool(RANGE.search(text[a.end() : b.start()])) for a, b in pairwise(found)]
    return _joined([(int(n[0]) - 1,) * 2 for n in found], dashes)


def _named(text: str, southern: bool) -> int:
    """Month names win over the seasons that they spell out, as in "Spring (April-May)"."""
    if YEAR_ROUND.search(text):
        return ALL_YEAR
    months, seasons = 0, []
    for clause in _CLAUSE.findall(re.sub(r"(?<=\d),\s*\d{4}\b", " ", text)):
        found = list(TERM.finditer(clause))
        dashes = [_is_dash(clause[a.end() : b.start()]) for a, b in pairwise(found)]
        if any(term["month"] for term in found):
            # A season stays only as one end of a range: "March to early summer".
            seasons_are_labels = len(found) > 2 or not any(dashes)
            kept = [at for at, term in enumerate(found) if term["month"] or not seasons_are_labels]
            joins = [b == a + 1 and dashes[a] for a, b in pairwise(kept)]
            months |= _joined([_bounds(found[at], southern) for at in kept], joins)
        elif found:
            seasons.append(_joined([_bounds(term, southern) for term in found], dashes))
    return months | _union(season for season in seasons if not season & months)


def _is_dash(between: str) -> bool:
    """Whether the text between two months makes a range. A single dot only shortens: "Oct.-Mar"."""
    return bool(RANGE.fullmatch(re.sub(r"(?<!\.)\.(?!\.)", "", _FILLER.sub(" ", between)).strip()))


def _bounds(term: re.Match[str], southern: bool) -> tuple[int, int]:
    if term["month"]:
        return MONTH_OF[term["month"]], MONTH_OF[term["month"]]
    start = NORTHERN_START[term["season"]] + (6 if southern else 0)
    if term["part"]:
        start += PART_OF_SEASON[term["part"]]
        return start % 12, start % 12
    return start % 12, (start + 2) % 12
