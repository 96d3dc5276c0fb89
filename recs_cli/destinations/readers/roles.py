"""Decides the role of each column in a table of places, by its header and then by its cells."""

import re
from collections.abc import Callable

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.countries import continent_of
from recs_cli.core.text import first_few
from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.data.themes import themes_of
from recs_cli.destinations.parsing.budgets import parse_budget
from recs_cli.destinations.parsing.climate import parse_temperatures
from recs_cli.destinations.parsing.month_words import MONTH_OF
from recs_cli.destinations.parsing.months import is_any_time, parse_months
from recs_cli.destinations.parsing.visas import parse_visa
from recs_cli.destinations.readers.column import Cells
from recs_cli.destinations.settings import Settings
from recs_cli.storage.tables.header import header_key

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
# Headers that leave no doubt of a role. Any other column that gets the role is named in a note.
_PLAIN_HEADERS = {
    "categories": r"\b(categor(y|ies)|types?|kind|tags?|themes?|activit(y|ies)|interests?)\b",
    "budget": r"budget|(daily|day)\b.*(cost|price)|(cost|price).*\b(day|daily|level)",
    "months": r"^months?$|(best|ideal).*(month|time|season)",
    "visa": r"\bvisas?\b",
    "description": r"description|^text$",
}
ROW_NUMBER = re.compile(r"|index|unnamed 0|row|(s|sr|sl)? ?no|rank")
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
_AREA = re.compile(
    r"\b(city|town|village|district|borough|neighbou?rhood|island|address|street|location|place"
    r"|post ?code|zip|department|admin\w*)\b"
)
_LONGEST_LABEL = 5  # words: beyond this, a cell is prose


