"""Arrow's compute functions by name, for the steps that every read of a table takes.

Importing `pyarrow.compute` writes the docstrings of 300 functions, which is a fifteenth of a first
query. These are the objects that it exports under the same names. Array methods such as `cast` and
`take` import it, so keep those to rarer paths.
"""

from typing import Any

import pyarrow as pa
from pyarrow._compute import (
    CastOptions,
    DictionaryEncodeOptions,
    MatchSubstringOptions,
    call_function,
)


def compute(name: str, *arguments: Any) -> Any:
    """`pyarrow.compute.<name>(*arguments)`, for a function that needs no options."""
    return call_function(name, list(arguments))


def cast(column: Any, kind: pa.DataType) -> Any:
    """The column as another type. Precision may be lost, but text that is no such value raises."""
    return call_function("cast", [column], CastOptions.unsafe(kind))


def dictionary_encoded(column: Any) -> Any:
    """The column as a dictionary, in which null is a value like any other."""
    return call_function("dictionary_encode", [column], DictionaryEncodeOptions("encode"))


def match(name: str, column: Any, text: str) -> Any:
    """A function that looks for some text, such as `starts_with` or `count_substring`."""
    return call_function(name, [column], MatchSubstringOptions(text))
