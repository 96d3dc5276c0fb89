"""Loads a city from the cache, or else from its files."""

from msgspec.structs import replace

from recs_cli.core.progress import Progress, silent
from recs_cli.routes.data.city import City
from recs_cli.routes.data.city_map import CityMap
from recs_cli.routes.data.files import CityFiles, Extract
from recs_cli.routes.settings import Settings
from recs_cli.storage.cache import cached_record
from recs_cli.storage.memo import latest


def load_city(files: CityFiles, settings: Settings, progress: Progress = silent) -> City:
    """The city of these files. The runs of a sweep get one object, and so share its splits."""
    key = files.key(settings)

    def read(city_map: CityMap | None) -> City:
        if city_map and not files.files and len(city_map.sights.ids):
            return City.unvisited(files.name, key, city_map.sights)
        from recs_cli.routes.readers.city import read_city  # imports pyarrow

        return read_city(files, settings, progress, city_map)[0]

    def load() -> City:
        city_map = files.extract and load_map(files.extract, settings, progress)
        city = cached_record("routes/city", key, City, lambda: read(city_map))
        return replace(city, map=city_map)

    return latest(f"routes/city/{files.name}", key, load)


def load_map(extract: Extract, settings: Settings, progress: Progress = silent) -> CityMap:
    """The map in this extract."""
    key = extract.key(settings)

    def read() -> CityMap:
        from recs_cli.routes.readers.osm.extract import read_map  # imports osmium

        return read_map(extract, key, settings, progress)

    return cached_record("routes/map", key, CityMap, read)
