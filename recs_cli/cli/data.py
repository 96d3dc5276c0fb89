"""`recs data`: the named data sets and the cache."""

from typing import TYPE_CHECKING, Annotated

import typer

from recs_cli.cli.commands import group, subcommand
from recs_cli.cli.flags import FORMATS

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
    """Show the named data sets, and which are installed."""
    from recs_cli.storage.datasets import inventory

    return inventory.listing()


@subcommand(
    app,
    common=FORMATS,
    examples=["recs data fetch ml-100k", "recs data fetch ml-100k --from ~/Downloads/ml-100k.zip"],
)
def fetch(
    run: "Run",
    name: Annotated[str, typer.Argument(metavar="NAME", help="A name from: recs data list.")],
    origin: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="PATH|URL",
            help="A copy of your own: the publisher's archive, or its unpacked folder.",
        ),
    ] = None,
) -> "Report":
    """Download a data set, and show its terms and citation."""
    from recs_cli.storage.datasets import inventory

    return inventory.fetch(name, origin, run.progress)


@subcommand(app, common=FORMATS, examples=["recs data clear", "recs data clear ml-25m"])
def clear(
    _run: "Run",
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Data sets to delete, instead of the cache."),
    ] = None,
) -> "Report":
    """Delete the cache, which rebuilds itself, or named data sets."""
    from recs_cli.storage.datasets import inventory

    return inventory.clear(names or [])
