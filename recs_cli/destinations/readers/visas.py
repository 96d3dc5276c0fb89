"""Loads a passport's visa rules: the bundled ones, a table's own, or the passport index."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.countries import countries, find_country, resolve_country
from recs_cli.core.progress import Progress
from recs_cli.core.text import fold
from recs_cli.destinations.data.catalogue import Catalogue, Coded
from recs_cli.destinations.data.visas import Visa, Visas
from recs_cli.destinations.parsing.visas import parse_visa
from recs_cli.destinations.settings import Settings
from recs_cli.storage.cache import cached
from recs_cli.storage.datasets.locate import SAMPLE, locate
from recs_cli.storage.datasets.registry import data_set
from recs_cli.storage.sources import fingerprint

_PAPER_PASSPORT = "IN"
INDEX = "passport-index"
INDEX_DATE = "2026-02-17"  # of the pinned data set, which the bundled Indian rules agree with


def load_visas(catalogue: Catalogue, passport: str | None, progress: Progress) -> Visas:
    """The named passport's rules; else the table's own column; else India's, as in the paper."""
    column = catalogue.columns.get("visa")
    if column and not passport and catalogue.data["name"] != SAMPLE:
        holder = _PAPER_PASSPORT if "india" in fold(column) else None
        caption = (
            f"Visas are the table's own ('{column}'; passport {holder or 'not stated'}, no date)."
        )
        return Visas(catalogue.visa, holder, None, caption, [])
    country = countries()[resolve_country(passport or _PAPER_PASSPORT)]
    notes: list[str] = []
    if country.code == _PAPER_PASSPORT:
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
    grid[passports.codes, places.map(find_country, int)] = rules.map(
        lambda rule: parse_visa(rule, "requirement"), np.int8
    )
    return dict(zip(passports.values, grid[:, :-1], strict=True))
