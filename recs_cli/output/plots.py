"""An evaluation as a picture: a sweep's curves, a comparison's bars, or confusion matrices."""

import io
import warnings
from typing import Any

from recs_cli.core.errors import missing_extra
from recs_cli.core.report import Chart, Confusion, Report, Row

try:
    import matplotlib
    from matplotlib.figure import Figure
except ImportError:
    raise missing_extra("--plot", "plot") from None

_BLUE, _GREY = "#0b6bcb", "#a9b4c0"
_MOST_MATRICES = 4


def plot(report: Report, file_type: str) -> bytes:
    chart, rows = report.chart, report.collect()
    assert chart
    matrices = [] if chart.swept else chart.confusions[-_MOST_MATRICES:]
    heights = [4.5 if chart.swept else 1.2 + 0.35 * len(rows)] + [5.5] * len(matrices)
    # A dollar sign in a user's text is not the start of a formula.
    with (
        matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none"}),
        warnings.catch_warnings(),
    ):
        # The bundled font has no CJK. SVG keeps such text all the same.
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure((8, min(sum(heights), 100)), dpi=120, layout="constrained")
        top, *rest = figure.subplots(len(heights), height_ratios=heights, squeeze=False)[:, 0]
        (_curves if chart.swept else _bars)(top, chart, rows)
        top.spines[["top", "right"]].set_visible(False)
        figure.suptitle(f"{report.title} ({report.source})", wrap=True)
        for axes, matrix in zip(rest, matrices, strict=True):
            _matrix(axes, matrix)
        picture = io.BytesIO()
        figure.savefig(picture, format=file_type)
    return picture.getvalue()


def _name(row: Row, chart: Chart, swept: list[str]) -> str:
    labels = [str(row[key]) for key in chart.labels if row[key] is not None]
    return " ".join(labels + [f"{key}={row[key]}" for key in swept])


def _band(rows: list[Row], metric: str) -> list[list[float]]:
    """The values, and the lower and upper ends of their intervals."""
    keys = (metric, f"{metric}_low", f"{metric}_high")
    return [[float("nan") if row[key] is None else row[key] for row in rows] for key in keys]


def _bars(axes: Any, chart: Chart, rows: list[Row]) -> None:
    values, _, highs = _band(rows, chart.metric)
    bars = axes.barh(
        range(len(rows)),
        values,
        xerr=[high - value for value, high in zip(values, highs, strict=True)],
        color=[_BLUE if row["default"] else _GREY for row in rows],
        tick_label=[_name(row, chart, []) for row in rows],
    )
    axes.bar_label(bars, fmt="%.3f", padding=4)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set_xlabel(f"{chart.metric}, with its 95% interval (blue: the default)")


def _curves(axes: Any, chart: Chart, rows: list[Row]) -> None:
    across = max(chart.swept, key=lambda key: len({str(row[key]) for row in rows}))
    numeric = all(type(row[across]) in (int, float) for row in rows)
    lines: dict[str, list[Row]] = {}
    for row in sorted(rows, key=lambda row: row[across]) if numeric else rows:
        lines.setdefault(_name(row, chart, [k for k in chart.swept if k != across]), []).append(row)
    for name, points in lines.items():
        steps: list[Any] = [row[across] if numeric else str(row[across]) for row in points]
        values, lows, highs = _band(points, chart.metric)
        (line,) = axes.plot(steps, values, marker="o", label=name)
        axes.fill_between(steps, lows, highs, color=line.get_color(), alpha=0.15, linewidth=0)
    if numeric and 0 < 30 * min(steps) <= max(steps):
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlabel=across, ylabel=f"{chart.metric}, with its 95% interval")
    axes.legend(frameon=False)


def _matrix(axes: Any, matrix: Confusion) -> None:
    shares = [[count / (sum(row) or 1) for count in row] for row in matrix.counts]
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set_xticks(range(len(matrix.predictions)), matrix.predictions, rotation=45, ha="right")
    axes.set_yticks(range(len(matrix.truths)), matrix.truths)
    axes.set(title=matrix.title, xlabel="predicted", ylabel="true")
    for y, row in enumerate(matrix.counts):
        for x, count in enumerate(row):
            colour = "white" if shares[y][x] > 0.5 else "black"
            axes.text(x, y, count or "", ha="center", va="center", color=colour)
