"""The table of methods. Each one's model gives every place a similarity from 0 to 1."""

from collections.abc import Sequence

from recs_cli.core.method import Method
from recs_cli.destinations.models.cosine import fit_cosine
from recs_cli.destinations.models.inputs import Query, TrainingData
from recs_cli.destinations.models.paper import fit_paper
from recs_cli.destinations.settings import Settings


class PlaceMethod(Method[TrainingData, Settings, Sequence[Query]], frozen=True):
    """A method of destinations."""

    reads_wishes: bool  # whether --about may be added to it
    shows_visas: bool  # whether its tables have the visa column before a passport is named


METHODS = {
    "paper": PlaceMethod(fit_paper, blocks=(), reads_wishes=False, shows_visas=True),
    "cosine": PlaceMethod(
        fit_cosine,
        blocks=("cosine", "wishes"),
        reads_wishes=True,
        shows_visas=False,
    ),
}
