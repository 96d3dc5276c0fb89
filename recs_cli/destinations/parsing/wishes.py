"""Parts a wish in plain words into what is wanted and what is not.

A text encoder reads "no nightlife" much as it reads "nightlife", so negations never reach it.
"""

import re
from typing import NamedTuple

from recs_cli.core.errors import UsageError

_MOST_CHARACTERS = 1000
_NEGATION = re.compile(
    r"(?i)\b(?:(?P<wide>without|w/o|avoid(?:ing)?|except|excluding|away from"
    r"|(?<!not )(?<!too )far from"
    r"|free of|escape(?: from)?|neither|hates?|dislikes?|(?:don['’]?t|do not) (?:want|like))"
    r"|not(?! (?:only|just|far|too far|to be missed)\b)|no|non|never|nothing|(?:is|are)n['’]?t"
    r"|few(?:er)?(?<!a few)|less(?! (?:known|visited))|outside(?: of)?)\b[\s-]*"
)
# A negation ends with its clause. A list such as "clubs, bars or casinos" is one clause.
_END = r"[.;:!?()]|\b(?:but|with|where|for|that|which)\b|,(?![^,.;]*\b(?:or|nor)\b)"
_PLACE_OR_TIME = r"|(?<=\w) (?=(?:in|during|near|on) )"
_WIDE_END = re.compile(rf"(?i){_END}{_PLACE_OR_TIME}|\band (?=good|great|lots|plenty|an? |i )")
_NARROW_END = re.compile(rf"(?i){_END}{_PLACE_OR_TIME}|\band\b")
_PARTS = re.compile(r"(?i),|\b(?:or|nor|and|no|not|without)\b")
_LEAD_IN = re.compile(r"(?i)^(?:(?:too|so|very|much|many|any|the|an?|all|lots of|big)\s+)+")
_LOOSE_ENDS = re.compile(r"(?i)(?:[\s,;]|\b(?:but|and|with|to|that|is|are|i|we)\b)+$")


class Wish(NamedTuple):
    """What a traveller wants, and each thing that they do not."""

    wanted: str
    unwanted: list[str]


def check_wish(text: str) -> None:
    """Refuses a wish that has no letters, or is too long."""
    if not any(map(str.isalpha, text)) or len(text) > _MOST_CHARACTERS:
        most = f"{_MOST_CHARACTERS:,} characters"
        raise UsageError(f'--about takes a wish of up to {most}, such as "quiet island".')


def parse_wish(text: str) -> Wish:
    """ "beach without nightlife or crowds" wants "beach", and not "nightlife" nor "crowds"."""
    wanted, unwanted, rest = [], [], " ".join(text.split())
    while found := _NEGATION.search(rest):
        wanted.append(_LOOSE_ENDS.sub("", rest[: found.start()]))
        rest = rest[found.end() :]
        pattern = _WIDE_END if found["wide"] else _NARROW_END
        # "non" takes one word: "non-touristy village".
        end = (
            re.search(" ", rest) if found[0].lower().startswith("non") else pattern.search(rest, 1)
        )
        cut = end.start() if end else len(rest)
        unwanted += [_LEAD_IN.sub("", part.strip()) for part in _PARTS.split(rest[:cut])]
        rest = rest[cut:]
    kept = " ".join(" ".join([*wanted, rest]).split()).replace(" ,", ",").strip(" ,;")
    return Wish(kept, list(filter(None, unwanted)))
