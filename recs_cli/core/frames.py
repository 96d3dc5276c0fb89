"""Lets a pandas DataFrame stand wherever a parameter names a table."""

import hashlib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet

from recs_cli.core.paths import FRAME_FILE

if TYPE_CHECKING:
    from pandas import DataFrame, Series


def saved_frame(frame: "DataFrame") -> str:
    """The path of a copy of the frame, in a private folder that is deleted when Python exits.

    As a file, it reaches worker processes, and later changes to the frame leave settings frozen.
    """
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    frame = frame.reset_index(levels) if levels else frame
    columns = [_column(values) for _, values in frame.items()]
    buffer = pa.BufferOutputStream()
    pyarrow.parquet.write_table(pa.table(columns, names=list(map(str, frame.columns))), buffer)
    content = buffer.getvalue()
    path = Path(_folder().name, hashlib.sha256(content).hexdigest()[:16], FRAME_FILE)
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    return str(path)


def _column(values: "Series") -> pa.Array:
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError):  # mixed types, such as the ids 7 and "a7"
        return pa.array(values.astype("string"))


@cache
def _folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="recs-")
