"""Films for a person: a user of the data, or a newcomer with a few likes or a whole history."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from recs_cli.core.columnar import Block, Columnar, Lookup
from recs_cli.core.maths.ranking import top_k_rows
from recs_cli.core.maths.sparse import SparseRows, blocks
from recs_cli.core.report import Column, Report, Row
from recs_cli.core.threads import in_threads
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.linear import Linear
from recs_cli.movies.models.methods import FOR_PEOPLE, personal_model
from recs_cli.movies.models.paper import association
from recs_cli.movies.queries import filters
from recs_cli.movies.queries import rows as listing
from recs_cli.movies.queries.reasons import popularity
from recs_cli.movies.settings import Settings

_VERBS = {1: "watched", 2: "liked"}


def top_lists(
    model: Linear, ratings: SparseRows, barred: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each person's best unseen films, padded with -1, and their scores."""
    scores = model.scores(ratings)
    scores[:, barred] = -np.inf
    scores[ratings.entry_rows(), ratings.columns] = -np.inf
    lists = top_k_rows(scores, k)
    return lists, np.take_along_axis(scores, lists, axis=1)


def personal(
    data: Dataset, settings: Settings, ratings: SparseRows, query: Row, title: str, notes: list[str]
) -> Report:
    """The list for one person, whose ratings need not be in the data."""
    asked = _Query(data, settings, ratings, batch=False)
    report = asked.report
    report.query, report.title = query, title
    report.notes += notes
    report.results = rows = list(Columnar(asked.answers(np.arange(1))))
    report.scores = {"based_on": len(ratings.values), **listing.list_scores(rows)}
    if not data.counts[ratings.columns].any():
        report.notes.append("Nobody has rated these films, so genres and popularity decide.")
    if asked.name == "rules" and not len(association.linked(data, settings.rules).values):
        report.notes.append(association.why_none(data, settings.rules))
    elif asked.name == "rules" and len(rows) < settings.k:
        report.notes.append("Rules lead to no more films. Lower --support or --confidence.")
    elif len(rows) < settings.k or not rows:
        report.notes.append(listing.why_short(len(rows), asked.barred, "those already seen"))
    return report


def personal_batch(data: Dataset, settings: Settings, ids: Iterable[str] | None) -> Report:
    asked = _Query(data, settings, data.by_user, batch=True)
    report = asked.report
    report.query, report.title = {"all" if ids is None else "batch": "users"}, "Films for each user"
    users = listing.known(data.user_ids, ids, "user", report)

    def counted_blocks() -> Iterator[Block]:
        yield from asked.answers(users)
        report.scores = {"queries": len(users), "empty_lists": asked.empty}
        if asked.empty:
            note = f"Users with no film left to recommend, and so no rows: {asked.empty:,}."
            report.notes.append(note)

    report.results = Columnar(counted_blocks())
    return report


class _Query:
    def __init__(self, data: Dataset, settings: Settings, ratings: SparseRows, batch: bool) -> None:
        self.name = (settings.method or FOR_PEOPLE).lower()
        self.data, self.settings, self.ratings, self.batch = data, settings, ratings, batch
        self.report = report = listing.new_report(data, settings)
        report.params["method"] = self.name
        report.columns = [*listing.film_columns(data, batch), Column("score"), listing.WHY]
        self.barred = filters.barred(data, settings.filters, report.notes)
        self.model = personal_model(data, settings, self.name, ratings)
        self.empty = 0  # people who got no rows

    def answers(self, people: np.ndarray) -> Iterator[Block]:
        data, own, names = self.data, listing.FilmRows(self.data), listing.Spoken(self.data)
        queries, done = listing.queries(data.user_ids), 0

        @cache
        def why(code: int) -> Row:
            kind, film = divmod(code, data.film_count)
            return {
                "why": f"because you {_VERBS[kind]} {names[film]}"
                if kind
                else popularity(data, film)
            }

        ranked = in_threads(self._rank, blocks(people, data.film_count), self.settings)
        for some, has_likes, lists, scores, causes in ranked:
            self.empty += int((lists[:, 0] < 0).sum())
            done += len(some)
            data.progress("Listing", done, len(people))
            listed = person, place = np.nonzero(lists >= 0)
            # A reason is its kind and the film that it names: the cause, or else the listed one.
            kinds = (causes[listed] >= 0) * (1 + (has_likes[person] & data.graded))
            reasons = kinds * data.film_count + np.where(kinds, causes[listed], lists[listed])
            if len(person):
                yield [
                    *(queries(some[person].tolist()) if self.batch else []),
                    {"rank": (place + 1).tolist()},
                    Lookup(lists[listed].tolist(), own.__getitem__),
                    {"score": scores[listed].tolist()},
                    Lookup(reasons.tolist(), why),
                ]

    def _rank(self, people: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each person: who, whether they like any film, their list, its scores and causes."""
        theirs, k = self.ratings.take(people), listing.list_length(self.data, self.settings)
        lists, scores = top_lists(self.model, theirs, self.barred, k)
        # A reason names a film that the person liked, unless they liked none.
        liked = theirs.values >= self.data.liked_from
        has_likes = theirs.sums(liked) > 0
        causes = self.model.causes(theirs.where(liked | ~theirs.per_entry(has_likes)), lists)
        return people, has_likes, lists, scores.astype(float).round(4), causes
