"""Small operations on users' text: decoding, comparing, ordering and showing it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

_DIGITS = re.compile(r"[0-9]+")
_LEADING_ZERO = re.compile(" 0[0-9]")
_ACCENTS = re.compile("[\u0300-\u036f'’`ʼʻ]")
_SEPARATORS = re.compile(r"[\W_]+")
# Letters that Unicode does not split into a base letter and an accent.
_PLAIN = str.maketrans(
    {
        "ø": "o",
        "ł": "l",
        "đ": "d",
        "ð": "d",
        "ı": "i",
        "þ": "th",
        "æ": "ae",
        "œ": "oe",
        "&": " and ",
    }
)
_ASCII_FOLDED = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256)).lower()
# What a spreadsheet's row of sums is called, once folded.
TOTALS = re.compile(
    r"((grand |sub ?)?totals?|sum|average|mean|summe|gesamt|durchschnitt|moyenne|promedio)"
    r"( (costs?|budget|price|per day))*"
)
# A plural's stem, and what the singular adds to it. The first that fits decides.
_PLURALS = [
    ("(series|species|christmas|news)", ""),
    ("(movie|cookie|brasserie|patisserie|prairie|zombie|selfie|foodie|hippie)s", ""),
    ("(dj|tv|ski|safari|taxi|deli|niche|avalanche)s", ""),
    (r"(\w\w+)ies", "y"),
    (r"(\w*(?:ch|sh|ss|x)|bus|campus|circus|volcano|casino|hero|grotto|fresco|mango)es", ""),
    (r"(\w\w+[^siu])s", ""),
]
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def guess_encoding(data: bytes) -> str:
    import chardet

    return chardet.detect(data, max_bytes=len(data) + 1, compat_names=False)["encoding"] or "utf-8"


def fold(text: str) -> str:
    """Text without case, accents or punctuation, as words apart by one space."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)
        text = _SEPARATORS.sub(" ", text)
    plain = text.encode().replace(b"&", b" and ").translate(_ASCII_FOLDED, b"'`")
    return " ".join(plain.decode().split())


def fold_all(texts: list[str]) -> list[str]:
    """`fold` of each. Names and addresses share most of their words, and each is folded once."""
    folded = cache(fold)
    return [" ".join(filter(None, map(folded, text.split(" ")))) for text in texts]


def singular(text: str) -> str:
    """Folded text with each English plural made singular: `Ancient_Ruins` is `ancient ruin`."""
    return " ".join(map(_singular_word, fold(text).split()))


def _singular_word(word: str) -> str:
    for plural, ending in _PLURALS:
        if found := re.fullmatch(plural, word):
            return found[1] + ending
    return word


def natural_key(text: str) -> str:
    """Sort key that puts `2` before `10`, the same in every locale."""
    return f"{_DIGITS.sub(_by_size, text)}\0{text}"


def _by_size(number: re.Match[str]) -> str:
    digits = number[0].lstrip("0")
    return f"\1{chr(min(len(digits), 50_000) + 1)}{digits}"


def natural_sorted(texts: Iterable[str]) -> list[str]:
    """Sorted by `natural_key`, which plain numbers and plain words can do without."""
    ordered = sorted(texts)
    joined = "".join(ordered)
    if joined.isascii() and joined.isdigit() and not _LEADING_ZERO.search(" ".join(["", *ordered])):
        ordered.sort(key=len)
    elif _DIGITS.search(joined):
        ordered.sort(key=natural_key)
    return ordered


def printable(text: str) -> str:
    """Text that is safe on one line of a terminal: no control codes, no undecodable bytes."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(" ", _COLOUR_CODES.sub("", text)).encode(errors="replace").decode()


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def duration(minutes: float) -> str:
    """`15 h 55 min`, `2 h` or `40 min`."""
    hours, rest = divmod(round(minutes), 60)
    if not hours:
        return f"{rest} min"
    return f"{hours} h {rest} min" if rest else f"{hours} h"


def first_few(names: list[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
