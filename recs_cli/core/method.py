"""The one shape of a method in all four systems: `fit` gives a model, and the model scores.

A model is a frozen Struct of named, documented arrays. It does not hold the data set, so
`storage.packing` can cache or save it. Each system's table of methods extends `Method` with
whatever else differs between its methods, such as how one gives reasons and what data it needs.
"""

from collections.abc import Callable, Mapping
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.errors import unknown_choice

Data = TypeVar("Data")
Parameters = TypeVar("Parameters")
Queries = TypeVar("Queries", contravariant=True)


class Model(Protocol[Queries]):
    """What a method has learned from the data."""

    def score(self, queries: Queries, /) -> NDArray:
        """A row for each query and a column for each item. One query is a batch of one."""
        ...


class Method(Struct, Generic[Data, Parameters, Queries], frozen=True):
    """A row of a system's table of methods."""

    fit: Callable[[Data, Parameters], Model[Queries]]
    blocks: tuple[str, ...]  # the blocks of the settings that it reads


Entry = TypeVar("Entry", bound=Method[Any, Any, Any])


def method_named(name: str, table: Mapping[str, Entry]) -> Entry:
    """The table's row for a name as it was typed. Raises UsageError if there is none."""
    if name.lower() not in table:
        raise unknown_choice("method", name, table)
    return table[name.lower()]
