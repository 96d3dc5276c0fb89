"""Film titles as catalogues and people write them."""

import re

from recs_cli.core.text import fold

_YEAR = re.compile(
    r"\s*[(\[]\s*(1[89]\d\d|2[01]\d\d)(?:\s*[-–]\s*\d{0,4})?\s*[)\]](?:\s*\(V\))?\s*$"
)
_BRACKETED = re.compile(r"\s+\(([^()]+)\)")
_ALIAS = re.compile(r"^a\.?k\.?a\.?\s+", re.IGNORECASE)
_ARTICLES = "the|a|an|le|la|les|l'|il|el|los|las|der|die|das|det|den|un|une|o|os|i"
_MOVED_ARTICLE = re.compile(rf"^(.+),\s*({_ARTICLES})(?=$|:)", re.IGNORECASE)
_PARTS = re.compile(r":\s|\s[-–]\s|,? or\b:?")
_ROMAN = {"ii": "2", "iii": "3", "iv": "4", "v": "5", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}


def split_year(title: str) -> tuple[str, int]:
    """`Heat (1995)` as ("Heat", 1995). The year is 0 when the title has none."""
    found = _YEAR.search(title)
    if found and found.start():
        return title[: found.start()].strip(), int(found[1])
    return title.strip(), 0


def spoken(title: str) -> str:
    """The name as it is said: `Birds, The (1963)` is `The Birds`."""
    return _article_first(_BRACKETED.sub("", split_year(title)[0]))


def key(name: str) -> str:
    """What is left of a name when case, accents, numerals and a leading article don't count."""
    words = [_ROMAN.get(word, word) for word in fold(_article_first(name.strip())).split()]
    if len(words) > 1 and words[0] in ("the", "a", "an"):
        del words[0]
    return " ".join(words)


def keys(title: str) -> list[str]:
    """The keys of a catalogue's title and of the other names that it gives in brackets."""
    name = split_year(title)[0]
    others = [_ALIAS.sub("", other) for other in _BRACKETED.findall(name)]
    names = [_BRACKETED.sub("", name), *others, name] if others else [name]
    return [found for found in dict.fromkeys(map(key, names)) if found]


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
