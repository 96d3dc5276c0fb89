"""What a method of classifying photos learns from, and what its model can do."""

from dataclasses import dataclass
from typing import Protocol

from numpy.typing import NDArray

from recs_cli.core.method import Model


@dataclass(frozen=True)
class Examples:
    """Photos whose styles are known."""

    vectors: NDArray  # photos x features
    labels: NDArray  # each photo's style, as a position in the list of styles
    digests: NDArray  # of each photo's file


@dataclass(frozen=True)
class Prompts:
    """Phrases that describe the built-in styles, in the space of the photos' vectors."""

    vectors: NDArray  # phrases x features
    labels: NDArray  # each phrase's style, as a position in the list of styles
    themes: list[str]  # each phrase's theme
    own: int = 0  # how many phrases at the end are the user's


@dataclass(frozen=True)
class Training:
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
