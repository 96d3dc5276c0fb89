"""Lists association rules, for `recs movies rules`, and explains why there are none."""

from collections.abc import Iterator

import numpy as np

from recs_cli.core.report import Column, Report, Row
from recs_cli.core.text import counted
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.paper import association
from recs_cli.movies.queries import filters
from recs_cli.movies.queries.rows import (
    FilmRows,
    new_report,
)
from recs_cli.movies.settings import Rules, Settings

_RULES_AT_ONCE = 10_000
NO_MORE_RULES = "Rules lead to no more films. Lower --support or --confidence."


def rule_report(data: Dataset, settings: Settings, films: list[int], notes: list[str]) -> Report:
    """The rules that hold all of `films`, and lead only to films that the filters allow."""
    options, catalogue = settings.rules, data.catalogue
    report = new_report(data, settings, "movies rules")
    report.notes += notes
    barred = filters.barred(data, settings.filters, report.notes)
    table = association.mine(data, options, options.max_length)
    about = np.ones(len(table.count), bool)
    for film in films:
        about &= (table.left == film).any(axis=1) | (table.right == film).any(axis=1)
    kept = np.flatnonzero(about & ~np.isin(table.right, barred).any(axis=1))

    report.query = {"ids": [catalogue.ids[film] for film in films]}
    report.title = " ".join(
        ["Rules", *(["with", " and ".join(map(catalogue.full_title, films))] if films else [])]
    )
    report.scores = {
        "rules": len(kept),
        "min_support": table.least_count,
        "transactions": table.transactions,
    }
    report.columns = [
        Column("rank", "#"),
        Column("antecedent_titles", "who liked"),
        Column("consequent_titles", "also liked"),
        Column("count", "users"),
        Column("confidence", "conf.", "{:.0%}"),
        Column("lift", format="{:.2f}"),
    ]
    if about.any() and not len(kept):
        report.notes.append("The filters leave no rule. Loosen them.")
    elif len(films) > options.max_length:
        report.notes.append(f"No rule is long enough for {len(films)} films. Raise --max-length.")
    elif len(films) > 1 and not len(kept):
        report.notes.append("No rule holds all these films. Lower --support or --confidence.")
    elif not len(kept):
        report.notes.append(why_no_rules(data, options, *films))
    rows = _rows(data, table, _best(table, kept, options.sort, settings.k))
    report.results = list(rows) if settings.k else rows
    return report


def why_no_rules(data: Dataset, options: Rules, film: int | None = None) -> str:
    """Why there is no rule (about `film`, if given), and what to loosen."""
    support = association.mine(data, options, 2).least_count
    fans = int(data.likes.max() if film is None else data.likes[film])
    about = "No rule was found" if film is None else "No rule links this film to another"
    if not data.likes.any():
        return f"{about}: no rating reaches {data.liked_from:g}. Lower --liked-from."
    if fans < support:
        which = "the best-liked film" if film is None else "it"
        return (
            f"{about}: {which} has {counted(fans, 'fan')}, and a rule needs {support}. "
            "Lower --support."
        )
    return (
        f"{about}: no pair has {counted(support, 'fan')} in common and a confidence of "
        f"{options.confidence:g}. Lower --support or --confidence."
    )


def _best(table: association.RuleTable, kept: np.ndarray, sort: str, k: int) -> np.ndarray:
    """By the chosen measure, then by support, then by id."""
    measure = getattr(table, sort)
    if 0 < k < len(kept):
        kept = kept[measure[kept] >= np.partition(measure[kept], -k)[-k]]
    ids = np.hstack((table.left[kept], table.right[kept])).T[::-1]
    return kept[np.lexsort((*ids, -table.count[kept], -measure[kept]))][: k or None]


def _rows(data: Dataset, table: association.RuleTable, order: np.ndarray) -> Iterator[Row]:
    own = FilmRows(data)
    sides: dict[tuple[int, ...], tuple[str, str]] = {}

    def named(side: list[int]) -> tuple[str, str]:
        if (key := tuple(side)) not in sides:
            films = [own[film] for film in side if film >= 0]
            sides[key] = "|".join(f["id"] for f in films), " + ".join(f["title"] for f in films)
        return sides[key]

    for start in range(0, len(order), _RULES_AT_ONCE):
        chunk = order[start : start + _RULES_AT_ONCE]
        measures = (table.support, table.confidence, table.lift)
        fields = zip(
            map(named, table.left[chunk].tolist()),
            map(named, table.right[chunk].tolist()),
            table.count[chunk].astype(int).tolist(),
            *(measure[chunk].round(6).tolist() for measure in measures),
            strict=True,
        )
        for rank, (left, right, count, support, confidence, lift) in enumerate(fields, start + 1):
            yield {
                "rank": rank,
                "antecedent": left[0],
                "consequent": right[0],
                "antecedent_titles": left[1],
                "consequent_titles": right[1],
                "count": count,
                "support": support,
                "confidence": confidence,
                "lift": lift,
            }
