"""Errors that users can act on. Each carries the exit status that the command line gives it."""

from collections.abc import Iterable


class RecsError(Exception):
    """Says what is wrong, where, and how to fix it, in a line or two."""

    status = 1


class DataError(RecsError):
    """A file or download is bad, missing or past a limit."""


class UsageError(RecsError):
    """What was typed is wrong: an option, a parameter, an id or a name."""

    status = 2


class ConsentNeeded(UsageError):
    """A download is too large to begin unasked. `offer` says what it is."""

    def __init__(self, offer: str) -> None:
        super().__init__(offer)
        self.offer = offer

    def __str__(self) -> str:
        return f"{self.offer} Give --yes to download it."


def missing_extra(feature: str, extra: str) -> RecsError:
    return RecsError(
        f"{feature} needs the '{extra}' extra. In the project's folder, run: "
        f'pip install ".[{extra}]"'
    )


def unknown_choice(what: str, typed: str, choices: Iterable[str]) -> UsageError:
    """The error for a word outside a fixed list, with the nearest word or else the list."""
    from difflib import get_close_matches

    known = list(choices)
    close = get_close_matches(typed.lower(), known, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    return UsageError(f"Unknown {what} '{typed}'.{hint} Choose from: {', '.join(known)}.")
