"""Reads the files of an evaluation: known pairs of places, and another tool's lists."""

import re
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.text import counted, first_few
from recs_cli.destinations.data.catalogue import Catalogue, Coded
from recs_cli.destinations.data.lookup import exact_matches
from recs_cli.destinations.settings import Settings
from recs_cli.storage.cache import cached
from recs_cli.storage.sources import existing, fingerprint
from recs_cli.storage.tables.header import Schema
from recs_cli.storage.tables.lists import LIST_ROLES, list_scores, ranked_lists

if TYPE_CHECKING:
    from recs_cli.storage.tables.table import Table

_QUERY = ["query", "query id", "source", "from", "seed", "destination", "place", "wish", "about"]
_PHRASE = re.compile(r" [a-z]{4}")  # a later word in lower case, longer than the "de" of a name
_WISHES_SHARE = 0.25
_PAIRS = Schema(
    "pairs",
    {"query": _QUERY, "relevant": ["relevant", "relevant id", "target", "to", "similar", "match"]},
    required=["query", "relevant"],
    positional=["query", "relevant"],
)
_LISTS = Schema(
    "recommendations",
    {
        "query": _QUERY,
        "recommended": ["recommended", "recommendation", "id", "item", "item id", "name"],
        "rank": LIST_ROLES["rank"],
        "score": LIST_ROLES["score"],
    },
    required=["query", "recommended"],
    positional=["query", "recommended"],
    shared=["query"],
)


class PlacesByQuery(NamedTuple):
    """The places that a file gives for each query, and notes on the rows that were dropped."""

    places: dict[int, list[int]]  # by query; both as rows of `Catalogue.canonical`
    wishes: list[str]  # the queries in plain words, numbered on from the last place
    notes: list[str]


def load_pairs(catalogue: Catalogue, settings: Settings) -> PlacesByQuery:
    """The places that are relevant to each query."""
    return _load(catalogue, settings, settings.evaluate.pairs or "", _PAIRS, None)


def load_wishes(catalogue: Catalogue, settings: Settings) -> list[str]:
    """The queries of the pairs, if there are any, that are wishes."""
    return load_pairs(catalogue, settings).wishes if settings.evaluate.pairs else []


def load_lists(catalogue: Catalogue, settings: Settings) -> PlacesByQuery:
    """Each query's list: by rank, else by falling score, else in the order of the rows."""
    wishes = load_wishes(catalogue, settings)
    return _load(catalogue, settings, settings.evaluate.recommendations or "", _LISTS, wishes)


def _load(
    catalogue: Catalogue, settings: Settings, file: str, schema: Schema, wishes: list[str] | None
) -> PlacesByQuery:
    path = existing(file).absolute()

    def build() -> dict[str, object]:
        from recs_cli.storage.tables.reader import read_table

        return _read(catalogue, read_table(path, schema, settings), schema, wishes)

    key = [catalogue.key, fingerprint(path), schema.what, wishes]
    entry = cached("destinations/pairs", key, build)
    places: dict[int, list[int]] = {}
    for query, place in entry["pairs"].tolist():
        places.setdefault(query, []).append(place)
    return PlacesByQuery(places, entry["wishes"], entry["notes"])


def _read(
    catalogue: Catalogue, table: "Table", schema: Schema, wishes: list[str] | None
) -> dict[str, object]:
    def find(text: str) -> int:
        found = exact_matches(catalogue, text) if text else []
        return int(catalogue.canonical[found[0]]) if len(found) == 1 else -1

    sides = [Coded([*ids, ""], codes) for ids, codes in map(table.codes, schema.required)]
    if wishes is None:
        wishes = _wishes(catalogue, list(filter(None, sides[0].values)))
    numbers = {wish: number for number, wish in enumerate(wishes, len(catalogue))}
    asked = sides[0].map(lambda text: numbers.get(text) or find(text), int)
    pairs = np.column_stack([asked, sides[1].map(find, int)])
    unknown = sorted({f"'{sides[side][row]}'" for row, side in np.argwhere(pairs < 0)})
    known = (pairs >= 0).all(axis=1)
    queries, places = pairs.T
    lists = ranked_lists(queries, np.where(places == queries, -1, places), list_scores(table))
    kept = np.array([(query, place) for query, listed in lists.items() for place in listed])
    if not len(kept):
        missing = f" (not found: {first_few(unknown, 3)})" if unknown else ""
        raise DataError(
            f"{table.name} has no row that ties two places of {catalogue.data['name']}"
            f"{missing}. Is --data the right table?"
        )
    notes = list(table.notes)
    if unknown:
        notes.append(
            f"Dropped {counted(int((~known).sum()), 'row')} of {table.name} with a place that "
            f"is unknown or ambiguous: {first_few(unknown, 3)}."
        )
    if redundant := int(known.sum()) - len(kept):
        rows = counted(redundant, "row")
        notes.append(f"Dropped {rows} of {table.name} that repeat a pair or tie a place to itself.")
    return {"pairs": kept, "wishes": wishes, "notes": notes}


def _wishes(catalogue: Catalogue, queries: list[str]) -> list[str]:
    """The queries that name no place, if a fair part of all read like "quiet island".

    In any other file, such a query is a place that the catalogue lacks.
    """
    others = sorted(query for query in queries if not exact_matches(catalogue, query))
    phrases = sum(bool(_PHRASE.search(query)) for query in others)
    return others if phrases >= _WISHES_SHARE * len(queries) else []
