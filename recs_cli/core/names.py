"""Finding what a user means by a name, whatever its case, accents or typos."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from recs_cli.core.errors import UsageError
from recs_cli.core.text import fold

_TYPO = 80  # least similarity, of 100, at which a name is taken for a misspelling of another
_CLEAR_LEAD = 5  # a second candidate within this much of the best makes the name ambiguous
_WORTH_SHOWING = 60
_MOST_LISTED = 6


@dataclass(frozen=True)
class Names:
    """Folded spellings, and the position of the thing that each names. A thing may have several."""

    spellings: Sequence[str]
    owners: Sequence[int]

    def search(self, typed: str, limit: int | None = None) -> list[int]:
        """Things whose name fits, best first: exact, then containing the words, then alike."""
        wanted, spellings = fold(typed), list(self.spellings)
        if not wanted:
            return []
        alike = [row for row, _ in _alike(wanted, spellings, _WORTH_SHOWING)]
        rows = [*_containing(wanted, spellings), *_containing(wanted, spellings, ""), *alike]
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

    def candidates(self, typed: str) -> list[int]:
        """The things that `typed` can fairly mean: exactly, else by its words, else as a typo."""
        wanted, spellings = fold(typed), list(self.spellings)
        if not wanted:
            return []
        rows = _containing(wanted, spellings)
        rows = [row for row in rows if spellings[row] == wanted] or rows
        if not rows:
            # "Toy Story 3" is one letter from "Toy Story 2", and another thing.
            numbers = _numbers(wanted)
            alike = [
                p for p in _alike(wanted, spellings, _TYPO) if _numbers(spellings[p[0]]) == numbers
            ]
            rows = [row for row, score in alike if score > alike[0][1] - _CLEAR_LEAD]
        return self._things(rows)

    def _things(self, rows: list[int]) -> list[int]:
        return list(dict.fromkeys(int(self.owners[row]) for row in rows))


def ambiguous_name(
    typed: str, what: str, found: Sequence[int], label: Callable[[int], str], hint: str = ""
) -> UsageError:
    """The error for a name that fits several things. It lists the first few, then the hint."""
    more = f" and {len(found) - _MOST_LISTED} more" if len(found) > _MOST_LISTED else ""
    listed = "; ".join(map(label, found[:_MOST_LISTED])) + more
    return UsageError(f"'{typed}' fits more than one {what}: {listed}. {hint}".strip())


def _containing(wanted: str, spellings: list[str], end: str = " ") -> list[int]:
    """Rows that hold `wanted` as whole words (or, with no `end`, their start), shortest first."""
    needle = f" {wanted}{end}"
    rows = [row for row, name in enumerate(spellings) if wanted in name and needle in f" {name} "]
    return sorted(rows, key=lambda row: len(spellings[row]))


def _alike(wanted: str, spellings: list[str], least: int) -> list[tuple[int, float]]:
    from rapidfuzz import fuzz, process

    found = process.extract(wanted, spellings, scorer=fuzz.ratio, score_cutoff=least, limit=50)
    return [(row, score) for _, score, row in found]


def _numbers(name: str) -> list[str]:
    return [word for word in name.split() if word.isdigit() or not word.strip("ivx")]
