"""Runs a system's evaluation: methods by folds by a grid of parameters, one row as each ends."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, Generic, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.evaluation.outcome import (
    LOWER_IS_BETTER,
    Outcome,
    estimate,
    summary,
    total_confusion,
)
from recs_cli.core.parallel import run_jobs
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Chart, Column, Report, Row, Section
from recs_cli.core.settings import Settings

S = TypeVar("S", bound=Settings)

LARGEST_GRID = 10_000
POOLED = "pooled"
# Keys that change the test itself, so that their scores can't be compared to pick a best.
TEST_KEYS = ("k", "data", "seed", "evaluate")


class Candidate(Struct, frozen=True):
    """One thing to score: a method, or a method with some options."""

    labels: Row  # what its row begins with: `method`, and the same other keys for every candidate
    overrides: Row = field(default_factory=dict)  # the settings that make queries use it
    default: bool = False
    ignores: tuple[str, ...] = ()  # settings that can't affect it, so a sweep runs it only once


class Plan(Struct, Generic[S], frozen=True):
    """A system's evaluation under one set of settings."""

    data: Row
    query: Row  # the task, the split and the like
    title: str
    candidates: Sequence[Candidate]
    baseline: Candidate  # gains are measured against it; it has a row only if it is a candidate
    parts: Sequence[Any]  # folds: small, hashable and picklable
    # (settings, candidate, part, validation). With `validation`, it leaves the part's test data
    # unread and scores on data held out of its training data. It may run in another process.
    score: Callable[[S, Candidate, Any, bool], Outcome]
    metric: str  # the main one: it gets the intervals and picks the best
    shown: Sequence[str]  # the other metrics in the table
    pooled: bool = False  # weigh every case alike, rather than every part
    group: str = ""  # the field that names Outcome.group; several groups also get a pooled row
    notes: Sequence[str] = ()
    workers: int | None = None  # processes that are worth starting, where the settings name none


class _Point(Struct, Generic[S], frozen=True):
    values: Row
    settings: S
    plan: Plan[S]


class Choice(Struct, frozen=True):
    """The candidate and parameters that scored best on validation data."""

    metric: str
    value: float
    overrides: Row


def run_experiment(settings: S, planner: Callable[[S], Plan[S]], progress: Progress) -> Report:
    """The report of an `evaluate` command. With a sweep, its rows come as they are finished."""
    points = _grid(settings, planner)
    first = points[0].plan
    labels = [*first.candidates[0].labels, *([first.group] if first.group else [])]
    star = "* is the default. " if any(each.default for each in first.candidates) else ""
    report = Report(
        command=f"{settings.system} evaluate",
        data=first.data,
        params=settings.params(),
        query=first.query,
        scores={"metric": first.metric, "baseline": first.baseline.labels["method"]},
        notes=list(first.notes),
        title=first.title,
        columns=_columns(points),
        caption=(
            f"{star}Gain is in {first.metric} against "
            f"{_label_text(first.baseline.labels)}, ± its paired 95% margin."
        ),
        live=len(points) > 1,
        chart=Chart(first.metric, labels, list(points[0].values), []),
    )
    report.results = _rows(report, points, progress)
    if not report.live:
        report.collect()
    return report


def choose_best(
    settings: S, planner: Callable[[S], Plan[S]], progress: Progress = silent
) -> Choice:
    """The best run of the grid, judged on validation data inside the training part alone."""
    points = _grid(settings, planner)
    for key in points[0].values:
        if key.split(".")[0] in TEST_KEYS:
            raise UsageError(
                f"--save-best can't choose {key}: it changes the test, not the method."
            )
    runs = [
        (p, candidate) for p in points for candidate in p.plan.candidates if candidate.overrides
    ]
    if not runs:
        raise UsageError("--save-best needs a --method that queries can use.")
    metric = points[0].plan.metric
    scored = zip(runs, _outcomes(runs, progress, validation=True), strict=True)
    choices = [
        Choice(metric, estimate(parts, metric, p.plan.pooled).value, p.values | candidate.overrides)
        for (p, candidate), parts in scored
    ]
    sign = -1 if metric in LOWER_IS_BETTER else 1
    return max(choices, key=lambda choice: sign * choice.value)


def shortfalls(report: Report, thresholds: dict[str, float]) -> list[str]:
    """Where a finished evaluation is worse than the thresholds.

    The methods that were asked for are judged, or else the default; of cities, the pooled row.
    """
    assert report.chart
    rows = report.collect()
    if not report.params["evaluate"]["methods"]:
        rows = [row for row in rows if row["default"]] or rows
    rows = [row for row in rows if POOLED in row.values()] or rows
    found = []
    for (metric, limit), row in product(thresholds.items(), rows):
        naming = report.chart.labels + report.chart.swept
        measures = [key for key in row if key not in [*naming, "default"]]
        if metric not in measures:
            raise unknown_choice("metric", metric, measures)
        value, lower = row[metric], metric in LOWER_IS_BETTER
        if value is None or (value > limit if lower else value < limit):
            name = _label_text({key: row[key] for key in naming})
            found.append(f"{name}: {metric} is {value}, {'over' if lower else 'under'} {limit}")
    return found


