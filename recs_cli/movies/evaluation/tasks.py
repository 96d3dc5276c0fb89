"""The three tasks of an evaluation, each on one split."""

from collections.abc import Callable, Iterator

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.evaluation.metrics import coverage, error_metrics
from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.maths.ranking import top_k
from recs_cli.core.maths.sparse import SparseRows, blocks
from recs_cli.core.threads import in_threads
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.evaluation.measures import accuracy, diversity, novelty
from recs_cli.movies.evaluation.splits import Split
from recs_cli.movies.models.film_lists import FilmLists, Picker, best_except, pick_for
from recs_cli.movies.models.interface import Pairs
from recs_cli.movies.models.paper import association, matching
from recs_cli.movies.models.ratings.means import fill_and_clip
from recs_cli.movies.settings import Settings

# Each task takes what it scores as a function, so that a method and a file are scored alike.
ListsForUsers = Callable[[np.ndarray], np.ndarray]
ListsForFilms = Callable[[np.ndarray, Picker], Iterator[FilmLists]]
Predictions = Callable[[Pairs], np.ndarray]


def score_users(split: Split, settings: Settings, lists_for: ListsForUsers) -> Outcome:
    """One list for each user, against the films that they like in the test part.

    The lists are `list_depth` long. Users with no training history are scored apart.
    """
    train, relevant, k = split.train, split.relevant, settings.k

    def judged(users: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        lists = np.vstack(list(in_threads(lists_for, blocks(users, train.film_count), settings)))
        return lists, _holds(relevant.take(users), lists)

    known, new = _known_and_new(split, relevant)
    users, notes = _sampled(known, settings)
    lists, hits = judged(users)
    outcome = Outcome(accuracy(hits, relevant.lengths[users], k), users, notes=notes)
    for cutoff in settings.evaluate.cutoffs:
        outcome.samples |= at_cutoff(accuracy(hits, relevant.lengths[users], cutoff), cutoff)

    lists, history = lists[:, :k], train.by_user.take(users)
    liked = history.where(history.values >= train.liked_from)
    reached = (
        liked.with_values(np.ones(len(liked.values))).sparse() @ _matches(train, settings).sparse()
    )
    matched = _holds(SparseRows.from_scipy(reached), lists)
    outcome.overall = _overall(train, lists, lists, matched.sum() / len(users) / k)
    outcome.overall |= dict.fromkeys(("ndcg_new", "recall_new"), np.nan)
    if len(new):
        new = _sampled(new, settings)[0]
        found = accuracy(judged(new)[1], relevant.lengths[new], k)
        outcome.overall |= {f"{name}_new": float(found[name].mean()) for name in ("ndcg", "recall")}
    empty = int((lists[:, 0] < 0).sum())
    outcome.counts = {"users": len(users), "new_users": len(new), "empty_lists": empty}
    return outcome


def list_depth(settings: Settings) -> int:
    """How long a list must be for every cut-off."""
    return max([settings.k, *settings.evaluate.cutoffs])


def at_cutoff(measures: dict[str, np.ndarray], cutoff: int) -> dict[str, np.ndarray]:
    """The same measures, under names such as `ndcg@20`."""
    return {f"{name}@{cutoff}": values for name, values in measures.items()}


def score_items(split: Split, settings: Settings, lists_for: ListsForFilms) -> Outcome:
    """One list for each film that a user liked in training. A user scores the mean of theirs."""
    train, relevant, k = split.train, split.relevant, settings.k
    liked = train.by_user.where(train.by_user.values >= train.liked_from)
    users, notes = _sampled(np.flatnonzero(relevant.lengths * liked.lengths), settings)
    seen, wanted = _bitset(train.by_user.take(users)), _bitset(relevant.take(users))
    fans, queries = liked.take(users).transposed(), liked.lengths[users]

    def picker(films: np.ndarray, scores: list[np.ndarray]) -> Iterator[np.ndarray]:
        for film, own in zip(films, scores, strict=True):
            yield _unseen(own, seen, fans.row(film)[0], k)

    totals: dict[str, np.ndarray] = {}
    firsts = []  # one list for each query film
    listed, matched, empty = np.zeros(train.film_count + 1, bool), np.zeros(len(users)), 0
    for film, lists, matches, _ in lists_for(np.flatnonzero(fans.lengths), picker):
        film_fans = fans.row(film)[0]
        hits = _is_set(wanted, film_fans, lists) & (lists >= 0)
        for name, values in accuracy(hits, relevant.lengths[users[film_fans]], k).items():
            totals.setdefault(name, np.zeros(len(users)))[film_fans] += values
        listed[lists] = True
        firsts.append(lists[0].copy())
        matched[film_fans] += matching.among(lists, matches).sum(axis=1) / k
        empty += int((lists[:, 0] < 0).sum())
    outcome = Outcome({name: total / queries for name, total in totals.items()}, users, notes=notes)
    covered = np.flatnonzero(listed[:-1])
    outcome.overall = _overall(train, covered, np.array(firsts), np.mean(matched / queries))
    outcome.counts = {"users": len(users), "empty_lists": empty}
    return outcome


def score_ratings(split: Split, settings: Settings, predict: Predictions) -> Outcome:
    """A prediction of each test rating, against the rating that was given."""

    def judged(users: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]:
        test = split.test.take(users)
        raters = test.per_entry(users)
        raw = predict(Pairs(raters, test.columns))
        return error_metrics(fill_and_clip(split.train, raw, raters), test.values), raters, raw

    known, new = _known_and_new(split, split.test)
    users, notes = _sampled(known, settings)
    errors, raters, raw = judged(users)
    squares = judged(_sampled(new, settings)[0])[0]["rmse"] if len(new) else np.zeros(0)
    overall = {"rmse_new": float(np.sqrt(squares.mean())) if len(new) else np.nan}
    counts = {
        "ratings": len(raw),
        "new_ratings": len(squares),
        "fell_back": int(np.isnan(raw).sum()),
    }
    return Outcome(errors, raters, overall, counts, notes=notes)


def _known_and_new(split: Split, tested: SparseRows) -> tuple[np.ndarray, np.ndarray]:
    """The users with something to be scored on: those who are in the training part, and not."""
    scored, known = tested.lengths > 0, split.train.by_user.lengths > 0
    return np.flatnonzero(scored & known), np.flatnonzero(scored & ~known)


def _sampled(users: np.ndarray, settings: Settings) -> tuple[np.ndarray, list[str]]:
    most = settings.evaluate.max_users
    if not len(users):
        raise DataError(
            "A test part has no user to score: too few ratings of users who are also in training, "
            "or no likes among them. Try --split leave-one-out, fewer --folds, another --cut or a "
            "lower --liked-from."
        )
    if len(users) <= most:
        return users, []
    chosen = np.sort(np.random.default_rng(settings.seed).choice(users, most, replace=False))
    return chosen, [f"Scored on a sample of {most:,} users a fold (evaluate.max_users)."]


def _overall(
    train: Dataset, listed: np.ndarray, lists: np.ndarray, matching_ratio: float
) -> dict[str, float]:
    share = coverage(listed, train.film_count)
    return {
        "coverage": share,
        "distinct_films": share * train.film_count,
        "novelty": novelty(train, lists),
        "diversity": diversity(train, lists),
        "matching_ratio": float(matching_ratio) if train.catalogue.genre_names else np.nan,
    }


def _matches(data: Dataset, settings: Settings) -> SparseRows:
    """The paper's matches of every film."""

    def build() -> SparseRows:
        count, k = data.film_count, min(settings.k, data.film_count)
        links, picker = association.linked(data, settings.rules), best_except(np.arange(0), k)
        found = [
            (film, other)
            for film in np.flatnonzero(links.lengths).tolist()
            if (matched := matching.matches(data, links, film, pick_for(picker, film))) is not None
            for other in matched[matched >= 0].tolist()
        ]
        films, others = np.array(found, np.int32).reshape(-1, 2).T
        return SparseRows.of(films, others, np.ones(len(films), np.float32), (count, count))

    return data.remembered("matches", [settings.rules, settings.k], build)


def _holds(rows: SparseRows, lists: np.ndarray) -> np.ndarray:
    """Which places of each list hold a film of the same row of `rows`."""
    return _is_set(_bitset(rows), np.arange(len(rows)), lists) & (lists >= 0)


def _bitset(rows: SparseRows) -> np.ndarray:
    """One bit for each cell of the matrix."""
    bits = np.zeros((len(rows), rows.width // 8 + 1), np.uint8)
    np.bitwise_or.at(
        bits, (rows.entry_rows(), rows.columns >> 3), np.uint8(1 << (rows.columns & 7))
    )
    return bits


def _is_set(bits: np.ndarray, rows: np.ndarray, films: np.ndarray) -> np.ndarray:
    return (bits[rows[:, None], films >> 3] & np.uint8(1 << (films & 7))) > 0


def _unseen(scores: np.ndarray, seen: np.ndarray, users: np.ndarray, k: int) -> np.ndarray:
    """For each user, the top k of one ranking among the films that they have not seen."""
    k = min(k, len(scores))
    lists, waiting, depth = np.full((len(users), k), -1), np.arange(len(users)), 8 * k
    while len(waiting):
        ranking = top_k(scores, depth)
        unseen = ~_is_set(seen, users[waiting], ranking)
        places = np.cumsum(unseen, axis=1, dtype=np.int32)
        rows, columns = np.nonzero(unseen & (places <= k))
        lists[waiting[rows], places[rows, columns] - 1] = ranking[columns]
        waiting = waiting[(lists[waiting, -1] < 0) & (len(ranking) == depth)]
        depth *= 8
    return lists
