"""What every `evaluate` command does alike: sweeps, the best config, thresholds and plots."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import yaml

from recs_cli.cli.run import Run
from recs_cli.core.errors import UsageError
from recs_cli.core.evaluation.experiment import (
    Choice,
    Plan,
    choose_best,
    run_experiment,
    shortfalls,
)
from recs_cli.core.progress import Progress
from recs_cli.core.report import Report, Row
from recs_cli.core.settings import Settings, assignment
from recs_cli.core.upgrade import ConfigWarning
from recs_cli.output.formats import write_csv
from recs_cli.storage.atomic import saving

S = TypeVar("S", bound=Settings)


def evaluation(
    run: Run, kind: type[S], planner: Callable[[S], Plan[S]], overrides: Row | None = None
) -> Report:
    """The report of `planner`'s experiment, under the flags in `flags.EXPERIMENT`."""
    settings = run.settings(kind, _swept(run) | (overrides or {}))
    thresholds = _thresholds(run)
    if picture := run.typed("--plot"):
        from recs_cli.output.plots import plot

        file_type = picture.suffix.lower().lstrip(".")
        if file_type not in ("png", "svg", "pdf"):
            raise UsageError(f"--plot writes .png, .svg or .pdf, not '{picture.name}'.")
        run.also_write(picture, lambda finished: plot(finished, file_type))
    config = run.typed("--save-best")
    best = choose_best(settings, planner, run.progress) if config else None
    report = run_experiment(settings, planner, run.progress)
    if best:
        report.scores |= {f"best_{key}": value for key, value in best.overrides.items()}
        report.scores[f"best_validation_{best.metric}"] = round(best.value, 6)
        run.also_write(config, lambda _: _config_text(settings, best))
    rows = report.results

    def judged() -> Iterator[Row]:
        finished = []
        for row in rows:
            finished.append(row)
            yield row
        report.results = finished
        run.shortfalls = shortfalls(report, thresholds)

    report.results = judged() if report.live else list(judged())
    return report


def export_splits(
    run: Run, kind: type[S], splits: Callable[[S, Progress], Iterable[tuple[str, Iterable[Row]]]]
) -> None:
    """Write the files that `splits` names and fills, if --export-splits asks for them."""
    if not (folder := run.typed("--export-splits")):
        return
    for name, rows in splits(run.settings(kind), run.progress):
        folder.mkdir(parents=True, exist_ok=True)
        with saving(folder / name) as file:
            write_csv(Report(name, {}, {}, results=rows), file.write)
    run.terminal.note(f"Wrote the splits to {folder}.")


def _swept(run: Run) -> Row:
    """The overrides that --sweep stands for. Here, `method` means the methods to compare."""
    sweep: dict[str, str] = {}
    for text in run.typed("--sweep") or ():
        key, values = assignment(text, "--sweep")
        sweep[key] = f"{sweep[key]},{values}" if key in sweep else values
    assigned = dict(assignment(text, "--set") for text in run.typed("--set") or ())
    methods = sweep.pop("method", None) or (not run.typed("--method") and assigned.get("method"))
    return {"evaluate.sweep": sweep} | ({"evaluate.methods": methods} if methods else {})


def _thresholds(run: Run) -> dict[str, float]:
    thresholds = {}
    for text in run.typed("--fail-under") or ():
        metric, value = assignment(text, "--fail-under")
        try:
            thresholds[metric.lower()] = limit = float(value)
        except ValueError:
            limit = math.nan
        if not math.isfinite(limit):
            raise UsageError(f"--fail-under {metric} needs a number, not '{value}'.")
    return thresholds


def _config_text(settings: Settings, best: Choice) -> str:
    """The winning parameters, and whatever else this run changed, without how it was run."""
    chosen = settings.change(best.overrides).params()
    with warnings.catch_warnings(action="ignore", category=ConfigWarning):  # already noted
        tree = _differences(chosen, type(settings).load().params())
    tree.get("evaluate", {}).pop("sweep", None)
    tree.get("evaluate", {}).pop("methods", None)
    for key in ("workers", "cluster"):
        tree.pop(key, None)
    for key in best.overrides:
        *blocks, last = key.split(".")
        target, source = tree, chosen
        for block in blocks:
            target, source = target.setdefault(block, {}), source[block]
        target[last] = source[last]
    comment = f"# Best on validation data: {best.metric} {best.value:.4f}\n"
    return comment + yaml.safe_dump(tree, sort_keys=False, allow_unicode=True)


def _differences(tree: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _differences(value, usual.get(key) or {}) if isinstance(value, dict) else value
        for key, value in tree.items()
        if value != usual.get(key)
    }
