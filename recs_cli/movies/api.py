"""One function for each command. Each takes the settings and the query, and returns a report."""

import shlex
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from recs_cli.core.errors import UsageError
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Report
from recs_cli.movies.data import lookup
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.loading import load_or_open
from recs_cli.movies.settings import Settings
from recs_cli.storage.datasets.locate import SAMPLE
from recs_cli.storage.sources import existing

Id = str | int


def recommend(
    settings: Settings,
    *,
    id: Id | None = None,
    title: str | None = None,
    user: Id | None = None,
    likes: Sequence[Id] = (),
    history: str | Path | Sequence[str | Path] | None = None,
    about: str | None = None,
    progress: Progress = silent,
) -> Report:
    """Recommend films like a film, about something, for a person or for a group.

    A film (`id` or `title`), `about` and people (`user`, `history`, `likes`) can each stand alone.
    Given together, they make one list of films that none of the people has seen.

    Args:
        settings: The data, the method, the list's length and the filters.
        id: The id of a film.
        title: The title of a film. Case, accents and small typos don't matter.
        user: The id of a user in the data.
        likes: Ids or titles of films that the person likes.
        history: A file of the person's ratings, such as a Letterboxd or IMDb export. Several
            files, or a file and `user`, are a group.
        about: What the films should be about, in English. Its model downloads on first use.
        progress: Called with a step's name, the work done and its total.

    Returns:
        A report with a row for each film, best first, with its score and its reason.

    Raises:
        UsageError: Nothing was asked, or a name is unknown or ambiguous.
        DataError: A file is missing or can't be read.
    """
    liked = [str(each) for each in ([likes] if isinstance(likes, Id) else likes)]
    files = [history] if isinstance(history, str | Path) else list(dict.fromkeys(history or ()))
    for_film = id is not None or title is not None
    people = len(files) + (user is not None) or bool(liked)
    if id is not None and title is not None:
        raise UsageError("Ask for one thing: name the film by --id or by --title.")
    if about is not None and not about.strip():
        raise UsageError('--about needs a few words, such as "slow-burn space horror".')
    if not (for_film or people or about):
        raise UsageError("Ask for one thing: --id, --title, --about, --user, --like or --history.")
    if user is None:
        _refuse_users_options(settings)
    if files and settings.data.lower() == SAMPLE and not settings.model:
        named = " ".join(f"--history {shlex.quote(str(file))}" for file in files)
        raise UsageError(
            "The sample's ratings are simulated, so they can't advise on a real history. Run:\n"
            f"  recs movies {named} --data ml-latest-small\n"
            "or, for films up to 2023 (a download of 240 MB), --data ml-32m."
        )
    (data, settings), notes = load_or_open(settings, progress), list[str]()
    if about or for_film + people > 1:
        from recs_cli.movies.queries.mixed import Wishes, mixed

        film = _film(data, id, title, notes) if for_film else None
        wishes = Wishes(film, about and about.strip(), notes=notes)
        paths = [existing(file) for file in files]
        wishes.add_people(data, settings, None if user is None else str(user), paths, liked)
        return mixed(data, settings, wishes)
    if for_film:
        from recs_cli.movies.queries.for_film import related

        return related(data, settings, _film(data, id, title, notes), notes)

    from recs_cli.movies.queries.person import for_history, for_newcomer, for_user

    if files:
        return for_history(data, settings, existing(files[0]), liked)
    if user is not None:
        return for_user(data, settings, str(user), liked)
    return for_newcomer(data, settings, liked)


def recommend_each(
    settings: Settings,
    kind: Literal["movies", "users"],
    ids: Iterable[Id] | None = None,
    progress: Progress = silent,
) -> Report:
    """Recommend films for many films or users at once.

    Args:
        settings: The data, the method, the lists' length and the filters.
        kind: Whether the ids are those of films or of users.
        ids: The queries. None means all of them.
        progress: Called with a step's name, the work done and its total.

    Returns:
        A report whose rows are made as they are read, each with the `query` that it answers.
        Its `scores` are set once all are read. Unknown ids are listed in its `failures`.

    Raises:
        UsageError: The method or a filter is unknown, or the data can't serve it.
        DataError: A file is missing or can't be read.
    """
    from recs_cli.movies.queries.for_film import related_batch
    from recs_cli.movies.queries.for_person import personal_batch

    if kind == "movies":
        _refuse_users_options(settings)
    batch = {"movies": related_batch, "users": personal_batch}[kind]
    return batch(*load_or_open(settings, progress), None if ids is None else map(str, ids))


