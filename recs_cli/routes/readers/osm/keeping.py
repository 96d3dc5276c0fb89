"""Fetches a city's map once, and keeps it in the data folder."""

import shutil
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import osmium

from recs_cli.core.errors import ConsentNeeded, DataError
from recs_cli.core.progress import Progress
from recs_cli.routes.data.areas import Area
from recs_cli.routes.readers.osm.cutting import cut, merge
from recs_cli.routes.readers.osm.publishers import Offer, best_offer, fetch_offer
from recs_cli.routes.settings import Extracts
from recs_cli.storage.atomic import saving
from recs_cli.storage.datasets.cities import CityHeader, city_path
from recs_cli.storage.sources import existing


def keep_city(
    area: Area,
    extracts: Extracts,
    progress: Progress,
    origin: str | None = None,
) -> Path:
    """Cut the area from `origin`, a path or address, or else from a published extract.

    An earlier copy stays until the new one is whole.
    """
    path = city_path(area.name, area.lat, area.lon, area.radius_km)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Beside the city, since the system's temporary folder may be small or held in memory.
        with TemporaryDirectory(prefix=".fetching-", dir=path.parent) as folder:
            scratch = Path(folder)
            if origin and not origin.startswith(("http://", "https://")):
                source = existing(origin)
            else:
                offer = Offer(area.name, origin, None) if origin else None
                offer = offer or _agreed(best_offer(area, extracts, scratch), extracts)
                source, origin = fetch_offer(offer, scratch, progress), offer.url
            parts = cut(source, area.box, scratch, f"Cutting out {area.name}", progress)
            if not any(True for _ in osmium.FileProcessor(parts[0])):
                raise DataError(f"{origin} has nothing near {area.name}.")
            header = CityHeader(*area, source=origin, fetched=date.today().isoformat())
            merge(parts, scratch / "city.osm.pbf", area.box, header.generator())
            with (scratch / "city.osm.pbf").open("rb") as whole, saving(path) as file:
                shutil.copyfileobj(whole, file)
    except OSError as error:
        raise DataError(f"Cannot keep {area.name} in {path.parent}: {error.strerror}.") from None
    return path


def _agreed(offer: Offer, extracts: Extracts) -> Offer:
    large = offer.size is None or offer.size > 1e6 * extracts.ask_above_mb
    if large and not extracts.agreed:
        raise ConsentNeeded(f"This needs the map of {offer.label}, from {offer.url}.")
    return offer
