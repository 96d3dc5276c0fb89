"""Finds the places of a country, a state, a continent or a part of the world."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.geo.countries import CONTINENTS, PARTS_OF_COUNTRIES, countries, find_country
from recs_cli.core.text import fold
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.themes import synonym_of, themes_of

_FEWEST_MENTIONS = 3  # descriptions that hold a proper name, for it to be a region
_MOST_SCANNED = 100_000  # places whose descriptions are searched for one
_SAME_RANGE_KM = 150  # a mountain this near one in the Alps is in the Alps too
_PARTS_OF_THE_WORLD = {
    "Scandinavia": "DK NO SE",
    "the Nordics": "DK FI FO IS NO SE",
    "the Baltics": "EE LT LV",
    "the Balkans": "AL BA BG HR ME MK RS XK",
    "the Caucasus": "AM AZ GE",
    "the Middle East": "AE BH EG IL IQ IR JO KW LB OM PS QA SA SY YE",
    "North Africa": "DZ EG LY MA TN",
    "East Africa": "BI ET KE RW TZ UG",
    "Central Asia": "KG KZ TJ TM UZ",
    "Southeast Asia": "BN ID KH LA MM MY PH SG TH TL VN",
    "Central America": "BZ CR GT HN NI PA SV",
    "the Caribbean": "AG AI AW BB BQ BS CU CW DM DO GD GP HT JM KN KY LC MQ PR SX TC TT VC VG VI",
}
_ADJECTIVES = """
albanian:AL argentine:AR australian:AU austrian:AT belgian:BE brazilian:BR british:GB
canadian:CA chilean:CL chinese:CN colombian:CO croatian:HR cuban:CU czech:CZ danish:DK dutch:NL
egyptian:EG english:England finnish:FI french:FR german:DE greek:GR icelandic:IS indian:IN
indonesian:ID irish:IE italian:IT japanese:JP kenyan:KE korean:KR mexican:MX moroccan:MA nepali:NP
norwegian:NO peruvian:PE polish:PL portuguese:PT scottish:Scotland spanish:ES swedish:SE swiss:CH
thai:TH turkish:TR vietnamese:VN welsh:Wales african:Africa asian:Asia european:Europe
scandinavian:Scandinavia nordic:Nordics baltic:Baltics balkan:Balkans caribbean:Caribbean"""
_AREA_OF = dict(pair.split(":") for pair in _ADJECTIVES.split())


class Area(NamedTuple):
    """A name for several places."""

    name: str
    places: NDArray  # marks them


def country_named(catalogue: Catalogue, typed: str) -> Area | None:
    """A whole country. It may have no places. A code counts only in capitals."""
    if re.search(r"[,/(]", typed) or fold(typed) in PARTS_OF_COUNTRIES or synonym_of(typed):
        return None  # "Island" is German for Iceland
    if (country := find_country(typed)) < 0 or (len(typed) <= 3 and not typed.isupper()):
        return None
    return Area(countries()[country].name, catalogue.lies_in(country))


def area_named(catalogue: Catalogue, typed: str) -> Area | None:
    """The country, state, continent or part of the world with exactly this name."""
    if country := country_named(catalogue, typed):
        return country
    if not (wanted := _key(typed)):
        return None
    for column in (catalogue.state, catalogue.country, catalogue.region, catalogue.city):
        if name := next((name for name in column.values if _key(name) == wanted), None):
            return Area(name, column.map(lambda cell: _key(cell) == wanted, bool))
    for at, name in enumerate(CONTINENTS):
        if _key(name) == wanted:
            return Area(name, catalogue.continent_at == at)
    for name, codes in _PARTS_OF_THE_WORLD.items():
        if _key(name) == wanted:
            members = [at for at, each in enumerate(countries()) if each.code in codes.split()]
            return Area(name, np.isin(catalogue.country_at, members))
    return None


def areas_hinted(catalogue: Catalogue, text: str) -> list[NDArray]:
    """The places of each area that a word of a wish points to: "Greek island", "Japan temples"."""
    text = re.sub(
        r"(?i)\w+[ -](speaking|spoken|ocean|colonial|style|summer)|(speaks?|new) \w+", "", text
    )
    named = (
        area_named(catalogue, _AREA_OF[word])
        if word in _AREA_OF
        else country_named(catalogue, word)
        for word in fold(text).split()
    )
    return [area.places for area in named if area and area.places.any()]


def area_described(catalogue: Catalogue, typed: str) -> Area | None:
    """A region that no column holds, such as Patagonia: a proper name in several descriptions."""
    name = re.sub(r"(?i)^the ", "", typed.strip()).title()
    if len(name) < 4 or len(catalogue) > _MOST_SCANNED:
        return None
    proper = re.compile(rf"\b{re.escape(name.removesuffix('s'))}(?:s|n|an)?\b")  # Andes, Andean
    common = re.compile(rf"\b{re.escape(name.lower())}n?\b")
    places = np.array([bool(proper.search(text)) for text in catalogue.descriptions])
    if places.sum() < _FEWEST_MENTIONS or any(map(common.search, catalogue.descriptions)):
        return None
    continents = catalogue.continent_at + 1  # 0 where unknown
    main = places & (continents == np.bincount(continents[places]).argmax())
    if main.sum() > places.sum() / 2:  # the Japanese Alps are not the Alps
        places = main
    for theme in themes_of(name):  # Zermatt's text need not say that it lies in the Alps
        places = _with_neighbours(catalogue, places, catalogue.strengths(theme) > 0)
    return Area(name, places)


def _with_neighbours(catalogue: Catalogue, places: NDArray, of_its_kind: NDArray) -> NDArray:
    """These places, and those of a kind that lie near one of them."""
    found, others = places.copy(), np.flatnonzero(of_its_kind)
    for position in zip(catalogue.latitude[places], catalogue.longitude[places], strict=True):
        found[others] |= catalogue.km_from(*position, others) <= _SAME_RANGE_KM
    return found


def _key(name: str) -> str:
    return fold(name).removeprefix("the ").replace(" ", "")