def search(settings: Settings, text: str = "", progress: Progress = silent) -> Report:
    """Find films, and their ids, by title.

    Args:
        settings: The data, the number of rows and the filters.
        text: Part of a title. With none, the most-rated films are listed.
        progress: Called with a step's name, the work done and its total.

    Returns:
        A report with a row for each film that fits, best first.

    Raises:
        UsageError: A filter names an unknown genre or film.
        DataError: A file is missing or can't be read.
    """
    from recs_cli.movies.queries.search import search_report

    return search_report(*load_or_open(settings, progress), text.strip())


def rules(
    settings: Settings,
    ids: Sequence[Id] = (),
    titles: Sequence[str] = (),
    progress: Progress = silent,
) -> Report:
    """Mine association rules between liked films.

    Args:
        settings: The data, the thresholds in `rules`, the number of rows and the filters.
        ids: Only rules that hold all the films with these ids.
        titles: The same, by title.
        progress: Called with a step's name, the work done and its total.

    Returns:
        A report with a row for each rule: its two sides, support, confidence and lift.

    Raises:
        UsageError: A film is unknown or ambiguous, or the support gives too many rules.
        DataError: A file is missing or can't be read.
    """
    from recs_cli.movies.queries.rules import rule_report

    (data, settings), notes = load_or_open(settings, progress), list[str]()
    data.need_histories("Mining rules")
    films = [lookup.film_by_id(data, str(each)) for each in ids]
    films += [lookup.film_by_title(data, each, notes) for each in titles]
    return rule_report(data, settings, list(dict.fromkeys(films)), notes)


def predict(
    settings: Settings,
    user: Id,
    id: Id | None = None,
    title: str | None = None,
    progress: Progress = silent,
) -> Report:
    """Predict the rating that a user would give a film.

    Args:
        settings: The data and the method. With no method, all are used.
        user: The id of a user in the data.
        id: The id of the film.
        title: Its title, in place of `id`.
        progress: Called with a step's name, the work done and its total.

    Returns:
        A report with a row for each method: its rating, and whether it fell back on a mean.

    Raises:
        UsageError: The user, film or method is unknown, or the data has no ratings.
        DataError: A file is missing or can't be read.
    """
    from recs_cli.movies.queries.predict import prediction

    if (id is None) == (title is None):
        raise UsageError("Name one film, by --id or --title.")
    (data, settings), notes = load_or_open(settings, progress), list[str]()
    data.need_histories("Predicting a rating")
    person = lookup.user_by_id(data, str(user))
    return prediction(data, settings, person, _film(data, id, title, notes), notes)


def fit(
    settings: Settings,
    save: str | Path | None = None,
    histories: bool = True,
    vectors: str | Path | None = None,
    progress: Progress = silent,
) -> Report:
    """Fit the models, and save them for `Settings.model` to answer from.

    Args:
        settings: The data and the models' parameters. A `method` is saved beside the defaults.
        save: The safetensors file to write.
        histories: Whether that file holds the users' ids and ratings.
        vectors: A Parquet file to write, with a vector for each film.
        progress: Called with a step's name, the work done and its total.

    Returns:
        A report with a row for each term of `blend`, and the weight that was fitted to it.

    Raises:
        UsageError: The method is unknown, or can't answer without histories.
        DataError: A file can't be read or written.
    """
    from recs_cli.movies.queries.fit import fit_report

    model, table = (Path(each).expanduser() if each else None for each in (save, vectors))
    return fit_report(*load_or_open(settings, progress), model, histories, table)


def evaluate(settings: Settings, progress: Progress = silent) -> Report:
    """Compare methods on held-out ratings.

    Args:
        settings: The data, and in `evaluate` the task, the split and the methods.
        progress: Called with a step's name, the work done and its total.

    Returns:
        A report with a row for each method: its metrics, with 95% intervals.

    Raises:
        UsageError: A method is unknown, or the data can't serve the task or the split.
        DataError: A file is missing or can't be read.
    """
    from recs_cli.core.evaluation.experiment import run_experiment
    from recs_cli.movies.evaluation.plan import plan

    return run_experiment(settings, partial(plan, progress=progress), progress)


def _refuse_users_options(settings: Settings) -> None:
    for name in ("recent", "exclusions"):
        if getattr(settings, name):
            raise UsageError(f"--{name} is about users, so it goes with --user or --all users.")


def _film(data: Dataset, id: Id | None, title: str | None, notes: list[str]) -> int:
    if title is None:
        return lookup.film_by_id(data, str(id))
    return lookup.film_by_title(data, title, notes)
