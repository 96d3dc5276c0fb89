"""Matches photos with places directly: which places they were taken in, and which to go to next.

The list is an election with two rounds of Sainte-Laguë's rule. Its seats go to the styles in
proportion to the interest in them. For each seat that style's photos vote, each for the places
that look like it, and a photo's vote counts for less once the list has such places. So an album of
deserts and forests gets some of each, and not the savannah that is nearest to their average.
"""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.maths.vectors import blocks, unit
from recs_cli.destinations import PlaceList
from recs_cli.images.settings import Been, Looks

_MAIN_CATEGORIES = 4  # how many of a place's categories, which come strongest first, count
_CROWD = 10  # a recognised place stands clear of the place of this rank


class PlaceLooks(Struct, frozen=True):
    """What places look like. A place has a view for its name, and one for each other name."""

    views: NDArray  # views x features, at unit length, place by place
    starts: NDArray  # where each place's views start

    def score(self, photos: NDArray) -> NDArray:
        """Photos x places: the cosine to each place's nearest view."""
        cosines = (block @ self.views.T for block in blocks(photos))
        return np.concatenate([np.maximum.reduceat(c, self.starts, axis=1) for c in cosines])

    def likeness(self, photos: NDArray) -> NDArray:
        """As `score`, but other names count only for the place that a photo is most like.

        To the network, a name that it doesn't know means just the country: "Sweimeh, Jordan" would
        put the Dead Sea next to Petra.
        """
        nearest = self.score(photos)
        first = nearest == nearest.max(axis=1, keepdims=True)
        return np.where(first, nearest, photos @ self.views[self.starts].T)


def place_texts(places: PlaceList) -> list[list[str]]:
    """For each place: its description, its name, and its other names, which are often sights."""
    return [
        [
            f"{name}. {places.descriptions[at] or places.categories[at]}",
            *(
                f"a travel photo of {each}, {places.countries[at]}".removesuffix(", ")
                for each in (name, *places.other_names[at])
            ),
        ]
        for at, name in enumerate(places.names)
    ]


def fit(places: PlaceList, encode: Callable[[list[str]], NDArray]) -> PlaceLooks:
    """The places' views. That of a name is the sum of its vector and the description's."""
    texts = place_texts(places)
    vectors = encode([text for own in texts for text in own])
    descriptions = np.cumsum([0, *map(len, texts[:-1])])
    vectors[descriptions + 1] += vectors[descriptions]
    views = unit(np.delete(vectors, descriptions, axis=0))
    return PlaceLooks(views, descriptions - np.arange(len(texts)))


def has_theme(places: PlaceList, themes: Sequence[str]) -> NDArray:
    """Themes x places: whether each place has the theme among its strongest categories."""
    strongest = [labels.lower().split(", ")[:_MAIN_CATEGORIES] for labels in places.categories]
    rows = {theme: np.array([theme.lower() in own for own in strongest]) for theme in set(themes)}
    return np.array([rows[theme] for theme in themes], np.float32)


def taken_in(
    cosines: NDArray, known: NDArray, generic: NDArray, monuments: NDArray, been: Been
) -> NDArray:
    """For each photo the place that it was plainly taken in, or -1.

    Args:
        cosines: Photos x places.
        known: Photos x the bundled places. They are the rivals, so that the only beach of a short
            table is not taken for every beach.
        generic: Each photo's cosine to the nearest phrase of a style. A place must beat it: most
            glaciers are more like "a glacier" than like any one of them.
        monuments: Whether each photo shows one. Coasts, peaks and streets have many lookalikes, so
            for those a place must beat the phrase by a margin.
        been: The thresholds.
    """
    place, best = cosines.argmax(axis=1), cosines.max(axis=1)
    rivals = -np.partition(-known, [0, 1, _CROWD - 1], axis=1)
    lead = best - rivals[:, 1]  # the first rival may be the place itself
    margin = np.where(monuments, 0, been.scenery_lead)
    plain = (
        (best >= np.maximum(generic + margin, been.similarity))
        & (best >= rivals[:, 0] - been.lead)
        & (lead >= been.lead)
        & (best - rivals[:, _CROWD - 1] >= been.crowd_lead)
    )
    evidence = np.bincount(place, plain * lead)[place]
    share = np.bincount(place, plain)[place] / np.bincount(place)[place]
    return np.where(plain & (evidence >= been.evidence) & (share >= been.share), place, -1)


def seat_order(shares: Sequence[float], seats: int) -> list[int]:
    """Whose each seat is, by Sainte-Laguë's rule. A tie goes to the one with fewer seats."""
    held, order = [0] * len(shares), []
    for _ in range(seats):
        claims = [(round(s / (2 * n + 1), 9), -n) for s, n in zip(shares, held, strict=True)]
        order.append(claims.index(max(claims)))
        held[order[-1]] += 1
    return order


class Election(Struct, frozen=True):
    """Photos' votes for places."""

    votes: list[NDArray]  # for each style, photos x places: 1 for a photo's best open place
    seats: list[int]  # the style that fills each rank, as a position in `votes`
    open: NDArray  # whether each place may be listed
    countries: NDArray  # a number for each place's country, or -1
    looks: Looks
    seen: Sequence[int] = ()  # countries of recognised places, whose names alone draw votes

    def weights(self, chosen: NDArray) -> NDArray:
        """How much say each photo of the next seat's style has left."""
        votes = self.votes[self.seats[len(chosen)]]
        return np.asarray(1 / (1 + 2 * votes[:, chosen].sum(axis=1)))

    def gain(self, chosen: NDArray) -> NDArray:
        """Each place's worth for the next seat, from 0 to 1, or -inf if it is not open."""
        tally = self.weights(chosen) @ self.votes[self.seats[len(chosen)]]
        worth = self.looks.tolerance * np.log(np.maximum(tally, 1e-30))  # a cosine's scale again
        listed = np.bincount(self.countries[chosen] + 1, minlength=self.countries.max() + 2)
        listed[[country + 1 for country in self.seen]] += 1
        listed[0] = 0
        worth = worth - self.looks.country_penalty * listed[self.countries + 1] ** 2
        worth = worth - worth.min()
        return np.where(self.open, (worth + 1e-9) / (worth.max() + 1e-9), -np.inf)


def votes_of(cosines: NDArray, open_places: NDArray, tolerance: float) -> NDArray:
    """Photos x places: 1 for a photo's best open place, and less the further one is behind it."""
    best = cosines.max(axis=1, keepdims=True, where=open_places, initial=-1)
    return np.asarray(np.exp(np.minimum(cosines - best, 0) / tolerance))
