"""Which column of a table of places serves as what: by its header, then by what it holds."""

import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.core.text import first_few
from recs_cli.destinations.data.countries import continent_of
from recs_cli.destinations.data.themes import themes_of
from recs_cli.destinations.data.visas import parse_visa
from recs_cli.destinations.parsing.budgets import parse_budget
from recs_cli.destinations.parsing.climate import parse_temperatures
from recs_cli.destinations.parsing.months import MONTH_OF, parse_months, says_any_time
from recs_cli.destinations.readers.column import Cells
from recs_cli.destinations.settings import Settings
from recs_cli.storage.tables.header import Schema, header_key
from recs_cli.storage.tables.table import Table

MOST_PLACES = 3_000_000

_NAMES = "destination place spot attraction site sight location"
_TOWNS = "city town park resort island beach title"
_SPELLINGS = {
    "id": "id, destination id, place id, city id, location id, uuid, slug",
    "name": ", ".join(
        [
            *(f"{word} name, name of {word}, name of the {word}" for word in _NAMES.split()),
            "destination, name, place, destinations, places",
            *(f"tourist {word}, travel {word}, {word}" for word in _NAMES.split()),
            *(f"{word} name, {word}" for word in _TOWNS.split()),
            "city/town, destination city, cities, where",
            "reiseziel, urlaubsziel, ziel, destino, nom, nombre, ort, lieu, lugar",
            "stadt, ville, ciudad",
        ]
    ),
    "other_names": "other names, aliases, alias, aka, also known as, alternate names, alt names",
    "country": "country, country name, state/country, country/state, country/region, "
    "country/territory, destination country, nation, land, pays, país",
    "country_code": "country code, iso, iso2, iso3, iso code, iso a2, country iso, cc",
    "state": "state, province, state/province, county, prefecture, admin name, "
    "bundesland, provincia",
    "continent": "continent, continent name, world region, kontinent, continente",
    "language": "language, languages, official language, official languages, local language, "
    "main language, primary language, language spoken, languages spoken, native language, "
    "sprache, sprachen, landessprache, langue, langues, idioma, idiomas",
    "latitude": "latitude, lat, coordinates, coords, lat/lon, lat/lng, lat/long, gps, "
    "breitengrad, breite, latitud, koordinaten, coordonnées, coordenadas",
    "longitude": "longitude, lon, lng, long, längengrad, länge, longitud",
    "description": "description, short description, summary, about, overview, desc, blurb, "
    "details, beschreibung, descripción",
    # These are also found by the patterns below, and are checked against their cells.
    "categories": "categories, category",
    "budget": "budget",
    "months": "best months",
    "temperatures": "temperatures",
    "visa": "visa",
}
SCHEMA = Schema(
    "places",
    {role: spellings.split(", ") for role, spellings in _SPELLINGS.items()},
    required=["name"],
    limit=MOST_PLACES,
)

# For each role: patterns of headers, best first, and of headers that only look right.
_PATTERNS = {
    "budget": (
        [r"\b(min|minimum|low)\b.*\b(budget|cost)|(budget|cost).*\b(min|low)\b",
         r"^(?!.*\b(max\w*|high)\b).*budget", "budget",
         r"(daily|day)\b.*(cost|spend|expense|price|usd)",
         r"(cost|spend|expense|price|usd).*\b(day|daily)", r"\b(costs?|price|expenses?)\b"],
        r"flight|airfare|fare\b|hotel|ticket|fee\b|entry|entrance|visa|total|index|rank|score|meal"
        r"|beer|rent\b|transport|accommodation|friendly|currency|\btrip\b",
    ),
    "months": (
        [r"^months?$", r"(best|ideal|good|recommended|optimal).*(month|time|season|period)",
         r"\bwhen\b|(month|time|season)s? to (visit|go|travel)", r"\bseasons?\b|\bmonths\b"],
        r"worst|avoid|hurricane|monsoon|duration"
        r"|\b(off|low|rainy?|wet|hours?|hrs|days?|stay|zone|needed|number|temp\w*)\b",
    ),
    "temperatures": ([r"\btemp|climate"], r"water|sea\b"),
    "visa": ([r"\bvisas?\b"], r"fee|cost|price"),
}  # fmt: skip
_LISTS = re.compile(
    r"\b(categor(y|ies)|types?|kind|tags?|themes?|activit(y|ies)|interests?|styles?|vibes?|keywords"
    r"|reasons?|highlights|features|experiences?|^significance|things to (do|see)"
    r"|(known|famous|best|good|ideal) for)\b"
)
_NOT_CATEGORY = re.compile(
    r"\b(id|index|rank|budget|cost|price|fee|visa|climate|weather|currency|safety|ease|days?|count"
    r"|number|num|population|duration|hours?|distance|km|to|vs|overall|reviews?|airport|allowed"
    r"|accommodation|hotel|transport\w*|visited|season|temp\w*|unnamed)\b|^(rating|score|)$"
)
_ROW_NUMBER = re.compile(r"|index|unnamed 0|row|(s|sr|sl)? ?no|rank")
_LONGEST_LABEL = 5  # words: beyond this, a cell is prose


