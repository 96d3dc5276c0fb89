"""Films like a film."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from recs_cli.core.columnar import Block, Columnar, Lookup
from recs_cli.core.maths.ranking import top_k
from recs_cli.core.report import Column, Report, Row
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.film_lists import FilmLists, best_except, film_lists
from recs_cli.movies.models.methods import FOR_FILMS, ListMethod, method_for
from recs_cli.movies.models.paper import association, knn
from recs_cli.movies.queries import filters
from recs_cli.movies.queries.reasons import FilmReasons
from recs_cli.movies.queries.rows import (
    WHY,
    FilmRows,
    batch_positions,
    film_columns,
    list_length,
    list_scores,
    new_report,
    query_field,
    why_short,
)
from recs_cli.movies.queries.rules import NO_MORE_RULES, why_no_rules
from recs_cli.movies.queries.steering import steering_for, unlike_words
from recs_cli.movies.settings import Settings

_DISTANCE = Column("distance", "dist.", "{:.2f}")
_CONFIDENCE = Column("confidence", "conf.", "{:.0%}")
_BLOCK_ROWS = 4096


def related(data: Dataset, settings: Settings, film: int, notes: list[str]) -> Report:
    """The list for one film."""
    query = _Query(data, settings, batch=False)
    report, films, method = query.report, data.catalogue, query.method
    report.notes += notes
    report.query = {"id": films.ids[film], "title": films.full_title(film)}
    report.title = f"Films like {films.full_title(film)}{unlike_words(data, settings)}"
    report.results = rows = list(Columnar(query.answers(np.array([film]))))
    if method.matches_first:
        report.scores = {"matching_ratio": query.matching_ratio, "matches": query.tally["matches"]}
    report.scores |= list_scores(rows)

    report.columns = _telling(report.columns, rows, method)
    if method.reads_content and not query.tally["matches"]:
        report.untold = ("matching_ratio", "matches")

    # Where rules only head a list that stands without them, their absence is no news.
    about_rules = not method.reads_content or settings.rules.support is not None
    if not data.counts[film] and (method.needs_ratings or method.reads_content):
        basis = "content" if method.reads_content else "genres"
        report.notes.append(f"Nobody has rated this film, so the list goes by its {basis}.")
    elif query.links is not None and about_rules and not query.links.lengths[film]:
        report.notes.append(why_no_rules(data, settings.rules, film))
    elif not method.fills and len(rows) < settings.k:
        report.notes.append(NO_MORE_RULES)
    if len(rows) < settings.k and (method.fills or len(query.barred)):
        report.notes.append(why_short(len(rows), query.barred, "the film itself"))
    return report


def ranked_scores(
    data: Dataset, settings: Settings, name: str, film: int, barred: np.ndarray
) -> np.ndarray:
    """Scores that are in the order of the film's list, with -inf for itself and the barred."""
    picker = best_except(barred, list_length(data, settings))
    return _in_list_order(next(film_lists(data, settings, name, np.array([film]), picker)), barred)


def _in_list_order(found: FilmLists, barred: np.ndarray) -> np.ndarray:
    scores = found.scores.astype(float)
    scores[barred] = scores[found.film] = -np.inf
    if found.matched is not None:
        matches = found.matched[found.matched >= 0]
        scores[matches] = scores.max() + np.arange(len(matches), 0, -1)
    return scores


def _telling(columns: Iterable[Column], rows: list[Row], method: ListMethod) -> list[Column]:
    """Without the paper's columns where they say nothing. The rows keep those fields."""
    empty = {key for key in ("confidence", "matched") if not any(row.get(key) for row in rows)}
    if method.reads_content and "matched" in empty:
        empty |= {"distance", "confidence"}
    kept = [column for column in columns if column.key not in empty]
    if not any(column.key in ("distance", "confidence", "score") for column in kept):
        kept.insert(-1, Column("score"))
    return kept


