"""The categories that every catalogue understands, and the words that tables use for them."""

from collections.abc import Iterable

from recs_cli.core.text import singular

# The first nine are the ones that photos are sorted into.
_WORDS = {
    "beach": "coast coastal coastline seaside sea ocean bay tanning sand riviera lagoon",
    "mountain": "alps alpine peak highland hill volcano volcanic himalaya andes andean",
    "nature": "natural outdoor scenery scenic landscape waterfall fjord forest canyon cave valley"
    " cliff geyser gorge eco ecotourism wilderness river garden",
    "wildlife": "animal safari zoo whale bird birding birdwatching elephant tiger panda aquarium",
    "city": "urban metropolis metropolitan skyline cityscape capital downtown neighborhood"
    " neighbourhood",
    "historic": "history historical heritage ancient ruin archaeology archaeological castle palace"
    " fort fortress monument medieval colonial prehistoric memorial tomb unesco culture cultural"
    " architecture architectural landmark",
    "art": "museum gallery sculpture design craft opera literature culture cultural",
    "entertainment": "nightlife party club bar pub music festival carnival theatre theater show"
    " casino gambling amusement dj dance",
    "food": "cuisine culinary gastronomy foodie dining cooking seafood restaurant chocolate",
    "adventure": "rafting bungee climbing paragliding kayaking biking adrenaline",
    "hiking": "hike trek trekking trail",
    "diving": "dive scuba snorkeling snorkelling reef underwater",
    "skiing": "ski snow snowboarding",
    "surfing": "surf kitesurfing windsurfing",
    "island": "isle archipelago atoll",
    "lake": "lakefront lakeside loch backwater",
    "desert": "dune sahara oasis",
    "rainforest": "jungle amazon",
    "polar": "arctic antarctic aurora glacier",
    "countryside": "rural village farm plantation",
    "wine": "winery vineyard",
    "spiritual": "spirituality religion religious pilgrimage temple shrine monastery church"
    " cathedral mosque",
    "wellness": "spa yoga healing relaxation retreat thermal geothermal",
    "shopping": "market bazaar souk mall commercial fashion",
}
# German, French and Spanish, where they are not the English word.
_FOREIGN = {
    "beach": "strand strände meer küste plage mer playa",
    "mountain": "berg berge gebirge montagne montaña",
    "nature": "natur naturaleza",
    "wildlife": "tiere tierwelt faune fauna",
    "city": "stadt städte städtereise ville ciudad",
    "historic": "geschichte kultur histoire patrimoine historia cultura",
    "art": "kunst kultur museen musée arte cultura museo",
    "entertainment": "nachtleben fête fiesta",
    "food": "essen kulinarik gastronomie gastronomía comida",
    "adventure": "abenteuer aventure aventura",
    "hiking": "wandern randonnée senderismo",
    "diving": "tauchen plongée buceo",
    "island": "insel inseln île isla",
}
# The words that mean a whole theme. Its others, such as "volcano", mean only a part of it.
_SYNONYMS = """seaside coast coastal alpine natural outdoor scenery scenic animal urban history
historical heritage culture cultural nightlife party cuisine culinary gastronomy foodie hike trek
trekking dive scuba ski snowboarding surf jungle rural vineyard winery spirituality religion
religious spa"""
_PHRASES = {
    "national park": "nature",
    "theme park": "entertainment",
    "old town": "historic",
    "northern light": "polar",
    "hot spring": "wellness",
}
# A narrow theme also counts a little toward a broad one, so that a dive resort is like a beach.
_BROADER = {
    "diving": "beach",
    "surfing": "beach",
    "island": "beach",
    "skiing": "mountain",
    "hiking": "nature",
    "lake": "nature",
    "rainforest": "nature",
    "polar": "nature",
    "wine": "food",
    "shopping": "city",
    "spiritual": "historic",
}
_BROADER_SHARE = 0.3
# What has a season of its own, and the other words for it.
_ACTIVITIES = {
    "skiing": "ski, snowboarding, snowboard, winter sport",
    "aurora": "northern light, aurora borealis, polar light",
    "southern lights": "aurora australis",
    "midnight sun": "",
    "diving": "dive, scuba, scuba diving, snorkelling, snorkeling",
    "surfing": "surf",
    "wildlife": "safari",
    "whales": "whale watching",
    "blossom": "cherry blossom, sakura, bloom",
    "autumn colour": "autumn color, fall color, fall colour, foliage, fall foliage, autumn leave",
    "festivals": "",
    "christmas markets": "xmas market",
    "beach": "",
    "trekking": "trek, hiking, hike",
}
# The months that an activity can have north and south of the equator, where a place names none.
USUAL_SEASONS = {
    "skiing": ("Dec-Mar", "Jun-Sep"),
    "aurora": ("Sep-Mar", "Mar-Sep"),
    "midnight sun": ("May-Jul", "Nov-Jan"),
    "christmas markets": ("Nov-Dec", "Nov-Dec"),
}
# Phrases that descriptions mostly put in other words.
_PARAPHRASES = {
    "street food": "stalls, hawkers, carts, night markets",
    "street art": "murals, graffiti",
    "theme park": "amusement parks, roller coasters",
    "old town": "old city, old quarter",
}
_ACTIVITY_OF = {
    singular(spelling): activity
    for activity, others in _ACTIVITIES.items()
    for spelling in filter(None, (activity, *others.split(", ")))
}
THEMES = tuple(_WORDS)
CATEGORIES = THEMES[:9]


