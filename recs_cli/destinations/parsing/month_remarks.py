"""Accounts for every word of a cell of best months, and finds the months that it speaks against.

The cell becomes a string of one letter a piece, on which patterns say what a remark refers to:

    m   a month, a season or a range of them     G   a good or neutral remark: "best for skiing"
    ,   a comma or slash                         B   bad conditions: "monsoon", "too hot"
    &   "and", "or"                              X   advice against: "avoid", "not recommended"
    ;   the end of a sentence                    E   an exception, before its months: "except"
    :   a colon or dash beside a remark          A   "avoid the rains", before months or after
    ( ) brackets                                 N   the lack of something bad: "fewer crowds"
    !   "but"                                    H   a caveat: "may be wet"
"""

import re
from typing import NamedTuple

from recs_cli.destinations.data.themes import activities_in, themes_of
from recs_cli.destinations.parsing.month_words import RANGE, TERM, WORD_KINDS, YEAR_ROUND

_PIECE = re.compile(
    rf"(?P<h>\b(?:may|can|might)(?= (?:be|get|have|vary|rain|not|see|bring|feel|snow)\b))"
    r"|(?P<f>\bto (?:visit|go|travel|see|come)\b)"
    rf"|(?P<m>{YEAR_ROUND.pattern}|{TERM.pattern})(?:\.(?= ?(?:{RANGE.pattern}|[\d,])))?"
    rf"|(?P<range>{RANGE.pattern})|(?P<d>\d+(?:st|nd|rd|th|er)?\.?)"
    r"|\bmid?-|[^\W\d_]+|[^\s'’\"]|\n"
)
_MARKS = {",": ",", "/": ",", "&": "&", "+": "&", ":": ":", "=": ":"}
_MARKS |= dict.fromkeys(";.|!\n", ";") | dict.fromkeys("([{", "(") | dict.fromkeys(")]}", ")")
_OPEN_ENDS = ("to", "until", "till", "til", "through", "thru", "bis", "hasta", "até")
# What a run of words says, by their kinds in `WORD_KINDS`. The first that fits decides.
_REMARKS = [
    (re.compile(pattern), kind)
    for pattern, kind in (
        ("[gt]+", "G"),
        ("c?b+", "B"),
        ("b*hb+", "H"),
        ("g?eb*", "E"),
        ("b*g?(x|ng*)(c?b+)?(?<!nb)(?<!xb)(?<!bb)|b*g?(x|ng+)cb+", "X"),
        ("g?xb+", "A"),
        ("[gt]*[nl]b+[gt]*", "N"),
    )
]
_LIST = r"m(?:[,&]+m|\(m(?:[,&]+m)*\))*"
_BEFORE = re.compile(
    rf"(?:[XE]|(?<!m)[BAH]):?(?P<months>{_LIST}|\({_LIST}\))(?::?B(?![:(]*m)|\(B\))?+"
    r"(?![:(]?[A-Z](?![:(]*m)|[GBHAN])"
)
_AFTER = re.compile(rf"(?P<months>{_LIST})(?::?[BXH](?![:(]*m)|\([BXH](?:[,:][BX])?\))")
_HARMLESS = re.compile(r"(?<=m)(?::?[AN](?![:(]*m)|\((?:G[,&])?[AN](?:[,&]G)?\))")
_BARE_BUT = re.compile(rf"!{_LIST}+(?![:(]?[A-Z])")  # "Mar-Oct but July" may add it or take it
_LONE_CAVEAT = re.compile(r"G?:?m\(H\);?")


class Remarks(NamedTuple):
    """A cell, parted into what it recommends and what it speaks against."""

    good: str
    bad: list[list[str]]  # each list that it speaks against, item by item
    advises: bool  # whether it says to avoid them, rather than only what they are like


class _Piece(NamedTuple):
    kind: str
    start: int
    end: int


