"""Sparse features from a table's text: categories in lists, ticks or scores, and descriptions."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.data.themes import concepts_of, singular, themes_of
from recs_cli.destinations.sparse import Terms, unit_rows
from recs_cli.storage.tables.cells import as_arrow, as_numpy
from recs_cli.storage.texts import Texts

_GRADED = re.compile(r"(.*?)\s*[:=]\s*(\d{1,3}(?:\.\d+)?)")
_SEPARATORS = r"[,;|/+&\n·•]| (?:and|und|et|y) "
_TOPS = (1, 3, 5, 10, 100)  # the usual highest grades


class Mentions(NamedTuple):
    """Which places have which labels, and how strongly, from 0 to 1."""

    labels: Sequence[str]
    places: NDArray
    label_at: NDArray
    strengths: NDArray


def from_list(column: Coded) -> Mentions:
    """Cells such as `beach, food`, `["beach", "food"]` or `beach:5, food (3)`."""
    cells = pc.replace_substring_regex(as_arrow(column.values), r"\((\d+(?:\.\d+)?)\)", r":\1")
    # A note in brackets may hold commas of its own: "food (steak, wine)".
    cells = pc.replace_substring_regex(cells, r"([^\s,;(]\s*)\([^()]*\)", r"\1")
    lists = pc.split_pattern_regex(cells, _SEPARATORS)
    if pc.max(pc.list_value_length(lists)).as_py() == 1 and _spaced(column.values):
        lists = pc.utf8_split_whitespace(cells)
    places, parts, part_at = _split(_of_places(lists, column))
    labels, grades = [], np.full(len(parts), np.nan)
    for at, part in enumerate(parts.to_pylist()):
        label = re.sub(r"[\[\]{}()\"]|(?<!\w)'|'(?!\w)", "", part).strip()
        if graded := _GRADED.fullmatch(label):
            label, grades[at] = graded[1], float(graded[2])
        labels.append(label)
    strengths = np.nan_to_num(grades / top_grade(np.nanmax(grades, initial=0)), nan=1)
    return Mentions(labels, places, part_at, strengths[part_at])


def _spaced(values: Sequence[str]) -> bool:
    """Whether spaces part the labels: "Historical Beaches" is two, "Coastal Town" is one."""
    phrases = [words for words in map(str.split, values[:200]) if len(words) > 1]
    several = sum(sum(bool(themes_of(word)) for word in words) > 1 for words in phrases)
    return several > max(len(phrases) / 2, 1)


def from_column(label: str, strengths: NDArray) -> Mentions:
    """A column that is one category."""
    places = np.flatnonzero(strengths > 0)
    return Mentions([label], places, np.zeros(len(places), np.intp), strengths[places])


def top_grade(highest: float) -> float:
    """The top of the scale on which this is the highest grade given."""
    return next((top for top in _TOPS if highest <= top), highest)


def category_fields(mentions: list[Mentions], count: int, listed: float) -> dict[str, Any]:
    """A catalogue's labels and category vectors. Spellings of one label become one."""
    shown: dict[str, str] = {}
    for label in sorted({label for part in mentions for label in part.labels}, key=str.lower):
        if key := singular(label):
            shown.setdefault(key, " ".join(label.replace("_", " ").lower().split()))
    position = {key: at for at, key in enumerate(sorted(shown))}
    strengths = csr_array((count, len(shown)), dtype=np.float32)
    for part in mentions:
        terms = np.array([position.get(singular(label), -1) for label in part.labels], np.intp)
        terms = terms[part.label_at]
        kept = terms >= 0
        entries = (part.strengths[kept].astype(np.float32), (part.places[kept], terms[kept]))
        strengths = strengths.maximum(csr_array(entries, shape=strengths.shape))
    strengths.data = np.minimum(strengths.data, 1)  # a label said twice in one cell
    spread = [concepts_of(key) for key in position]
    concepts = sorted({concept for shares in spread for concept in shares})
    concept_at = {concept: at for at, concept in enumerate(concepts)}
    to_concepts = csr_array(
        (
            np.array([share for shares in spread for share in shares.values()], np.float32),
            np.array([concept_at[concept] for shares in spread for concept in shares], np.intp),
            np.cumsum([0, *map(len, spread)]),
        ),
        shape=(len(spread), len(concepts)),
    )
    vectors = unit_rows(strengths @ to_concepts)
    strengths.data[strengths.data < listed - 1e-6] = 0
    return {
        "labels": Texts.of(shown[key] for key in position),
        "listed": Terms.of(strengths),
        "concepts": Texts.of(concepts),
        "category_vectors": Terms.of(vectors),
    }


def word_vectors(columns: list[Coded]) -> Terms:
    """TF-IDF of each place's texts. A word of one place alone can match nothing, so is left out."""
    count = len(columns[0].codes)
    texts = pa.concat_arrays([_of_places(as_arrow(column.values), column) for column in columns])
    cells, tokens, token_at = _split(pc.utf8_split_whitespace(texts))
    letters = pc.replace_substring_regex(pc.utf8_lower(tokens), r"\PL+", "")
    words = pc.dictionary_encode(pc.replace_substring_regex(letters, "(es|s|e)$", ""))  # plurals
    entries = (np.ones(len(cells), np.float32), (cells % count, as_numpy(words.indices)[token_at]))
    present = csr_array(entries, shape=(count, len(words.dictionary)))
    holders = np.bincount(present.indices, minlength=len(words.dictionary))
    telling = (holders > 1) & (as_numpy(pc.binary_length(words.dictionary)) > 0)
    rarity = np.log(count / np.maximum(holders, 1)) * telling
    present.data = rarity.astype(np.float32)[present.indices]
    return Terms.of(unit_rows(present))


def _of_places(of_values: pa.Array, column: Coded) -> pa.Array:
    """What was made of each distinct value of a column, for each place."""
    codes = pa.py_buffer(column.codes.astype(np.int32))
    return of_values.take(pa.Array.from_buffers(pa.int32(), len(column.codes), [None, codes]))


def _split(lists: pa.Array) -> tuple[NDArray, pa.Array, NDArray]:
    """Of a list of pieces for each place: each piece's place, the distinct pieces, and which."""
    pieces = pc.dictionary_encode(pc.list_flatten(lists))
    places = as_numpy(pc.list_parent_indices(lists)).astype(np.int32)
    return places, pieces.dictionary, as_numpy(pieces.indices)
