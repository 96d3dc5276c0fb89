"""Finding what a user means by a name, whatever its case, accents or typos."""

from collections.abc import Callable, Sequence
from itertools import islice

from msgspec import Struct

from recs_cli.core.errors import UsageError
from recs_cli.core.text import fold

_CUTOFF = 60  # the least similarity, of 100, of a name that is suggested
# The least letters of a word in which each kind of typo is forgiven. In shorter words it too often
# makes another real name: Parma and Palma, Iceland and Ireland, Tenet and Tent.
_SWAPPED_FROM, _DROPPED_FROM, _WRONG_FROM = 5, 6, 9
_MOST_TYPOS = 2
_ENOUGH_CONTEXT = 12  # letters of other words that agree, beside which any typo is forgiven
_MOST_LISTED = 6


class Names(Struct, frozen=True):
    """Folded spellings, and the position of the thing that each names. A thing may have several."""

    spellings: Sequence[str]
    owners: Sequence[int]

    def search(self, typed: str, limit: int | None = None) -> list[int]:
        """Things whose name fits, best first: exact, then containing the words, then alike."""
        wanted, spellings = fold(typed), list(self.spellings)
        if not wanted:
            return []
        rows = [
            *_containing(wanted, spellings),
            *_containing(wanted, spellings, whole_words=False),
            *_alike(wanted, spellings),
        ]
        return list(islice(self._things(rows), limit))

    def resolve(self, typed: str, what: str, label: Callable[[int], str], hint: str = "") -> int:
        """The one thing that `typed` names. Raises UsageError, with the closest, if none or many.

        `label` spells a thing for the message, and `hint` ends it.
        """
        found = self.candidates(typed)
        if len(found) == 1:
            return found[0]
        if found:
            raise ambiguous_name(typed, what, found, label, hint)
        close = "; ".join(map(label, self.search(typed, 3)))
        closest = f" Closest: {close}." if close else ""
        raise UsageError(f"No {what} is called '{typed}'.{closest} {hint}".strip())

    def candidates(self, typed: str, lenient: bool = False) -> list[int]:
        """The things that `typed` can fairly mean: exactly, else by its words, else as a typo.

        With `lenient`, a typo is forgiven in short words too: for a caller that has other
        evidence, such as the country.
        """
        wanted, spellings = fold(typed), list(self.spellings)
        if not wanted:
            return []
        rows = _containing(wanted, spellings)
        rows = [row for row in rows if spellings[row] == wanted] or rows
        if not rows:
            alike = _alike(wanted, spellings)
            rows = [row for row in alike if is_misspelling(wanted, spellings[row], lenient)]
        return self._things(rows)

    def _things(self, rows: list[int]) -> list[int]:
        return list(dict.fromkeys(int(self.owners[row]) for row in rows))


def is_misspelling(typed: str, name: str, lenient: bool = False) -> bool:
    """Whether folded text is this name with a typo or two, and hardly another name.

    Numbers must agree: "Toy Story 3" is one letter from "Toy Story 2", and another thing.
    """
    if typed.replace(" ", "") == name.replace(" ", ""):
        return True
    typed_words, words = typed.split(), name.split()
    if len(typed_words) != len(words):
        return False
    differing = [pair for pair in zip(typed_words, words, strict=True) if pair[0] != pair[1]]
    context = sum(map(len, words)) - sum(len(word) for _, word in differing)
    lenient = lenient or context >= _ENOUGH_CONTEXT
    return len(differing) <= _MOST_TYPOS and all(_is_typo(*pair, lenient) for pair in differing)


def loose_match_note(typed: str, name: str) -> str:
    """The note that every report carries when a name was not matched exactly."""
    return f"Took '{typed}' to mean {name}."


def ambiguous_name(
    typed: str, what: str, found: Sequence[int], label: Callable[[int], str], hint: str = ""
) -> UsageError:
    """The error for a name that fits several things. It lists the first few, then the hint."""
    more = f" and {len(found) - _MOST_LISTED} more" if len(found) > _MOST_LISTED else ""
    listed = "; ".join(map(label, found[:_MOST_LISTED])) + more
    return UsageError(f"'{typed}' fits more than one {what}: {listed}. {hint}".strip())


def _containing(wanted: str, spellings: list[str], whole_words: bool = True) -> list[int]:
    """Rows that hold `wanted` as whole words (or else as their start), shortest first."""
    needle = f" {wanted} " if whole_words else f" {wanted}"
    rows = [row for row, name in enumerate(spellings) if wanted in name and needle in f" {name} "]
    return sorted(rows, key=lambda row: len(spellings[row]))


def _alike(wanted: str, spellings: list[str]) -> list[int]:
    """Rows that are spelled like `wanted`, the closest first."""
    from rapidfuzz import fuzz, process

    found = process.extract(wanted, spellings, scorer=fuzz.ratio, score_cutoff=_CUTOFF, limit=50)
    return [row for _, _, row in found]


def _is_word(text: str) -> bool:
    """Letters that are no Roman numeral."""
    return text.isalpha() and bool(text.strip("ivx"))


def _is_typo(typed: str, word: str, lenient: bool) -> bool:
    """Whether one word is the other with two letters swapped, or one added, dropped or wrong."""
    from rapidfuzz.distance import OSA

    short, long = sorted((typed, word), key=len)
    if OSA.distance(typed, word) != 1 or not all(map(_is_word, (typed, word))):
        return False
    if lenient:
        return True
    if sorted(short) == sorted(long):
        return len(long) >= _SWAPPED_FROM
    if len(short) == len(long):
        return len(long) >= _WRONG_FROM and short[0] == long[0]
    # A letter at either end makes another word (Alien, Aliens), unless it is only doubled.
    at_an_end = (long[:-1] == short and long[-1] != long[-2]) or long[0] != short[0]
    return len(long) >= _DROPPED_FROM and not at_an_end
