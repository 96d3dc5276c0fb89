"""CSV lines for a block of arrays, joined by Arrow: several times faster than Python joins them."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from recs_cli.core.columnar import Block, Lookup
from recs_cli.core.report import Row
from recs_cli.storage.tables.cells import as_arrow
from recs_cli.storage.tables.kernels import cast, compute

# From a lookup's `fields` to a function that gives a code's cells as CSV text.
CellsOf = Callable[[Callable[[int], Row]], Callable[[int], str]]


def csv_lines(block: Block, cells_of: CellsOf) -> bytes:
    """The block's rows, each with its line end."""
    comma, line_end, nothing = as_arrow([",", "\n", ""])
    columns = []
    for part in block:
        if isinstance(part, Lookup):
            coded = part.codes.dictionary_encode()
            cells = as_arrow(map(cells_of(part.fields), coded.dictionary.tolist()))
            columns.append(compute("take", cells, coded.indices))
        else:
            columns += (cast(values, pa.string()) for values in part.values())
    columns[-1] = compute("binary_join_element_wise", columns[-1], line_end, nothing)
    lines = compute("binary_join_element_wise", *columns, comma)
    _, offsets, text = lines.buffers()
    return bytes(text[: int(np.frombuffer(offsets, np.int32)[len(lines)])])
