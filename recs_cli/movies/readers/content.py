"""Reads the files that add to a catalogue: MovieLens's tags, genome and links, TMDB's credits and
keywords, IMDb's crew and principals, and any table with a film's id or title and such columns.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from recs_cli.core.errors import DataError
from recs_cli.core.text import counted, first_few
from recs_cli.movies.data.catalogue import Catalogue
from recs_cli.movies.data.content import KINDS, Content, Label
from recs_cli.movies.data.dataset import MAX_RATINGS, Dataset
from recs_cli.movies.readers.catalogue import IDS
from recs_cli.movies.readers.cells import (
    CONTENT_ROLES,
    IMDB_IDS,
    LEADING_ACTORS,
    imdb_number,
    labels_of,
    plain_text,
)
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import Source
from recs_cli.storage.tables.reader import Schema, Table, read_blocks, read_table

_RELEVANT = 0.5  # the genome scores every tag for every film; from here on, the film has the tag
_GENOME_USERS = 10  # a fully relevant tag of the genome is as strong as this many users' tags


def _schema(what: str, roles: Mapping[str, Sequence[str]], required: tuple[str, ...]) -> Schema:
    return Schema(what, roles, required, shared=tuple(roles), limit=2 * MAX_RATINGS)


_ITEM: dict[str, tuple[str, ...]] = {"item": (*IDS, "id", "tmdb id", *IMDB_IDS)}
_NAME = {"title": ("title", "film title", "movie title", "name"), "year": ("year", "release year")}
_ANY = _schema("films' tags or people", _ITEM | _NAME | CONTENT_ROLES, ())
_TAGS_DAT = replace(_ANY, positional=("user", "item", "tags", "time"))
_LINKS = _schema("links", {"item": IDS[:3], "imdb": IMDB_IDS, "tmdb": ("tmdb id",)}, ())
_GENOME_ROLES = _ITEM | {"tag": ("tag id",), "relevance": ("relevance",)}
_GENOME = _schema("genome scores", _GENOME_ROLES, tuple(_GENOME_ROLES))
_GENOME_TAGS = _schema("genome tags", {"key": ("tag id",), "name": ("tag",)}, ("key", "name"))
_PRINCIPAL_ROLES = _ITEM | {"person": ("nconst",), "job": ("category",), "place": ("ordering",)}
_PRINCIPALS = _schema("principals", _PRINCIPAL_ROLES, tuple(_PRINCIPAL_ROLES))
_PEOPLE = _schema("people", {"key": ("nconst",), "name": ("primary name",)}, ("key", "name"))


def with_imdb_ids(catalogue: Catalogue, links: Source, settings: Settings) -> Catalogue:
    """The catalogue with a links file's IMDb and TMDB ids. Another layout changes nothing."""
    try:
        table = read_table(links, _LINKS, settings)
    except DataError:
        return catalogue
    if not table.has("item"):
        return catalogue
    names, rows = table.codes("item")

    def linked(role: str, known: np.ndarray) -> np.ndarray:
        cells = zip(rows.tolist(), table.text(role), strict=True) if table.has(role) else ()
        numbers = {names[row]: imdb_number(cell) for row, cell in cells if row >= 0}
        found = np.array([numbers.get(name, 0) for name in catalogue.ids], np.int32)
        return np.where(found > 0, found, known)

    imdb_ids, tmdb_ids = linked("imdb", catalogue.imdb_ids), linked("tmdb", catalogue.tmdb_ids)
    return replace(catalogue, imdb_ids=imdb_ids, tmdb_ids=tmdb_ids)


def read_content(
    data: Dataset, beside: list[Source], named: list[Path], settings: Settings
) -> Content:
    """The catalogue's own content, with what the files beside it and those that were named add.

    Raises:
        DataError: A named file is bad. One that only lies beside the catalogue gets a note.
    """
    reader = _Reader(data, settings)
    files = {str(file): file for file in [*beside, *named]}.values()
    layouts = {_layout(file): file for file in files}
    # People's names come last, when it is known whose are wanted.
    for file in sorted(files, key=lambda each: _layout(each) == "name.basics"):
        try:
            match _layout(file):
                case "genome-scores" if "genome-tags" in layouts:
                    reader.genome(file, layouts["genome-tags"])
                case "genome-scores" | "genome-tags":
                    pass
                case "title.principals":
                    reader.principals(file)
                case "name.basics":
                    reader.name_people(file)
                case _:
                    reader.table(file)
        except DataError as error:
            if file in named:
                raise
            reader.notes.append(f"Not all of {file.name} is used. {error}")
    return Content.of(reader.labels, reader.descriptions)._replace(notes=reader.notes)


def _layout(file: Source) -> str:
    return file.name.lower().removesuffix(".gz").rpartition(".")[0]


