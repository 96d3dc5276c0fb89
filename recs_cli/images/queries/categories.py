"""From a style's name to the categories of the destinations catalogue."""

from recs_cli.core.errors import unknown_choice
from recs_cli.destinations import CATEGORIES
from recs_cli.images.data.folders import same_name
from recs_cli.images.settings import Settings


def categories_of(style: str, settings: Settings) -> list[str]:
    """What the settings say of the whole name or, failing that, of its words: `Old Castles`."""
    known = {category: [category] for category in CATEGORIES}
    known |= {same_name(name): meant for name, meant in settings.categories.items()}
    name = same_name(style)
    found = _look_up(name, known)
    if found is None:
        found = [category for word in name.split() for category in _look_up(word, known) or ()]
    categories = list(dict.fromkeys(map(same_name, found)))
    for category in categories:
        if category not in CATEGORIES:
            raise unknown_choice("category", category, CATEGORIES)
    return categories


def built_in_style(name: str, settings: Settings) -> str | None:
    """The built-in style that a folder of this name holds: `sea` holds `beach`."""
    return next(iter(categories_of(name, settings)), None)


def mapping_option(style: str) -> str:
    """An example of giving a style its category. The plain name has no dot or quote to break it."""
    return f"--set 'categories.{same_name(style)}=historic'"


def _look_up(name: str, known: dict[str, list[str]]) -> list[str] | None:
    singulars = (name.removesuffix("s"), name.removesuffix("es"), name.removesuffix("ies") + "y")
    return next((known[form] for form in (name, *singulars) if form in known), None)
