"""The opening hours of a table of places, from whichever columns state them."""

import re

from recs_cli.core.text import first_few
from recs_cli.routes.parsing.hour_words import DAYS, named_days
from recs_cli.routes.parsing.opening_hours import is_unread
from recs_cli.storage.tables.cells import MISSING
from recs_cli.storage.tables.roles import header_words
from recs_cli.storage.tables.table import Table

LONGEST_HOURS = 600
# A spreadsheet keeps a time as a fraction of a day, so 24:00 comes out as one whole day.
_MIDNIGHT = re.compile(r"1(\.0)?|1 day,? 0?0:00(:00)?|1(899-12-31|900-01-01)([ T]00:00(:00)?)?")
_NO_CLOSURE = re.compile(r"no|none|never|nil|false|(open )?(daily|every ?day|always)", re.I)
_OF_HOURS = re.compile(r"\b(opening|open|hours|times)\b")
_LEAST_DAY_COLUMNS = 5


def opening_hours(table: Table) -> list[str]:
    """Each row's hours as written. Those that are not understood are named in the table's notes."""
    texts, opens, closes = (_cells(table, role) for role in ("hours", "opens", "closes"))
    hours = [
        # A lone `open` column may hold the whole rule.
        text or (_span(first, last) if table.has("closes") else first)
        for text, first, last in zip(texts, opens, closes, strict=True)
    ]
    hours = [text or week for text, week in zip(hours, _weeks(table), strict=True)]
    hours = list(map(_on_days, hours, _cells(table, "open_days"), _cells(table, "closed_days")))
    unread = [
        f"'{text[:30]}' (line {line})"
        for text, line in zip(hours, table.lines, strict=True)
        if is_unread(text)
    ]
    if unread:
        table.notes.append(
            f"{table.name}: these opening hours were not understood, so their places count as "
            f"always open: {first_few(unread, 3)}. Write them like 'Tu-Su 10:00-18:00'."
        )
    return hours


def _weeks(table: Table) -> list[str]:
    """Each row's hours, where the days have a column each. Beside hours, a blank day is shut."""
    columns = {}
    for column in table.others():
        days = named_days(_OF_HOURS.sub("", header_words(table.header(column)[:60])))
        if days and len(days) == 1:
            columns[DAYS[min(days)]] = column
    if len(columns) < _LEAST_DAY_COLUMNS:
        return [""] * len(table)
    table.roles |= columns
    return [
        "; ".join(f"{day} {cell}" for day, cell in zip(columns, row, strict=True) if cell)
        for row in zip(*(_cells(table, day) for day in columns), strict=True)
    ]


def _on_days(hours: str, open_days: str, closed_days: str) -> str:
    """The hours, less the days that the row's other cells rule out."""
    rules = [hours]
    if days := named_days(open_days):
        shut = ",".join(DAYS[day] for day in range(7) if day not in days)
        rules.append(f"{shut} off" if shut else "")
    elif open_days:
        rules = [f"{open_days} {hours}".strip()]
    if _NO_CLOSURE.fullmatch(closed_days):
        closed_days = ""
    if days := named_days(closed_days):
        rules.append(f"{','.join(DAYS[day] for day in sorted(days))} off")
    elif closed_days:
        rules.append(f"closed {closed_days}")
    return "; ".join(filter(None, rules))


def _cells(table: Table, role: str) -> list[str]:
    if not table.has(role):
        return [""] * len(table)
    # A cell that is cut short must not be read as if it were whole.
    cells = (
        text if len(text) <= LONGEST_HOURS else f"{text[:LONGEST_HOURS]} [more]"
        for text in table.text(role)
    )
    return ["" if MISSING.fullmatch(text) else text for text in cells]


def _span(opens: str, closes: str) -> str:
    if opens.lower() == "closed" and closes.lower() in ("closed", ""):
        return "closed"
    closes = "24:00" if closes != "1" and _MIDNIGHT.fullmatch(closes) else closes
    return f"{opens or '00:00'}-{closes or '24:00'}" if opens or closes else ""