class Roles:
    """The columns of a table, handed out to roles. `served` and `notes` record what was decided."""

    def __init__(self, table: Table, settings: Settings, order: NDArray) -> None:
        ignored = {header_key(header): header for header in settings.catalogue.ignore}
        for key in ignored.keys() - map(header_key, table.headers):
            raise UsageError(f"{table.name} has no column '{ignored[key]}' to ignore.")
        self.table, self.chosen = table, settings.columns
        self.free = {
            at: Cells(table, at, order)
            for at, header in enumerate(table.headers)
            if header_key(header) not in ignored or at == table.roles["name"]
        }
        self.served: dict[str, str] = {}
        self.notes: list[str] = []

    def plain(self, role: str) -> Cells | None:
        """The column whose header alone gives it this role."""
        found = self.free.get(self.table.roles.get(role, -1))
        return self.take(role, found)[0] if found else None

    def checked(self, role: str) -> Cells | None:
        """The best column for a role among those whose cells bear their header out."""
        if self.chosen[role]:
            return self.plain(role)
        wanted, unwanted = _PATTERNS[role]
        fitting = (c for pattern in wanted for c in self.others() if re.search(pattern, c.words))
        for cells in dict.fromkeys(fitting):
            if re.search(unwanted, cells.words) or not cells.share(bool):
                continue
            if _HOLDS[role](cells):
                return self.take(role, cells)[0]
            if role != "temperatures":
                examples = first_few(
                    [f"'{v[:20]}'" for v in sorted(filter(None, cells.text.values))], 3
                )
                self.notes.append(f"'{cells.header}' was not used for {role}: it holds {examples}.")
        return None

    def regions(self) -> tuple[Cells | None, Cells | None]:
        """The continent and the state. A column called "region" may be either."""
        found = {role: self.plain(role) for role in ("continent", "state")}
        for cells in self.others():
            if cells.words in ("region", "area"):
                role = "continent" if cells.share(continent_of) > 0.5 else "state"
                found[role] = found[role] or self.take(role, cells)[0]
        return found["continent"], found["state"]

    def season_ends(self) -> list[Cells]:
        """A column of first months and one of last months, if the table has both."""
        named = [c for c in self.others() if re.search("month|season|best", c.words)]
        usable = [c for c in named if not re.search(_PATTERNS["months"][1], c.words)]
        ends = [
            next((c for c in usable if re.search(end, c.words) and _holds_months(c)), None)
            for end in (r"\b(start|from|first|begin)", r"\b(end|until|last|to$)")
        ]
        found = all(ends) and not self.chosen["months"]
        return self.take("months", *filter(None, ends)) if found else []

    def monthly(self, pattern: str, test: Callable[[Cells], bool]) -> dict[int, Cells]:
        """Columns named for one month each, where the rest of the header fits the pattern."""
        found: dict[int, Cells] = {}
        for cells in self.others():
            words = re.findall(r"[^\W\d]+|\d+", cells.words)
            months = [word for word in words if word in MONTH_OF or word.isdigit()]
            rest = " ".join(word for word in words if word not in months)
            if len(months) == 1 and re.fullmatch(pattern, rest) and test(cells):
                month = int(months[0]) - 1 if months[0].isdigit() else MONTH_OF[months[0]]
                if 0 <= month < 12 and (month not in found or re.search("avg|mean|aver", rest)):
                    found[month] = cells
        return dict(sorted(found.items()))

    def lists(self) -> list[Cells]:
        """The columns that list categories."""
        if self.chosen["categories"]:
            return list(filter(None, [self.plain("categories")]))
        found = [
            cells
            for cells in self.others()
            if _LISTS.search(cells.words)
            and not _NOT_CATEGORY.search(_LISTS.sub("list", cells.words).replace(" to ", " "))
            and cells.share(_is_list) > 0.5
            and not cells.is_ticks()
        ]
        return self.take("categories", *found)

    def prose(self) -> list[Cells]:
        """The columns left that say something of each place in a sentence of its own."""
        found = [
            cells
            for cells in self.others()
            if 2 * len(cells.text.values) > len(cells.order)
            and cells.share(_is_prose) > 0.5
            and not _NOT_CATEGORY.search(cells.words)
            and not re.search("address|author|source|credit|month|time", cells.words)
        ]
        return [] if self.chosen["description"] else self.take("description", *found)

    def block(self, test: Callable[[Cells], bool]) -> list[Cells]:
        """Columns that are one category each: of one kind, and a third named for known themes."""
        if self.chosen["categories"]:
            return []
        found = [c for c in self.others() if not _NOT_CATEGORY.search(c.words) and test(c)]
        themed = [cells for cells in found if themes_of(cells.words)]
        if len(found) > 3 * len(themed) and (
            themed or "categories" in self.served or len(found) < 3
        ):
            found = themed
        return self.take("categories", *found)

    def take(self, role: str, *columns: Cells) -> list[Cells]:
        for cells in columns:
            del self.free[cells.position]
            self.served[role] = ", ".join(filter(None, (self.served.get(role), cells.header)))
        return list(columns)

    def others(self) -> list[Cells]:
        """The columns not yet handed out, nor named by the user for some role."""
        named = {self.table.roles.get(role) for role, header in self.chosen.items() if header}
        return [cells for at, cells in self.free.items() if at not in named]

    def summary(self) -> str:
        served = (
            f"{role.replace('_', ' ')} = {first_few(h.split(', '), 10)}"
            for role, h in self.served.items()
        )
        unused = [cells.header for cells in self.free.values() if cells.header]
        rest = f" Not used: {first_few(unused, 10)}." if unused else ""
        return f"Columns of {self.table.name}: {'; '.join(served)}.{rest}"


def content_columns(table: Table) -> list[Cells]:
    """The columns that say something of a place, rather than of where its row stands."""
    columns = (Cells(table, at, np.arange(len(table))) for at in range(len(table.headers)))
    return [cells for cells in columns if not _ROW_NUMBER.fullmatch(cells.words)]


def _is_list(cell: str) -> bool:
    first = re.split(r"[,;|/(]", cell)[0]
    return len(first.split()) <= _LONGEST_LABEL and any(map(str.isalpha, first))


def _is_prose(cell: str) -> bool:
    return sum(map(str.isalpha, cell.split())) > _LONGEST_LABEL


def _holds_months(cells: Cells) -> bool:
    """Cells such as "All" fit times of day too, so they are no evidence either way."""
    unread = cells.share(lambda cell: parse_months(cell) is None)
    return not unread or unread < 1 - unread - cells.share(says_any_time)


_HOLDS: dict[str, Callable[[Cells], bool]] = {
    "budget": lambda cells: cells.share(parse_budget) > 0.5 and not cells.is_ticks(),
    "months": _holds_months,
    "temperatures": lambda cells: cells.share(parse_temperatures) > 0.5,
    "visa": lambda cells: cells.share(lambda cell: parse_visa(cell, cells.words)) > 0.5,
}