class Roles:
    """Assigns a table's columns to roles, each once. `assigned` and `notes` record the choices."""

    def __init__(self, columns: list[Cells], settings: Settings) -> None:
        table = columns[0].table
        ignored = {header_key(header): header for header in settings.catalogue.ignore}
        for key in ignored.keys() - map(header_key, table.headers):
            raise UsageError(f"{table.name} has no column '{ignored[key]}' to ignore.")
        self.table, self.overrides = table, settings.columns
        self.free = {
            at: cells
            for at, cells in enumerate(columns)
            if header_key(cells.header) not in ignored or at == table.roles["name"]
        }
        self.assigned: dict[str, str] = {}
        self.notes: list[str] = []
        self._columns: dict[str, list[Cells]] = {}

    def by_header(self, role: str) -> Cells | None:
        """The column whose header alone gives it this role."""
        found = self.free.get(self.table.roles.get(role, -1))
        return self.assign(role, found)[0] if found else None

    def by_content(
        self, role: str, objection: Callable[[Cells], str] = lambda _: ""
    ) -> Cells | None:
        """The column whose header best fits a role and whose cells can be read as that role.

        `objection` may give a reason why such a column can't serve after all.
        """
        if self.overrides[role]:
            return self.by_header(role)
        wanted, unwanted = _PATTERNS[role]
        fitting = (
            c for pattern in wanted for c in self.unassigned() if re.search(pattern, c.words)
        )
        for cells in dict.fromkeys(fitting):
            if re.search(unwanted, cells.words) or not cells.share(bool):
                continue
            readable = _CONTENT_CHECKS[role](cells)
            if readable and (reason := objection(cells)):
                self.notes.append(f"'{cells.header}' was not used for {role}: {reason}")
            elif readable:
                return self.assign(role, cells)[0]
            elif role != "temperatures":
                held = sorted(filter(None, cells.text.values))
                examples = first_few([f"'{cell[:20]}'" for cell in held], 3)
                self.notes.append(f"'{cells.header}' was not used for {role}: it holds {examples}.")
        return None

    def regions(self) -> tuple[Cells | None, Cells | None]:
        """The continent and the state. A column called "region" may be either."""
        found = {role: self.by_header(role) for role in ("continent", "state")}
        for cells in self.unassigned():
            if cells.words in ("region", "area"):
                role = "continent" if cells.share(continent_of) > 0.5 else "state"
                found[role] = found[role] or self.assign(role, cells)[0]
        return found["continent"], found["state"]

    def areas(self) -> list[Coded]:
        """The unassigned columns of text that say where a place is, such as its district."""
        named = (cells for cells in self.unassigned() if _AREA.search(cells.words))
        return [cells.text for cells in named if not re.search(r"\b(id|url|km)\b", cells.words)]

    def season_ends(self) -> list[Cells]:
        """A column of first months and one of last months, if the table has both."""
        named = [c for c in self.unassigned() if re.search("month|season|best", c.words)]
        usable = [c for c in named if not re.search(_PATTERNS["months"][1], c.words)]
        ends = [
            next((c for c in usable if re.search(end, c.words) and _holds_months(c)), None)
            for end in (r"\b(start|from|first|begin)", r"\b(end|until|last|to$)")
        ]
        found = all(ends) and not self.overrides["months"]
        return self.assign("months", *filter(None, ends)) if found else []

    def monthly(self, pattern: str, test: Callable[[Cells], bool]) -> dict[int, Cells]:
        """Columns named for one month each, where the rest of the header fits the pattern."""
        found: dict[int, Cells] = {}
        for cells in self.unassigned():
            words = re.findall(r"[^\W\d]+|\d+", cells.words)
            months = [word for word in words if word in MONTH_OF or word.isdigit()]
            rest = " ".join(word for word in words if word not in months)
            if len(months) == 1 and re.fullmatch(pattern, rest) and test(cells):
                month = int(months[0]) - 1 if months[0].isdigit() else MONTH_OF[months[0]]
                if 0 <= month < 12 and (month not in found or re.search("avg|mean|aver", rest)):
                    found[month] = cells
        return dict(sorted(found.items()))

    def category_lists(self) -> list[Cells]:
        """The columns that list categories."""
        if self.overrides["categories"]:
            return list(filter(None, [self.by_header("categories")]))
        found = [
            cells
            for cells in self.unassigned()
            if _LISTS.search(cells.words)
            and not _NOT_CATEGORY.search(_LISTS.sub("list", cells.words).replace(" to ", " "))
            and cells.share(_is_list) > 0.5
            and not cells.is_ticks()
        ]
        return self.assign("categories", *found)

    def prose_columns(self) -> list[Cells]:
        """The unassigned columns of free text, which add to the description."""
        found = [
            cells
            for cells in self.unassigned()
            if 2 * len(cells.values) > len(cells.order)
            and cells.share(_is_prose) > 0.5
            and not _NOT_CATEGORY.search(cells.words)
            and not re.search("address|author|source|credit|month|time", cells.words)
        ]
        return [] if self.overrides["description"] else self.assign("description", *found)

    def category_block(self, test: Callable[[Cells], bool]) -> list[Cells]:
        """Columns that pass the test and are one category each, such as `beach` and `food`.

        If fewer than a third of them are named for a known theme, only those are taken.
        """
        if self.overrides["categories"]:
            return []
        found = [c for c in self.unassigned() if not _NOT_CATEGORY.search(c.words) and test(c)]
        themed = [cells for cells in found if themes_of(cells.words)]
        if len(found) > 3 * len(themed) and (
            themed or "categories" in self.assigned or len(found) < 3
        ):
            found = themed
        return self.assign("categories", *found)

    def assign(self, role: str, *columns: Cells) -> list[Cells]:
        """Record that these columns have this role, and return them."""
        for cells in columns:
            del self.free[cells.position]
            self._columns.setdefault(role, []).append(cells)
            self.assigned[role] = ", ".join(filter(None, (self.assigned.get(role), cells.header)))
        return list(columns)

    def unassigned(self) -> list[Cells]:
        """The columns that have no role yet, and that the user has not named for one."""
        named = {self.table.roles.get(role) for role, header in self.overrides.items() if header}
        return [cells for at, cells in self.free.items() if at not in named]

    def unused(self) -> list[str]:
        """The headers of the columns that got no role, and that the user did not ask to ignore."""
        return [cells.header for cells in self.free.values() if cells.header]

    def guesses(self) -> list[str]:
        """Notes on the choices that could be wrong. A table with plain headers gets none."""
        others = [cells for cells in self.free.values() if not ROW_NUMBER.fullmatch(cells.words)]
        guessed = [
            f"{_headers(unsure)} as {role}"
            for role in _PLAIN_HEADERS
            if not self.overrides[role] and (unsure := self._unsure(role, others))
        ]
        notes = [f"read {'; '.join(guessed)}"] if guessed else []
        has = {*self.assigned, *(["months"] if "temperatures" in self.assigned else [])}
        lacking = [role for role in ("categories", "budget", "months") if role not in has]
        if lacking and others:
            notes.append(f"found no {' or '.join(lacking)}, and did not use {_headers(others)}")
        return [f"{self.table.name}: {note} (--set columns.ROLE=HEADER)." for note in notes]

    def _unsure(self, role: str, others: list[Cells]) -> list[Cells]:
        """A role's columns whose header does not say it plainly; all, if an unused one does too."""

        def is_plain(cells: Cells) -> bool:
            return bool(re.search(_PLAIN_HEADERS[role], cells.words))

        taken = self._columns.get(role, [])
        if role == "categories":
            return [cells for cells in taken if not (is_plain(cells) or themes_of(cells.words))]
        if role == "description":
            by_header = self.table.roles.get(role)
            return [
                cells for cells in taken if not (is_plain(cells) or cells.position == by_header)
            ]
        if len(taken) > 1:  # a first and a last month, or all twelve
            return []
        return [cells for cells in taken if not is_plain(cells) or any(map(is_plain, others))]


def _headers(columns: list[Cells]) -> str:
    return first_few([f"'{cells.header}'" for cells in columns], 5)


def _is_list(cell: str) -> bool:
    first = re.split(r"[,;|/(]", cell)[0]
    return len(first.split()) <= _LONGEST_LABEL and any(map(str.isalpha, first))


def _is_prose(cell: str) -> bool:
    return sum(map(str.isalpha, cell.split())) > _LONGEST_LABEL


def _holds_months(cells: Cells) -> bool:
    """Cells such as "All" fit times of day too, so they are no evidence either way."""
    unread = cells.share(lambda cell: parse_months(cell) is None)
    return not unread or unread < 1 - unread - cells.share(is_any_time)


_CONTENT_CHECKS: dict[str, Callable[[Cells], bool]] = {
    "budget": lambda cells: cells.share(parse_budget) > 0.5 and not cells.is_ticks(),
    "months": _holds_months,
    "temperatures": lambda cells: cells.share(parse_temperatures) > 0.5,
    "visa": lambda cells: cells.share(lambda cell: parse_visa(cell, cells.words)) > 0.5,
}
