"""Reads categories, written as lists, ticks or scores, and turns them into sparse vectors."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recs_cli.core.maths.vectors import unit_sparse
from recs_cli.core.text import singular
from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.data.terms import TermMatrix
from recs_cli.destinations.data.themes import concepts_of, themes_of
from recs_cli.destinations.readers.column import CatalogueFields, Cells
from recs_cli.destinations.readers.grades import grade_strengths, top_grade
from recs_cli.destinations.readers.roles import Roles
from recs_cli.destinations.readers.strings import flatten_pieces, take
from recs_cli.storage.tables.cells import as_arrow
from recs_cli.storage.texts import Texts

_GRADED = re.compile(r"(.*?)\s*[:=]\s*(\d{1,3}(?:\.\d+)?)")
_SAMPLE = 200
_SEPARATORS = r"[,;|/+&\n·•]| (?:and|und|et|y) "


class Mentions(NamedTuple):
    """Which places have which labels, and how strongly, from 0 to 1."""

    labels: Sequence[str]
    places: NDArray
    label_at: NDArray
    strengths: NDArray


def read_categories(roles: Roles, lists: list[Cells]) -> list[Mentions]:
    """The labels in these columns of lists, and in every column that is one category."""
    mentions = [_from_list(cells.text) for cells in lists]
    graded = [
        c
        for c in roles.unassigned()
        if themes_of(c.words) and c.is_grades(100) and not c.is_ticks()
    ]
    lowest = min((np.nanmin(cells.numbers()) for cells in graded), default=np.inf)

    def is_ticks(cells: Cells) -> bool:
        """Beside grades from 1 to 5, a column of ones holds low grades."""
        return cells.is_ticks() and not (
            cells.is_numbers() and np.nanmin(cells.numbers()) >= lowest
        )

    for kind in (is_ticks, lambda cells: cells.is_grades(100)):
        block = roles.category_block(kind)
        for cells, strengths in zip(block, grade_strengths(block), strict=True):
            label = re.sub(
                r"^(is|has|category|type|tag) | (score|rating|level)$| \d+( \d+)?$", "", cells.words
            )
            mentions.append(_from_column(label, strengths))
    return mentions


def _from_list(column: Coded) -> Mentions:
    """Cells such as `beach, food`, `["beach", "food"]` or `beach:5, food (3)`."""
    cells = pc.replace_substring_regex(as_arrow(column.values), r"\((\d+(?:\.\d+)?)\)", r":\1")
    # A note in brackets may hold commas of its own: "food (steak, wine)".
    cells = pc.replace_substring_regex(cells, r"([^\s,;(]\s*)\([^()]*\)", r"\1")
    lists = pc.split_pattern_regex(cells, _SEPARATORS)
    if pc.max(pc.list_value_length(lists)).as_py() == 1 and _is_space_separated(column.values):
        lists = pc.utf8_split_whitespace(cells)
    starts, parts, part_at = flatten_pieces(take(lists, column.codes))
    places = np.repeat(np.arange(len(column.codes), dtype=np.int32), np.diff(starts))
    labels, grades = [], np.full(len(parts), np.nan)
    for at, part in enumerate(parts.to_pylist()):
        label = re.sub(r"[\[\]{}()\"]|(?<!\w)'|'(?!\w)", "", part).strip()
        if graded := _GRADED.fullmatch(label):
            label, grades[at] = graded[1], float(graded[2])
        labels.append(label)
    strengths = np.nan_to_num(grades / top_grade(np.nanmax(grades, initial=0)), nan=1)
    return Mentions(labels, places, part_at, strengths[part_at])


def _is_space_separated(values: Sequence[str]) -> bool:
    """Whether spaces part the labels: "Historical Beaches" is two, "Coastal Town" is one."""
    sample = sorted(values)[:: len(values) // _SAMPLE + 1]  # the same in any order of the rows
    phrases = [words for words in map(str.split, sample) if len(words) > 1]
    several = sum(sum(bool(themes_of(word)) for word in words) > 1 for words in phrases)
    return several > max(len(phrases) / 2, 1)


def _from_column(label: str, strengths: NDArray) -> Mentions:
    """A column that is one category."""
    places = np.flatnonzero(strengths > 0)
    return Mentions([label], places, np.zeros(len(places), np.int32), strengths[places])


def category_fields(mentions: list[Mentions], count: int, listed: float) -> CatalogueFields:
    """A catalogue's labels and category vectors. Spellings of one label become one."""
    shown: dict[str, str] = {}
    for label in sorted({label for part in mentions for label in part.labels}, key=str.lower):
        if key := singular(label):
            shown.setdefault(key, " ".join(label.replace("_", " ").lower().split()))
    position = {key: at for at, key in enumerate(sorted(shown))}
    strengths = csr_array((count, len(shown)), dtype=np.float32)
    for part in mentions:
        terms = np.array([position.get(singular(label), -1) for label in part.labels], np.int32)
        terms = terms[part.label_at]
        kept = terms >= 0
        entries = (part.strengths[kept].astype(np.float32), (part.places[kept], terms[kept]))
        strengths = strengths.maximum(csr_array(entries, shape=strengths.shape))
    strengths.data = np.minimum(strengths.data, 1)  # a label given twice in one cell
    spread = [concepts_of(key) for key in position]
    concepts = sorted({concept for shares in spread for concept in shares})
    concept_at = {concept: at for at, concept in enumerate(concepts)}
    to_concepts = csr_array(
        (
            np.array([share for shares in spread for share in shares.values()], np.float32),
            np.array([concept_at[concept] for shares in spread for concept in shares], np.int32),
            np.cumsum([0, *map(len, spread)], dtype=np.int32),
        ),
        shape=(len(spread), len(concepts)),
    )
    vectors = strengths @ to_concepts
    # What few places have says more of them: a desert more than a history.
    rarity = np.log1p(count / np.maximum(vectors.sum(axis=0), 1), dtype=np.float32)
    vectors.data *= rarity[vectors.indices]
    vectors = unit_sparse(vectors)
    strengths.data[strengths.data < listed - 1e-6] = 0
    return {
        "labels": Texts.of(shown[key] for key in position),
        "listed": TermMatrix.of(strengths),
        "concepts": Texts.of(concepts),
        "category_vectors": TermMatrix.of(vectors),
    }
