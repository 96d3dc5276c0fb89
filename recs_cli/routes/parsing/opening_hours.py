"""Opening hours as people and OpenStreetMap write them: `Tu-Su 10:00-18:00; Th 10am-9pm`."""

import re
from collections import Counter
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from recs_cli.routes.clock import (
    DAY_MINUTES,
    DAY_PATTERN,
    HALF_DAY,
    TIME_PATTERN,
    WEEKDAYS,
    parse_time,
)

DAWN = 300  # minutes after midnight; earlier hours belong to the night before

Windows = tuple[tuple[int, int], ...]  # (opens, closes), in minutes after midnight
Week = tuple[Windows, ...]  # Monday first

ALWAYS: Windows = ((0, DAY_MINUTES),)

_TO = r"\s*(?:[-\u2013\u2014]|to)\s*"
_ALWAYS = r"24/7|24 ?h(?:ours|rs)?\b|always"
_TOKEN = re.compile(
    rf"(?P<times>{_ALWAYS}|{TIME_PATTERN}{_TO}{TIME_PATTERN})"
    rf"|(?P<days>{DAY_PATTERN}(?:{_TO}{DAY_PATTERN})?"
    r"|daily|every day|weekdays|weekends?|ph\b|holidays)"
    r"|(?P<closed>closed|off)|(?P<stop>[;|\n])|[\s,:&/().]|open|and|on|from"
)
_NAMED_DAYS = {
    "daily": "mo-su",
    "every day": "mo-su",
    "weekdays": "mo-fr",
    "weekend": "sa-su",
    "weekends": "sa-su",
}


@lru_cache(4096)
def parse_week(text: str) -> Week:
    """Each weekday's windows. A later rule for a day replaces an earlier one; no text is 24/7."""
    rules = _rules(text.lower().strip())
    only_closures = all(not windows for _, windows in rules)
    week = [ALWAYS if only_closures else ()] * 7
    for days, windows in sorted(rules, key=lambda rule: bool(rule[0])):
        for day in days or range(7):
            if day < 7:
                week[day] = tuple(sorted(windows))
    return tuple(week)


def usual_windows(week: Week) -> Windows:
    """The hours kept on most of the open days, for a plan that has no date."""
    counts = Counter(windows for windows in week if windows)
    return counts.most_common(1)[0][0] if counts else ()


@lru_cache(4096)
def windows_on(week: Week, weekday: int | None) -> Windows:
    """When a place is open on a day (None: a usual one) and in the nights on either side of it."""
    before, today, after = (
        usual_windows(week) if weekday is None else week[(weekday + step) % 7]
        for step in (-1, 0, 1)
    )
    spans = [(0, closes - DAY_MINUTES) for _, closes in before if closes > DAY_MINUTES]
    spans += today
    spans += [
        (opens + DAY_MINUTES, closes + DAY_MINUTES) for opens, closes in after if opens < DAWN
    ]
    joined: list[tuple[int, int]] = []
    for opens, closes in sorted(spans):
        if joined and opens <= joined[-1][1]:
            opens, earlier = joined.pop()
            closes = max(closes, earlier)
        joined.append((opens, closes))
    return tuple(joined)


def _rules(text: str) -> list[tuple[list[int], list[tuple[int, int]]]]:
    """Split the text into (days, windows); no days means all, and no windows means closed.

    A rule is a run of days with a run of times or a `closed`, in either order.
    """
    runs = [
        (kind, [word for _, word in run]) for kind, run in groupby(_tokens(text), itemgetter(0))
    ]
    rules = []
    while runs:
        rule = dict([runs.pop(0)])
        if (
            runs
            and "stop" not in rule
            and runs[0][0] != "stop"
            and ("days" in rule) != (runs[0][0] == "days")
        ):
            rule.update([runs.pop(0)])
            if (
                next(iter(rule)) != "days"
                and runs
                and runs[0][0] != "stop"
                and len(rule["days"]) > 1
            ):
                runs.insert(0, ("days", [rule["days"].pop()]))  # closed Mon, Tue-Sun 10-18
        if "stop" not in rule:
            days = [day for word in rule.get("days", []) for day in _days(word)]
            rules.append(
                (days, [] if "closed" in rule else _windows(rule.get("times", ["always"])))
            )
    return rules


def _tokens(text: str) -> list[tuple[str, str]]:
    tokens, position = [], 0
    text = text.replace("noon", "12pm").replace("midnight", "12am")
    while position < len(text):
        found = _TOKEN.match(text, position)
        if not found:
            raise ValueError(f"can't read {text[position:]!r}")
        if found.lastgroup:
            tokens.append((found.lastgroup, found[0]))
        position = found.end()
    return tokens


def _days(word: str) -> list[int]:
    if word in ("ph", "holidays"):
        return [7]  # an eighth day, which no plan falls on
    initials = [day[:2] for day in WEEKDAYS]
    ends = [
        initials.index(name[:2]) for name in re.findall(DAY_PATTERN, _NAMED_DAYS.get(word, word))
    ]
    return [(ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1)]


def _windows(spans: list[str]) -> list[tuple[int, int]]:
    windows: list[tuple[int, int]] = []
    for span in spans:
        opens, closes = _window(span)
        # 9-12, 2-5 and a bare 1-5 are afternoons; 02:00 and 2am are not.
        if (
            not re.match(r"0|.*m", span)
            and opens < max(DAWN, windows[-1][1] if windows else 0)
            and closes <= HALF_DAY
        ):
            opens, closes = opens + HALF_DAY, closes + HALF_DAY
        windows.append((opens, closes))
    return windows


def _window(word: str) -> tuple[int, int]:
    if re.fullmatch(_ALWAYS, word):
        return ALWAYS[0]
    first, last = re.split(_TO, word)
    opens, closes = parse_time(first), parse_time(last)
    if "p" in last and "m" not in first and opens + HALF_DAY < closes:
        opens += HALF_DAY  # 1-5pm
    if closes <= opens:
        # 9-5 is an office day; 18:00-02:00 and 10:00-01:00 run past midnight.
        twelve_hour = opens < HALF_DAY + 60 and "m" not in last and not last.startswith("0")
        closes += HALF_DAY if twelve_hour and closes + HALF_DAY > opens else DAY_MINUTES
    return opens, closes
