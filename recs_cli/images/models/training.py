"""What a method of classifying photos learns from, and what its model can do."""

from typing import Protocol

from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.method import Model


class Examples(Struct, frozen=True):
    """Photos whose styles are known."""

    vectors: NDArray  # photos x features
    labels: NDArray  # each photo's style, as a position in the list of styles
    digests: NDArray  # of each photo's file


class Prompts(Struct, frozen=True):
    """Phrases that describe the built-in styles, in the space of the photos' vectors."""

    vectors: NDArray  # phrases x features
    labels: NDArray  # each phrase's style, as a position in the list of styles
    themes: list[str]  # each phrase's theme
    own: int = 0  # how many phrases at the end are the user's


class Training(Struct, frozen=True):
    """The input of a method's `fit`."""

    gallery: Examples | None  # the source domain; None asks for the built-in styles
    labelled: Examples | None  # a few photos of the target domain
    target: NDArray  # the vectors to be classified, without labels, for a method to adapt to
    styles: int  # how many there are; the first is `other`
    prompts: Prompts | None = None  # in place of a gallery


class StyleModel(Model[NDArray], Protocol):
    """Its `score` takes photos x features, and gives each photo's probability of each style."""

    @property
    def measures(self) -> dict[str, float]:
        """Figures about the fit, for the report's scores."""
        ...

    @property
    def notes(self) -> list[str]:
        """What the user should know about the fit."""
        ...
