"""What scoring one method on one part of the data gives, and how parts add up to a row."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from recs_cli.core.evaluation.intervals import Estimate
from recs_cli.core.report import Confusion, Row

LOWER_IS_BETTER = frozenset({"rmse", "mae", "ranking_score", "budget_error", "ties", "far_off"})


class Outcome(Struct):
    # One value a test case for each metric, NaN where it does not apply. `rmse` holds squares.
    samples: dict[str, NDArray]
    # Whom each case comes from (a user's number): their cases are not independent evidence.
    # Without it, every case is a unit of its own.
    units: NDArray | None = None
    overall: dict[str, float] = field(default_factory=dict)  # of a whole part; parts are averaged
    counts: dict[str, int] = field(default_factory=dict)  # added up over parts
    group: str = ""  # parts of one group (a city) share a row
    notes: list[str] = field(default_factory=list)
    confusion: Confusion | None = None


def estimate(outcomes: Sequence[Outcome], metric: str, pooled: bool) -> Estimate:
    """A metric over several parts: of all their cases together, or the mean of the parts' means."""
    samples = [np.asarray(outcome.samples[metric], np.float64) for outcome in outcomes]
    weights = [np.full(len(part), 1.0 if pooled else 1 / max(len(part), 1)) for part in samples]
    mean = Estimate.mean(np.concatenate(samples), np.concatenate(weights), _units(outcomes, metric))
    return mean.root() if metric == "rmse" else mean


def summary(
    outcomes: Sequence[Outcome], baseline: Sequence[Outcome], metric: str, pooled: bool
) -> Row:
    """Every metric, then the main one's interval and its paired difference from the baseline."""
    estimates = {name: estimate(outcomes, name, pooled) for name in outcomes[0].samples}
    row: Row = {name: found.value for name, found in estimates.items()}
    for name in outcomes[0].overall:
        row[name] = float(np.mean([outcome.overall[name] for outcome in outcomes]))
    for name in outcomes[0].counts:
        row[name] = int(sum(outcome.counts[name] for outcome in outcomes))
    main = estimates[metric]
    gain = main.minus(estimate(baseline, metric, pooled))
    row[f"{metric}_low"], row[f"{metric}_high"] = main.interval()
    row["gain"] = gain.value
    row["gain_low"], row["gain_high"] = gain.interval()
    row["gain_margin"] = row["gain_high"] - gain.value
    return {name: _rounded(value) for name, value in row.items()}


def total_confusion(outcomes: Sequence[Outcome], title: str) -> Confusion | None:
    """The sum of the parts' confusion matrices, which share their classes."""
    matrices = [outcome.confusion for outcome in outcomes if outcome.confusion]
    if not matrices:
        return None
    counts = np.sum([matrix.counts for matrix in matrices], axis=0).tolist()
    return Confusion(title, matrices[0].truths, matrices[0].predictions, counts)


def _units(outcomes: Sequence[Outcome], metric: str) -> NDArray:
    """The unit of every case, numbered from 0. Groups share no units."""
    groups = list(dict.fromkeys(outcome.group for outcome in outcomes))
    keys, cases = [], 0
    for outcome in outcomes:
        size = len(outcome.samples[metric])
        own = np.arange(cases, cases + size) if outcome.units is None else outcome.units
        keys.append(np.asarray(own, np.int64) * len(groups) + groups.index(outcome.group))
        cases += size
    joined = np.concatenate(keys)
    numbers: NDArray = np.cumsum(np.bincount(joined) > 0) - 1
    return numbers[joined]


def _rounded(value: Any) -> Any:
    if isinstance(value, float):
        return None if math.isnan(value) else round(value, 6) + 0.0
    return value
