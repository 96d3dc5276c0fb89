"""The words of opening hours in prose, as tokens. A word that is not known is a ValueError."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from recs_cli.routes.clock import DAY_MINUTES, HALF_DAY, TIME_PATTERN, parse_time

DAWN = 300  # minutes after midnight; earlier hours belong to the night before
DAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su", "PH")
HOLIDAY = DAYS.index("PH")


class Token(NamedTuple):
    """`kind` is one character, so that a rule's form can be a regular expression.

    D days of the week, M months or dates, T times, O open, C closed, X except, and `,&;`.
    """

    kind: str
    text: str = ""  # of M and T, in OpenStreetMap's syntax
    days: frozenset[int] = frozenset()  # of D, as positions in DAYS
    span: tuple[int, int] = (0, DAY_MINUTES)  # of T


# A lone T or S could be either of two days.
_WEEKDAYS = (
    "m mo mon monday montag lun lundi lunes lunedi",
    "tu tue tues tuesday di dienstag mardi martes martedi",
    "w we wed weds wednesday mi mer mittwoch mercredi miercoles mercoledi",
    "th thu thur thurs thursday do donnerstag jeu jeudi jueves giovedi",
    "f fr fri friday freitag ven vie vendredi viernes venerdi",
    "sa sat saturday samstag sam sab samedi sabado sabato",
    "su sun sunday so sonntag dim dom dimanche domingo domenica",
)
_WEEKDAY = {name: day for day, names in enumerate(_WEEKDAYS) for name in names.split()}
_WEEKDAY |= {f"{name}s": day for name, day in _WEEKDAY.items() if len(name) > 4}
_GROUPS = {
    r"daily|every ?day|all week|(?:7|seven) days(?: a week)?|taglich|tgl": range(7),
    r"weekdays?": range(5),
    r"weekends?": (5, 6),
    r"mwf": (0, 2, 4),
    r"ph|(?:public |bank )?holidays?|feiertags?": (HOLIDAY,),
}
_FEASTS = {
    r"christmas eve": "Dec 24",
    r"christmas(?: day)?": "Dec 25",
    r"boxing day": "Dec 26",
    r"new year'?s eve": "Dec 31",
    r"new year(?:'?s)?(?: day)?": "Jan 01",
    r"good friday": "easter -2 days",
    r"easter monday": "easter +1 day",
    r"easter(?: sunday)?": "easter",
}
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_TO = r"\s*(?:-|~|to\b|through\b|thru\b|until\b|till?\b|bis\b)\s*"
_DAY = rf"(?:{'|'.join(sorted(_WEEKDAY, key=len, reverse=True))})(?![a-z])"
_NTH = r"\d\d?(?:st|nd|rd|th)?\b"
_DATE = (
    rf"(?:{_NTH} {_MONTH}|{_MONTH}(?: {_NTH}(?![:.]\d|\s*[ap]\.?m\b|{_TO}\d+(?!\w* {_MONTH})))?)"
)
SUN = "sunrise|sunset|dawn|dusk"
_MOMENT = rf"(?:{SUN}|{TIME_PATTERN})"
_ALL_DAY = r"24/7|24 ?h(?:ours|rs)?\b(?: a day)?|always(?: open)?|all day\b"
_FOR_NOW = r" until further notice| for (?:renovation|restoration|refurbishment|repair|work)s?"
_LAST_ENTRY = rf"last (?:entry|admission|entrance):? (?:at )?{TIME_PATTERN}"
LAST_ENTRY = re.compile(rf"\(\s*{_LAST_ENTRY}\s*\)|[,;]\s*{_LAST_ENTRY}", re.I)
_TOKEN = (  # compiled when it is needed, as that takes longer than a repeated plan
    rf"(?P<stretch>(?<=closed ){_MONTH} {_NTH}-{_NTH}(?![:.]\d)|{_NTH}-{_NTH} {_MONTH}(?!{_TO}))|"
    rf"(?P<until>(?:until|till?|to) {TIME_PATTERN})|"
    rf"(?P<feast>(?:{'|'.join(_FEASTS)})\b)"
    rf"|(?P<dates>{_DATE}(?:{_TO}{_DATE})?)"
    rf"|(?P<listed>(?:{_NTH}\s*(?:,|&|and)\s*)+{_NTH} {_MONTH})"
    rf"|(?P<times>{_ALL_DAY}|{_MOMENT}{_TO}{_MOMENT}(?!\d|\s*{_MONTH}(?!{_TO})))"
    rf"|(?P<group>(?:{'|'.join(_GROUPS)})\b)"
    rf"|(?P<days>{_DAY}(?:\.?{_TO}{_DAY})?(?:\.(?=\s*[\d,&:]))?)"
    rf"|(?P<C>(?:(?:permanently |temporarily )?closed(?: all day|{_FOR_NOW})?|off|shut|not open"
    r"|lunch break|geschlossen|ruhetag|ferme|cerrado|chiuso|fechado)\b)"
    r"|(?P<X>(?:except|excluding|but not|not|ausser|sauf)\b)"
    r"|(?P<O>(?:open|geoffnet)\b)"
    r"|(?P<comma>,)|(?P<also>[&/+]|(?:and|und)\b)|(?P<stop>[;|.()])"
    r"|[\s:]|(?<=[a-z] )-(?= (?:closed|open|\d))"
    r"|(?:on|from|in|every|only|otherwise|le|for lunch|uhr|von|all year|year.round)\b"
)
_MARKS = {"comma": ",", "also": "&", "stop": ";"}


def tokens(text: str) -> list[Token]:
    """Every word of the text, as tokens."""
    plain = unicodedata.normalize("NFKD", text.casefold().replace("\u2019", "'"))
    plain = re.sub(r"[\u2010-\u2015\u2212]", "-", re.sub(r"[\u0300-\u036f]", "", plain))
    plain = re.sub(r"(12 ?)?\bnoon\b|midday", "12pm", re.sub(r"\s+", " ", plain.replace("\n", ";")))
    plain = re.sub(r"(12 ?)?midnight", "12am", plain)
    plain = re.sub(rf"\bmar(?=\.?{_TO}{_DAY})", "tue", plain)  # mar-dom is no March
    found: list[Token] = []
    position = 0
    while position < len(plain):
        match = re.compile(_TOKEN).match(plain, position)
        if not match:
            raise ValueError(f"can't read {plain[position:]!r}")
        position = match.end()
        if not (kind := match.lastgroup):
            continue
        token = _token(kind, match[0], found)
        if token.kind in ",&;" and (not found or found[-1].kind in ",&;"):
            found[-1:] = [max(found[-1], token, key=lambda t: "&,;".index(t.kind))] if found else []
        else:
            found.append(token)
    return found[:-1] if found and found[-1].kind in ",;" else found


@lru_cache(4096)
def named_days(text: str) -> frozenset[int] | None:
    """The days of a text that names days of the week and nothing else, as positions in DAYS."""
    try:
        words = [word for word in tokens(text) if word.kind not in ",&;"]
    except ValueError:
        return None
    only_days = words and all(word.kind == "D" for word in words)
    return frozenset().union(*(word.days for word in words)) if only_days else None


def _token(kind: str, word: str, before: list[Token]) -> Token:
    if kind == "feast":
        return Token("M", next(day for name, day in _FEASTS.items() if re.fullmatch(name, word)))
    if kind in ("dates", "listed"):
        return Token("M", _dates(word, listed=kind == "listed"))
    if kind == "stretch":  # Dec 24-26
        stretch = _dates(word, listed=True).replace(",", "-")
        if not before or before[-1].kind != "C":
            raise ValueError(f"{word!r} may be days or hours")
        return Token("M", stretch)
    if kind == "until":  # 10-18, Thu until 21
        usual = next((token for token in before if token.kind == "T"), None)
        if not usual or before[-1].kind != "D" or "C" in [token.kind for token in before[-2:]]:
            raise ValueError(f"{word!r} has no start")
        return _times(f"{_hh_mm(usual.span[0])}-{word.partition(' ')[2].strip()}", 0)
    if kind == "group":
        days = next(days for name, days in _GROUPS.items() if re.fullmatch(name, word))
        return Token("D", days=frozenset(days))
    if kind == "days":
        ends = [_WEEKDAY[name.strip(". ")] for name in re.split(rf"(?<=\w)\b\.?{_TO}", word)]
        length = (ends[-1] - ends[0]) % 7 + 1
        return Token("D", days=frozenset((ends[0] + step) % 7 for step in range(length)))
    if kind == "times":
        last = next((token for token in reversed(before) if token.kind not in ",&"), None)
        return _times(word.strip(), last.span[1] if last and last.kind == "T" else 0)
    return Token(_MARKS.get(kind, kind))


def _dates(word: str, listed: bool) -> str:
    if listed:  # 24, 25 & 31 December
        month = re.findall(_MONTH, word)[0][:3].title()
        return ",".join(f"{month} {int(day):02d}" for day in re.findall(r"\d+", word))
    return "-".join(
        " ".join([re.findall(_MONTH, end)[0][:3].title(), *re.findall(r"\d+", end)])
        for end in re.split(_TO, word)
    )


def _times(word: str, earlier_close: int) -> Token:
    if re.fullmatch(_ALL_DAY, word):
        return Token("T", "00:00-24:00")
    first, last = re.split(_TO, word)
    if re.search(SUN, word):
        ends = [end if re.fullmatch(SUN, end) else parse_time(end) for end in (first, last)]
        if isinstance(ends[1], int) and ends[1] < HALF_DAY and not re.match("0|.*m", last):
            raise ValueError(f"{word!r} may end in the morning or the evening")
        return Token("T", "-".join(end if isinstance(end, str) else _hh_mm(end) for end in ends))
    opens, closes = parse_time(first), parse_time(last)
    if "p" in last and "m" not in first and opens + HALF_DAY < closes:
        opens += HALF_DAY  # 1-5pm
    if closes <= opens:
        # 9-5 is an office day; 18:00-02:00 and 10:00-01:00 run past midnight.
        twelve_hour = opens < HALF_DAY + 60 and "m" not in last and not last.startswith("0")
        closes += HALF_DAY if twelve_hour and closes + HALF_DAY > opens else DAY_MINUTES
    # 9-12, 2-5 and a bare 1-5 are afternoons; 02:00 and 2am are not.
    if not re.match(r"0|.*m", word) and opens < max(DAWN, earlier_close) and closes <= HALF_DAY:
        opens, closes = opens + HALF_DAY, closes + HALF_DAY
    return Token("T", f"{_hh_mm(opens)}-{_hh_mm(closes)}", span=(opens, closes))


def _hh_mm(minutes: int) -> str:
    return "{:02d}:{:02d}".format(*divmod(minutes, 60))
