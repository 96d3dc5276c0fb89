"""The table of methods. Each one's model gives every place a similarity from 0 to 1."""

from collections.abc import Sequence

from recs_cli.core.method import Method
from recs_cli.destinations.models.cosine import fit_cosine
from recs_cli.destinations.models.inputs import Query, TrainingData
from recs_cli.destinations.models.paper import fit_paper
from recs_cli.destinations.settings import Settings

METHODS: dict[str, Method[TrainingData, Settings, Sequence[Query]]] = {
    "paper": Method(fit_paper, blocks=()),
    "cosine": Method(fit_cosine, blocks=("cosine",)),
}
