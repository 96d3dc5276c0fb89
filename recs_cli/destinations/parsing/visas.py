"""Visa rules as tables write them: in words, as days, or as yes and no."""

import re

from recs_cli.core.text import fold
from recs_cli.destinations.data.visas import Visa

# The first that fits decides, so "no visa required" is met before "required".
_WORDS = {
    Visa.NO_ADMISSION: r"no (admission|entry)|refused|banned",
    Visa.OWN_COUNTRY: r"own country|domestic|citizen",
    Visa.E_VISA: r"\be ?visa|online",
    Visa.ETA: r"\b(eta|esta|evisitor)\b|travel authori[sz]ation",
    Visa.ON_ARRIVAL: r"^(?!no ).*(on arrival|\bvoa\b)",
    Visa.VISA_FREE: r"(?<!not )visa free|^free$|exempt|not (required|needed)"
    r"|^no visa( required| needed)?$",
    Visa.REQUIRED: r"required|needed",
}
_OPPOSITE = {Visa.REQUIRED: Visa.VISA_FREE, Visa.VISA_FREE: Visa.REQUIRED}
_YES = ("yes", "y", "ja", "oui", "si", "true", "1", "1 0")
_NO = ("no", "n", "nein", "non", "false", "0", "0 0")


def parse_visa(text: str, header: str = "") -> Visa:
    """A rule in words, as visa-free days, or as a yes or no to the (folded) header."""
    words = fold(text)
    if text == "-1":
        return Visa.OWN_COUNTRY
    if words in _YES + _NO:
        # Under "Visa free" or "Visa on arrival", yes means that rule, and no names none.
        asked = _named_in(header) or Visa.REQUIRED
        if words in _YES:
            return asked
        return _OPPOSITE.get(asked, Visa.UNKNOWN)
    if words.isdigit() and re.search("free|requirement", header):
        return Visa.VISA_FREE  # for so many days. Under another header it may be a fee
    return _named_in(words)


def _named_in(words: str) -> Visa:
    named = (visa for visa, pattern in _WORDS.items() if re.search(pattern, words))
    return next(named, Visa.UNKNOWN)
