"""Films for a person: a user of the data, or a newcomer with a few likes or a whole history."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from recs_cli.core.columnar import Block, Columnar, Lookup
from recs_cli.core.maths.sparse import blocks
from recs_cli.core.report import Column, Report, Row
from recs_cli.core.threads import in_threads
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.data.people import People
from recs_cli.movies.models.methods import FOR_PEOPLE, baseline_for, method_for
from recs_cli.movies.models.person_lists import personal_model, top_lists, used_up
from recs_cli.movies.models.person_model import PersonModel
from recs_cli.movies.queries import filters
from recs_cli.movies.queries.person_reasons import PersonReasons
from recs_cli.movies.queries.rows import (
    WHY,
    FilmRows,
    film_columns,
    list_length,
    list_scores,
    new_report,
    query_field,
    why_short,
)
from recs_cli.movies.queries.steering import steering_for, unlike_words
from recs_cli.movies.queries.users import many_users
from recs_cli.movies.settings import Settings


def personal(
    data: Dataset,
    settings: Settings,
    person: People,
    query: Row,
    title: str,
    notes: list[str],
) -> Report:
    """The list for one person, whose ratings need not be in the data."""
    request = _Query(data, settings, person, batch=False)
    report, ratings = request.report, person.histories.ratings
    report.query, report.title = query, title + unlike_words(data, settings)
    report.notes += notes
    report.results = rows = list(Columnar(request.answers()))
    report.scores = {"based_on": len(ratings.values), **list_scores(rows)}
    if not len(ratings.values):
        report.notes.append(f"Nothing is known of this user, so the list is {baseline_for(data)}.")
    elif not data.counts[ratings.columns].any():
        report.notes.append("Nobody has rated these films, so genres and popularity decide.")
    elif np.isnan(data.means[ratings.columns]).all():
        report.notes.append(
            "These films have too few raters for a model without histories, so genres and "
            "popularity decide."
        )
    only_rules = request.method.uses_rules and not request.method.fills
    if only_rules and (note := _why_few_rules(data, settings, len(rows))):
        report.notes.append(note)
    elif len(rows) < settings.k or not rows:
        report.notes.append(why_short(len(rows), request.barred, "those already seen"))
    return report


def _why_few_rules(data: Dataset, settings: Settings, found: int) -> str | None:
    from recs_cli.movies.models.paper import association
    from recs_cli.movies.queries.rules import NO_MORE_RULES, why_no_rules

    if not len(association.linked(data, settings.rules).values):
        return why_no_rules(data, settings.rules)
    return NO_MORE_RULES if found < settings.k else None


def personal_batch(data: Dataset, settings: Settings, ids: Iterable[str] | None) -> Report:
    """A list for each of these ids, or for every user. Rows are made as they are read."""
    notes: list[str] = []
    people, unknown = many_users(data, settings, ids, notes)
    request = _Query(data, settings, people, batch=True)
    report = request.report
    report.query, report.title = {"all" if ids is None else "batch": "users"}, "Films for each user"
    report.notes += notes
    report.failures += [f"No user has the id '{name}'." for name in unknown]

    def counted_blocks() -> Iterator[Block]:
        yield from request.answers()
        report.scores = {"queries": len(people.ids), "empty_lists": request.empty}
        if settings.fallback:
            report.scores["fallbacks"] = int(request.unknown.sum())
        if request.empty:
            note = f"Users with no film left to recommend, and so no rows: {request.empty:,}."
            report.notes.append(note)

    report.results = Columnar(counted_blocks())
    return report


class _Ranked(NamedTuple):
    """A row for each of some people, and a column for each place of their lists."""

    lists: np.ndarray
    scores: np.ndarray
    reasons: np.ndarray  # as `PersonReasons.codes` gives them


class _Query:
    """What a single query and a batch share: the model, the filters and the report."""

    def __init__(self, data: Dataset, settings: Settings, people: People, batch: bool) -> None:
        self.name = (settings.method or FOR_PEOPLE).lower()
        self.data, self.settings, self.people = data, settings, people
        self.batch = batch
        self.report = report = new_report(data, settings)
        report.params["method"] = self.name
        marks = [Column("fallback", format="✓")] if settings.fallback else []
        report.columns = [*film_columns(data, batch), Column("score"), *marks, WHY]
        self.barred = filters.barred(data, settings.filters, report.notes)
        self.steer = steering_for(data, settings, report.notes)
        self.method = method_for(data, self.name)
        self.model = personal_model(data, settings, self.name, people.histories)
        self.unknown = people.histories.ratings.lengths == 0
        self.fallback = None
        if self.unknown.any():
            self.fallback = personal_model(data, settings, baseline_for(data), people.histories)
        self.reasons = PersonReasons(data)
        self.empty = 0  # people who got no rows

    def answers(self) -> Iterator[Block]:
        data, film_rows, why = self.data, FilmRows(self.data), cache(self.reasons.field)
        queries, count = query_field(self.people.ids), len(self.people.ids)
        groups = list(blocks(np.arange(count), data.film_count))
        ranked = in_threads(self._rank, groups, self.settings)
        for (lists, scores, reasons), group in zip(ranked, groups, strict=True):
            self.empty += int((lists[:, 0] < 0).sum())
            data.progress("Listing", int(group[-1]) + 1, count)
            listed = person, place = np.nonzero(lists >= 0)
            if not len(person):
                continue
            own = {"score": scores[listed].tolist()}
            if self.settings.fallback:
                own["fallback"] = self.unknown[group[person]].tolist()
            yield [
                *(queries(group[person].tolist()) if self.batch else []),
                {"rank": (place + 1).tolist()},
                Lookup(lists[listed].tolist(), film_rows.__getitem__),
                own,
                Lookup(reasons[listed].tolist(), why),
            ]

    def _rank(self, group: np.ndarray) -> _Ranked:
        ranked, unknown = self._by(self.model, group), self.unknown[group]
        if self.fallback and unknown.any():
            for whole, part in zip(ranked, self._by(self.fallback, group[unknown]), strict=True):
                whole[unknown] = part
        return ranked

    def _by(self, model: PersonModel, group: np.ndarray) -> _Ranked:
        data, settings = self.data, self.settings
        histories: Histories = self.people.histories.take(group)
        unwanted = [used_up(data, settings, histories)]
        if self.people.excluded is not None:
            unwanted.append(self.people.excluded.take(group))
        k = list_length(data, settings)
        lists, scores = top_lists(model, histories, k, self.barred, unwanted, self.steer)
        reasons = self.reasons.codes(model, histories, lists)
        return _Ranked(lists, scores.astype(float).round(4), reasons)
