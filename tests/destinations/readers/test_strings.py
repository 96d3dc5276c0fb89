"""Arrow's operations on whole columns against the plain ones on single strings."""

import random

import pyarrow as pa
import pytest

from recs_cli.core.text import fold, natural_sorted
from recs_cli.destinations.readers import strings
from recs_cli.storage.tables.cells import as_arrow, clean


@pytest.fixture
def texts():
    draw = random.Random(0)
    return [
        "".join(draw.choices("aAbZ 019'=&-_é\t\xa0Ж", k=draw.randrange(6))) for _ in range(3000)
    ]


def test_cells_are_cleaned(texts):
    values, codes = strings.distinct_strings(pa.chunked_array([texts[:99], texts[99:]]))
    assert strings.take(values, codes).to_pylist() == list(map(clean, texts))


def test_names_are_folded(texts):
    assert strings.folded(as_arrow(texts)).to_pylist() == list(map(fold, texts))


def test_ids_are_in_natural_order(texts):
    assert [texts[at] for at in strings.natural_order(as_arrow(texts))] == natural_sorted(texts)


def test_texts_are_kept(texts):
    kept = strings.as_texts(as_arrow(texts))
    assert list(kept) == kept[:] == texts
