"""The usual spellings of the headers in a table of places."""

from recs_cli.core.geo.countries import find_countries
from recs_cli.storage.tables.schema import Clue, Schema
from recs_cli.storage.tables.values import Cells, are_words, most

MOST_PLACES = 3_000_000
_NAMES = "destination place spot attraction site sight location"
_TOWNS = "city town park resort island beach title"
_SPELLINGS = {
    "id": "id, destination id, place id, city id, location id, uuid, slug",
    "name": ", ".join(
        [
            *(f"{word} name, name of {word}, name of the {word}" for word in _NAMES.split()),
            "destination, name, place, destinations, places",
            *(f"tourist {word}, travel {word}, {word}" for word in _NAMES.split()),
            *(f"{word} name, {word}" for word in _TOWNS.split()),
            "city/town, destination city, cities, where",
            "reiseziel, urlaubsziel, ziel, destino, nom, nombre, ort, lieu, lugar",
            "stadt, ville, ciudad",
        ]
    ),
    "other_names": "other names, aliases, alias, aka, also known as, alternate names, alt names",
    "country": "country, country name, state/country, country/state, country/region, "
    "country/territory, destination country, nation, land, pays, país",
    "country_code": "country code, iso, iso2, iso3, iso code, iso a2, country iso, cc",
    "state": "state, province, state/province, county, prefecture, admin name, "
    "bundesland, provincia",
    "city": "city, town, city name, city/town, nearest city, municipality, locality, village, "
    "stadt, ville, ciudad",
    "continent": "continent, continent name, world region, kontinent, continente",
    "language": "language, languages, official language, official languages, local language, "
    "main language, primary language, language spoken, languages spoken, native language, "
    "sprache, sprachen, landessprache, langue, langues, idioma, idiomas",
    "latitude": "latitude, lat, coordinates, coords, lat/lon, lat/lng, lat/long, gps, "
    "breitengrad, breite, latitud, koordinaten, coordonnées, coordenadas",
    "longitude": "longitude, lon, lng, long, längengrad, länge, longitud",
    "description": "description, short description, summary, about, overview, desc, blurb, "
    "details, beschreibung, descripción",
    "renown": "renown, fame",
    "crowds": "crowds, crowdedness, crowding, crowd level",
    "advisory": "advisory, travel advisory, advisory level, travel warning, reisewarnung",
    "seasons": "activity seasons",
    # These are also found by the patterns in `roles`, and are checked against their cells.
    "categories": "categories, category",
    "budget": "budget",
    "months": "best months",
    "temperatures": "temperatures",
    "visa": "visa",
}
_OF_SOMETHING_ELSE = "country|state|region|continent|admin|author|user|file|image|hotel|airport"


def _are_countries(cells: Cells) -> bool:
    return most(map(find_countries, cells))


SCHEMA = Schema(
    "places",
    {role: spellings.split(", ") for role, spellings in _SPELLINGS.items()},
    required=["name"],
    limit=MOST_PLACES,
    prefixes=(*_NAMES.split(), "venue", "poi", "city"),
    clues=(
        Clue("country", r"\b(countr(y|ies)|states|nations?)\b", _are_countries, leftmost=True),
        Clue("name", rf"^(?!.*({_OF_SOMETHING_ELSE})).*\b(name|title)\b", are_words),
    ),
)
