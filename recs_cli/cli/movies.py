"""`recs movies` and its subcommands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from recs_cli.cli.commands import NoQuery, group, ids_from, query, subcommand
from recs_cli.cli.flags import EXPERIMENT, EXPORT_SPLITS, PARALLEL, method_flag
from recs_cli.cli.movies_flags import (
    CATALOGUE,
    CONTENT,
    EVALUATION,
    FILTERS,
    LISTS,
    MODEL,
    PREDICTOR,
    PROFILE,
    RULES,
    SEEN,
    STEERING,
    THRESHOLDS,
    USERS,
    K,
)
from recs_cli.core.errors import UsageError

if TYPE_CHECKING:
    from recs_cli.cli.run import Run
    from recs_cli.core.report import Report
    from recs_cli.movies import Settings

app = group("movies")


def _settings(run: "Run") -> "Settings":
    from recs_cli.movies import Settings

    for option in ("--data", "--catalogue", "--content"):
        if run.typed("--model") and run.typed(option):
            raise UsageError(f"--model holds its own data. Leave out {option}.")
    return run.settings(Settings, {"model": None} if run.typed("--data") else None)


def _option(name: str, metavar: str, text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, metavar=metavar, help=text)
    return option


@query(
    app,
    K,
    method_flag(*LISTS),
    *FILTERS,
    *STEERING,
    PROFILE,
    SEEN,
    *USERS,
    *THRESHOLDS,
    CATALOGUE,
    CONTENT,
    MODEL,
    PARALLEL[0],
    examples=[
        "recs movies --id 50 --k 15",
        'recs movies --title "empire strikes back" --min-year 2000',
        "recs movies --like amelie --like fargo --genre comedy",
        'recs movies --about "slow-burn space horror"',
        "recs movies --history ratings.csv --data ml-latest-small",
        "recs movies --all users --data ml-100k --output lists.csv",
    ],
)
def movies(
    run: "Run",
    ids: Annotated[
        list[str] | None, _option("--id", "ID", "Films like this one. Repeatable; - reads stdin.")
    ] = None,
    titles: Annotated[list[str] | None, _option("--title", "TEXT", "The same, by title.")] = None,
    users: Annotated[
        list[str] | None, _option("--user", "ID", "Films for this user. Repeatable; - reads stdin.")
    ] = None,
    likes: Annotated[
        list[str] | None, _option("--like", "ID|TITLE", "Films for a fan of this one. Repeatable.")
    ] = None,
    history: Annotated[
        list[Path] | None,
        _option(
            "--history",
            "FILE",
            "Films for you: a Letterboxd, IMDb or Netflix export. Several: a group.",
        ),
    ] = None,
    about: Annotated[
        str | None, _option("--about", "TEXT", "Films about this, by meaning.")
    ] = None,
    every: Annotated[
        Literal["movies", "users"] | None, _option("--all", "movies|users", "A list for each.")
    ] = None,
) -> "Report":
    """Recommend films like a film, or for a person."""
    given = sum(map(bool, (ids, titles, users, likes, history, every, about is not None)))
    if not given:
        raise NoQuery("Name a film or a person.")
    if len(titles or ()) > 1:
        raise UsageError("--title takes one film. For one list from several, use --like for each.")
    from recs_cli import movies

    settings, typed = _settings(run), ids or users or []
    if every or len(typed) > 1 or "-" in typed:
        if given > 1:
            raise UsageError("A batch takes just one of --all, --id and --user.")
        kind = every or ("movies" if ids else "users")
        return movies.recommend_each(
            settings, kind, None if every else ids_from(typed), run.progress
        )
    return movies.recommend(
        settings,
        id=ids[0] if ids else None,
        title=titles[0] if titles else None,
        user=users[0] if users else None,
        likes=likes or (),
        history=history,
        about=about,
        progress=run.progress,
    )


@subcommand(
    app,
    K,
    *FILTERS,
    CATALOGUE,
    MODEL,
    examples=["recs movies search godfather", "recs movies search --genre western --max-year 1970"],
)
def search(
    run: "Run",
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]", help="Part of a title; typos are fine.")
    ] = None,
) -> "Report":
    """Find films and their ids."""
    from recs_cli import movies

    return movies.search(_settings(run), " ".join(words or ()), run.progress)


@subcommand(
    app,
    K,
    *THRESHOLDS,
    *RULES,
    *FILTERS,
    CATALOGUE,
    MODEL,
    examples=[
        "recs movies rules --sort lift",
        "recs movies rules --id 50 --max-length 3",
        "recs movies rules --data ml-100k --k 0 --output rules.csv",
    ],
)
def rules(
    run: "Run",
    ids: Annotated[
        list[str] | None, _option("--id", "ID", "Only rules with this film. Repeatable.")
    ] = None,
    titles: Annotated[list[str] | None, _option("--title", "TEXT", "The same, by title.")] = None,
) -> "Report":
    """Mine association rules between liked films."""
    from recs_cli import movies

    settings = _settings(run)
    return movies.rules(settings, ids_from(ids or ()), titles or (), run.progress)


@subcommand(
    app,
    PREDICTOR,
    CATALOGUE,
    MODEL,
    examples=[
        "recs movies predict --user 7 --id 50",
        "recs movies predict --user 7 --title fargo --method paper",
    ],
)
def predict(
    run: "Run",
    user: Annotated[str | None, _option("--user", "ID", "The user.")] = None,
    film: Annotated[str | None, _option("--id", "ID", "The film.")] = None,
    title: Annotated[str | None, _option("--title", "TEXT", "The film, by title.")] = None,
) -> "Report":
    """Predict the rating that a user would give a film."""
    if user is None or (film is None and title is None):
        raise NoQuery("Name a user and a film.")
    from recs_cli import movies

    return movies.predict(_settings(run), user, film, title, run.progress)


@subcommand(
    app,
    method_flag(*LISTS),
    SEEN,
    *THRESHOLDS,
    CATALOGUE,
    CONTENT,
    PARALLEL[0],
    examples=[
        "recs movies fit --save films.safetensors",
        "recs movies fit --save public.safetensors --without-histories",
        "recs movies fit --export vectors.parquet",
    ],
)
def fit(
    run: "Run",
    save: Annotated[Path | None, _option("--save", "FILE", "Write the model, for --model.")] = None,
    without_histories: Annotated[
        bool, typer.Option("--without-histories", help="Leave users' ids and ratings out of it.")
    ] = False,
    export: Annotated[
        Path | None, _option("--export", "FILE.parquet", "Write a vector for each film.")
    ] = None,
) -> "Report":
    """Fit the models once, to answer anywhere."""
    from recs_cli import movies

    if export and export.suffix.lower() != ".parquet":
        raise UsageError(f"--export writes .parquet, not '{export.name}'.")
    return movies.fit(_settings(run), save, not without_histories, export, run.progress)


@subcommand(
    app,
    *EVALUATION,
    EXPORT_SPLITS,
    *THRESHOLDS,
    CATALOGUE,
    CONTENT,
    *EXPERIMENT,
    examples=[
        "recs movies evaluate",
        "recs movies evaluate --method ease --sweep ease.regularisation=50,200,800",
        "recs movies evaluate --data ml-100k --task ratings --json",
    ],
)
def evaluate(run: "Run") -> "Report":
    """Compare the methods on held-out ratings."""
    from recs_cli.cli.evaluation import evaluation, export_splits
    from recs_cli.movies import Settings
    from recs_cli.movies.evaluation.export import split_files
    from recs_cli.movies.evaluation.plan import plan

    export_splits(run, Settings, split_files)
    return evaluation(run, Settings, lambda point: plan(point, run.progress))
