"""From typed ids to the users of a query: their histories, recent events and exclusions."""

from collections.abc import Callable, Iterable

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.text import natural_sorted
from recs_cli.movies.data import loading, lookup
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.people import People, UserLog, user_histories
from recs_cli.movies.readers.discovery import ratings_and_catalogue
from recs_cli.movies.settings import Settings
from recs_cli.storage.cache import cached_record
from recs_cli.storage.datasets.locate import locate
from recs_cli.storage.sources import Source, existing


def one_user(data: Dataset, settings: Settings, typed: str, notes: list[str]) -> People:
    """The user with this id. Raises UsageError if there is none, and no fallback was asked for."""
    name, recent = typed.strip(), _recent(data, settings, notes)
    user = data.user_ids.find(name)
    if user < 0 and not settings.fallback and not (recent and recent.user_ids.find(name) >= 0):
        _need_users(data, recent)
        user = lookup.user_by_id(data, typed)
    return _people(data, settings, [name], np.array([user]), recent, notes)


def many_users(
    data: Dataset, settings: Settings, typed: Iterable[str] | None, notes: list[str]
) -> tuple[People, list[str]]:
    """The users with these ids, or all of them; and the ids that were left out as unknown."""
    recent = _recent(data, settings, notes)
    if typed is None or not settings.fallback:
        _need_users(data, recent)
    places = {name: place for place, name in enumerate(data.user_ids)}
    newcomers = set(recent.user_ids if recent else ()) - places.keys()
    places |= dict.fromkeys(natural_sorted(newcomers), -1)
    asked = list(places if typed is None else filter(None, map(str.strip, typed)))
    names = [name for name in asked if settings.fallback or name in places]
    users = np.array([places.get(name, -1) for name in names], np.intp)
    unknown = [] if settings.fallback else [name for name in asked if name not in places]
    return _people(data, settings, names, users, recent, notes), unknown


def _people(
    data: Dataset,
    settings: Settings,
    names: list[str],
    users: np.ndarray,
    recent: UserLog | None,
    notes: list[str],
) -> People:
    excluded = None
    if settings.exclusions:
        path = existing(settings.exclusions)

        def read() -> UserLog:
            from recs_cli.movies.readers.extras import read_exclusions

            return read_exclusions(data, settings, path)

        excluded = _cached("exclusions", data, settings, [path], read, notes).of(names).rows
    return People(names, user_histories(data, names, users, recent), excluded)


def _recent(data: Dataset, settings: Settings, notes: list[str]) -> UserLog | None:
    if not settings.recent:
        return None
    sources = ratings_and_catalogue(locate(settings.recent, settings.system).path)[0]

    def read() -> UserLog:
        from recs_cli.movies.readers.extras import read_recent

        return read_recent(data, settings, sources)

    return _cached("recent", data, settings, sources, read, notes)


def _cached(
    kind: str,
    data: Dataset,
    settings: Settings,
    sources: list[Source],
    read: Callable[[], UserLog],
    notes: list[str],
) -> UserLog:
    files = list(map(loading.identity, sources))
    key = [data.key, data.liked_from, files, settings.reading(), settings.events]
    log = cached_record(f"movies/{kind}", key, UserLog, read)
    notes += log.notes
    return log


def _need_users(data: Dataset, recent: UserLog | None) -> None:
    if not data.has_histories and recent is None:
        raise UsageError(
            "This model was saved without users' histories. Give their events with --recent FILE, "
            "or use --like or --history."
        )
