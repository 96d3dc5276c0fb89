"""What broad interests such as `kids` or `spiritual` stand for among a city's places."""

from typing import NamedTuple

from recs_cli.core.text import fold


class Theme(NamedTuple):
    """Each field is a list of words and phrases, between commas."""

    called: str  # what a traveller may type
    categories: str  # places of these fit wholly
    mentions: str = ""  # places whose texts have these fit in part


THEMES = (
    Theme(
        "kids, kid, children, child, family, families, family friendly, toddlers",
        "family, kids, children, zoo, aquarium, theme park, amusement, playground",
        "children, kids, toy, puppet, marionette, marionetas, spielzeug, science, dinosaur, "
        "natural history, planetarium, railway, tram, discoveries, farm, zoo, aquarium",
    ),
    Theme(
        "historic, history, historical, heritage",
        "historic, castle, palace, ruins, tower, monastery",
        "history, medieval, imperial, cathedral, church, old town, fort, archaeology, monument, "
        "heritage, palace, palacio, palazzo, palais",
    ),
    Theme("art, arts", "art, gallery, artwork", "art, arte, kunst, painting, pinakothek"),
    Theme("culture, cultural", "cultural, museum, gallery, theatre, music"),
    Theme("architecture", "architecture, palace, castle, bridge, tower", "cathedral"),
    Theme(
        "spiritual, religion, religious",
        "religion, religious, church, mosque, synagogue, shrine, temple, monastery",
        "cathedral, church, chapel, abbey",
    ),
    Theme("nature, outdoors, countryside, green", "nature, park, garden, beach", "garden, woods"),
    Theme("hiking, adventure", "nature, viewpoint", "trail, cliff, cave"),
    Theme("mountain, views, view", "viewpoint", "mountain, hill, peak, view"),
    Theme("beach, sea, seaside", "beach", "beach, seaside"),
    Theme("wildlife, animals", "zoo, aquarium", "zoo, aquarium, animals, farm, nature"),
    Theme("food, eating", "food, market, restaurant, cafe", "food"),
    Theme("wine", "winery", "wine, vinho, vino, wein, cellar, caves, vineyard"),
    Theme("shopping, shops", "shopping, shop, market, mall"),
    Theme("entertainment, nightlife", "entertainment, theatre, theme park, music, amusement, bar"),
    Theme("city, urban", "square, landmark, neighbourhood"),
    Theme("wellness, spa", "spa", "spa, baths, sauna, thermal"),
    Theme("lake", "lake", "lake, pond"),
    Theme("island", "island", "island"),
    *(Theme(word, word) for word in ("diving", "skiing", "surfing")),
    *(Theme(word, word) for word in ("desert", "rainforest", "polar")),
)


def as_noun(interest: str) -> str:
    """An interest as it reads after "your interest in": `historic` is `historic places`."""
    adjective = theme_called(word := fold(interest)) and word.endswith(("ic", "al", "ous", "urban"))
    return f"{interest} places" if adjective else interest


def theme_called(word: str) -> Theme | None:
    return next((theme for theme in THEMES if word in theme.called.split(", ")), None)
