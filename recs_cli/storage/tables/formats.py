"""Says what a file is, when it is not one of the kinds of table that can be read."""

import re

from recs_cli.core.errors import DataError

_CONVERT = "Save its table as CSV, Excel or Parquet."
_UNPACK = "Unpack it first."
# How a file begins, what that makes it, and what to do.
_KINDS = (
    (rb'\s*(\[\s*)*\{\s*["}]|\s*\[\s*(\[|\]\s*$|"[^"\n]*"\s*[,\]])', "JSON", _CONVERT),
    (rb"(?is)\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|table|head|meta)\b", "a web page", _CONVERT),
    (rb"\s*<(\?xml|\w+ xmlns|\w+>\s*<)", "XML", _CONVERT),
    (rb"%PDF-", "a PDF document", _CONVERT),
    (rb"\{\\rtf", "rich text (RTF)", "Save it as plain text."),
    (rb"(?s)PK\x03\x04.{0,4000}?word/", "a Word document", _CONVERT),
    (rb"(?s)PK\x03\x04.{0,4000}?Index/\w+\.iwa", "an Apple Numbers document", _CONVERT),
    (rb"SQLite format 3\0", "an SQLite database", _CONVERT),
    (rb"ARROW1\0|FEA1", "an Arrow (Feather) file", _CONVERT),
    (rb"Obj\x01", "an Avro file", _CONVERT),
    (rb"\x89HDF", "an HDF5 file", _CONVERT),
    (rb"\x93NUMPY", "a NumPy array", _CONVERT),
    (rb"\x80[\x02-\x05]", "a Python pickle", _CONVERT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|(?s:.{4})ftyp(hei|avi|mif)", "a picture", _CONVERT),
    (rb"\x1f\x8b", "gzipped", "Add .gz to its name."),
    (rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a", "a packed archive", _UNPACK),
    (rb"(?s).{257}ustar[\0 ]", "a tar archive", _UNPACK),
    (rb"version https://git-lfs", "a Git LFS pointer", "Fetch the data with `git lfs pull`."),
)


def refuse_other_formats(start: bytes, name: str) -> None:
    """Raise an error that names the format, if the file that begins so is known to be no table."""
    for pattern, kind, remedy in _KINDS:
        if re.match(pattern, start[:5000]):
            raise DataError(f"{name} is {kind}, not a table that can be read. {remedy}")
