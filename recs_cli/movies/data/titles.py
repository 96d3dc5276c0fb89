"""Film titles as catalogues and people write them."""

import re

from recs_cli.core.text import fold

# No pattern starts with a run of spaces or of any text: it would be tried anew at each of them.
_YEAR = re.compile(
    r"[(\[]\s*+(1[89]\d\d|2[01]\d\d)\s*+(?:[-–]\s*+\d{0,4}\s*+)?[)\]]\s*+(?:\(V\)\s*+)?$"
)
_BRACKETED = re.compile(r"(?<!\s)\s++\(([^()]++)\)")
_ALIAS = re.compile(r"^a\.?k\.?a\.?\s+", re.IGNORECASE)
_ARTICLES = "the|a|an|le|la|les|l'|il|el|los|las|der|die|das|det|den|un|une|o|os|i"
_MOVED_ARTICLE = re.compile(rf"^(.+),\s*+({_ARTICLES})(?=$|:)", re.IGNORECASE)
_PARTS = re.compile(r":\s|\s[-–—]\s|,? or\b[:,]?")
_SPELLED = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ROMAN = "ii iii iv v vi vii viii ix x xi xii xiii"
_ORDINALS = (
    "first 1st,second 2nd,third 3rd,fourth 4th,fifth 5th,sixth 6th,seventh 7th,eighth 8th,"
    "ninth 9th,tenth 10th,eleventh 11th,twelfth 12th,thirteenth 13th"
)
_SHORT_FORMS = {
    **{word: str(number) for number, word in enumerate(_SPELLED.split(), 1)},
    **{word: f"{number}0" for number, word in enumerate(_TENS.split(), 2)},
    **{word: str(number) for number, word in enumerate(_ROMAN.split(), 2)},
    **dict(pair.split() for pair in _ORDINALS.split(",")),
    **{"volume": "vol", "pt": "part", "versus": "vs", "doctor": "dr", "mister": "mr"},
    **{"drive": "dr", "saint": "st", "street": "st", "boulevard": "blvd"},
}
_COMPOUND = re.compile(r"\b([2-9])0 ([1-9])\b")  # twenty one
_FIRST_PART = re.compile(r"\b(part|vol|episode|chapter) i\b")
ENGLISH_ARTICLES = ("the", "a", "an")


def split_year(title: str) -> tuple[str, int]:
    """`Heat (1995)` as ("Heat", 1995). The year is 0 when the title has none."""
    found = _YEAR.search(title)
    if found and found.start():
        return title[: found.start()].strip(), int(found[1])
    return title.strip(), 0


def spoken(title: str) -> str:
    """The name as it is said: `Birds, The (1963)` is `The Birds`."""
    return _article_first(_BRACKETED.sub("", split_year(title)[0]))


def plain(name: str) -> str:
    """A name without case, accents or punctuation, and with its article in front."""
    return fold(_article_first(name.strip()))


def key(name: str) -> str:
    """What is left of a plain name when a leading article and a number's spelling don't count."""
    words = [_SHORT_FORMS.get(word, word) for word in plain(name).split()]
    if len(words) > 1 and words[0] in ENGLISH_ARTICLES:
        del words[0]
    return _FIRST_PART.sub(r"\1 1", _COMPOUND.sub(r"\1\2", " ".join(words)))


def names(title: str) -> list[str]:
    """A catalogue's title without its year, then the other names that it gives in brackets."""
    name = split_year(title)[0]
    others = [_ALIAS.sub("", other) for other in _BRACKETED.findall(name)]
    return [_BRACKETED.sub("", name), *others, name] if others else [name]


def keys(title: str) -> list[str]:
    """The keys of all the names of a catalogue's title."""
    return [found for found in dict.fromkeys(map(key, names(title))) if found]


def part_keys(title: str) -> list[str]:
    """The keys of the pieces of a long title, such as `Star Wars: Episode IV - A New Hope`."""
    parts = _PARTS.split(spoken(title))
    return [key(part) for part in parts] if len(parts) > 1 else []


def _article_first(name: str) -> str:
    found = _MOVED_ARTICLE.match(name)
    if not found:
        return name
    space = "" if found[2].endswith("'") else " "
    return f"{found[2]}{space}{found[1]}{name[found.end() :]}"
