"""Films for a person: a user of the data, or a newcomer with a few likes or a whole history."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from recs_cli.core.columnar import Block, Columnar, Lookup
from recs_cli.core.maths.sparse import blocks
from recs_cli.core.report import Column, Report, Row
from recs_cli.core.threads import in_threads
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models.methods import FOR_PEOPLE, method_for
from recs_cli.movies.models.paper import association
from recs_cli.movies.models.person_lists import personal_model, top_lists
from recs_cli.movies.queries import filters
from recs_cli.movies.queries.reasons import popularity
from recs_cli.movies.queries.rows import (
    WHY,
    FilmRows,
    SpokenTitles,
    batch_positions,
    film_columns,
    list_length,
    list_scores,
    new_report,
    query_field,
    why_short,
)
from recs_cli.movies.queries.rules import NO_MORE_RULES, why_no_rules
from recs_cli.movies.settings import Settings

_VERBS = {1: "watched", 2: "liked"}


def personal(
    data: Dataset, settings: Settings, history: Histories, query: Row, title: str, notes: list[str]
) -> Report:
    """The list for one person, whose ratings need not be in the data."""
    request = _Query(data, settings, history, batch=False)
    report, ratings = request.report, history.ratings
    report.query, report.title = query, title
    report.notes += notes
    report.results = rows = list(Columnar(request.answers(np.arange(1))))
    report.scores = {"based_on": len(ratings.values), **list_scores(rows)}
    if not data.counts[ratings.columns].any():
        report.notes.append("Nobody has rated these films, so genres and popularity decide.")
    only_rules = request.method.uses_rules and not request.method.fills
    if only_rules and not len(association.linked(data, settings.rules).values):
        report.notes.append(why_no_rules(data, settings.rules))
    elif only_rules and len(rows) < settings.k:
        report.notes.append(NO_MORE_RULES)
    elif len(rows) < settings.k or not rows:
        report.notes.append(why_short(len(rows), request.barred, "those already seen"))
    return report


def personal_batch(data: Dataset, settings: Settings, ids: Iterable[str] | None) -> Report:
    """A list for each of these ids, or for every user. Rows are made as they are read."""
    request = _Query(data, settings, data.histories, batch=True)
    report = request.report
    report.query, report.title = {"all" if ids is None else "batch": "users"}, "Films for each user"
    users = batch_positions(data.user_ids, ids, "user", report)

    def counted_blocks() -> Iterator[Block]:
        yield from request.answers(users)
        report.scores = {"queries": len(users), "empty_lists": request.empty}
        if request.empty:
            note = f"Users with no film left to recommend, and so no rows: {request.empty:,}."
            report.notes.append(note)

    report.results = Columnar(counted_blocks())
    return report


class _Query:
    """What a single query and a batch share: the model, the filters and the report."""

    def __init__(
        self, data: Dataset, settings: Settings, histories: Histories, batch: bool
    ) -> None:
        self.name = (settings.method or FOR_PEOPLE).lower()
        self.data, self.settings, self.histories, self.batch = data, settings, histories, batch
        self.report = report = new_report(data, settings)
        report.params["method"] = self.name
        report.columns = [*film_columns(data, batch), Column("score"), WHY]
        self.barred = filters.barred(data, settings.filters, report.notes)
        self.method = method_for(data, self.name)
        self.model = personal_model(data, settings, self.name, histories)
        self.empty = 0  # people who got no rows

    def answers(self, people: np.ndarray) -> Iterator[Block]:
        data, film_rows, names = self.data, FilmRows(self.data), SpokenTitles(self.data)
        queries, done = query_field(data.user_ids), 0

        @cache
        def why(code: int) -> Row:
            kind, film = divmod(code, data.film_count)
            return {
                "why": f"because you {_VERBS[kind]} {names[film]}"
                if kind
                else popularity(data, film)
            }

        ranked = in_threads(self._rank, blocks(people, data.film_count), self.settings)
        for group, has_likes, lists, scores, causes in ranked:
            self.empty += int((lists[:, 0] < 0).sum())
            done += len(group)
            data.progress("Listing", done, len(people))
            listed = person, place = np.nonzero(lists >= 0)
            # A reason is its kind and the film that it names: the cause, or else the listed one.
            kinds = (causes[listed] >= 0) * (1 + (has_likes[person] & data.graded))
            reasons = kinds * data.film_count + np.where(kinds, causes[listed], lists[listed])
            if len(person):
                yield [
                    *(queries(group[person].tolist()) if self.batch else []),
                    {"rank": (place + 1).tolist()},
                    Lookup(lists[listed].tolist(), film_rows.__getitem__),
                    {"score": scores[listed].tolist()},
                    Lookup(reasons.tolist(), why),
                ]

    def _rank(self, people: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each person: who, whether they like any film, their list, its scores and causes."""
        histories, k = self.histories.take(people), list_length(self.data, self.settings)
        lists, scores = top_lists(self.model, histories, self.barred, k)
        ratings = histories.ratings
        # A reason names a film that the person liked, unless they liked none.
        liked = ratings.values >= self.data.liked_from
        has_likes = ratings.sums(liked) > 0
        causes = self.model.causes(ratings.where(liked | ~ratings.per_entry(has_likes)), lists)
        return people, has_likes, lists, scores.astype(float).round(4), causes
