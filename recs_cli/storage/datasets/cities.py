"""The cities that are kept in the data folder, each as one OpenStreetMap extract.

Format 1: `cities/<name>_<lat>_<lon>_<radius>km.osm.pbf` is an ordinary PBF file of the square
around that position. The writing program that its header names is `recs city 1`, a space, and
`CityHeader` as JSON. Only a file with that mark is ever listed or deleted.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from recs_cli.core.paths import user_folder
from recs_cli.core.text import fold

MARK = "recs city 1 "
TERMS = "© OpenStreetMap contributors, under the Open Database License 1.0."
_FILE_NAME = re.compile(r"(.+)_(-?\d+\.\d+)_(-?\d+\.\d+)_([\d.]+)km\.osm\.pbf")
_SAME_DEGREES = 0.03  # two sources' centres of one city differ by less


class CityHeader(msgspec.Struct):
    """What a kept city says about itself."""

    name: str
    country: str
    lat: float
    lon: float
    radius_km: float
    whole_country: bool
    source: str  # the address or file that it was cut from
    fetched: str  # an ISO date

    def generator(self) -> str:
        return MARK + msgspec.json.encode(self).decode()


class KeptCity(NamedTuple):
    path: Path
    header: CityHeader


def cities_folder() -> Path:
    return user_folder("data") / "cities"


def short_name(name: str) -> str:
    """What `recs data` calls a city: `machu-picchu`."""
    return fold(name).replace(" ", "-")[:60]


def city_path(name: str, lat: float, lon: float, radius_km: float) -> Path:
    """The file of this city, which may not exist yet."""
    for path in sorted(cities_folder().glob(f"{short_name(name)}_*km.osm.pbf")):
        if (parts := _FILE_NAME.fullmatch(path.name)) and parts[4] == f"{radius_km:g}":
            away = abs(float(parts[2]) - lat), abs(float(parts[3]) - lon)
            if max(away) < _SAME_DEGREES:
                return path
    return cities_folder() / f"{short_name(name)}_{lat:.3f}_{lon:.3f}_{radius_km:g}km.osm.pbf"


def kept_cities(name: str | None = None) -> list[KeptCity]:
    """The cities that recs wrote; with `name`, only those that are called so."""
    kept = []
    for path in sorted(cities_folder().glob("*km.osm.pbf")):
        parts = _FILE_NAME.fullmatch(path.name)
        if parts and (name is None or parts[1] == short_name(name)) and (header := _header(path)):
            kept.append(KeptCity(path, header))
    return kept


def _header(path: Path) -> CityHeader | None:
    import osmium

    with suppress(RuntimeError, msgspec.DecodeError):
        with osmium.io.Reader(path, osmium.osm.NOTHING) as reader:
            generator = reader.header().get("generator")
        if generator.startswith(MARK):
            return msgspec.json.decode(generator.removeprefix(MARK), type=CityHeader)
    return None
