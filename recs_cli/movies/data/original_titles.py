"""Guesses a film's language from the letters of its original title, where no column gives it."""

import re
from collections.abc import Sequence

FOREIGN = "foreign"  # in any language but English

_BRACKETED = re.compile(r"\s\((?!a\.?k\.?a|\d{4}|v\))([^()]+)\)")
_ENGLISH = re.compile(r"\b(the|of|and|with|from)\b|\w's\b")
_WORD = re.compile(r"[^\W\d]+")
_ROMAJI = re.compile(
    r"(?:(?:[kgnhbpmr]y|ss?h|t?ch|t?ts|kk|ss|tt|pp|[kgszjtdnhfbpmrwy])?[aiueoâîûêôōū]|n)++"
)
_MOSTLY = 0.7  # of a Japanese title's letters are in words of Japanese syllables
# Short words and spellings that are common in one language's titles and rare in the others'.
_CUES = {
    "Japanese": r"\b(no|ni|wo|wa|ga)\b|[âîôûōū]|tsu|sh[aiou]|[kr]y[ou]|k[aeiou]|[wy][ao]"
    r"|\w[srtmz]u\b",
    "French": r"\b(les?|du|des|et|une|aux?|dans|sur|pour|est|à|l|d)\b|[èêçœ]|é(e|s?\b)"
    r"|eu[rx]|oi[rs]|eau|ou[rs]\b|que\b|ette|ais|ien\b|lle\b",
    "Spanish": r"\b(el|los|las|y)\b|ñ|ón\b|ía|[ao]s\b|ue[rnvl]",
    "Italian": r"\b(il|di|dell[aeo]|dei|che|per|nel|è)\b|zz|cc[hi]|gli|gi[ao]|(tt|ll|nn|ss)[aio]\b",
    "German": r"\b(der|die|das|und|eine?|im|vo[mn]|zu[mr]?|mit)\b|[üß]|sch|cht",
    "Scandinavian": r"[åøæ]|\b(som|och|og|det|ett|med|av)\b|(er|ar)n[ae]\b",
    "Russian": r"(iy|yy|aya|oy|ov|ykh)\b|shch|\b(v|vo[sz]\w+)\b|[aeiou]zh",
    "Korean": r"[yjsgbhr]eo|eu[nlm]|\Bui\b|[hgjts]ae|hw[ao]",
    "Chinese": r"\b(zh|x|q(?!u))[aeiou]+(ng?)?\b"
    r"|\b([cs]h|[bcdfghjlmstwy])[iu]?([aeiou]ng|aa\w|ao|ia?n|ua?n|ui|iu|oo)\b",
}


def origins(title: str, stated: Sequence[str] = ()) -> list[str]:
    """`foreign`, and the language if its letters tell, for a title such as `Hunt, The (Jagten)`.

    A language that is `stated` for the film needs no guess, and links it to the guessed ones.
    """
    if stated:
        return [FOREIGN, stated[0].title()] if stated[0].title() in _CUES else []
    title = title.lower()
    names = [name for name in _BRACKETED.findall(title) if not _ENGLISH.search(name)]
    if not names:
        return []
    if language := _language(names[-1]):
        return [FOREIGN, language]
    # A name that repeats a word of the title is English too: `Highlander: Endgame (Highlander IV)`.
    repeated = set(_WORD.findall(names[-1])) & set(_WORD.findall(title.partition("(")[0]))
    return [] if repeated else [FOREIGN]


def _language(name: str) -> str | None:
    """The language with the most cues, if there is just one."""
    cues = {language: len(re.findall(cue, name)) for language, cue in _CUES.items()}
    words = _WORD.findall(name)
    japanese = sum(map(len, filter(_ROMAJI.fullmatch, words))) >= _MOSTLY * sum(map(len, words))
    cues["Japanese"] *= japanese
    first, second = sorted(cues, key=cues.__getitem__, reverse=True)[:2]
    return first if cues[first] > cues[second] else None