def _themes_by_word() -> dict[str, list[str]]:
    table = {phrase: [theme] for phrase, theme in _PHRASES.items()}
    for theme, words in _WORDS.items():
        for word in (theme, *words.split(), *_FOREIGN.get(theme, "").split()):
            table.setdefault(singular(word), []).append(theme)
    return table


_THEMES_OF = _themes_by_word()
_WHOLE_THEMES = set(singular(" ".join([*THEMES, _SYNONYMS, *_FOREIGN.values()])).split())


def themes_of(label: str) -> list[str]:
    """The themes that a table's own label belongs to: "Coastal City" is beach and city."""
    words = singular(label).split()
    terms = words + [" ".join(words[at : at + 2]) for at in range(len(words) - 1)]
    return sorted({theme for term in terms for theme in _THEMES_OF.get(term, ())})


def synonym_of(phrase: str) -> list[str]:
    """The themes that a phrase is only another word for: "nightlife", but not "casino"."""
    return themes_of(phrase) if singular(phrase) in _WHOLE_THEMES else []


def themes_named(text: str) -> list[str]:
    """The themes that a text names outright."""
    return sorted({theme for word in singular(text).split() for theme in synonym_of(word)})


def activity_named(label: str) -> str:
    """The usual name of an activity: "Northern Lights" is aurora. Another stays as it is."""
    return _ACTIVITY_OF.get(singular(label), singular(label))


def activities_in(text: str, others: Iterable[str] = ()) -> list[str]:
    """The activities that a text names, of the usual ones and these others."""
    words, spellings = f" {singular(text)} ", {singular(name): name for name in others}
    named = (name for key, name in (spellings | _ACTIVITY_OF).items() if f" {key} " in words)
    return list(dict.fromkeys(named))


def paraphrases(text: str) -> list[str]:
    """The other words that descriptions use for the phrases of a text: "street art" is murals."""
    words = f" {singular(text)} "
    found = (others for phrase, others in _PARAPHRASES.items() if f" {phrase} " in words)
    return [other for others in found for other in others.split(", ")]


def concepts_of(label: str) -> dict[str, float]:
    """A label as a unit vector over itself, its themes and their broader ones."""
    themes = themes_of(label)
    shares = {_BROADER[theme]: _BROADER_SHARE for theme in themes if theme in _BROADER}
    shares |= dict.fromkeys([singular(label), *themes], 1.0)
    length = sum(share**2 for share in shares.values()) ** 0.5
    return {concept: share / length for concept, share in shares.items()}


def own_labels(category: str, labels: Iterable[str], by_theme: bool = True) -> list[int]:
    """Positions of the labels that hold a category's words or, if it is a theme, belong to it."""
    wanted = singular(category)
    return [
        at
        for at, label in enumerate(labels)
        if f" {wanted} " in f" {singular(label)} " or (by_theme and wanted in themes_of(label))
    ]


def labels_for(category: str, labels: Iterable[str]) -> list[int]:
    """Positions of the labels that count as a category: its own, or else those of its themes."""
    themes, labels = set(themes_of(category)), list(labels)
    return own_labels(category, labels) or [
        at for at, label in enumerate(labels) if themes & set(themes_of(label))
    ]
