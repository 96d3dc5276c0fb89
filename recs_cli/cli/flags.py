"""Options that set a parameter, declared once each, and those that all systems share."""

from pathlib import Path
from typing import Any, Literal, NamedTuple


class Flag(NamedTuple):
    """An option. Its value overrides the settings at `key`; without a key, the command reads it."""

    option: str
    key: str
    help: str
    type: Any = str  # str, int, float, bool, Path or a list of one of them
    metavar: str | None = None
    choices: tuple[str, ...] = ()  # offered by shell completion


FORMATS = (
    Flag(
        "--format",
        "",
        "table, json, jsonl or csv. Default: by the ending of --output, else table.",
        Literal["table", "json", "jsonl", "csv"],
        "FORMAT",
    ),
    Flag("--json", "", "Short for --format json.", bool),
    Flag("--output", "", "Write the results to this file, whole or not at all.", Path, "FILE"),
    Flag("--quiet", "", "Show no progress or notes.", bool),
)
CONFIG = (
    Flag("--config", "", "A YAML file of parameters.", Path, "FILE"),
    Flag("--set", "", "Set one parameter, by its dotted key. Repeatable.", list[str], "KEY=VALUE"),
)
COMMON = (
    Flag("--data", "data", "sample, a named set (recs data list) or your path.", str, "NAME|PATH"),
    *CONFIG,
    Flag("--seed", "seed", "Seed for all that is random.", int, "N"),
    *FORMATS,
)
K = Flag("--k", "k", "How many results.", int, "N")
PARALLEL = (
    Flag("--workers", "workers", "Share the work among this many local cores.", int, "N"),
    Flag("--cluster", "cluster", "Send the work to a Dask scheduler.", str, "ADDRESS"),
)
MAP = Flag("--map", "", "Also draw the results on a map.", Path, "FILE.html")
TILES = (  # every command that has --map has these too
    Flag("--tiles", "", "A tile service for --map, with {z}/{x}/{y}.", str, "URL"),
    Flag("--tiles-credit", "", "The credit that the service asks for.", str, "TEXT"),
)
EXPORT_SPLITS = Flag("--export-splits", "", "Also write every training and test part.", Path, "DIR")
EXPERIMENT = (
    Flag("--sweep", "", "Run once for each value. Repeatable: a grid.", list[str], "KEY=V1,V2"),
    Flag("--save-best", "", "Save the run that is best on validation data.", Path, "FILE.yaml"),
    Flag("--fail-under", "", "Exit 3 if a score is worse. Repeatable.", list[str], "METRIC=VALUE"),
    Flag("--plot", "", "Also draw the scores (.png, .svg or .pdf).", Path, "FILE.png"),
    *PARALLEL,
)


def method_flag(*names: str) -> Flag:
    return Flag("--method", "method", f"One of: {', '.join(names)}.", str, "NAME", names)


def methods_flag(*names: str) -> Flag:
    """`--method` as `evaluate` takes it."""
    text = f"Repeatable. Any of: {', '.join(names)}. Default: the main ones and a baseline."
    return Flag("--method", "evaluate.methods", text, list[str], "NAME", names)
