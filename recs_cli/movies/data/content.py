"""What is known of the films besides their ratings: people, tags, origin and descriptions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.text import fold
from recs_cli.storage.texts import Texts

# The kinds of label. A film may have several of each.
KINDS = ("director", "cast", "franchise", "tags", "language", "country")
MOST_LABELS = 60  # of one kind for one film; the strongest are kept

Label = tuple[int, str, float]  # a film, the label's text, and its strength


class Labels(NamedTuple):
    """One kind of label, such as directors."""

    names: Texts
    films: SparseRows  # films by names; a value is a strength, such as a tag's number of users

    @classmethod
    def of(cls, labels: Iterable[Label], film_count: int) -> "Labels":
        """Labels that differ only in case, accents or punctuation are one, and add up."""
        listed = list(labels)
        spellings: dict[str, float] = defaultdict(float)
        for _, text, strength in listed:
            spellings[text] += strength
        keys = {text: fold(text) for text in spellings}
        usual: dict[str, str] = {}
        for text in sorted(spellings, key=lambda each: (-spellings[each], each)):
            usual.setdefault(keys[text], text)
        columns = {key: column for column, key in enumerate(sorted(usual))}
        width = max(len(columns), 1)
        listed = [label for label in listed if keys[label[1]]]
        cells = np.array([film * width + columns[keys[text]] for film, text, _ in listed], np.int64)
        cells, places = np.unique(cells, return_inverse=True)
        strengths = np.bincount(places, [label[2] for label in listed]).astype(np.float32)
        rows = SparseRows.of(*np.divmod(cells, width), strengths, (film_count, len(columns)))
        return cls(Texts.of(usual[key] for key in columns), strongest(rows, MOST_LABELS))

    def entries(self) -> Iterator[Label]:
        """The labels as `of` takes them."""
        names, rows = list(self.names), self.films
        texts = (names[column] for column in rows.columns.tolist())
        return zip(rows.entry_rows().tolist(), texts, rows.values.tolist(), strict=True)

    def of_film(self, film: int) -> list[str]:
        """One film's labels, the strongest first."""
        columns, strengths = self.films.row(film)
        return [self.names[each] for each in columns[np.argsort(-strengths, kind="stable")]]


class Content(NamedTuple):
    """Each field covers every film, and is empty where the data says nothing."""

    director: Labels
    cast: Labels
    franchise: Labels
    tags: Labels  # users' tags, the tag genome and keywords
    language: Labels
    country: Labels
    descriptions: Texts
    notes: list[str]  # on files that could not be used

    @classmethod
    def of(cls, labels: dict[str, list[Label]], descriptions: list[str]) -> "Content":
        """From the labels of each kind, and a description or "" for every film."""
        kinds = {kind: Labels.of(labels.get(kind, ()), len(descriptions)) for kind in KINDS}
        return cls(**kinds, descriptions=Texts.of(descriptions), notes=[])


def strongest(rows: SparseRows, most: int) -> SparseRows:
    """At most this many entries of each row: those with the highest values."""
    order = np.lexsort((-rows.values, rows.entry_rows()))
    kept = np.zeros(len(order), bool)
    kept[order] = np.arange(len(order)) - rows.per_entry(rows.starts[:-1]) < most
    return rows.where(kept)