def related_batch(data: Dataset, settings: Settings, ids: Iterable[str] | None) -> Report:
    """A list for each of these ids, or for every film. Rows are made as they are read."""
    query = _Query(data, settings, batch=True)
    report = query.report
    report.query, report.title = (
        {"all" if ids is None else "batch": "movies"},
        "Films like each film",
    )
    films = batch_positions(data.catalogue.ids, ids, "film", report)

    def counted_blocks() -> Iterator[Block]:
        yield from query.answers(films)
        report.scores = {"queries": len(films), "empty_lists": query.tally["empty"]}
        if query.method.matches_first:
            report.scores["matching_ratio"] = query.matching_ratio

    report.results = Columnar(counted_blocks())
    return report


class _Query:
    """What a single query and a batch share: the method, the filters and the report."""

    def __init__(self, data: Dataset, settings: Settings, batch: bool) -> None:
        self.name = (settings.method or FOR_FILMS).lower()
        self.method = method = method_for(data, self.name)
        self.data, self.settings, self.batch = data, settings, batch
        self.tally = Counter[str]()  # of the lists made so far
        self.report = report = new_report(data, settings)
        report.params["method"] = self.name
        self.barred = filters.barred(data, settings.filters, report.notes)
        self.steer = steering_for(data, settings, report.notes)
        self.has_distances = bool(data.catalogue.genre_names) and method.uses_distance
        self.links = association.linked(data, settings.rules) if method.uses_rules else None
        if method.reads_content:
            report.notes += data.content.notes
        shown = [
            *([_DISTANCE] if self.has_distances else []),
            *([_CONFIDENCE] if self.links is not None else []),
            *(
                [Column("matched", "match", "✓")]
                if self.has_distances and method.matches_first
                else []
            ),
        ]
        report.columns = [
            *film_columns(data, batch),
            *(shown or [Column("score")]),
            WHY,
        ]

    @property
    def matching_ratio(self) -> float:
        return round(self.tally["matches"] / max(self.tally["rows"], 1), 4)

    def answers(self, films: np.ndarray) -> Iterator[Block]:
        data, film_rows = self.data, FilmRows(self.data)
        picker = best_except(self.barred, list_length(data, self.settings))
        reasons, queries = FilmReasons(data, self.method.reason), query_field(data.catalogue.ids)
        lists = film_lists(data, self.settings, self.name, films, picker)
        columns: defaultdict[str, list] = defaultdict(list)
        for done, found in enumerate(lists, 1):
            for key, values in self._columns(found, reasons).items():
                columns[key] += values
            if len(columns["film"]) < _BLOCK_ROWS and done < len(films):
                continue
            data.progress("Listing", done, len(films))
            asked, ranks, listed = (columns.pop(key) for key in ("query", "rank", "film"))
            if listed:
                head = queries(asked) if self.batch else []
                yield [*head, {"rank": ranks}, Lookup(listed, film_rows.__getitem__), columns]
            columns = defaultdict(list)

    def _columns(self, found: FilmLists, reasons: FilmReasons) -> dict[str, list]:
        film, listed = found.film, found.lists[0][found.lists[0] >= 0]
        ranked = found.scores
        if self.steer:
            ranked = self.steer(_in_list_order(found, self.barred))
            listed = top_k(ranked, found.lists.shape[1])
        others, scores = listed.tolist(), ranked[listed].astype(float).round(4).tolist()
        matches = set() if found.matched is None else set(found.matched[0].tolist())
        matched = [other in matches for other in others]
        self.tally["rows"] += len(others)
        self.tally["matches"] += sum(matched)
        self.tally["empty"] += not others
        ranks = list(range(1, len(others) + 1))
        columns = {"query": [film] * len(others), "rank": ranks, "film": others, "score": scores}
        if self.has_distances:
            columns["distance"] = knn.fit(self.data).distances(film, listed).round(4).tolist()
        if self.links is not None:
            linked, confidences = self.links.row(film)
            confidence = dict(zip(linked.tolist(), confidences.round(4).tolist(), strict=True))
            columns["confidence"] = [confidence.get(other) for other in others]
        if self.method.matches_first:
            columns["matched"] = matched
        return columns | {"why": reasons.of(film, others, scores, matched)}
