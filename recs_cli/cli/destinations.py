"""`recs destinations`: places to go."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recs_cli.cli.commands import NoQuery, group, query, subcommand
from recs_cli.cli.flags import EXPERIMENT, MAP, Flag, K, method_flag, methods_flag
from recs_cli.core.errors import UsageError

if TYPE_CHECKING:
    from recs_cli.cli.run import Run
    from recs_cli.core.report import Report

app = group("destinations")

PASSPORT = Flag("--passport", "passport", "Whose visas to show and count.", str, "CC")
STEERING = (
    PASSPORT,
    Flag("--near", "near", "Closer places first. Any town.", str, "PLACE|LAT,LON"),
    Flag("--diverse", "diverse", "Spread the list over countries and regions.", bool),
)
FILTERS = (
    Flag(
        "--category",
        "filters.category",
        "Has this, such as beach. Repeatable: all.",
        list[str],
        "WORD",
    ),
    Flag(
        "--month", "filters.month", "Good in dec, nov-feb... Repeatable: any.", list[str], "MONTH"
    ),
    Flag("--max-budget", "filters.max_budget", "Costs at most this a day.", float, "AMOUNT"),
    Flag("--min-budget", "filters.min_budget", "Costs at least this a day.", float, "AMOUNT"),
    Flag(
        "--continent", "filters.continent", "On this continent. Repeatable: any.", list[str], "NAME"
    ),
    Flag("--country", "filters.country", "In this country. Repeatable: any.", list[str], "NAME|CC"),
    Flag("--language", "filters.language", "Speaks this. Repeatable: any.", list[str], "NAME"),
    Flag(
        "--max-distance", "filters.max_distance", "From --near, or the first --name.", float, "KM"
    ),
    Flag("--visa-free", "filters.visa_free", "Needs no visa of any kind.", bool),
    Flag(
        "--visa",
        "filters.visa",
        "Entry by on-arrival, eta, e-visa... Repeatable: any.",
        list[str],
        "KIND",
    ),
    Flag(
        "--include-advisories",
        "include_advisories",
        "Also list places that governments advise against.",
        bool,
    ),
)


@query(
    app,
    *FILTERS,
    *STEERING,
    K,
    method_flag("cosine", "paper"),
    MAP,
    examples=[
        "recs destinations --name Maldives --k 5",
        'recs destinations --about "quiet island with good diving"',
        "recs destinations --category beach --month dec --max-budget 60",
        "recs destinations --name Kyoto --name Rome --unlike Paris --diverse",
        "recs destinations --near Vienna --max-distance 500 --map trips.html",
        "recs destinations --name Lisbon --passport DE --visa-free",
        "recs destinations --data places.csv --all --format csv",
    ],
)
def destinations(
    run: "Run",
    name: Annotated[
        list[str] | None,
        typer.Option(metavar="PLACE", help="A place, country or region you like. Repeatable."),
    ] = None,
    about: Annotated[
        str | None, typer.Option(metavar="WISH", help="What you want, in plain English.")
    ] = None,
    unlike: Annotated[
        list[str] | None, typer.Option(metavar="PLACE", help="A place you dislike. Repeatable.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="A list for every place.")] = False,
) -> "Report":
    """Find places like those you name, by a wish, or by category, month and budget."""
    from recs_cli.destinations import Settings, recommend, recommend_all

    settings = run.settings(Settings)
    if every:
        if name or unlike or about is not None or run.typed("--map"):
            raise UsageError(
                "--all makes a list for every place: drop --name, --about, --unlike and --map."
            )
        return recommend_all(settings, run.progress)
    filtered = settings.filters != settings.filters.none()
    if not (name or unlike or about is not None or settings.near or filtered):
        raise NoQuery("Name a place that you like, make a wish, or give a filter.")
    report = recommend(settings, name or (), unlike or (), run.progress, about=about)
    return _drawable(run, report)


@subcommand(
    app,
    Flag("--k", "k", "How many matches to show.", int, "N"),
    PASSPORT,
    MAP,
    examples=["recs destinations search granada", "recs destinations search Japan --k 20"],
)
def search(
    run: "Run",
    words: Annotated[
        list[str], typer.Argument(metavar="WORDS", help="A name, country or category.")
    ],
) -> "Report":
    """Look places up, with their ids and descriptions."""
    from recs_cli import destinations as system

    settings = run.settings(system.Settings)
    return _drawable(run, system.search(settings, " ".join(words), run.progress))


@subcommand(
    app,
    Flag(
        "--pairs",
        "evaluate.pairs",
        "Known answers to places or wishes, as query,relevant.",
        Path,
        "FILE",
    ),
    Flag(
        "--recommendations",
        "evaluate.recommendations",
        "Also score another tool's lists, as query,id.",
        Path,
        "FILE",
    ),
    methods_flag("cosine", "paper", "chance"),
    K,
    *STEERING,
    *EXPERIMENT,
    examples=[
        "recs destinations evaluate",
        "recs destinations evaluate --data places.csv --pairs pairs.csv",
        "recs destinations evaluate --sweep cosine.weights.budget=0,0.4,0.8",
    ],
)
def evaluate(run: "Run") -> "Report":
    """Compare the methods, with or without known pairs."""
    from recs_cli.cli.evaluation import evaluation
    from recs_cli.destinations import Settings
    from recs_cli.destinations.evaluation.plan import plan

    # The best run is chosen on one half of the queries, so the scores come from the other.
    held_out = {"evaluate.part": "test"} if run.typed("--save-best") else None
    return evaluation(run, Settings, plan, held_out)


def _drawable(run: "Run", report: "Report") -> "Report":
    if run.typed("--map") and "latitude" not in report.data["columns"]:
        raise UsageError(f"--map needs coordinates, and {report.data['name']} has none.")
    return report
