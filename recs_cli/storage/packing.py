"""Takes a typed record apart into named arrays and plain values, and puts it together again.

A record is a Struct or named tuple. Its fields are arrays, `Texts`, JSON values, or other
records (which may be None). That is all a cache entry or a saved model needs to hold.
"""

from collections.abc import Mapping
from functools import cache
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

Record = TypeVar("Record")


def pack(record: Any, prefix: str = "") -> dict[str, Any]:
    """The record's fields by name. Those of a record inside it are called `outer.inner`."""
    values: dict[str, Any] = {}
    shape: Any = type(record)
    for name, inner in _layout(shape).items():
        value = getattr(record, name)
        if inner and value is not None:
            values |= pack(value, f"{prefix}{name}.")
        else:
            values[prefix + name] = value
    return values


def unpack(shape: type[Record], values: Mapping[str, Any], prefix: str = "") -> Record:
    """The record that `pack` took apart. Raises KeyError if a field is missing."""
    kind: Any = shape
    return shape(
        **{
            name: unpack(inner, values, f"{prefix}{name}.")
            if inner and prefix + name not in values
            else values[prefix + name]
            for name, inner in _layout(kind).items()
        }
    )


@cache
def _layout(shape: Any) -> dict[str, type | None]:
    """Each field's name, with its type if it is a record itself."""
    hints = get_type_hints(shape)
    return {name: _record_type(hints[name]) for name in _field_names(shape)}


def _field_names(kind: Any) -> tuple[str, ...]:
    return getattr(kind, "__struct_fields__", None) or getattr(kind, "_fields", ())


def _record_type(hint: Any) -> type | None:
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    return next(filter(_field_names, options), None)
