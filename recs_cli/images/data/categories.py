"""From a style's name to the categories of the destinations catalogue."""

from recs_cli.core.errors import unknown_choice
from recs_cli.core.text import singular
from recs_cli.destinations import CATEGORIES
from recs_cli.images.data.folders import name_key
from recs_cli.images.settings import Settings


def categories_of(style: str, settings: Settings) -> list[str]:
    """The categories for a style's whole name or else for its words, as in `Old Castles`."""
    known = {category: [category] for category in CATEGORIES}
    known |= {name_key(name): meant for name, meant in settings.categories.items()}
    name = name_key(style)
    found = _look_up(name, known)
    if found is None:
        found = [category for word in name.split() for category in _look_up(word, known) or ()]
    categories = list(dict.fromkeys(map(name_key, found)))
    for category in categories:
        if category not in CATEGORIES:
            raise unknown_choice("category", category, CATEGORIES)
    return categories


def built_in_style(name: str, settings: Settings) -> str | None:
    """The built-in style that a folder of this name holds: `sea` holds `beach`."""
    return next(iter(categories_of(name, settings)), None)


def mapping_option(style: str) -> str:
    """An option that gives this style a category, written so that it can be pasted in a shell."""
    return f"--set 'categories.{name_key(style)}=historic'"


def _look_up(name: str, known: dict[str, list[str]]) -> list[str] | None:
    return known.get(name, known.get(singular(name)))
