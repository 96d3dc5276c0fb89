"""Asks before a large download."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import typer

from recs_cli.cli.flags import Flag
from recs_cli.core.errors import ConsentNeeded, UsageError

if TYPE_CHECKING:
    from recs_cli.core.report import Report
    from recs_cli.routes import Settings

YES = Flag("--yes", "extracts.agreed", "Download a large map without asking.", bool)


def with_consent(settings: "Settings", command: "Callable[[Settings], Report]") -> "Report":
    """Run the command. If it needs a yes and someone is at the terminal, ask, and run it again."""
    from msgspec.structs import replace

    try:
        return command(settings)
    except ConsentNeeded as needed:
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise
        if not typer.confirm(f"{needed.offer} Download it?", err=True):
            raise UsageError("Nothing was downloaded.") from None
    return command(replace(settings, extracts=replace(settings.extracts, agreed=True)))