def read_remarks(text: str) -> Remarks | None:
    """None if a word is unknown, or if it is unclear which months a bad remark is about."""
    pieces = _pieces(text)
    shape = "".join(piece.kind for piece in pieces)
    if "?" in shape or _BARE_BUT.search(shape):
        return None
    if _LONE_CAVEAT.fullmatch(shape):
        return Remarks(text[: pieces[shape.index("H")].start], [], False)
    good, bad, advises = text, [], False
    for pattern in (_BEFORE, _AFTER):
        for found in pattern.finditer(shape):
            start, end = found.span()
            if shape[end : end + 2] in (",m", "&m") and shape[end - 1] == "m":
                return None  # "avoid Jul, Aug is best": the list has a remark at each end
            if pattern is _AFTER:
                if (
                    subject := _start_of_subject(text, pieces, shape, *found.span("months"))
                ) is None:
                    return None
                start = subject
            items = [p for p in pieces[start : found.end("months")] if p.kind == "m"]
            bad.append([text[item.start : item.end] for item in items])
            advises |= bool({"X", "E"} & set(found[0]))
            first, last = pieces[start].start, pieces[end - 1].end
            good = good[:first] + ";" * (last - first) + good[last:]
            shape = shape[:start] + ";" * (end - start) + shape[end:]
    if not YEAR_ROUND.search(good):  # "all year, avoid the rains" leaves months unnamed
        shape = _HARMLESS.sub("", shape)
    return None if re.search("[BXEANH]", shape) else Remarks(good, bad, advises)


def _start_of_subject(
    text: str, pieces: list[_Piece], shape: str, start: int, end: int
) -> int | None:
    """Where the months begin that a remark after `shape[start:end]` is about."""
    listed = re.sub(r"\(.*?\)", "", shape[start:end])
    if "," not in listed:
        return None if re.search("G[:(]?$", shape[:start]) else start
    # "Nov-Feb, Jun-Sep rainy" opens with the best months. "Jul, Aug too hot" may not.
    opens_with_range = start <= 2 and RANGE.search(text[pieces[start].start : pieces[start].end])
    return start + 2 if shape[start:end] == "m,m" and opens_with_range else None


def _pieces(text: str) -> list[_Piece]:
    """The cell's ranges, remarks and marks. What is not understood has the kind "?"."""
    words = [_Piece(_kind(found), *found.span()) for found in _PIECE.finditer(text)]
    words = _merged([word for word in words if word.kind != "f"], "d*m(?:,?d)*+", "m")
    words = _merged(words, "o?m(?:[-~]m)+", "m")
    words = _merged(words, "[o~]m|m[-~](?![a-z])|d", "?")  # "from May", "until June", "3 days"
    words = _merged([word for word in words if word.kind not in "o~"], "(?<=[a-ln-z])-(?=[a-ln-z])")
    words = _merged(words, "(?<=b)[,&](?=b)|(?<=[gt])&(?=[gtb])|(?<=b)&(?=[gt])")
    shape, pieces = "".join(word.kind for word in words), []
    for found in re.finditer("[a-ln-z]+|.", shape):
        kind = found[0].replace("-", ":")
        if kind.isalpha() and kind != "m":
            kind = next((name for pattern, name in _REMARKS if pattern.fullmatch(kind)), "?")
        pieces.append(_Piece(kind, words[found.start()].start, words[found.end() - 1].end))
    return pieces


def _kind(found: re.Match[str]) -> str:
    word = found[0]
    if named := next((kind for kind in "hfmd" if found[kind]), None):
        return named
    if found["range"]:
        return "~" if word in _OPEN_ENDS or word.startswith("jusqu") else "-"
    if known := _MARKS.get(word) or WORD_KINDS.get(word.removesuffix("-")):
        return known
    return "t" if themes_of(word) or activities_in(word) else "?"


def _merged(pieces: list[_Piece], pattern: str, kind: str = "") -> list[_Piece]:
    """Each run whose kinds fit the pattern becomes one piece of this kind or, with none, goes."""
    merged = list(pieces)
    for found in reversed(list(re.finditer(pattern, "".join(piece.kind for piece in pieces)))):
        start, end = found.span()
        merged[start:end] = [_Piece(kind, pieces[start].start, pieces[end - 1].end)] if kind else []
    return merged
