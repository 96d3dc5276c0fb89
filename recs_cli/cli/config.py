"""`recs config`: the parameters in force, and the folders in use."""

from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from recs_cli.cli.commands import group, subcommand
from recs_cli.cli.flags import CONFIG, FORMATS
from recs_cli.core.errors import UsageError
from recs_cli.core.keys import by_dotted_key

if TYPE_CHECKING:
    from recs_cli.cli.run import Run
    from recs_cli.core.report import Report

System = Literal["movies", "routes", "destinations", "images"]
_DATA = {"name": "settings", "simulated": False}

app = group(
    "config",
    "Show the parameters in force, and where files are kept.",
    ["recs config show movies", "recs config path"],
)


@subcommand(
    app,
    common=(*CONFIG, *FORMATS),
    examples=[
        "recs config show movies",
        "recs config show movies --set k=20 --json | jq .params > mine.yaml",
    ],
)
def show(
    run: "Run",
    system: Annotated[
        System | None, typer.Argument(metavar="[SYSTEM]", help="Default: all.")
    ] = None,
) -> "Report":
    """Show every parameter, after config files and --set."""
    from recs_cli.core.report import Column, Report

    if not system and (run.typed("--config") or run.typed("--set")):
        raise UsageError("Name the system that the parameters are for: recs config show movies ...")
    params = {
        name: run.settings(import_module(f"recs_cli.{name}.settings").Settings).params()
        for name in ([system] if system else get_args(System))
    }
    return Report(
        "config show",
        _DATA,
        params[system] if system else params,
        results=[
            {"system": name, "key": key, "value": _as_typed(value)}
            for name, tree in params.items()
            for key, value in by_dotted_key(tree).items()
        ],
        columns=[Column("system"), Column("key"), Column("value", format="{}")],
    )


@subcommand(app, common=FORMATS, examples=["recs config path"])
def path(_run: "Run") -> "Report":
    """Show the folders for your config files, data sets and the cache."""
    from recs_cli.core.paths import bundled, user_folder
    from recs_cli.core.report import Report

    rows = [
        {"name": "config", "path": str(user_folder("config"))},
        {"name": "data", "path": str(user_folder("data"))},
        {"name": "cache", "path": str(user_folder("cache"))},
        {"name": "defaults", "path": str(bundled("configs"))},
    ]
    return Report("config path", _DATA, {}, results=rows)


def _as_typed(value: object) -> object:
    """A list as --set takes it, so that rows stay flat."""
    return ",".join(map(str, value)) if isinstance(value, list) else value
