"""Finds each city's files: the user's own, or those in a folder or zip of one or more cities."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from recs_cli.core.errors import DataError, UsageError, unknown_choice
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Row
from recs_cli.core.text import fold
from recs_cli.routes.data.areas import Area, find_area
from recs_cli.routes.data.city_map import CREDIT
from recs_cli.routes.data.files import CityFiles, Extract
from recs_cli.routes.settings import Settings
from recs_cli.storage.cache import cached
from recs_cli.storage.datasets.cities import city_path
from recs_cli.storage.datasets.locate import SAMPLE, locate
from recs_cli.storage.sources import TABLE_SUFFIXES, Source, existing, files_in, fingerprint

KINDS = ("pois", "visits", "checkins", "users")
# places.csv in a city's own folder; Lim's POI-Toro.csv; the CIKM'16 traj-Toro.csv.
_FILE_NAME = re.compile(
    r"(?:(?P<pois>pois?|places)|(?P<visits>(?:user)?visits|traj)|(?P<checkins>check[-_]?ins)"
    r"|(?P<users>users))(?:[-_ ](?P<city>.+?))?(?:-allpoi)?"
    rf"(?:{'|'.join(map(re.escape, TABLE_SUFFIXES))})(?:\.gz)?",
    re.IGNORECASE,
)
_FLICKR_CITIES = "Budapest Delhi Edinburgh Glasgow Melbourne Osaka Perth Toronto Vienna"
_FULL_NAMES = {name[:4].lower(): name for name in _FLICKR_CITIES.split()}


class Selection(NamedTuple):
    data: Row
    cities: list[CityFiles]
    notes: list[str]


def select(
    settings: Settings,
    progress: Progress = silent,
    near: str | None = None,
    may_fetch: bool = False,
) -> Selection:
    """The cities that the settings name. A file given by itself replaces the city's own.

    `near` chooses the part of a large extract if no city does. With `may_fetch`, or with the
    user's own record of visits, a city that the data lacks comes from OpenStreetMap.
    """
    data, cities, notes = _select(settings, progress, near, may_fetch)
    if any(city.extract for city in cities):
        return Selection(data | {"credit": CREDIT}, cities, [*notes, CREDIT])
    return Selection(data, cities, notes)


def _select(settings: Settings, progress: Progress, near: str | None, may_fetch: bool) -> Selection:
    if settings.visits and settings.checkins:
        raise UsageError("Give --visits or --checkins, not both.")
    given = {kind: getattr(settings, kind) for kind in KINDS if getattr(settings, kind)}
    own: dict[str, Source] = {kind: _file(path) for kind, path in given.items()}
    if own and (len(settings.city) > 1 or "all" in settings.city):
        raise UsageError(f"--{next(iter(own))} is one city's file. For several cities, use --data.")
    extract = _extract(settings.osm, settings.city, near) if settings.osm else None
    if settings.pois:
        name = settings.city[0].title() if settings.city else _city_of(own["pois"])
        notes: list[str] = []
        if settings.city and not extract and _needs_a_map(own["pois"], settings):
            town = find_area(settings.city[0], settings.extracts.radius_km)
            extract, notes = _kept_extract(town, settings, progress)
        city = CityFiles(name, own, None, extract, asked=bool(settings.city))
        return Selection({"name": settings.pois, "simulated": False}, [city], notes)
    if extract and settings.data.lower() == SAMPLE:
        name = settings.city[0].title() if settings.city else extract.name
        return Selection(
            {"name": settings.osm, "simulated": False}, [CityFiles(name, own, None, extract)], []
        )

    located = locate(settings.data, "routes", progress)
    found = _cities_in(located.path)
    recorded = "visits" in own or "checkins" in own
    one_table = list(found.values()) == [{"pois": [located.path]}]
    if one_table and len(settings.city) == 1 and settings.city != ["all"]:
        # One table may cover several cities, as one given with --pois may.
        return _select(settings.change({"pois": str(located.path)}), progress, near, may_fetch)
    if (may_fetch or recorded) and not extract and (area := _area_elsewhere(list(found), settings)):
        extract, notes = _kept_extract(area, settings, progress)
        if not located.sample:
            notes.append(f"{located.name} has no {area.name}, so its sights are the map's.")
        data: Row = {"name": "OpenStreetMap", "simulated": False}
        return Selection(data, [CityFiles(area.name, own, None, extract)], notes)
    cities = [
        CityFiles(name, _files_used(name, found[name], recorded) | own, located.path, extract)
        for name in _chosen(list(found), settings)
    ]
    data = {"name": located.name, "simulated": located.sample and not recorded}
    return Selection(data, cities, located.notes)


def _files_used(city: str, files: dict[str, list[Source]], recorded: bool) -> dict[str, Source]:
    """One file of each kind. With the user's own record of visits, only the places are used."""
    record = "visits" if "visits" in files else "checkins"
    kinds = [
        kind for kind in (["pois"] if recorded else ["pois", record, "users"]) if kind in files
    ]
    for first, *others in map(files.__getitem__, kinds):
        if others:
            raise DataError(
                f"{first} and {others[0]} are both {city}'s. Give --data the folder of one."
            )
    return {kind: files[kind][0] for kind in kinds}


