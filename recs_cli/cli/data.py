"""`recs data`: the named data sets and the cache."""

from typing import TYPE_CHECKING, Annotated

import typer

from recs_cli.cli.commands import group, subcommand
from recs_cli.cli.consent import YES, with_consent
from recs_cli.cli.flags import CONFIG, FORMATS

if TYPE_CHECKING:
    from recs_cli.cli.run import Run
    from recs_cli.core.report import Report

app = group(
    "data",
    "List, fetch and clear public data sets and the cache.",
    ["recs data list", "recs data fetch ml-100k"],
)


@subcommand(app, common=FORMATS, examples=["recs data list", "recs data list --json"])
def list_(_run: "Run") -> "Report":
    """Show the named data sets, which are installed, and the kept cities."""
    from recs_cli.storage.datasets import inventory

    return inventory.listing()


@subcommand(
    app,
    YES,
    common=(*CONFIG, *FORMATS),
    examples=[
        "recs data fetch ml-100k",
        "recs data fetch ml-100k --from ~/Downloads/ml-100k.zip",
        "recs data fetch lisbon --yes",
    ],
)
def fetch(
    run: "Run",
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A data set (recs data list) or a city.")
    ],
    origin: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="PATH|URL",
            help="A copy of your own: the publisher's archive, its unpacked folder, or an extract.",
        ),
    ] = None,
) -> "Report":
    """Download a data set or a city's map, and show its terms."""
    from difflib import get_close_matches

    from recs_cli.storage.datasets import inventory
    from recs_cli.storage.datasets.registry import DATA_SETS

    # A mistyped data set gets "Did you mean", and is not looked up as a city.
    if get_close_matches(name.lower(), DATA_SETS, cutoff=0.75):
        return inventory.fetch(name, origin, run.progress)
    from recs_cli import routes

    return with_consent(
        run.settings(routes.Settings), lambda s: routes.fetch_city(s, name, origin, run.progress)
    )


@subcommand(app, common=FORMATS, examples=["recs data clear", "recs data clear ml-25m"])
def clear(
    _run: "Run",
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...", help="Data sets or cities to delete, instead of the cache."
        ),
    ] = None,
) -> "Report":
    """Delete the cache, which rebuilds itself, or data sets and cities."""
    from recs_cli.storage.datasets import inventory

    return inventory.clear(names or [])
