"""Daily budgets as people write them: amounts, ranges, words and rows of dollar signs."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

LEVELS = ("free", "very_low", "low", "medium", "high", "very_high")

_LEVEL_WORDS = re.compile(
    r"\b(?:(?P<free>free)"
    r"|(?P<very_low>(?:very|extremely|ultra|super|sehr|muy) (?:low|cheap|günstig|barato)"
    r"|shoestring)"
    r"|(?P<very_high>(?:very|extremely|ultra|super|sehr|très|muy)"
    r" (?:high|expensive|luxury|teuer|hoch|cher|élevé|caro|alto))"
    r"|(?P<low>low|lower|cheap|budget|inexpensive|affordable|economy|economical|backpacker"
    r"|günstig|niedrig|billig|bas|faible|économique|bon marché|bajo|barato|económico)"
    r"|(?P<medium>medium|mid|midrange|middle|moderate|moderately|average|standard"
    r"|mittel|moyen|modéré|medio|moderado)"
    r"|(?P<high>high|higher|upper|expensive|luxury|luxurious|premium|pricey|upscale|splurge"
    r"|teuer|hoch|luxus|cher|élevé|luxe|caro|alto|lujo))\b"
)
_CURRENCIES = {
    "EUR": r"€|euros?",
    "GBP": r"£|pounds?",
    "INR": r"₹|rs|rupees?",
    "JPY": r"¥|yen",
    "AUD": r"au?\$",
    "CAD": r"ca?\$",
    "NZD": r"nz\$",
    "BRL": r"r\$",
    **dict.fromkeys(("CHF", "CNY", "SEK", "NOK", "DKK", "PLN", "THB", "MXN", "ZAR", "SGD"), ""),
    "USD": r"(?:us)?\$|dollars?",
}
_CURRENCY = re.compile(
    "(?<![a-z])(?:"
    + "|".join(f"(?P<{c}>{c.lower()}|{signs or c.lower()})" for c, signs in _CURRENCIES.items())
    + ")(?![a-z])"
)
_PERIOD = re.compile(
    r"(?:/ ?|\b(?:per|a|pro|par|por|al) )"
    r"(?:(week|wk|woche|semaine|semana)|month|mo|monat|mois|mes)\b"
    r"|\b(?:(week)|month)ly\b"
)
_AMOUNT = re.compile(r"(\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*)( ?k\b)?")
# The words that may stand beside an amount. Any other ("3 days", "9 am") makes it something else.
_BESIDE = re.compile(
    r"\b(?:per|a|day|daily|night|person|head|pp|pppd|pd|d|to|and|or|between|from|up|under|over|less"
    r"|more|than|below|above|about|around|approx|approximately|ca|min|minimum|at|least|plus"
    r"|pro|tag|ab|bis|par|jour|à|dès|por|al|día|desde)\b"
)


class Budget(NamedTuple):
    """What one cell gives as a budget: an amount, or else a level."""

    amount: float | None  # a day; the low end of a range, since a budget here is a minimum
    level: float | None  # a position in LEVELS, or halfway between two, when it is not an amount
    currency: str = ""


def parse_budget(text: str, decimal: str | None = None) -> Budget | None:
    """What a cell says a day costs, or None. `decimal` is the column's decimal mark, if known."""
    text = " ".join(text.casefold().replace("_", " ").split())
    if re.fullmatch(r"\d([.,]\d+)?e\+?\d\d?", text):  # a spreadsheet's 1.2E+02
        return Budget(float(text.replace(",", ".")), None)
    amounts = list(_AMOUNT.finditer(text))
    if not amounts:
        return _level(text)
    rest = _AMOUNT.sub(" ", _PERIOD.sub(" ", text))
    rest = _BESIDE.sub(" ", _LEVEL_WORDS.sub(" ", _CURRENCY.sub(" ", rest)))
    negative = re.match(r"[$€£]?[-−]", text)
    if (
        len(amounts) > 2
        or negative
        or re.search(r"[^\W\d]|%", rest)
        or re.search(r"\d[:/]\d", text)
    ):
        return None
    values = [_number(amount[1], decimal) for amount in amounts]
    if None in values:
        return None
    low, high = values[0] or 0, values[-1] or 0
    # In "1-2k" the k belongs to both ends, and in "800-1.2k" to the last alone.
    if amounts[0][2] or (amounts[-1][2] and low <= high):
        low *= 1000
    return Budget(low / days_in(text), None, currency_of(text))


def days_in(text: str) -> int:
    """How many days a cell or a header prices: 7 for "per week"."""
    period = _PERIOD.search(text.casefold().replace("_", " "))
    if not period:
        return 1
    return 7 if any(period.groups()) else 30


def currency_of(text: str) -> str:
    """The code of the currency that a cell or a header names, or nothing."""
    named = [found.lastgroup or "" for found in _CURRENCY.finditer(text.casefold())]
    return next((code for code in named if code != "USD"), "USD" if named else "")


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that a column shows beyond doubt, as "12,50" does and "1,200" does not."""
    marks = set(re.findall(r"\d([.,])(?:\d{1,2}|\d{4,})(?![.,]?\d)", "\n".join(cells)))
    return marks.pop() if len(marks) == 1 else None


def _level(text: str) -> Budget | None:
    if signs := re.fullmatch(r"([$€£₹¥]{1,5})(?: ?(?:-|–|to) ?[$€£₹¥]{1,5})?", text):
        return Budget(None, level_of_grade(len(signs[1])))
    # In "high budget" the last word names the column, not a level.
    text = re.sub(r"(?<=\w)[ -]budget\b", "", text.replace("-", " "))
    levels = [LEVELS.index(found.lastgroup or "") for found in _LEVEL_WORDS.finditer(text)]
    if not levels or re.search(r"\b(not?|nicht|pas|peu|poco)\b", text):
        return None
    return Budget(None, sum(levels) / len(levels))


def level_of_grade(grade: Any) -> Any:
    """The level of a price grade, where 1 (or "$") is low and 4 or more is very high."""
    return np.minimum(grade + 1, len(LEVELS) - 1)


def _number(digits: str, decimal: str | None) -> float | None:
    digits = re.sub(r"[ '’]", "", digits)
    *groups, last = re.split(r"[.,]", digits)
    marks = re.findall(r"[.,]", digits)
    # Money has no thousandths, so "1,200" and "1.200" are both 1200 unless the column says not.
    fraction = bool(marks) and marks.count(marks[-1]) == 1
    if fraction and len(marks) == 1 and len(last) == 3 and len(groups[0]) <= 3:
        fraction = marks[0] == decimal or groups[0] == "0"
    whole = groups if fraction else [*groups, last]
    grouped = all(len(group) in (2, 3) for group in whole[1:]) and len(whole[-1]) == 3
    if (len(whole) > 1 and not grouped) or len("".join(whole)) > 12:
        return None
    return float("".join(whole) + (f".{last}" if fraction else ""))
