"""The parts of a wish that are conditions, not tastes: a month, an area, a category to shun."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.destinations.data.areas import Area, area_described, area_named
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.lookup import exact_matches, origin
from recs_cli.destinations.data.themes import own_labels, synonym_of, themes_of
from recs_cli.destinations.data.words import key_words
from recs_cli.destinations.parsing.month_words import RANGE, TERM
from recs_cli.destinations.parsing.months import parse_months
from recs_cli.destinations.parsing.wishes import Wish, check_wish, parse_wish
from recs_cli.destinations.queries.categories import activities_of
from recs_cli.destinations.queries.filters import FilterMasks
from recs_cli.destinations.settings import Settings

_MONTH = re.sub(r"\?P<\w+>", "?:", TERM.pattern)
_WHEN = re.compile(
    rf"(?i)\b(?:in|during) (?:the )?(?:early |mid-?|late )?"
    rf"({_MONTH}(?: ?(?:{RANGE.pattern}|or|and|,) ?{_MONTH})*)"
)
_NAME = r"[A-ZÀ-Þ][\w'’-]+(?: [A-ZÀ-Þ][\w'’-]+)*"
_NEAR = re.compile(rf"\b(?i:near|close to|not (?:too )?far from) ({_NAME})")
_LIKE = re.compile(
    r"(?i:\b(?:(?:places?|somewhere|anywhere|anything) )?"
    r"(?P<not>un|dis)?(?<!['’l]d )(?:like|similar to))"
    rf" (?P<name>{_NAME})"
)
_NAME_ENDS = re.compile(r"\s*(?:$|[,.;:!?)]|(?:and|but|for|in|during|with|that|to)\b)")
_WHERE = re.compile(r"(?i)\b(?:in|around|across) (?=((?:[\w'’-]+,? ?){1,9}))")
_LONGEST_AREA = 4  # words


def read_wish(
    catalogue: Catalogue, settings: Settings, text: str
) -> tuple[Wish, Settings, list[str]]:
    """The wish, the settings with its "in May" and "near Rome" where they had none, and notes."""
    check_wish(text)
    (wanted, unwanted), notes = parse_wish(text), []
    when, near = _WHEN.search(wanted), _NEAR.search(wanted)
    has_months = catalogue.months.any() or catalogue.activities or activities_of(catalogue, wanted)
    if when and parse_months(when[1]) and has_months and not settings.filters.month:
        settings = settings.change({"filters.month": [when[1]]})
        notes.append(f"Took '{when[0]}' as --month.")
        if not any(term["season"] for term in TERM.finditer(when[1].lower())):
            wanted = wanted.replace(when[0], "")  # else any festival of that month would match
    if near and "latitude" in catalogue.columns and not settings.near:
        with suppress(UsageError):  # nowhere has that name
            # A town counts only where its name ends the phrase: not in "near Roman ruins".
            is_listed = not origin(catalogue, near[1]).notes or area_named(catalogue, near[1])
            if is_listed or _NAME_ENDS.match(wanted, near.end()):
                settings, wanted = settings.change({"near": near[1]}), wanted.replace(near[0], "")
                notes.append(f"Took '{near[0]}' as --near.")
    if not (key_words(wanted) or unwanted or notes):
        notes.append(f"'{text}' asks for nothing in particular, so the best known come first.")
    return Wish(wanted.strip(), unwanted), settings, notes


def split_likeness(catalogue: Catalogue, text: str) -> tuple[list[str], list[str], str]:
    """Parts "like Venice, but quiet" into places to resemble, places not to, and the rest."""
    liked: list[str] = []
    unliked: list[str] = []
    wanted = parse_wish(text).wanted
    for found in _LIKE.finditer(text):
        name = found["name"]
        if len(exact_matches(catalogue, name)) == 1 or area_named(catalogue, name):
            (unliked if found["not"] or name not in wanted else liked).append(name)
            text = re.sub(
                rf"(?i:\b(?:not|nothing|avoid|don['’]?t) )?{re.escape(found[0])}", "", text
            )
    return liked, unliked, text.strip(" ,")


def wish_masks(catalogue: Catalogue, wish: Wish) -> FilterMasks:
    """The places that lie where the wish says, and that lack each category it does not want."""
    masks: FilterMasks = {}
    if areas := list(_areas(catalogue, wish.wanted)):
        names = " or ".join(area.name for area in areas)
        masks[f"'in {names}'"] = np.any([area.places for area in areas], axis=0)
    for part in wish.unwanted:
        if own_labels(part, catalogue.labels) or synonym_of(part):
            if not (lacking := catalogue.strengths(part) == 0).all():
                masks[f"'without {part}'"] = lacking
        elif area := area_named(catalogue, part.removeprefix("in ")):
            masks[f"'not in {area.name}'"] = ~area.places
    return masks


def _areas(catalogue: Catalogue, text: str) -> Iterator[Area]:
    """Those of "in Spain or Portugal" and the like, where the catalogue has places."""
    for found in _WHERE.finditer(text):
        for option in re.split(r",| or | and ", found[1]):
            words = option.split()
            starts = (" ".join(words[:count]) for count in range(_LONGEST_AREA, 0, -1))
            area = next(filter(None, (area_named(catalogue, start) for start in starts)), None)
            if not area and (name := re.match(rf"(?:the )?({_NAME})", option.strip())):
                area = area_described(catalogue, name[1]) if themes_of(name[1]) else None
            # A state may be called "Coast" or "Highland", so it counts only with its capital.
            if not area or not area.places.any() or (option.islower() and themes_of(area.name)):
                break
            yield area
