"""`recs movies` and its subcommands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from recs_cli.cli.commands import NoQuery, group, ids_from, query, subcommand
from recs_cli.cli.flags import EXPERIMENT, EXPORT_SPLITS, PARALLEL, Flag, method_flag, methods_flag
from recs_cli.core.errors import UsageError

if TYPE_CHECKING:
    from recs_cli.cli.run import Run
    from recs_cli.core.report import Report
    from recs_cli.movies import Settings

LISTS = (
    "hybrid",
    "blend",
    "fans",
    "ease",
    "als",
    "sequence",
    "cosine",
    "paper",
    "knn",
    "rules",
    "popular",
    "trending",
)
RATINGS = ("bayes", "mf", "paper", "weighted", "mean")

K = Flag("--k", "k", "How many results; 0 lists all.", int, "N")
CATALOGUE = Flag("--catalogue", "catalogue", "Titles, years and genres for --data.", str, "FILE")
CONTENT = Flag(
    "--content", "content", "Tags, people or descriptions. Repeatable.", list[str], "FILE"
)
LIKED = Flag("--liked-from", "liked_from", "The least rating that is a like.", float, "RATING")
FILTERS = (
    Flag(
        "--genre", "filters.genres", "Only this genre. Repeatable: any of them.", list[str], "NAME"
    ),
    Flag(
        "--without-genre",
        "filters.without_genres",
        "Not this genre. Repeatable.",
        list[str],
        "NAME",
    ),
    Flag("--min-year", "filters.min_year", "Only films from this year on.", int, "YEAR"),
    Flag("--max-year", "filters.max_year", "Only films up to this year.", int, "YEAR"),
    Flag("--min-ratings", "filters.min_ratings", "Only films with this many ratings.", int, "N"),
    Flag("--exclude", "filters.exclude", "Never this film. Repeatable.", list[str], "ID|TITLE"),
    Flag(
        "--only", "filters.only", "Only the films in this file, such as a watchlist.", str, "FILE"
    ),
)
MODEL = Flag("--model", "model", "Answer from a saved model, in place of --data.", str, "FILE")
SEEN = Flag("--include-seen", "include_seen", "Also recommend what a person has had.", bool)
USERS = (
    Flag("--recent", "recent", "Users' events since the fit; nothing is refitted.", str, "FILE"),
    Flag("--exclusions", "exclusions", "Users, and films that each must not get.", str, "FILE"),
    Flag("--fallback", "fallback", "Give an unknown user the trending list.", bool),
)
PROFILE = Flag("--profile", "profile", "Whose viewings, in a shared --history.", str, "NAME")
STEERING = (
    Flag("--unlike", "steering.unlike", "Not like this film. Repeatable.", list[str], "ID|TITLE"),
    Flag("--novelty", "steering.novelty", "From 0, well known, to 1, obscure.", float, "0..1"),
    Flag("--diverse", "steering.diverse", "One film a franchise.", bool),
)
THRESHOLDS = (
    Flag(
        "--support", "rules.support", "A rule's least users (50) or share (0.05).", str, "N|SHARE"
    ),
    Flag("--confidence", "rules.confidence", "A rule's least confidence.", float, "SHARE"),
    LIKED,
)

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
    Flag("--max-length", "rules.max_length", "The most films in a rule.", int, "N"),
    Flag(
        "--sort",
        "rules.sort",
        "confidence, support or lift.",
        str,
        "MEASURE",
        ("confidence", "support", "lift"),
    ),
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
    Flag(
        "--method", "method", f"One of: {', '.join(RATINGS)}. Default: all.", str, "NAME", RATINGS
    ),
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
    Flag(
        "--task",
        "evaluate.task",
        "users, items, likeness or ratings.",
        str,
        "TASK",
        ("users", "items", "likeness", "ratings"),
    ),
    methods_flag(*dict.fromkeys(LISTS + RATINGS)),
    Flag("--k", "k", "The length of the lists.", int, "N"),
    Flag(
        "--split",
        "evaluate.split",
        "official, future, kfold, time or leave-one-out.",
        str,
        "SPLIT",
        ("official", "future", "kfold", "time", "leave-one-out"),
    ),
    Flag("--cut", "evaluate.cut", "Where the future begins. Repeatable.", list[str], "DATE|SHARE"),
    Flag("--folds", "evaluate.folds", "Folds of kfold, or rolling cuts of future.", int, "N"),
    Flag("--cutoffs", "evaluate.cutoffs", "More list lengths to score.", str, "N,N"),
    SEEN,
    Flag("--train", "evaluate.train", "Your own training ratings, with --test.", str, "FILE"),
    Flag("--test", "evaluate.test", "Your own test ratings.", str, "FILE"),
    Flag(
        "--recommendations",
        "evaluate.recommendations",
        "Also score another tool's lists.",
        str,
        "FILE",
    ),
    Flag("--pairs", "evaluate.pairs", "Judged pairs of films, for likeness.", str, "FILE"),
    Flag(
        "--hide",
        "evaluate.hide",
        "For likeness: treat the query or the item as new.",
        str,
        "query|item",
        ("query", "item"),
    ),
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
