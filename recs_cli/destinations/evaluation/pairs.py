"""Tables that tie queries to places: the truth for an evaluation, and another tool's lists."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError
from recs_cli.core.text import counted, first_few
from recs_cli.destinations.data.catalogue import Catalogue, Coded
from recs_cli.destinations.data.lookup import exactly
from recs_cli.destinations.settings import Settings
from recs_cli.storage.cache import cached
from recs_cli.storage.sources import existing, fingerprint
from recs_cli.storage.tables.header import Schema

if TYPE_CHECKING:
    from recs_cli.storage.tables.table import Table

_QUERY = ["query", "query id", "source", "from", "seed", "destination", "place"]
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
        "rank": ["rank", "position"],
        "score": ["score", "similarity"],
    },
    required=["query", "recommended"],
    positional=["query", "recommended"],
    shared=["query"],
)


class Ties(NamedTuple):
    of_query: dict[int, list[int]]  # places stand for their duplicates too, by `Catalogue.twin`
    notes: list[str]


def load_pairs(catalogue: Catalogue, settings: Settings) -> Ties:
    """The places that are relevant to each query."""
    return _load(catalogue, settings, settings.evaluate.pairs or "", _PAIRS)


def load_lists(catalogue: Catalogue, settings: Settings) -> Ties:
    """Each query's list: by rank, else by falling score, else in the order of the rows."""
    return _load(catalogue, settings, settings.evaluate.recommendations or "", _LISTS)


def _load(catalogue: Catalogue, settings: Settings, file: str, schema: Schema) -> Ties:
    path = existing(file).absolute()

    def build() -> dict[str, object]:
        from recs_cli.storage.tables.reader import read_table

        return _read(catalogue, read_table(path, schema, settings), schema)

    entry = cached("destinations/pairs", [catalogue.key, fingerprint(path), schema.what], build)
    of_query: dict[int, list[int]] = {}
    for query, place in entry["pairs"].tolist():
        of_query.setdefault(query, []).append(place)
    return Ties(of_query, entry["notes"])


def _read(catalogue: Catalogue, table: "Table", schema: Schema) -> dict[str, object]:
    def find(text: str) -> int:
        found = exactly(catalogue, text) if text else []
        return int(catalogue.twin[found[0]]) if len(found) == 1 else -1

    sides = [Coded([*ids, ""], codes) for ids, codes in map(table.codes, schema.required)]
    pairs = np.column_stack([side.each(find, int) for side in sides])
    unknown = sorted({f"'{sides[side][row]}'" for row, side in np.argwhere(pairs < 0)})
    known = (pairs >= 0).all(axis=1)
    order = np.lexsort((pairs[:, 1], _positions(table)))
    usable = pairs[order][(known & (pairs[:, 0] != pairs[:, 1]))[order]]
    kept = usable[np.sort(np.unique(usable, axis=0, return_index=True)[1])]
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
    if idle := int(known.sum()) - len(kept):
        rows = counted(idle, "row")
        notes.append(f"Dropped {rows} of {table.name} that repeat a pair or tie a place to itself.")
    return {"pairs": kept, "notes": notes}


def _positions(table: "Table") -> NDArray:
    if table.has("rank"):
        return table.numbers("rank")
    return -table.numbers("score") if table.has("score") else np.arange(len(table))
