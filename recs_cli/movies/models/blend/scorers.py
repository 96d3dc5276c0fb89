"""The blend's scorers before they are mixed, and the table of its terms."""

from typing import NamedTuple

import numpy as np

from recs_cli.movies.data import cuts
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.blend import links as linking
from recs_cli.movies.models.blend.links import Links
from recs_cli.movies.models.blend.traits import Traits, fit_traits
from recs_cli.movies.settings import Settings

# Each term's prior weight and its lower bound. The bounds keep a term's sign, and keep order and
# dislikes in play on any data.
EVIDENCE = {
    "ease of all": (1.0, 0.0),
    "tastes of all": (1.5, 0.1),
    "tastes of recent": (0.3, 0.0),
    "tastes of last": (0.1, 0.0),
    "near of all": (0.5, 0.0),
    "next of recent": (0.3, 0.05),
    "next of last": (0.3, 0.02),
    "again of all": (0.3, 0.0),
    "again of recent": (0.3, 0.0),
    "popular": (0.3, 0.01),
    "trending now": (0.2, 0.0),
    "trending lately": (0.2, 0.0),
    "trending slowly": (0.2, 0.0),
}
SHARPNESS = (2.5, 0.5)
TRAITS = {
    "ratings": (-0.3, -np.inf),
    "liked": (0.2, 0.0),
    "mean rating": (0.2, 0.0),
    "opinions": (0.3, 0.0),
    "genres": (0.5, 0.1),
    "disliked genres": (1.0, 1.0),
    "era": (0.1, 0.0),
    "rising now": (0.3, 0.0),
    "rising lately": (0.3, 0.0),
    "rising slowly": (0.0, 0.0),
    "new": (0.1, 0.0),
    "period": (0.0, 0.0),
}
PERSONAL = ("opinions", "genres", "disliked genres", "era", "period")  # differ between people


class Scorers(NamedTuple):
    """All that is fitted to ratings directly."""

    links: Links
    crowd: dict[str, np.ndarray]  # each film's share of likes, by the name of the term
    traits: Traits

    def evidence_terms(self) -> list[str]:
        """The terms of EVIDENCE that this data can give."""
        present = {name for name, links in self.links._asdict().items() if links} | {*self.crowd}
        return [
            term
            for term in EVIDENCE
            if term.partition(" of ")[0] in present
            and (self.links.next or term.partition(" of ")[2] in ("", "all"))
        ]

    def trait_terms(self) -> list[str]:
        return list(dict.fromkeys(self.traits.names))


def fit_scorers(data: Dataset, settings: Settings) -> Scorers:
    links = linking.taste_links(data, settings)
    if cuts.usual_cut(data) != "random":
        assert links.ease
        assert links.ease.dense
        head = links.ease.dense.head
        near, following = data.remembered(
            "sequences", [len(head)], lambda: linking.sequence_links(data, head)
        )
        links = links._replace(near=near, next=following)
    if settings.include_seen:
        links = links._replace(again=linking.self_links(data.film_count))
    seed = settings.seed
    traits, crowd = data.remembered("blend traits", [seed], lambda: fit_traits(data, seed))
    return Scorers(links, crowd, traits)