def _file(path: str) -> Source:
    found = existing(path).absolute()
    if found.is_dir() or found.suffix.lower() == ".zip":
        raise UsageError(f"{path} is not a table. Give a folder or a zip with --data.")
    return found


def _needs_a_map(file: Source, settings: Settings) -> bool:
    """Whether a file's places have no positions, so that a map is needed to find them."""

    def read() -> dict[str, bool]:
        from recs_cli.routes.readers.listing import lacks_positions  # imports pyarrow

        return {"names": lacks_positions(file, settings)}

    if not isinstance(file, Path) or not file.is_file():
        return False
    return bool(cached("routes/listing", [fingerprint(file), settings.reading()], read)["names"])


def _extract(path: str, cities: list[str], near: str | None) -> Extract:
    if len(cities) > 1 or "all" in cities:
        raise UsageError("--osm is one city's map. Give one --city.")
    extract = Extract(existing(path).absolute())
    if not extract.path.is_file():
        raise DataError(f"{path} is not a file. --osm takes an .osm.pbf or .osm file.")
    return extract._replace(area=cities[0] if cities else (near if extract.large else "") or "")


def _area_elsewhere(names: list[str], settings: Settings) -> Area | None:
    """Where the one city that was typed lies, if it is none of these."""
    known = {"all", *map(fold, names)}
    typed = settings.city[0] if len(settings.city) == 1 else "all"
    if fold(_FULL_NAMES.get(fold(typed), typed)) in known:
        return None
    try:
        return find_area(typed, settings.extracts.radius_km)
    except UsageError:
        if get_close_matches(fold(typed), known, cutoff=0.8):
            return None  # a slip for one of the data's own
        raise


def _kept_extract(area: Area, settings: Settings, progress: Progress) -> tuple[Extract, list[str]]:
    """The kept map of the area, which is fetched the first time, and a note if it was."""
    path, notes = city_path(area.name, area.lat, area.lon, area.radius_km), []
    if not path.exists():
        from recs_cli.routes.readers.osm.keeping import keep_city  # imports osmium

        keep_city(area, settings.extracts, progress)
        notes.append(f"Kept the map of {area.name} in {path}.")
    return Extract(path, country=area.country, kept=True), notes


def _city_of(file: Source) -> str:
    named = _FILE_NAME.fullmatch(file.name)
    folder = Path(str(file)).parent.stem
    name = (named["city"] or folder) if named else Path(file.name).stem
    return _FULL_NAMES.get(name.lower(), name.replace("_", " ").title())


def _cities_in(path: Path) -> dict[str, dict[str, list[Source]]]:
    found: dict[str, dict[str, list[Source]]] = {}
    files = files_in(path)
    for file in files:
        named = _FILE_NAME.fullmatch(file.name)
        kind = next(kind for kind in KINDS if named[kind]) if named else None
        if kind or files == [path]:
            found.setdefault(_city_of(file), {}).setdefault(kind or "pois", []).append(file)
    cities = {name: found[name] for name in sorted(found) if "pois" in found[name]}
    if not cities:
        raise DataError(
            f"{path} holds no places file (places.csv or POI-<city>.csv). "
            "Name your files with --pois, and --visits or --checkins."
        )
    return cities


def _chosen(names: list[str], settings: Settings) -> list[str]:
    by_key = {fold(name): name for name in names}
    if "all" in map(fold, settings.city):
        return names
    if not settings.city and len(names) == 1:
        return names
    if not settings.city and fold(settings.default_city) not in by_key:
        raise UsageError(f"Choose a --city: {', '.join(by_key)}.")
    chosen = []
    for typed in settings.city or [settings.default_city]:
        key = fold(_FULL_NAMES.get(fold(typed), typed))
        if key not in by_key:
            raise unknown_choice("city", typed, by_key)
        chosen.append(by_key[key])
    return list(dict.fromkeys(chosen))
