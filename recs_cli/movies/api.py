"""One function for each command. Each takes the settings and the query, and returns a report."""

import shlex
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Report, Section
from recs_cli.core.text import counted, first_few
from recs_cli.movies.data import lookup
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.loading import load
from recs_cli.movies.queries.for_film import related, related_batch
from recs_cli.movies.queries.for_person import personal, personal_batch
from recs_cli.movies.settings import Settings
from recs_cli.storage.datasets.registry import SAMPLE
from recs_cli.storage.sources import existing

Id = str | int


def recommend(
    settings: Settings,
    *,
    id: Id | None = None,
    title: str | None = None,
    user: Id | None = None,
    likes: Sequence[Id] = (),
    history: str | Path | None = None,
    progress: Progress = silent,
) -> Report:
    """Films like the one with this `id` or `title`, or films for a person.

    A person is a `user` of the data or a `history` file, or some `likes` (ids or titles), alone
    or on top of either.
    """
    likes = [likes] if isinstance(likes, Id) else likes
    asked = [id, title, user, history]
    if sum(value is not None for value in asked) + (bool(likes) and asked[2:] == [None, None]) != 1:
        raise UsageError("Ask for one thing: --id, --title, --user, --like or --history.")
    if history is not None and settings.data.lower() == SAMPLE:
        raise UsageError(
            "The sample's ratings are simulated, so they can't advise on a real history. Run:\n"
            f"  recs movies --history {shlex.quote(str(history))} --data ml-latest-small\n"
            "or, for films up to 2023 (a download of 240 MB), --data ml-32m."
        )
    data, notes = load(settings, progress), list[str]()
    if id is not None or title is not None:
        return related(data, settings, _film(data, id, title, notes), notes)
    if history is not None:
        return _from_history(data, settings, existing(history), likes)
    if user is None:
        return _for_person(data, settings, {}, likes, {}, "you")
    person = lookup.user_by_id(data, str(user))
    films, ratings = data.by_user.row(person)
    rated, name = dict(zip(films.tolist(), ratings.tolist(), strict=True)), data.user_ids[person]
    return _for_person(data, settings, rated, likes, {"user": name}, f"user {name}")


def recommend_each(
    settings: Settings,
    kind: Literal["movies", "users"],
    ids: Iterable[Id] | None = None,
    progress: Progress = silent,
) -> Report:
    """A list for each of these films or users, or for all. Rows are made as they are read."""
    batch = {"movies": related_batch, "users": personal_batch}[kind]
    return batch(load(settings, progress), settings, None if ids is None else map(str, ids))


def search(settings: Settings, text: str = "", progress: Progress = silent) -> Report:
    """Films whose title fits the text; with no text, the most-rated ones."""
    from recs_cli.movies.queries import search as browsing

    return browsing.search(load(settings, progress), settings, text.strip())


def rules(
    settings: Settings,
    ids: Sequence[Id] = (),
    titles: Sequence[str] = (),
    progress: Progress = silent,
) -> Report:
    """Association rules; with `ids` or `titles`, those that hold all these films."""
    from recs_cli.movies.queries import search as browsing

    data, notes = load(settings, progress), list[str]()
    films = [lookup.film_by_id(data, str(each)) for each in ids]
    films += [lookup.film_by_title(data, each, notes) for each in titles]
    return browsing.rule_report(data, settings, list(dict.fromkeys(films)), notes)


def predict(
    settings: Settings,
    user: Id,
    id: Id | None = None,
    title: str | None = None,
    progress: Progress = silent,
) -> Report:
    """The rating that the user would give the film, by `settings.method` or by every method."""
    from recs_cli.movies.queries.predict import prediction

    if (id is None) == (title is None):
        raise UsageError("Name one film, by --id or --title.")
    data, notes = load(settings, progress), list[str]()
    person = lookup.user_by_id(data, str(user))
    return prediction(data, settings, person, _film(data, id, title, notes), notes)


def evaluate(settings: Settings, progress: Progress = silent) -> Report:
    """Each method's scores at `settings.evaluate.task`, with 95% intervals."""
    from recs_cli.core.evaluation.experiment import run_experiment
    from recs_cli.movies.evaluation.plan import plan

    return run_experiment(settings, partial(plan, progress=progress), progress)


def _film(data: Dataset, id: Id | None, title: str | None, notes: list[str]) -> int:
    if title is None:
        return lookup.film_by_id(data, str(id))
    return lookup.film_by_title(data, title, notes)


def _for_person(
    data: Dataset,
    settings: Settings,
    rated: dict[int, float],
    likes: Sequence[Id],
    query: dict[str, object],
    whom: str,
) -> Report:
    notes: list[str] = []
    liked = list(dict.fromkeys(lookup.film_by_either(data, str(each), notes) for each in likes))
    if liked:
        titles = [data.catalogue.full_title(film) for film in liked]
        query = {**query, "likes": [data.catalogue.ids[film] for film in liked], "titles": titles}
        whom = (
            f"{whom}, who also likes {first_few(titles, 3)}"
            if rated
            else f"a fan of {first_few(titles, 3)}"
        )
    films, ratings = zip(
        *sorted((rated | dict.fromkeys(liked, max(data.full_marks, data.liked_from))).items()),
        strict=True,
    )
    columns, values = np.array(films, np.int32), np.array(ratings, np.float32)
    rows = SparseRows(np.array([0, len(films)]), columns, values, data.film_count)
    return personal(data, settings, rows, query, f"Films for {whom}", notes)


def _from_history(data: Dataset, settings: Settings, path: Path, likes: Sequence[Id]) -> Report:
    from recs_cli.movies.readers.history import read_history

    found = read_history(data, settings, path)
    report = _for_person(data, settings, found.ratings, likes, {"history": str(path)}, path.name)
    report.notes += found.notes
    report.scores |= {"matched": found.entries - len(found.missed), "missed": len(found.missed)}
    if found.missed:
        names = [
            f"{each.title} ({each.year})" if each.year else each.title for each in found.missed
        ]
        report.notes.append(
            f"{counted(len(names), 'film')} not found in {data.name}: {first_few(names, 20)}."
        )
        rows = [{"title": each.title, "year": each.year or None} for each in found.missed]
        report.details.append(Section("missed", f"Not found in {data.name}", rows))
    return report