def _label_text(labels: Row) -> str:
    return " ".join(str(value) for value in labels.values() if value is not None)


def _grid(settings: S, planner: Callable[[S], Plan[S]]) -> list[_Point[S]]:
    sweep: dict[str, list[str]] = settings.value("evaluate.sweep")
    size = math.prod(map(len, sweep.values()))
    if not 0 < size <= LARGEST_GRID:
        raise UsageError(f"A sweep takes 1 to {LARGEST_GRID:,} points, and this one has {size:,}.")
    points = []
    for values in product(*sweep.values()):
        changed = settings.change(dict(zip(sweep, values, strict=True)))
        points.append(_Point({key: changed.value(key) for key in sweep}, changed, planner(changed)))
    if len({point.plan.metric for point in points}) > 1:
        raise UsageError("A sweep can't mix tasks that are measured differently. Run one for each.")
    return points


def _outcomes(
    runs: Sequence[tuple[_Point[S], Candidate]], progress: Progress, validation: bool
) -> Iterator[list[Outcome]]:
    """The outcomes of each run's parts. Runs that differ only in what they ignore are done once."""
    keys = [_identity(point, candidate) for point, candidate in runs]
    last = {key: position for position, key in enumerate(keys)}
    fresh = dict(zip(keys, runs, strict=True))
    first = runs[0][0]
    sharing = replace(first.settings, workers=first.settings.workers or first.plan.workers)
    jobs = [
        (point.plan.score, _for_worker(point.settings, sharing), candidate, part, validation)
        for point, candidate in fresh.values()
        for part in point.plan.parts
    ]
    results = run_jobs(_score, jobs, sharing)
    label, finished = "Validating" if validation else "Evaluating", 0
    progress(label, 0, len(jobs))
    kept: dict[str, list[Outcome]] = {}
    for position, (key, (point, _)) in enumerate(zip(keys, runs, strict=True)):
        if key not in kept:
            kept[key] = []
            for _ in point.plan.parts:
                kept[key].append(next(results))
                finished += 1
                progress(label, finished, len(jobs))
        yield kept.pop(key) if last[key] == position else kept[key]
    next(results, None)  # lets the pool close


def _identity(point: _Point[S], candidate: Candidate) -> str:
    prefixes = tuple(f"{key}." for key in candidate.ignores)
    effective = {
        key: value for key, value in point.values.items() if not f"{key}.".startswith(prefixes)
    }
    return repr((candidate.labels, effective))


def _for_worker(settings: S, sharing: S) -> S:
    """Settings under which a job starts no pool of its own inside the experiment's."""
    shared_out = sharing.cluster or (sharing.workers or 1) > 1
    return settings.change({"cluster": None, "workers": 1}) if shared_out else settings


def _score(job: tuple[Any, ...]) -> Outcome:
    score, *arguments = job
    outcome: Outcome = score(*arguments)
    return outcome


def _rows(report: Report, points: list[_Point[S]], progress: Progress) -> Iterator[Row]:
    runs = [(p, candidate) for p in points for candidate in (p.plan.baseline, *p.plan.candidates)]
    outcomes = _outcomes(runs, progress, validation=False)
    for point in points:
        plan, baseline = point.plan, next(outcomes)
        for candidate in plan.candidates:
            parts = next(outcomes)
            _note(report, parts, candidate.labels | point.values)
            groups = list(dict.fromkeys(part.group for part in parts))
            for group in [*groups, POOLED] if len(groups) > 1 else groups:
                own, base = (
                    [o for o in run if group in (o.group, POOLED)] for run in (parts, baseline)
                )
                yield {
                    **candidate.labels,
                    **({plan.group: group} if plan.group else {}),
                    "default": candidate.default,
                    **point.values,
                    **summary(own, base, plan.metric, plan.pooled),
                }
    next(outcomes, None)


def _note(report: Report, parts: list[Outcome], labels: Row) -> None:
    """Carry a run's notes and confusion matrix into the report."""
    for part in parts:
        report.notes += [note for note in part.notes if note not in report.notes]
    title = _label_text(labels)
    if (matrix := total_confusion(parts, title)) and report.chart:
        report.chart.confusions.append(matrix)
        rows = [
            {"true class": truth, **dict(zip(matrix.predictions, counts, strict=True))}
            for truth, counts in zip(matrix.truths, matrix.counts, strict=True)
        ]
        report.details.append(Section(f"confusion {title}", f"Confusion matrix: {title}", rows))


def _columns(points: list[_Point[S]]) -> list[Column]:
    plan = points[0].plan
    named = [candidate.labels | p.values for p in points for candidate in p.plan.candidates]
    return [
        *(
            Column(key, "", "{}", width=max(len(str(row[key])) for row in named))
            for key in named[0]
        ),
        *([Column(plan.group, width=9)] if plan.group else []),
        Column("default", "*", "*"),
        Column(plan.metric, width=6),
        Column("gain", format="{:+.3f}", width=6),
        Column("gain_margin", "±", width=5),
        *(Column(key, width=6) for key in plan.shown),
    ]
