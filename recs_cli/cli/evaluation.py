"""What every `evaluate` command does alike: sweeps, the best config, thresholds and plots."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from recs_cli.cli.best_config import check_target, config_text
from recs_cli.cli.run import Run
from recs_cli.core.errors import UsageError
from recs_cli.core.evaluation.experiment import (
    Plan,
    choose_best,
    run_experiment,
    shortfalls,
)
from recs_cli.core.progress import Progress
from recs_cli.core.report import Report, Row
from recs_cli.core.settings import Settings, assignment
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
    if config:
        check_target(config, kind.files(run.typed("--config")))
    best = choose_best(settings, planner, run.progress) if config else None
    report = run_experiment(settings, planner, run.progress)
    if best:
        report.scores |= {f"best_{key}": value for key, value in best.overrides.items()}
        report.scores[f"best_validation_{best.metric}"] = round(best.value, 6)
        run.also_write(config, lambda _: config_text(settings, best, config, run.typed("--config")))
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
    assigned = run.assignments("--set")
    methods = sweep.pop("method", None) or (not run.typed("--method") and assigned.get("method"))
    return {"evaluate.sweep": sweep} | ({"evaluate.methods": methods} if methods else {})


def _thresholds(run: Run) -> dict[str, float]:
    thresholds = {}
    for metric, value in run.assignments("--fail-under").items():
        try:
            thresholds[metric.lower()] = limit = float(value)
        except ValueError:
            limit = math.nan
        if not math.isfinite(limit):
            raise UsageError(f"--fail-under {metric} needs a number, not '{value}'.")
    return thresholds
