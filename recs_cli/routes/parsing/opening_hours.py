"""Reads a cell of opening hours into rules that opening-hours-py evaluates as they were meant.

The syntax is OpenStreetMap's: https://wiki.openstreetmap.org/wiki/Key:opening_hours/specification.
Whatever is not in it goes to the parser of prose.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from opening_hours import validate

from recs_cli.routes.clock import DAY_MINUTES, HALF_DAY, TIME_PATTERN, parse_time
from recs_cli.routes.parsing.hour_words import LAST_ENTRY, SUN
from recs_cli.routes.parsing.prose_hours import prose_rules

_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_WEEKDAY = "mo|tu|we|th|fr|sa|su"
_COMMENT = re.compile(r'\s*"[^"]*"')
_TIME = re.compile(rf"\d\d?:\d\d|24/7|{SUN}", re.I)
_OFF = re.compile(r"\b(off|closed|unknown)$", re.I)
# A comma starts a rule only after times or a state. The library takes `Tu, Fr 10:00-18:00` for
# two rules, and so for open all Tuesday.
_RULE_END = re.compile(
    rf"\s*(;|\|\|)\s*|(?:(?<=:\d\d)|(?<=[+)\"])|(?<=off)|(?<=closed|sunset)|(?<=open|dusk|24/7))"
    rf"\s*(,)\s*(?=(?!{SUN})[a-z])|(?:(?<=off)|(?<=closed))\s*(,)\s*",
    re.I,
)
_TWELVE_HOUR = re.compile(r"-\s*[1-9]:\d\d|\b[1-4]:\d\d\s*-")  # 9:00-5:00 ends in the afternoon
_ON_A_HOLIDAY = re.compile(rf"\bPH\s+(?=(?:{_WEEKDAY}))", re.I)  # `PH Mo`: a Monday that is one
_SEASONAL = re.compile(rf"\b({_MONTH}|{SUN}|week|easter)|\[|\b\d{{4}}\b", re.I)


class Rule(NamedTuple):
    joint: str  # `;` replaces what earlier rules say of its days, `,` adds, `||` is a fallback
    text: str


class Hours(NamedTuple):
    rules: tuple[Rule, ...]
    doubtful: bool = False  # a comment or a last entry qualifies the rules
    last_entries: tuple[int, ...] = ()  # minutes after midnight

    def last_entry(self, opens: float, closes: float) -> float:
        """When the doors shut in this stretch of opening."""
        # A bare `5` is also tried as 17:00. Stretches run on into the next day.
        times = (time + later for time in self.last_entries for later in (0, HALF_DAY, DAY_MINUTES))
        return max((time for time in times if opens < time < closes), default=closes)

    @property
    def seasonal(self) -> bool:
        """Whether one week may differ from another."""
        return any(_SEASONAL.search(rule.text) for rule in self.rules)

    @property
    def follows_sun(self) -> bool:
        return any(re.search(SUN, rule.text, re.I) for rule in self.rules)

    def expression(self, holiday: bool = False) -> str:
        """The rules as one text, for a day that is or is not a public holiday."""
        # The library reads `PH Mo` as `PH,Mo`, so that rule is settled here.
        kept = [rule for rule in self.rules if holiday or not _ON_A_HOLIDAY.search(rule.text)]
        text = "".join(f"{rule.joint} {_ON_A_HOLIDAY.sub('', rule.text)}" for rule in kept)
        return text.lstrip(";,| ") or "off"


@lru_cache(4096)
def read_hours(text: str) -> Hours | None:
    """The hours that a cell states. None if it is empty, or has a word that is not understood."""
    if not text.strip():
        return None
    readers = (_prose, _osm) if _TWELVE_HOUR.search(text) else (_osm, _prose)
    return next((hours for read in readers if (hours := read(text.strip()))), None)


def is_unread(text: str) -> bool:
    return bool(text.strip()) and read_hours(text) is None


def _prose(text: str) -> Hours | None:
    try:
        remarks = (re.search(TIME_PATTERN, found[0], re.I) for found in LAST_ENTRY.finditer(text))
        entries = tuple(parse_time(time[0]) for time in remarks if time)
        rules = [Rule(*rule) for rule in prose_rules(LAST_ENTRY.sub("", text))]
        hours = _checked(rules, doubtful=bool(entries))
        return hours and hours._replace(last_entries=entries)
    except ValueError:
        return None


def _osm(text: str) -> Hours | None:
    parts = _RULE_END.split(_COMMENT.sub(' ""', text).strip("; "))
    joints = [";", *("".join(filter(None, parts[i : i + 3])) for i in range(1, len(parts), 4))]
    rules: list[Rule] = []
    for joint, written in zip(joints, parts[::4], strict=True):
        rule = re.sub(r"\s*,\s*", ",", written.replace('""', "").strip())
        times = _TIME.findall(rule)
        if _OFF.search(rule):
            if len(times) > 2 and ", " in written:
                return None  # `10:00-18:00, 12:00-13:00 off` shuts only for the hour
            rule = re.sub("unknown$", "" if times else "off", rule).strip()
        elif not times:
            if '""' not in written:
                return None  # days alone may belong to the times of the next rule
            if not rule:
                continue
            rule = rule if rule.endswith("open") else f"{rule} off"  # as `Mo "by appointment"`
        adds = joint == ";" and rules and _continues(rules[-1].text, rule)
        if adds:
            rules[-1] = Rule(rules[-1].joint, f"{rules[-1].text},{_selector_and_times(rule)[1]}")
        else:
            rules.append(Rule(joint, rule))
    doubtful = '"' in text or "unknown" in text
    if doubtful and all(_OFF.search(rule.text) for rule in rules) and "off" not in text:
        return _checked(rules, True) if "closed" in _COMMENT.sub("", text) else None
    return _checked(rules, doubtful)


def _selector_and_times(rule: str) -> tuple[str, str]:
    first = re.search(r"\d\d:\d\d", rule)
    return (rule[: first.start()].strip(), rule[first.start() :]) if first else (rule, "")


def _continues(earlier: str, later: str) -> bool:
    """Whether a rule is the afternoon of the one before, which it would otherwise wholly erase."""
    (days, morning), (again, afternoon) = map(_selector_and_times, (earlier, later))
    plain = all(re.fullmatch(r"[\d:, -]+", times) for times in (morning, afternoon))
    return plain and again in (days, "") and morning[-5:] <= afternoon[:5]


def _checked(rules: list[Rule], doubtful: bool) -> Hours | None:
    """The rules as hours, or None if the library refuses them.

    Closures at the start are exceptions to what follows or, if nothing does, to 24/7.
    """
    first = next((n for n, rule in enumerate(rules) if not _OFF.search(rule.text)), len(rules))
    closures, opening = [Rule(";", rule.text) for rule in rules[:first]], rules[first:]
    if opening:
        closures = [rule for rule in closures if not _OFF.fullmatch(rule.text)]
    hours = Hours((*(opening or [Rule(";", "24/7")]), *closures), doubtful)
    return hours if rules and validate(hours.expression(holiday=True)) else None