class _Reader:
    def __init__(self, data: Dataset, settings: Settings) -> None:
        self.data, self.settings, self.progress = data, settings, data.progress
        catalogue, self.notes = data.catalogue, list[str]()
        self.labels: dict[str, list[Label]] = defaultdict(list)
        for kind in KINDS:
            self.labels[kind] += getattr(catalogue.content, kind).entries()
        self.descriptions = list(catalogue.content.descriptions)
        imdb = (f"tt{number:07}" for number in catalogue.imdb_ids.tolist())
        self.id_spaces = [
            {name: film for film, name in enumerate(ids)}
            for ids in (catalogue.ids, catalogue.own_ids, imdb)
        ]

    def table(self, file: Source) -> None:
        """Any table of content. A film may have many rows, and a repeated tag is a stronger one."""
        schema = _TAGS_DAT if file.name.lower() == "tags.dat" else _ANY
        for table, films in self._blocks(file, schema):
            listed = films.tolist()
            if not table.has("description") and not any(labels_of(table)):
                raise DataError(
                    f"{table.name} has no column of {', '.join(CONTENT_ROLES)}. "
                    "Name one, as in --set columns.director=HEADER."
                )
            for kind, rows in labels_of(table):
                pairs = zip(listed, rows, strict=True)
                found = Counter((film, text) for film, texts in pairs for text in texts)
                self.labels[kind] += [(film, text, n) for (film, text), n in found.items()]
            if table.has("description"):
                for film, cell in zip(listed, table.text("description"), strict=True):
                    self.descriptions[film] = max(
                        self.descriptions[film], plain_text(cell), key=len
                    )

    def genome(self, scores: Source, tags: Source) -> None:
        names = self._names(tags, _GENOME_TAGS, bool)
        for table, films in self._blocks(scores, _GENOME):
            relevance, (keys, rows) = table.numbers("relevance"), table.distinct("tag")
            kept, texts = relevance >= _RELEVANT, [names.get(key, "") for key in keys]
            strengths = _GENOME_USERS * (relevance[kept] - _RELEVANT) / (1 - _RELEVANT)
            found = (texts[row] for row in rows[kept].tolist())
            self.labels["tags"] += zip(films[kept].tolist(), found, strengths.tolist(), strict=True)

    def principals(self, file: Source) -> None:
        for table, films in self._blocks(file, _PRINCIPALS):
            columns = table.text("person"), table.text("job"), table.numbers("place")
            for film, person, job, place in zip(films.tolist(), *columns, strict=True):
                if job == "director":
                    self.labels["director"].append((film, person, 1))
                elif job in ("actor", "actress") and place <= LEADING_ACTORS:
                    self.labels["cast"].append((film, person, 1))

    def name_people(self, file: Source) -> None:
        """Puts names in the place of IMDb's ids of people."""
        wanted = {label[1] for kind in ("director", "cast") for label in self.labels[kind]}
        names = self._names(file, _PEOPLE, wanted.__contains__)
        for kind in ("director", "cast"):
            self.labels[kind] = [(f, names.get(key, key), n) for f, key, n in self.labels[kind]]

    def _names(self, file: Source, schema: Schema, wanted: Callable[[str], bool]) -> dict[str, str]:
        return {
            key: plain_text(name)
            for table in read_blocks(file, schema, self.settings, self.progress)
            for key, name in zip(table.text("key"), table.text("name"), strict=True)
            if wanted(key)
        }

    def _blocks(self, file: Source, schema: Schema) -> Iterator[tuple[Table, np.ndarray]]:
        """The rows that are about our films, and each one's film.

        A file's ids may be the ratings', the catalogue's own or IMDb's: whichever most of them are.
        A file with no ids goes by titles.
        """
        space, found = dict[str, int](), False
        for table in read_blocks(file, schema, self.settings, self.progress):
            if table.has("item"):
                names, rows = table.codes("item")
                known = [sum(name in ids for name in names) for ids in self.id_spaces]
                if not space and any(known):
                    space = self.id_spaces[int(np.argmax(known))]
                films = np.array([*(space.get(name, -1) for name in names), -1])[rows]
            else:
                films = self._by_title(table)
            if len(ours := np.flatnonzero(films >= 0)):
                found = True
                columns = [column.take(ours) for column in table.columns]
                yield replace(table, columns=columns, lines=table.lines[ours]), films[ours]
        if not found:
            raise DataError(f"{file.name} has none of the films' ids or titles.")

    def _by_title(self, table: Table) -> np.ndarray:
        """Each row's film, or -1."""
        from recs_cli.movies.data.matching import TitleMatcher
        from recs_cli.movies.readers.film_rows import find, named_films

        if not table.has("title"):
            raise DataError(
                f"{table.name} has no column of ids or titles. "
                "Name one, as in --set columns.item=HEADER."
            )
        matcher = TitleMatcher(self.data)
        named = named_films(table, matcher)
        films = {
            each: find(matcher, each, self.notes).films for each in dict.fromkeys(named) if each
        }
        if missed := [str(each) for each, found in films.items() if not found]:
            count = counted(len(missed), "film")
            self.notes.append(f"{table.name}: {count} not found: {first_few(missed)}.")
        return np.array([films[each][0] if each and films[each] else -1 for each in named], int)
