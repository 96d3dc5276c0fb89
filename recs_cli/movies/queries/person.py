"""Who a list is for: a user of the data or a history file, and likes on top of either."""

from collections.abc import Sequence
from pathlib import Path

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.report import Report, Row
from recs_cli.core.text import first_few
from recs_cli.movies.data import lookup
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Event, Histories
from recs_cli.movies.data.people import People
from recs_cli.movies.queries.for_person import personal
from recs_cli.movies.queries.users import one_user
from recs_cli.movies.settings import Settings


def for_newcomer(data: Dataset, settings: Settings, likes: Sequence[str]) -> Report:
    """The list for someone of whom only these likes (ids or titles) are known."""
    return _with_likes(data, settings, [], likes, {}, "you")


def for_user(data: Dataset, settings: Settings, typed: str, likes: Sequence[str]) -> Report:
    """The list for the user with this id."""
    notes: list[str] = []
    user = one_user(data, settings, typed, notes)
    events, name = user.histories.events(0), user.ids[0]
    query, whom = {"user": name}, f"user {name}"
    report = _with_likes(data, settings, events, likes, query, whom, user.excluded)
    report.notes += notes
    return report


def for_history(data: Dataset, settings: Settings, path: Path, likes: Sequence[str]) -> Report:
    """The list for the person whose ratings are in this file, with the films that were missed."""
    from recs_cli.movies.readers.history import read_history

    found = read_history(data, settings, path)
    report = _with_likes(data, settings, found.events, likes, {"history": str(path)}, path.name)
    report.notes += found.notes
    report.scores |= found.scores
    report.untold = ("based_on",)  # `matched` says the same
    report.details += found.details
    return report


def typed_likes(data: Dataset, likes: Sequence[str], notes: list[str]) -> list[Event]:
    """Ids or titles as top ratings. They have no time, so they count as a history's latest."""
    films = dict.fromkeys(lookup.film_by_id_or_title(data, each, notes) for each in likes)
    return [Event(film, max(data.scale.top, data.liked_from)) for film in films]


def _with_likes(
    data: Dataset,
    settings: Settings,
    events: list[Event],
    likes: Sequence[str],
    query: Row,
    whom: str,
    excluded: SparseRows | None = None,
) -> Report:
    """The list for someone with these events and typed likes. `whom` names them in the title."""
    notes: list[str] = []
    if liked := typed_likes(data, likes, notes):
        titles = [data.catalogue.full_title(like.film) for like in liked]
        ids = [data.catalogue.ids[like.film] for like in liked]
        query = {**query, "likes": ids, "titles": titles}
        named = first_few(titles, 3)
        whom = f"{whom}, who also likes {named}" if events else f"a fan of {named}"
    history = Histories.of_person([*events, *liked], data.film_count, visitor="user" not in query)
    person = People([whom], history, excluded)
    return personal(data, settings, person, query, f"Films for {whom}", notes)
