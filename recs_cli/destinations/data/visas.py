"""What a passport needs to enter each place."""

import re
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.core.progress import Progress
from recs_cli.core.text import fold
from recs_cli.destinations.data.catalogue import Catalogue, Coded
from recs_cli.destinations.data.countries import countries, find_country, resolve_country
from recs_cli.destinations.settings import Settings
from recs_cli.storage.cache import cached
from recs_cli.storage.datasets.registry import SAMPLE, data_set, locate
from recs_cli.storage.sources import fingerprint

PAPERS_PASSPORT = "IN"
INDEX = "passport-index"
INDEX_DATE = "2026-02-17"  # of the pinned data set, which the bundled Indian rules agree with


class Visa(IntEnum):
    UNKNOWN = 0
    OWN_COUNTRY = 1
    VISA_FREE = 2
    ON_ARRIVAL = 3
    ETA = 4
    E_VISA = 5
    REQUIRED = 6
    NO_ADMISSION = 7

    @property
    def text(self) -> str:
        return _TEXTS[self]


_TEXTS = (
    *("unknown", "own country", "visa-free", "on arrival"),
    *("ETA", "e-visa", "required", "no admission"),
)
# The first that fits decides, so "no visa required" is met before "required".
_WORDS = {
    Visa.NO_ADMISSION: r"no (admission|entry)|refused|banned",
    Visa.OWN_COUNTRY: r"own country|domestic|citizen",
    Visa.E_VISA: r"\be ?visa|online",
    Visa.ETA: r"\b(eta|esta|evisitor)\b|travel authori[sz]ation",
    Visa.ON_ARRIVAL: r"^(?!no ).*(on arrival|\bvoa\b)",
    Visa.VISA_FREE: r"(?<!not )visa free|^free$|exempt|not (required|needed)"
    r"|^no visa( required| needed)?$",
    Visa.REQUIRED: r"required|needed",
}
_YES = ("yes", "y", "ja", "oui", "si", "true", "1", "1 0")
_NO = ("no", "n", "nein", "non", "false", "0", "0 0")


def parse_visa(text: str, header: str = "") -> Visa:
    """A rule in words, as visa-free days, or as a yes or no to the (folded) header."""
    words = fold(text)
    if text == "-1":
        return Visa.OWN_COUNTRY
    if words in _YES + _NO:
        # Under "Visa free" or "Visa on arrival", yes means that; and no does not say what instead.
        asked = next(
            (visa for visa, said in _WORDS.items() if re.search(said, header)), Visa.REQUIRED
        )
        if words in _YES:
            return asked
        return {Visa.REQUIRED: Visa.VISA_FREE, Visa.VISA_FREE: Visa.REQUIRED}.get(
            asked, Visa.UNKNOWN
        )
    if words.isdigit() and re.search("free|requirement", header):
        return Visa.VISA_FREE  # for so many days. Under another header it may be a fee
    return next((visa for visa, said in _WORDS.items() if re.search(said, words)), Visa.UNKNOWN)


@dataclass(frozen=True)
class Visas:
    rules: NDArray  # a `Visa` number for each place
    passport: str | None  # None for a table's own column that does not say whose it is
    date: str | None
    caption: str
    notes: list[str]


def load_visas(catalogue: Catalogue, passport: str | None, progress: Progress) -> Visas:
    """The named passport's rules; else the table's own column; else India's, as in the paper."""
    column = catalogue.columns.get("visa")
    if column and not passport and catalogue.data["name"] != SAMPLE:
        whose = PAPERS_PASSPORT if "india" in fold(column) else None
        caption = (
            f"Visas are the table's own ('{column}'; passport {whose or 'not stated'}, no date)."
        )
        return Visas(catalogue.visa, whose, None, caption, [])
    country = countries()[resolve_country(passport or PAPERS_PASSPORT)]
    notes: list[str] = []
    if country.code == PAPERS_PASSPORT:
        by_country = [parse_visa(each.visa_india) for each in countries()]
    else:
        located = locate(INDEX, "destinations", progress)
        path = located.path / data_set(INDEX).needs[0]
        index = cached("destinations/visas", fingerprint(path), lambda: _read_index(path))
        if country.code not in index:
            raise UsageError(f"{INDEX} has no passport of {country.name} ({country.code}).")
        by_country, notes = index[country.code].tolist(), located.notes
    # A place with no country has position -1, which finds the last entry.
    rules = np.array([*by_country, Visa.UNKNOWN], np.int8)[catalogue.country_at]
    hint = "Confirm before you book." if passport else "--passport names yours."
    caption = f"Visas for passport {country.code} ({country.name}) as of {INDEX_DATE}. {hint}"
    return Visas(rules, country.code, INDEX_DATE, caption, notes)


def _read_index(path: Path) -> dict[str, NDArray]:
    """Each passport's rule for every country, in the order of `countries()`."""
    from recs_cli.storage.tables.reader import Schema, read_table

    roles = {role: [role] for role in ("passport", "destination", "requirement")}
    schema = Schema("visa rules", roles, list(roles), separator=",", encoding="utf-8")
    table = read_table(path, schema, Settings.load())
    passports, places, rules = (Coded(*table.distinct(role)) for role in roles)
    grid = np.zeros((len(passports.values), len(countries()) + 1), np.int8)
    grid[passports.codes, places.each(find_country, int)] = rules.each(
        lambda rule: parse_visa(rule, "requirement"), np.int8
    )
    return dict(zip(passports.values, grid[:, :-1], strict=True))
