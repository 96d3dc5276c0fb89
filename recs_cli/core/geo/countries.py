"""Countries by any usual name or code, with their continent, hemisphere and Indian visa."""

import csv
import re
from functools import cache
from typing import NamedTuple

from recs_cli.core.names import Names
from recs_cli.core.paths import bundled
from recs_cli.core.text import fold

_CONTINENT_WORDS = {
    "South America": r"south(ern)? america|^s america|sudameri[ck]a|ameri\w+ d\w+ su[dr]",
    "North America": r"(north(ern)?|central) america|^n america|caribbean|nordamerika"
    r"|ameri\w+ d\w+ nor",
    "Antarctica": r"antarctic",
    "Oceania": r"o[cz]eani(a|en?)|australasia|^australia|^(south )?pacific( islands)?$",
    "Europe": r"\beurop[ea]\b|scandinavia|balkans",
    "Africa": r"\bafri([ck]a|que)\b",
    "Asia": r"\basi(a|en?)\b|middle east",
}
CONTINENTS = tuple(sorted(_CONTINENT_WORDS))
# Tables write these where a country belongs, and they mean less than the whole of it.
PARTS_OF_COUNTRIES = {
    "england",
    "scotland",
    "wales",
    "northern ireland",
    "quebec",
    "hawaii",
    "alaska",
}


class Country(NamedTuple):
    """A row of the bundled table of countries."""

    code: str
    code3: str
    name: str
    other_names: str
    continent: str
    hemisphere: str
    visa_india: str


@cache
def countries() -> list[Country]:
    """The bundled table. A catalogue refers to a country by its position in it."""
    path = bundled("sample_data", "destinations", "countries.csv")
    with path.open(encoding="utf-8", newline="") as file:
        return [Country(**row) for row in csv.DictReader(file)]


def find_country(text: str) -> int:
    """The position of the country that a cell names, alone or after a state; -1 if none."""
    parts = [text, *reversed(re.split(r"[,/()]", text))]
    known = _spellings()
    # A code counts only as the whole cell: in "Denver, CO" it is a state, not Colombia.
    names = [_normalised(part) for part in parts if part is text or len(part.strip()) > 2]
    if "uk" in map(_normalised, parts):
        names.append("uk")
    return next((known[part] for part in names if part in known), -1)


def find_countries(text: str) -> list[int]:
    """The positions of all the countries that a cell lists, as in "fr,es" or "Zambia/Zimbabwe"."""
    known, found = _spellings(), []
    for part in [text] if _normalised(text) in known else re.split(r"[,;/|+]", text):
        pair = [part] if _normalised(part) in known else re.split(r" (?:and|&|-) ", part)
        found += [(each.strip(" []'\""), find_country(each)) for each in pair if fold(each)]
    codes = [len(name) == 2 and name.lower() != "uk" for name, _ in found]
    # In "CA, USA", "Denver, CO" and "Georgia, USA", one part is a state.
    in_a_state = any(codes) != all(codes) or re.match(r"(?i)georgia, *(us|united states)", text)
    listed = [] if in_a_state else [at for _, at in found if at >= 0]
    return list(dict.fromkeys(listed or [at for at in [find_country(text)] if at >= 0]))


def resolve_country(typed: str) -> int:
    """The country that a user typed, typos forgiven."""
    if (found := find_country(typed)) >= 0:
        return found
    names = {name: position for name, position in _spellings().items() if len(name) > 3}
    return Names(list(names), list(names.values())).resolve(
        typed,
        "country",
        lambda at: f"{countries()[at].name} ({countries()[at].code})",
        "Give its name or its code, such as DE.",
    )


def continent_of(text: str) -> str:
    """The continent of a label such as "SE Asia" or "north_america", or nothing."""
    label = fold(text)
    return next((name for name, words in _CONTINENT_WORDS.items() if re.search(words, label)), "")


@cache
def _spellings() -> dict[str, int]:
    return {
        _normalised(name): position
        for position, country in enumerate(countries())
        for name in (country.code, country.code3, country.name, *country.other_names.split(";"))
        if name
    }


def _normalised(name: str) -> str:
    return re.sub(r"^st ", "saint ", fold(name.replace(".", "")).removeprefix("the "))
