"""The task `likeness`: do a method's lists agree with people's judgements of pairs of films?"""

from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.evaluation.experiment import Candidate, Plan
from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.text import counted
from recs_cli.movies.data.dataset import Dataset, most_rated
from recs_cli.movies.data.loading import load
from recs_cli.movies.models.film_lists import best_except, film_lists
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import existing
from recs_cli.storage.tables.lists import positions_of
from recs_cli.storage.tables.reader import Schema, read_table

DEPTH = 1000  # ranks past this one tie
_THIN = 3, 30  # the ratings of a thinly rated film
_THIN_FILMS = 1000  # at most this many of them are asked about
_FOLDS = 5  # of the films whose ratings are hidden, unless the settings name a number
_HITS = 100  # the most-rated films
_ANSWERS = dict.fromkeys(("1", "1.0", "true", "yes"), 1) | dict.fromkeys(
    ("0", "0.0", "false", "no"), 0
)
_SCHEMA = Schema(
    "judged pairs",
    {
        "query": ("query", "query id", "source", "movie 1", "film 1"),
        "item": ("item", "item id", "id", "target", "movie 2", "film 2"),
        "alike": ("alike", "similar", "label", "relevant"),
    },
    required=("query", "item", "alike"),
    positional=("query", "item", "alike"),
    shared=("item",),
    limit=1_000_000,
)


class Judged(NamedTuple):
    """One entry a pair."""

    queries: np.ndarray
    items: np.ndarray
    alike: np.ndarray

    def where(self, kept: np.ndarray) -> "Judged":
        return Judged(*(column[kept] for column in self))


def plan(
    settings: Settings,
    data: Dataset,
    candidates: list[Candidate],
    baseline: Candidate,
) -> Plan[Settings]:
    """The evaluation of these methods on `evaluate.pairs`."""
    options, notes = settings.evaluate, [*data.notes, *data.content.notes]
    if options.train or options.test or options.split or options.recommendations:
        raise UsageError(
            "The task likeness takes no --split, --train, --test or --recommendations."
        )
    pairs = read_pairs(data, settings, notes)
    hidden = f", each {options.hide}'s ratings hidden" if options.hide else ""
    return Plan(
        data=data.describe(),
        query={"task": "likeness", "pairs": len(pairs.alike), "hide": options.hide},
        title=f"Task likeness, {counted(len(pairs.alike), 'pair')}, top {settings.k}{hidden}",
        candidates=candidates,
        baseline=baseline,
        parts=[0],
        score=_score,
        metric="auc",
        shown=("recall",) if options.hide else ("recall", "hits", "rated_once"),
        notes=notes,
    )


def read_pairs(data: Dataset, settings: Settings, notes: list[str]) -> Judged:
    """The pairs whose two films are in the data, in order."""
    if not settings.evaluate.pairs:
        raise UsageError(
            "The task likeness needs --pairs FILE, with columns query, item and alike."
        )
    table = read_table(existing(settings.evaluate.pairs), _SCHEMA, settings)
    cells = table.text("alike")
    for row, cell in enumerate(cells):
        if cell.lower() not in _ANSWERS:
            raise table.error(row, "alike", f"'{cell}' is neither 1 nor 0.")
    queries, items = (positions_of(table, role, data.catalogue.ids) for role in ("query", "item"))
    pairs = Judged(queries, items, np.array([_ANSWERS[cell.lower()] for cell in cells], bool))
    pairs = pairs.where((queries >= 0) & (items >= 0) & (queries != items))
    notes += table.notes
    if dropped := len(cells) - len(pairs.alike):
        notes.append(f"Left out {counted(dropped, 'pair')} without two films of {data.name}.")
    if pairs.alike.all() or not pairs.alike.any():
        raise DataError(
            f"{table.name} needs pairs judged alike (1) and pairs judged not alike (0), by the "
            f"ids of {data.name}. It has {counted(len(pairs.alike), 'pair')} with such ids."
        )
    return pairs.where(np.lexsort(pairs[::-1]))


def _score(settings: Settings, candidate: Candidate, _part: int, validation: bool) -> Outcome:
    if validation:
        raise UsageError(
            "Judged pairs have no validation part, so --save-best would tune on the test. Run "
            "--sweep on some of your queries' pairs, and check the best on the others."
        )
    data, name = load(settings), candidate.labels["method"]
    pairs, hide = read_pairs(data, settings, []), settings.evaluate.hide
    if hide:
        films = pairs.queries if hide == "query" else pairs.items
        shuffled = np.random.default_rng(settings.seed).permutation(data.film_count)
        folds = shuffled[films] % (settings.evaluate.folds or _FOLDS)
        ranks = np.empty((2, len(films)))
        for fold in np.unique(folds):
            kept = ~np.isin(data.by_user.columns, films[folds == fold])
            if not kept.any():
                raise DataError("Hiding these films' ratings leaves none.")
            ranks[:, folds == fold] = _ranks(
                data.only(kept), settings, name, pairs.where(folds == fold)
            )
    else:
        ranks = _ranks(data, settings, name, pairs)
    samples = {
        "auc": wins(ranks[0], pairs.alike),
        "recall": np.where(pairs.alike, ranks[1] <= settings.k, np.nan),
    }
    return Outcome(samples, pairs.queries, {} if hide else _popularity_bias(data, settings, name))


def wins(ranks: np.ndarray, alike: np.ndarray) -> np.ndarray:
    """For each pair, how often it is in the right order with one of the other judgement.

    Ties count half. The mean over either kind is the AUC, and so is the mean over all.
    """

    def share_ahead(among: np.ndarray) -> np.ndarray:
        ordered = np.sort(ranks[among])
        places = np.searchsorted(ordered, ranks) + np.searchsorted(ordered, ranks, "right")
        return places / (2 * len(ordered))

    return np.where(alike, 1 - share_ahead(~alike), share_ahead(alike))


def _lists(data: Dataset, settings: Settings, name: str, films: np.ndarray, k: int) -> np.ndarray:
    picker = best_except(films[:0], min(k, data.film_count))
    return np.array([found.lists[0] for found in film_lists(data, settings, name, films, picker)])


def _ranks(data: Dataset, settings: Settings, name: str, pairs: Judged) -> np.ndarray:
    """Each item's rank in its query's list of DEPTH films, and in that of k; inf if not there."""
    films, rows = np.unique(pairs.queries, return_inverse=True)
    ranks = []
    for k in (DEPTH, settings.k):
        lists = _lists(data, settings, name, films, k)
        asked = zip(rows, pairs.items, strict=True)
        places = (np.flatnonzero(lists[row] == item) for row, item in asked)
        ranks.append([place[0] + 1 if len(place) else np.inf for place in places])
    return np.array(ranks)


def _popularity_bias(data: Dataset, settings: Settings, name: str) -> dict[str, float]:
    """In thinly rated films' lists, the shares of the most-rated films and of those rated once."""
    thin = np.flatnonzero((data.counts >= _THIN[0]) & (data.counts <= _THIN[1]))
    thin = np.sort(np.random.default_rng(settings.seed).permutation(thin)[:_THIN_FILMS])
    lists = _lists(data, settings, name, thin, settings.k)
    listed = lists[lists >= 0]
    if not len(listed):
        return {"hits": np.nan, "rated_once": np.nan}
    return {
        "hits": float(np.isin(listed, most_rated(data.counts, _HITS)).mean()),
        "rated_once": float((data.counts[listed] <= 1).mean()),
    }
