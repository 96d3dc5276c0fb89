"""Films as TF-IDF vectors of their title words, people, themes and origin."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.text import fold
from recs_cli.movies.data import titles
from recs_cli.movies.data.content import MOST_LABELS, Content, Labels, strongest
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.original_titles import origins
from recs_cli.movies.data.series import series_name, words
from recs_cli.storage.texts import Texts

_SHELF = re.compile(
    r"\b(netflix|dvds?|blu ?ray|bd|vhs|clv|betamax|dvr|imdb|afi|tumeys|erlends|own(ed)?|seen|"
    r"watch(ed|list)?|to see|library|criterion|less than \d+)\b"
)


class Terms(NamedTuple):
    """The dot product of two films' vectors is their likeness, from 0 to 1."""

    by_film: SparseRows  # films by terms
    by_term: SparseRows  # the same, a row a term
    names: Texts  # each as `kind:text`, such as `director:Agnès Varda`

    def likeness(self, film: int) -> tuple[np.ndarray, np.ndarray]:
        """The films that share a term with this one, once for each term, and what the term adds."""
        terms, weights = self.by_film.row(film)
        theirs = self.by_term.take(terms)
        return theirs.columns, theirs.values * theirs.per_entry(weights)


class AllTerms(NamedTuple):
    """The likenesses that rest on content."""

    title: Terms
    people: Terms
    themes: Terms
    origin: Terms


def all_terms(data: Dataset) -> AllTerms:
    """Each kind of label has a share of its likeness, which the others take where it is missing."""
    content, count = data.content, data.film_count

    def build() -> AllTerms:
        named = list(data.catalogue.titles) if data.catalogue.has_titles else [""] * count
        names = [titles.spoken(title) for title in named]
        title = [
            _vectors("word", _labels(map(words, names)), 1, sharpness=2),
            _vectors("series", _labels([series_name(name)] for name in names), 0.5),
            _vectors("franchise", content.franchise, 3),
        ]
        people = [_vectors("director", content.director, 2), _vectors("cast", content.cast, 1)]
        themes = [
            _vectors("tag", telling_tags(content), 2),
            _vectors("story", _labels(map(words, content.descriptions)), 1),
        ]
        origin = [_vectors(kind, getattr(content, kind), 1) for kind in ("language", "country")]
        if max(np.count_nonzero(part.rows.lengths) for part in origin) < count / 2:
            stated = content.language.films.lengths.tolist()
            guesses = (
                origins(each, content.language.of_film(film) if stated[film] else ())
                for film, each in enumerate(named)
            )
            origin.append(_vectors("guessed", _labels(guesses), 1))
        return AllTerms(*map(_joined, (title, people, themes, origin)))

    return data.fitted("terms", [], AllTerms, build)


def _labels(films: Iterable[list[str]]) -> Labels:
    """From each film's texts, which are already folded."""
    rows = [sorted(set(texts) - {""}) if texts else texts for texts in films]
    columns = {text: column for column, text in enumerate(sorted(set().union(*rows)))}
    entries = np.array([columns[text] for row in rows for text in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    ones = np.ones(len(entries), np.float32)
    return Labels(Texts.of(columns), SparseRows(starts, entries, ones, len(columns)))


def is_telling(tag: str) -> bool:
    """Whether a tag is about the film, and not about the tagger's shelf."""
    return not _SHELF.search(fold(tag))


def telling_tags(content: Content) -> Labels:
    tags = content.tags
    kept = np.array(list(map(is_telling, tags.names)), bool)
    return tags._replace(films=tags.films.where(kept[tags.films.columns]))


class _Part(NamedTuple):
    rows: SparseRows
    names: list[str]
    share: float


def _vectors(kind: str, labels: Labels, share: float, sharpness: int = 1) -> _Part:
    """TF-IDF rows, of a length under 1 for a film whose labels are few and common.

    Rarity is raised to the power `sharpness`, where a common label in two films is mere chance.
    """
    rows = labels.films
    films = np.bincount(rows.columns, minlength=rows.width)
    # 1 for a label of one film, and 0 for a label of all.
    rarity = np.log(len(rows) / np.maximum(films, 1)) / np.log(len(rows) + 1)
    weights = np.log2(1 + rows.values) * rarity[rows.columns] ** sharpness
    lengths = np.sqrt(rows.sums(weights**2) + 0.25)
    rows = rows.with_values(weights / rows.per_entry(lengths))
    if rows.lengths.max() > MOST_LABELS:
        rows = strongest(rows, MOST_LABELS)
    return _Part(rows, [f"{kind}:{name}" for name in labels.names], share)


def _joined(parts: list[_Part]) -> Terms:
    """The parts side by side, without the terms that only one film has, or all."""
    count = len(parts[0].rows)
    shares = np.maximum(sum(part.share * (part.rows.lengths > 0) for part in parts), 1e-9)
    offsets = np.cumsum([0, *(part.rows.width for part in parts)])
    films = np.concatenate([part.rows.entry_rows() for part in parts])
    terms = np.concatenate([p.rows.columns + at for p, at in zip(parts, offsets, strict=False)])
    values = np.concatenate([part.rows.values * part.share**0.5 for part in parts])
    values = (values / np.sqrt(shares[films])).astype(np.float32)

    holders = np.bincount(terms, minlength=offsets[-1])
    shared = (holders > 1) & (holders < count)
    kept = shared[terms]
    films, terms, values = films[kept], (np.cumsum(shared) - 1)[terms[kept]], values[kept]
    names = [name for part in parts for name in part.names]
    names = [names[term] for term in np.flatnonzero(shared).tolist()]

    def rows(first: np.ndarray, second: np.ndarray, shape: tuple[int, int]) -> SparseRows:
        order = np.argsort(first, kind="stable")
        return SparseRows.of(first[order], second[order], values[order], shape)

    by_film = rows(films, terms, (count, len(names)))
    return Terms(by_film, rows(terms, films, (len(names), count)), Texts.of(names))
