"""Loads a city from the cache, or else from its files."""

from recs_cli.core.progress import Progress, silent
from recs_cli.routes.data.city import City
from recs_cli.routes.data.files import CityFiles
from recs_cli.routes.settings import Settings
from recs_cli.storage.cache import cached_record
from recs_cli.storage.memo import latest


def load_city(files: CityFiles, settings: Settings, progress: Progress = silent) -> City:
    """The city of these files. The runs of a sweep get one object, and so share its splits."""
    key = files.key(settings)

    def read() -> City:
        from recs_cli.routes.readers.city import read_city  # imports pyarrow

        return read_city(files, settings, progress)[0]

    return latest(
        f"routes/city/{files.name}", key, lambda: cached_record("routes/city", key, City, read)
    )
