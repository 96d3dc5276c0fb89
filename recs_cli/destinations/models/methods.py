"""The table of methods, and what each must be able to do."""

from collections.abc import Callable, Mapping
from typing import Protocol

from numpy.typing import NDArray

from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.visas import Visas
from recs_cli.destinations.models.cosine import TypedCosine
from recs_cli.destinations.models.paper import TextCosine
from recs_cli.destinations.settings import Settings


class Method(Protocol):
    """Gives every place of the catalogue a similarity from 0 to 1."""

    def like(self, place: int) -> NDArray: ...

    def wish(self, categories: Mapping[str, float]) -> NDArray: ...


METHODS: dict[str, Callable[[Catalogue, Settings, Visas], Method]] = {
    "paper": TextCosine,
    "cosine": TypedCosine,
}
