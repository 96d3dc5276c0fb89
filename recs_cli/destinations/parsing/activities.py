"""Seasons of single activities, as in `skiing (Dec-Mar); hiking: Jun-Sep`."""

import re
from functools import lru_cache

from recs_cli.destinations.data.themes import activities_in, activity_named
from recs_cli.destinations.parsing.month_words import TERM, WORD_KINDS, YEAR_ROUND
from recs_cli.destinations.parsing.months import parse_months

_ITEM = re.compile(r"(?:\([^()]*\)|[^,;|\n])+")  # a comma inside brackets parts nothing
_LONGEST = 500  # characters
# An activity and its months in either order, or the one that can be read.
_FORMS = [
    re.compile(pattern)
    for pattern in (
        r"\(?(?P<months>.+?) for (?P<activity>[^()]+)\)?",
        r"(?P<activity>[^(:]+?) *[(:](?P<months>[^()]+)\)?",
        r"(?P<months>.+?) *[(:](?P<activity>[^()]+)\)?",
        rf"(?P<activity>\D+?) (?:in )?(?P<months>(?:{TERM.pattern}|{YEAR_ROUND.pattern}).*)",
    )
]


def parse_activities(text: str, southern: bool = False) -> dict[str, int]:
    """The months of each activity that a cell gives a season, by the activity's usual name."""
    seasons: dict[str, int] = {}
    loose: list[int] = []  # bare months, which may belong to the next item: "Dec, Jan (skiing)"
    continued: list[str] = []  # activities that bare months go on with: "skiing: Dec, Jan"
    for item in map(str.strip, _ITEM.findall(text[:_LONGEST].casefold())):
        activities, months, months_first = _read_item(item, southern)
        if not activities:
            bare = _months(item, southern)
            activities, months = continued if bare else [], bare
            loose, continued = [*loose, bare] if bare and not continued else [], activities
        else:
            while months_first and loose and _next_months(loose[-1]) & months:
                months |= loose.pop()
            loose, continued = [], [] if months_first or item.endswith(")") else activities
        for activity in activities:
            seasons[activity] = seasons.get(activity, 0) | months
    return seasons


@lru_cache(4096)  # cells differ, but their items recur
def _read_item(item: str, southern: bool) -> tuple[list[str], int, bool]:
    """An item's activities, their months, and whether the months come first."""
    for form in _FORMS:
        found = form.fullmatch(item)
        months = _months(found["months"], southern) if found else 0
        if found and months and (activities := _activities(found["activity"])):
            return activities, months, found.start("months") < found.start("activity")
    return [], 0, False


def _months(text: str, southern: bool) -> int:
    """A number alone is a grade, as in "beach (5)"."""
    return 0 if re.fullmatch(r"[\d.\s]*", text) else parse_months(text, southern) or 0


def _activities(label: str) -> list[str]:
    """The activities that a label names. A remark such as "dry season" or "avoid" names none."""
    kinds = {WORD_KINDS.get(word, "t") for word in label.split()}
    if kinds & set("xenl"):  # advice against, an exception, a negation or a lack
        return []
    if known := activities_in(label):
        return known
    is_remark = "t" not in kinds or "b" in kinds or TERM.search(label) or YEAR_ROUND.search(label)
    return [] if is_remark or not activity_named(label) else [activity_named(label)]


def _next_months(months: int) -> int:
    return months << 1 | months >> 11
