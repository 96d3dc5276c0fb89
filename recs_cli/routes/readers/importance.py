"""How much each of a user's own places matters: by its priority, then its rating and reviews."""

import re

import numpy as np

from recs_cli.core.text import fold
from recs_cli.routes.readers.columns import parsed, texts
from recs_cli.storage.tables.table import Table
from recs_cli.storage.tables.values import number, written_stars

# From the least wanted to the most.
_PRIORITY_WORDS = (
    "no|n|false|skip|very low|lowest",
    "low|l|optional|maybe|if time|could|nice to (have|see)|niedrig|basse|baja|baixa",
    "medium|m|med|mid|normal|should|mittel|moyenne|media",
    "high|h|important|hoch|haute|alta",
    "yes|y|x|true|must( see| do| visit| go)?|essential|top|very high|highest",
)
_RATING = re.compile(
    r"(\d+(?:[.,]\d+)?) *(?:(?:/|out of) *([1-9]\d*))? *(?:stars?|[★⭐%])?(?: ?\(.*\))?"
)
_NONE_YET = re.compile(r"(?i)no (rating|review|vote)s?( yet)?|(not |un)rated|new|tb[acd]")
_COUNT = re.compile(r"\(?(\d[\d.,'’ ]*?) *([km])?\+?(?: (?:reviews?|ratings?|votes?))?\)?")


def read_importance(table: Table) -> tuple[np.ndarray, list[str]]:
    """Each row's prominence, from 0 to 1, and the reason for it. NaN if the table tells nothing.

    A higher priority always comes first. Rating and reviews order the places of one priority.
    """
    merit = np.ones(len(table))
    reasons: list[list[str]] = [[] for _ in range(len(table))]
    levels = _priorities(table, reasons)
    if table.has("rating"):
        rating = parsed(table, "rating", _rating, "a rating such as 4.5")
        rating[rating == 0] = np.nan  # not rated yet
        merit *= _relative(rating) ** 2
        for row, text in enumerate(texts(table, "rating", 20)):
            said = text if np.isnan(number(text)) else f"{round(rating[row], 2):g}"
            reasons[row] += [f"rated {said}"] if rating[row] > 0 else []
    if table.has("reviews"):
        reviews = parsed(table, "reviews", _count, "a number of reviews")
        merit *= _relative(reviews + 1) ** 0.25  # 16 times the reviews count double
        for row in np.flatnonzero(reviews > 0).tolist():
            reasons[row].append(f"{reviews[row]:,.0f} review{'' if reviews[row] == 1 else 's'}")
    if not any(reasons):
        return np.full(len(table), np.nan), [""] * len(table)
    if levels.any():
        merit = (levels + merit / 2) / (levels.max() + 1 / 2)
    return merit, [", ".join(parts) for parts in reasons]


def _priorities(table: Table, reasons: list[list[str]]) -> np.ndarray:
    """Each row's level of priority from 0, which is also told in `reasons`. A blank is lowest."""
    role = next(filter(table.has, ("priority", "rank")), None)
    if not role:
        return np.zeros(len(table))
    cells, header = texts(table, role, 20), table.header(role)
    value = parsed(table, role, _priority, "a priority such as 3, high or must")
    stated = ~np.isnan(value)
    numbered = any(not np.isnan(number(cell)) for cell in cells)
    # Of more than five places, each with a number of its own, the first is number 1.
    in_order = stated.sum() > 5 and set(value[stated]) == set(range(1, stated.sum() + 1))
    if numbered and (role == "rank" or in_order):
        value = -value
    elif numbered and len(set(value[stated])) > 1:
        table.notes.append(
            f"{table.name}: a higher '{header}' counts for more. If 1 comes first, add "
            f"--set columns.rank='{header}'."
        )
    levels = np.unique(np.where(stated, value, -np.inf), return_inverse=True)[1]
    # The lowest priority is no reason to go.
    for row in np.flatnonzero(levels > 0):
        flag = fold(cells[row]) in ("yes", "y", "x", "true", "")
        said = cells[row] if np.isnan(number(cells[row])) else f"{number(cells[row]):g}"
        reasons[row].append(f"marked '{header}'" if flag else f"your {role} {said}")
    return levels


def _relative(values: np.ndarray) -> np.ndarray:
    """Shares of the largest. A blank counts as the median."""
    if np.isnan(values).all():
        return np.ones(len(values))
    return np.asarray(np.nan_to_num(values, nan=np.nanmedian(values)) / np.nanmax(values))


def _priority(text: str) -> float | None:
    """A number that is higher for what is wanted more."""
    if not np.isnan(plain := number(text)):
        return plain
    if marks := len(re.findall("[★⭐*!+✓✔✅]", text)):
        return marks
    words = fold(text).removesuffix(" priority")
    for level, pattern in enumerate(_PRIORITY_WORDS):
        if re.fullmatch(rf"(\d )?({pattern})( \d)?", words):
            return level
    if re.fullmatch(r"p\d|[a-e]", words):  # P1 and A come first
        return -ord(words[-1])
    return None


def _rating(text: str) -> float | None:
    if _NONE_YET.fullmatch(text):
        return np.nan
    if not text.strip("★☆⭐½\ufe0f "):
        return written_stars(text.replace(" ", ""))
    if not (found := _RATING.fullmatch(text.lower())):
        return None
    return number(found[1]) * (5 / int(found[2]) if found[2] else 1)


def _count(text: str) -> float | None:
    """From `1200`, `1,200`, `1.2k` or `(1,200 reviews)`."""
    if _NONE_YET.fullmatch(text):
        return 0
    if not (found := _COUNT.fullmatch(text.lower())):
        return None
    count = number(found[1] if found[2] else re.sub(r"[.,'’ ](?=\d{3}\b)", "", found[1]))
    return count * {"k": 1e3, "m": 1e6}.get(found[2], 1) if np.isfinite(count) else None
