"""Cuts a place's text into the passages that the text encoder reads."""

import re
from itertools import islice

_FEWEST_WORDS = 12  # a shorter line of a long text is a heading or a caption
_MOST_WORDS = 160  # the encoder reads little more than this at once
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z]\.)\s+")


def passages(text: str, most: int) -> list[str]:
    """The first `most` paragraphs. A short text is one passage, and a long paragraph is several."""
    words = text.split(maxsplit=_MOST_WORDS)
    if len(words) <= _MOST_WORDS:
        return [" ".join(words)] if words else []
    lines = [line for line in map(str.split, text.splitlines()) if len(line) >= _FEWEST_WORDS]
    pieces = (
        " ".join(line[start : start + _MOST_WORDS])
        for line in lines or [text.split()]
        for start in range(0, len(line) - _FEWEST_WORDS + 1, _MOST_WORDS)
    )
    return list(islice(pieces, most))


def sentences(text: str) -> list[str]:
    """The sentences of a text. "St. Peter" and "J. S. Bach" stay whole."""
    return [
        part for line in text.splitlines() for part in _SENTENCE_END.split(line.strip()) if part
    ]
