"""Turns a function that returns a report into a Typer command with its flags and examples."""

import inspect
import sys
from collections import Counter, UserDict
from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup
from typer.models import CommandInfo

from recs_cli.cli.flags import COMMON, MAP, TILES, Flag
from recs_cli.core.errors import UsageError

if TYPE_CHECKING:
    from recs_cli.core.report import Report

Function = Callable[..., "Report"]


class NoQuery(UsageError):
    """Raised by a system's own command when nothing was asked; its examples are shown."""


class SystemGroup(TyperGroup):
    """A group that also runs by itself. Options typed before a subcommand go to that subcommand."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        valued = {name for p in self.params if not getattr(p, "is_flag", True) for name in p.opts}
        for position, word in enumerate(args):
            if word in self.commands and not (position and args[position - 1] in valued):
                args = [word, *args[:position], *args[position + 1 :]]
                break
        _refuse_repeats(self, ctx, args)
        return super().parse_args(ctx, args)


class _Subcommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _refuse_repeats(self, ctx, args)
        return super().parse_args(ctx, args)


def _refuse_repeats(command: Any, context: Any, args: list[str]) -> None:
    """Typer would keep the last value of an option that takes one, and drop the rest in silence."""
    if context.resilient_parsing:
        return
    _, _, typed = command.make_parser(context).parse_args(list(args))
    for option, times in Counter(typed).items():
        if times > 1 and not (option.multiple or option.is_flag):
            raise UsageError(f"{option.opts[0]} is given twice, and takes one value. Keep one.")


def group(name: str, about: str = "", examples: Sequence[str] = ()) -> typer.Typer:
    """A command group. Help is plain text: it fits 80 columns and needs no Rich at start-up."""
    return typer.Typer(
        name=name,
        help=about or typer.models.Default(None),  # else the query's docstring
        epilog=epilog(examples),
        cls=SystemGroup,
        add_completion=False,
        rich_markup_mode=None,
        no_args_is_help=bool(about),
        context_settings={"help_option_names": ["--help", "-h"]},
    )


def built(app: typer.Typer) -> TyperGroup:
    """The group that runs `app`. Each subcommand is built only once it is looked up."""
    commands = _Subcommands(app)
    root = commands.group_of([])
    root.commands = commands
    return root


class _Subcommands(UserDict[str, Any]):
    def __init__(self, app: typer.Typer) -> None:
        super().__init__({each.name: each for each in app.registered_commands if each.name})
        self.app = app

    def __getitem__(self, name: str) -> Any:
        if isinstance(self.data[name], CommandInfo):
            command = copy(self.data[name])
            command.callback = command.callback()  # see `subcommand`
            self.data[name] = self.group_of([command], own=False).commands[name]
        return self.data[name]

    def group_of(self, commands: list[CommandInfo], own: bool = True) -> TyperGroup:
        """A group with only these subcommands, and with or without the group's `own` query."""
        part = copy(self.app)
        part.registered_commands = commands
        part.registered_callback = part.registered_callback if own else None
        return typer.main.get_group(part)


def query(app: typer.Typer, *flags: Flag, examples: Sequence[str]) -> Callable[[Function], None]:
    """Make the function what a system does when it is called without a subcommand."""

    def register(function: Function) -> None:
        callback = _callback(function, (*flags, *COMMON), examples)
        app.callback(
            invoke_without_command=True, subcommand_metavar="[COMMAND]", **_help(function, examples)
        )(callback)

    return register


def subcommand(
    app: typer.Typer, *flags: Flag, examples: Sequence[str], common: Sequence[Flag] = COMMON
) -> Callable[[Function], None]:
    """Make the function a subcommand, under its own name without a trailing underscore."""

    def register(function: Function) -> None:
        # Making a callback's options takes time, so `built` does it only for the one that is run.
        make_callback = partial(_callback, function, (*flags, *common), examples)
        app.command(function.__name__.rstrip("_"), cls=_Subcommand, **_help(function, examples))(
            make_callback
        )

    return register


def epilog(examples: Sequence[str]) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  {example}" for example in examples)


def _help(function: Function, examples: Sequence[str]) -> dict[str, Any]:
    # Without a short help of its own, a command's line in its group's help is cut short.
    return {"short_help": (function.__doc__ or "").split("\n")[0], "epilog": epilog(examples)}


def ids_from(typed: Sequence[str]) -> list[str]:
    """The ids typed, where `-` stands for those on stdin, one a line."""
    from recs_cli.core.text import guess_encoding
    from recs_cli.storage.guard import note_input

    if "-" in typed:
        note_input(0)  # stdin may be a file
    ids: list[str] = []
    for value in typed:
        data = sys.stdin.buffer.read() if value == "-" else None
        lines = [value] if data is None else data.decode(guess_encoding(data)).splitlines()
        ids += filter(None, map(str.strip, lines))
    return ids


def _callback(function: Function, flags: Sequence[Flag], examples: Sequence[str]) -> Any:
    """A function for Typer to inspect: the command's own parameters, then one for each flag."""
    keyword = inspect.Parameter.KEYWORD_ONLY
    _, *own = inspect.signature(function).parameters.values()
    flags = [each for flag in flags for each in ((MAP, *TILES) if flag is MAP else (flag,))]
    # A system's own flag replaces a common one of the same name.
    unique = {flag.option: flag for flag in reversed(flags)}
    named = {f"flag_{i}": flag for i, flag in enumerate(flags) if unique[flag.option] is flag}

    def callback(context: typer.Context, **values: Any) -> None:
        if context.invoked_subcommand:
            return
        from recs_cli.cli.run import Run
        from recs_cli.storage.guard import guarding

        run = Run({flag: values.pop(name) for name, flag in named.items()}, values)
        with run.terminal, guarding():
            try:
                status = run.finish(function(run, **values))
            except NoQuery as error:
                tries = "".join(f"\n  {example}" for example in examples[:3])
                raise UsageError(f"{error} For example:{tries}") from None
        raise typer.Exit(status)

    parameters = [
        inspect.Parameter("context", keyword, annotation=typer.Context),
        *(parameter.replace(kind=keyword) for parameter in own),
        *(_parameter(name, flag) for name, flag in named.items()),
    ]
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    callback.__doc__ = function.__doc__
    return callback


def _parameter(name: str, flag: Flag) -> inspect.Parameter:
    def complete(incomplete: str) -> list[str]:
        return [choice for choice in flag.choices if choice.startswith(incomplete)]

    option = typer.Option(
        flag.option,
        help=flag.help,
        metavar=flag.metavar,
        show_default=False,
        autocompletion=complete if flag.choices else None,
    )
    annotation = Annotated[flag.type | None, option]  # type: ignore[name-defined]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
