"""Best months as people write them, read as the sets of `data.months`."""

import re
from collections.abc import Iterable
from itertools import pairwise

from recs_cli.destinations.data.months import ALL_YEAR

# English, German, French, Spanish, Italian and Portuguese: these share "April" and "November",
# so knowing English alone would read half of "April bis Juni".
_SPELLINGS = (
    "jan janv ene january januar jänner janvier enero gennaio janeiro",
    "feb fév févr fev febr february februar février fevrier febrero febbraio fevereiro",
    "mar mär mrz march märz mars marzo março",
    "apr avr abr april avril abril aprile",
    "may mai mayo maggio maio",
    "jun june juni juin junio giugno junho",
    "jul juil july juli juillet julio luglio julho",
    "aug ago august août aout agosto",
    "sep sept september septembre septiembre settembre setembro",
    "oct okt october oktober octobre octubre ottobre outubro",
    "nov november novembre noviembre novembro",
    "dec déc dic dez december dezember décembre decembre diciembre dicembre dezembro",
)
MONTH_OF = {word: month for month, words in enumerate(_SPELLINGS) for word in words.split()}
_LONGEST = 500  # characters. More is an essay, in which a month may be named for any reason
_SEASONS = (
    "spring frühling frühjahr printemps primavera",
    "summer sommer été verano",
    "autumn fall herbst automne otoño",
    "winter hiver invierno",
)
_NORTHERN_START = {word: 2 + 3 * at for at, words in enumerate(_SEASONS) for word in words.split()}
_PART_OF_SEASON = {"early": 0, "mid": 1, "late": 2}

_TO = (
    r"(?:[-‐‑–—−~→]+>?|\.\.+|…|\b(?:to|through|thru|till?|until|into"
    r"|bis|a|à|au|al|jusqu\W(?:à|au|en)|hasta|até)\b)"
)
_RANGE = re.compile(_TO)
_TERM = re.compile(
    rf"(?<![^\W\d_])(?:(?P<month>{'|'.join(MONTH_OF)})"
    rf"|(?:(?P<part>early|mid|late)[\s-]*)?(?P<season>{'|'.join(_NORTHERN_START)})(?:s|time)?)"
    r"(?![^\W\d_])"
)
# What may stand beside the dash of a range: "15 May until the end of September".
_FILLER = re.compile(
    r"\b(?:early|mid|late|end)\b-?|\d+(?:st|nd|rd|th)?|\b(?:the|of|up|beginning|start|middle)\b"
    r"|\b(?:anfang|mitte|ende|zum|début|mi|fin|principios|mediados|finales|de)\b-?"
)
_NUMBERS = re.compile(rf"(?:\d+|{_TO}|\band\b|[\s,;/|&+()\[\]{{}}'\"])++")
_YEAR_ROUND = re.compile(
    r"\b(?:year[\s-]*(?:a?round|long)|(?:all|whole|entire|the)[\s-]+year"
    r"|(?:all|any|every|12)[\s-]+(?:months?|seasons?)"
    r"|ganzjährig|ganzes? jahr|toute l\Wannée|todo el año)\b"
)
_ANY_TIME = re.compile(r"\W*(?:all|any|any[\s-]*time(?: of year)?|always)\W*")
_EXCEPT = re.compile(
    r"\b(?:except|excluding|avoid\w*|not|closed|apart from|other than|outside"
    r"|ausser|nicht|sauf|hors|éviter|excepto|salvo|menos|evitar)\b([^;()]*)"
)
_BETWEEN = re.compile(r"\b(?:between|zwischen|entre)\b([^,;]*?)\b(?:and|und|et|y)\b")
_MAY_THE_VERB = re.compile(r"\bmay (?:be|get|have|vary|rain|close|not|see|bring|feel|snow)\b")
_CLAUSE = re.compile(r"(?:\([^()]*\)|(?!\bor\b|\band\b)[^,;/&|\n])+")


def parse_months(text: str, southern: bool = False) -> int | None:
    """The months that a cell names, or None when it names none (such as "Evening")."""
    if len(text) > _LONGEST:
        return None
    text = _BETWEEN.sub(r"\1 to ", text.casefold())
    text = _MAY_THE_VERB.sub(" ", re.sub(r"(?<=\d)\.0\b", "", text))
    if _NUMBERS.fullmatch(text):
        return _numbered(text)
    if is_any_time(text):
        return ALL_YEAR
    excepted = _union(_named(part, southern) for part in _EXCEPT.findall(text))
    text = _EXCEPT.sub(" ", text)
    named = ALL_YEAR if _YEAR_ROUND.search(text) else _named(text, southern)
    if excepted:
        named = (named or ALL_YEAR) & ~excepted
    return named or None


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
    """TermMatrix (first month, last month), with the months between each pair that a dash joins."""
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
    dashes = [bool(_RANGE.search(text[a.end() : b.start()])) for a, b in pairwise(found)]
    return _joined([(int(n[0]) - 1,) * 2 for n in found], dashes)


def _named(text: str, southern: bool) -> int:
    """Month names win over the seasons that they spell out, as in "Spring (April-May)"."""
    months, seasons = 0, []
    for clause in _CLAUSE.findall(re.sub(r"(?<=\d),\s*\d{4}\b", " ", text)):
        found = list(_TERM.finditer(clause))
        dashes = [
            bool(_RANGE.fullmatch(_FILLER.sub(" ", clause[a.end() : b.start()]).strip(" .\t\xa0")))
            for a, b in pairwise(found)
        ]
        if any(term["month"] for term in found):
            # A season stays only as one end of a range: "March to early summer".
            seasons_are_labels = len(found) > 2 or not any(dashes)
            kept = [at for at, term in enumerate(found) if term["month"] or not seasons_are_labels]
            joins = [b == a + 1 and dashes[a] for a, b in pairwise(kept)]
            months |= _joined([_bounds(found[at], southern) for at in kept], joins)
        elif found:
            seasons.append(_joined([_bounds(term, southern) for term in found], dashes))
    return months | _union(season for season in seasons if not season & months)


def _bounds(term: re.Match[str], southern: bool) -> tuple[int, int]:
    if term["month"]:
        return MONTH_OF[term["month"]], MONTH_OF[term["month"]]
    start = _NORTHERN_START[term["season"]] + (6 if southern else 0)
    if term["part"]:
        start += _PART_OF_SEASON[term["part"]]
        return start % 12, start % 12
    return start % 12, (start + 2) % 12
