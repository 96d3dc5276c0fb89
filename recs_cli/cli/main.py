"""The `recs` command: finds the group that was asked for, and turns errors into exit statuses."""

# ruff: noqa: E402
import gc

# Imports make many objects and no garbage: looking for it would slow every start.
gc.set_threshold(500_000, 20, 20)

import atexit
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from recs_cli import __version__
from recs_cli.cli.commands import built, epilog
from recs_cli.core.errors import RecsError, unknown_choice

GROUPS = ("movies", "routes", "destinations", "images", "data", "config")
INTERRUPTED = 130


class _LazyGroup(TyperGroup):
    """Builds only the group that is run."""

    def list_commands(self, ctx: Any) -> list[str]:  # noqa: ARG002
        return list(GROUPS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in GROUPS:
            return built(import_module(f"recs_cli.cli.{cmd_name}").app)
        if ctx.resilient_parsing:
            return None
        raise unknown_choice("command", cmd_name, GROUPS)


def _version(asked: bool) -> None:
    if asked:
        typer.echo(f"recs {__version__}")
        raise typer.Exit


app = typer.Typer(
    cls=_LazyGroup,
    rich_markup_mode=None,
    no_args_is_help=True,
    context_settings={"help_option_names": ["--help", "-h"]},
    epilog=epilog(
        [
            "recs movies --id 50 --k 15",
            'recs routes --city toronto --start "CN Tower" --hours 5',
            "recs destinations --category beach --month dec --max-budget 60",
            "recs images --album ~/Pictures/trip",
        ]
    ),
)


@app.callback()
def _root(
    _shown: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Recommend films, city routes and destinations. Every command has --help."""


def execute(arguments: list[str] | None = None) -> int:
    """Run one command line, and return its exit status."""
    try:
        command = typer.main.get_command(app)
        return int(command.main(arguments, "recs", standalone_mode=False) or 0)
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("RECS_DEBUG") == "1":
            raise
        from recs_cli.output.terminal import print_message

        message, status = _explained(error)
        print_message(message)
        return status


def _explained(error: Exception) -> tuple[str, int]:
    if isinstance(error, RecsError):
        return f"Error: {error}", error.status
    if isinstance(error, typer.TyperException):
        message, context = error.format_message(), getattr(error, "ctx", None)
        if message.startswith("Usage:"):
            return message, error.exit_code
        hint = f"\nSee: {context.command_path} --help" if context else ""
        return f"Error: {message}{hint}", error.exit_code
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"Error: {place}{error.strerror or error}.", 1
    if isinstance(error, MemoryError):
        return "Error: out of memory. Use less data, or a machine with more.", 1
    return f"Error: a fault in recs: {error!r}\nRun it with RECS_DEBUG=1 for the traceback.", 1


def _exit_cleanly(number: int, _frame: object) -> None:
    """Unwind, so that half-written files are removed, then exit as the signal would have."""
    sys.exit(128 + number)


def _signal_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exit that is raised in a C callback or a finaliser, so repeat its signal."""
    if isinstance(lost.exc_value, SystemExit) and isinstance(lost.exc_value.code, int):
        from threading import Timer

        Timer(0.01, os.kill, (os.getpid(), lost.exc_value.code - 128)).start()
    else:
        sys.__unraisablehook__(lost)


def _reuse_memory() -> None:
    """Have glibc keep freed blocks. By default, each block of a large file needs fresh pages."""
    import ctypes

    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        trim_threshold, mmap_threshold, arena_max = -1, -3, -8  # from malloc.h
        for option, value in (
            (trim_threshold, 256 << 20),
            (mmap_threshold, 32 << 20),
            (arena_max, 1),
        ):
            mallopt(option, value)


def main() -> None:
    _reuse_memory()
    sys.unraisablehook = _signal_again
    for name in ("SIGTERM", "SIGHUP"):  # Windows has no SIGHUP, and nohup ignores it
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _exit_cleanly)
    # Idle BLAS threads spin by default, and take a core from our own threads.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Threads that read or score ahead need the GIL between any two array calls.
    sys.setswitchinterval(0.0002)
    # Registered first, so run last: freeing every module at exit would add a twentieth to a query.
    statuses: list[int] = []
    atexit.register(lambda: statuses and os._exit(statuses[0]))
    status = execute()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):  # already reported, or a closed pipe
            stream.flush()
    statuses.append(status)
    sys.exit(status)
