"""Opening hours in prose, such as `Tue-Sun 10am-6pm, closed 25 Dec`, as OpenStreetMap's rules.

The tokens are cut into rules in every way that the forms below allow. The way that follows the
punctuation best is taken. If there is none, or two are as good, the text is refused.
"""

import re

from msgspec import Struct
from msgspec.structs import replace

from recs_cli.routes.parsing.hour_words import DAYS, HOLIDAY, Token, tokens

MOST_TOKENS = 80
_WEEK = frozenset(range(7))
_WHEN, _TIMES = r"[DM](?:[,&]?[DM])*", r"T(?:[,&]?T)*"
# A rule's form, and how far-fetched it is.
_FORMS = [
    (re.compile(form), cost)
    for form, cost in (
        (rf"O?{_WHEN}O?{_TIMES}|O?{_TIMES}{_WHEN}|[CX]{_WHEN}|{_WHEN}C", 0),
        (rf"O?{_WHEN}[,;]?X{_WHEN}[,;]?{_TIMES}", 0),  # daily except Monday, 10-18
        (rf"O?{_TIMES}|[CX]T|TC", 1),
        (rf"O?{_WHEN},O?{_TIMES}|O?{_TIMES},{_WHEN}|{_WHEN},C", 2),
        (r"[DM]TC|CT[DM]|C[DM]T|[DM]CT", 3),  # closed for some hours of some days
        (rf"O?{_WHEN};O?{_TIMES}|O?{_TIMES};{_WHEN}", 4),
    )
]
_WITHOUT_TIMES = re.compile(rf"O?{_WHEN}|{_WHEN}O")
_BREAK_COST = {";": 0, ",": 0, "&": 1}
_UNMARKED_BREAK = 2
_SPLIT_LIST = 3  # a break between `Mon, Tue`


class _Rule(Struct, frozen=True):
    dates: str  # empty for all year
    days: frozenset[int]  # empty for all week
    times: tuple[Token, ...]  # empty for all day
    closed: bool

    def __str__(self) -> str:
        days = ",".join(DAYS[day] for day in sorted(self.days))
        times = ",".join(time.text for time in self.times)
        state = "off" if self.closed else "" if times else "00:00-24:00"
        return " ".join(filter(None, [self.dates, days, times, state]))


def prose_rules(text: str) -> list[tuple[str, str]]:
    """Each rule, after the `;` or `,` that joins it to those before. Raises ValueError."""
    words = tokens(text)
    kinds = "".join(word.kind for word in words)
    if kinds == "C":
        return [(";", "off")]
    if not words or len(words) > MOST_TOKENS:
        raise ValueError("no rules, or too many")
    rules: list[_Rule] = []
    for first, last in _cut(words, kinds):
        if kinds[first] == "X" and (not rules or rules[-1].closed):
            raise ValueError("an exception to a closure")
        rules += _rules(words[first:last], rules)
    opening = [rule for rule in rules if not rule.closed]
    closures = [rule for rule in rules if rule.closed]
    if not opening and re.search(r"C[DM]T|[DM]CT", kinds):
        raise ValueError("the times may be those of the other days")
    shut = {day for rule in closures if not rule.dates and not rule.times for day in rule.days}
    if any((rule.days or _WEEK) <= shut for rule in opening):
        raise ValueError("a day is both open and closed")
    # The narrower rule has the last word, wherever it stands.
    opening.sort(
        key=lambda rule: (bool(rule.dates), rule.days == {HOLIDAY}, -len(rule.days or _WEEK))
    )
    joined = [(_joint(rule, opening[:n]), str(rule)) for n, rule in enumerate(opening)]
    return joined + [(";", str(rule)) for rule in closures]


def _cut(words: list[Token], kinds: str) -> list[tuple[int, int]]:
    """Where each rule begins and ends, in the one cheapest reading."""
    forms = _FORMS if "T" in kinds else [*_FORMS, (_WITHOUT_TIMES, 3)]
    # For each position where a rule may begin: the two cheapest ways to get there.
    ways: dict[int, list[tuple[int, list[tuple[int, int]]]]] = {0: [(0, [])]}
    for first in range(len(kinds)):
        for last in range(first + 1, len(kinds) + 1) if first in ways else ():
            cost = next((c for form, c in forms if form.fullmatch(kinds, first, last)), None)
            if cost is None:
                continue
            mark = kinds[last : last + 1]
            cost += _BREAK_COST.get(mark, _UNMARKED_BREAK) if mark else 0
            following = last + (mark in _BREAK_COST)
            if mark not in ("", ";") and following < len(words):
                cost += _SPLIT_LIST * (len(words[last - 1].days) == len(words[following].days) == 1)
            onward = [(total + cost, [*cuts, (first, last)]) for total, cuts in ways[first]]
            ways[following] = sorted(ways.get(following, []) + onward)[:2]
    best = ways.get(len(kinds), [])
    if not best or (len(best) > 1 and best[0][0] == best[1][0]):
        raise ValueError("no reading, or more than one")
    return best[0][1]


def _rules(words: list[Token], earlier: list[_Rule]) -> list[_Rule]:
    kinds = "".join(word.kind for word in words)
    times = tuple(word for word in words if word.kind == "T")
    if (split := kinds.find("X")) > 0:
        return _rules([*words[:split], *times], earlier) + _closures(words[split:], ())
    if "C" in kinds or "X" in kinds:
        return _closures(words, times)
    rule = _selected(words, times, closed=False)
    if re.search(r"D[,&]M|M&D", kinds) and "-" not in rule.dates:
        raise ValueError("weekdays and a date: both, or either?")
    before = [other for other in earlier if not other.closed]
    if before and not rule.dates and not rule.days:
        if before[-1].times[-1].span[1] > times[0].span[0] or earlier[-1].closed:
            raise ValueError("times without days, after other times")
        return [replace(before[-1], times=times)]  # Mon-Fri 9-12; 14-18
    if before and not rule.dates:
        return [replace(rule, dates=before[-1].dates)]  # a season heads the rules that follow
    return [rule]


def _closures(words: list[Token], times: tuple[Token, ...]) -> list[_Rule]:
    """`Mondays and 25 Dec` are two closures; `Mondays Nov-Mar` is one."""
    groups: list[list[Token]] = [[]]
    for word in words:
        if word.kind in ",&":
            groups.append([])
        elif word.kind in "DM":
            groups[-1].append(word)
    return [_selected(group, times, closed=True) for group in [g for g in groups if g] or [[]]]


def _selected(words: list[Token], times: tuple[Token, ...], closed: bool) -> _Rule:
    dates = ",".join(word.text for word in words if word.kind == "M")
    return _Rule(dates, frozenset().union(*(word.days for word in words)), times, closed)


def _joint(rule: _Rule, earlier: list[_Rule]) -> str:
    """`,` where a rule adds to the hours of its days, and `;` where it replaces them."""
    days = rule.days or _WEEK
    rivals = [other for other in earlier if days & (other.days or _WEEK) or HOLIDAY in days]
    if not rivals:
        return ","
    other = rivals[-1]
    if other.dates != rule.dates or not rule.times or not other.times:
        return ";"
    (opens, closes), (was_open, was_closed) = (
        (each.times[0].span[0], each.times[-1].span[1]) for each in (rule, other)
    )
    if (other.days or _WEEK) == days:
        if opens < was_closed and was_open < closes and rule.times != other.times:
            raise ValueError("two sets of hours for the same days")
        return ","
    return "," if opens >= was_closed >= 16 * 60 else ";"  # a late evening, on top of the day
