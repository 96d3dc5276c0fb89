"""`recs destinations evaluate`: against known pairs, or against the catalogue's own columns."""

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError, unknown_choice
from recs_cli.core.evaluation.experiment import Candidate, Plan, run_experiment
from recs_cli.core.evaluation.metrics import coverage, list_metrics
from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Report
from recs_cli.core.text import counted
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.loading import load_catalogue
from recs_cli.destinations.evaluation.measures import agreement, list_means
from recs_cli.destinations.evaluation.pairs import load_lists, load_pairs
from recs_cli.destinations.models.methods import METHODS
from recs_cli.destinations.queries.finder import Finder, Taste
from recs_cli.destinations.settings import Settings

CHANCE, FILE = "chance", "file"
_RANKING = ("cosine", "passport", "near", "nearness", "diverse", "diversity", "filters", "method")
_TIE = 1e-7


def evaluate(settings: Settings, progress: Progress = silent) -> Report:
    """One row for each method, and for each point of a sweep."""
    load_catalogue(settings, progress)
    return run_experiment(settings, plan, progress)


def plan(settings: Settings) -> Plan[Settings]:
    catalogue, wanted = load_catalogue(settings, silent), settings.evaluate
    for method in wanted.methods:
        if method not in (CHANCE, *METHODS):
            raise unknown_choice("method", method, (CHANCE, *METHODS))
    methods = list(dict.fromkeys(wanted.methods or (CHANCE, *METHODS)))
    notes = list(catalogue.notes)
    queries = _queries(catalogue, settings, wanted.part)
    if wanted.recommendations:
        methods.append(FILE)
        lists = load_lists(catalogue, settings)
        notes += lists.notes
        if missing := len(set(catalogue.twin[queries].tolist()) - lists.of_query.keys()):
            fate = "count as misses" if wanted.pairs else "are left out of its means"
            notes.append(f"The file has no list for {missing:,} of the queries. They {fate}.")
    asked = f"{counted(len(queries), 'query', 'queries')}, top {settings.k}"
    if wanted.pairs:
        notes += load_pairs(catalogue, settings).notes
        title, metric, shown = f"Against known pairs: {asked}", "ndcg", ["recall", "hit_rate"]
    else:
        notes.append(
            "These are consistency checks against the columns that the methods themselves read, "
            "not evidence that travellers agree. --pairs FILE measures that."
        )
        title, metric = f"Consistency checks: {asked}", _main_check(catalogue)
        shown = [name for name in _CHECKS if name != metric]
    return Plan(
        data=catalogue.data,
        query={
            "task": "pairs" if wanted.pairs else "consistency",
            "part": wanted.part,
            "queries": len(queries),
        },
        title=title,
        candidates=[_candidate(method, settings) for method in methods],
        baseline=_candidate(CHANCE, settings),
        parts=[wanted.part],
        score=score,
        metric=metric,
        shown=shown,
        notes=notes,
    )


_CHECKS = (
    "category_agreement",
    "budget_error",
    "far_off",
    "season_overlap",
    "ties",
    "diversity",
    "coverage",
)


def score(settings: Settings, candidate: Candidate, part: str, validation: bool) -> Outcome:
    """One method's lists for the queries of one part, measured."""
    catalogue, method = load_catalogue(settings, silent), candidate.labels["method"]
    queries = _queries(catalogue, settings, "validation" if validation else part)
    lists, ties = _lists(catalogue, settings, method, queries)
    samples = _consistency(catalogue, queries, lists) | {"ties": ties}
    if settings.evaluate.pairs:
        relevant = load_pairs(catalogue, settings).of_query
        truths = [relevant[query] for query in catalogue.twin[queries].tolist()]
        sizes = np.array([len(truth) for truth in truths])
        if method == CHANCE:
            samples = _by_chance(sizes, len(np.unique(catalogue.twin)) - 1, settings.k) | samples
        else:
            found = np.where(lists >= 0, catalogue.twin[lists], -1).tolist()
            hits = [
                [place in truth for place in row] for row, truth in zip(found, truths, strict=True)
            ]
            samples = list_metrics(np.array(hits), sizes, settings.k) | samples
    return Outcome(samples, overall={"coverage": coverage(lists, len(catalogue))})


def _candidate(method: str, settings: Settings) -> Candidate:
    if method not in METHODS:
        return Candidate({"method": method}, ignores=_RANKING)
    ignores = () if method == "cosine" else ("cosine",)
    return Candidate({"method": method}, {"method": method}, method == settings.method, ignores)


def _main_check(catalogue: Catalogue) -> str:
    if "categories" in catalogue.columns:
        return "category_agreement"
    return "season_overlap" if catalogue.months.any() else "diversity"


def _queries(catalogue: Catalogue, settings: Settings, part: str) -> NDArray:
    """The queries of the pairs, or a seeded sample of the places; or every second one of those."""
    if settings.evaluate.pairs:
        queries = list(load_pairs(catalogue, settings).of_query)
    else:
        count = min(settings.evaluate.queries, len(catalogue))
        queries = np.random.default_rng(settings.seed).choice(len(catalogue), count, False).tolist()
    queries.sort(key=catalogue.ids.__getitem__)
    half = {"validation": queries[::2], "test": queries[1::2]}.get(part, queries)
    if not half or not catalogue.twin.any():
        raise DataError(f"{catalogue.data['name']} has too few places or queries to evaluate.")
    return np.array(half)


def _lists(
    catalogue: Catalogue, settings: Settings, method: str, queries: NDArray
) -> tuple[NDArray, NDArray]:
    """Each query's places, padded with -1, and whether its last one ties with the next."""
    k = min(settings.k, len(catalogue) - 1)
    lists, ties = np.full((len(queries), k), -1), np.full(len(queries), np.nan)
    if method == CHANCE:
        random = np.random.default_rng(settings.seed)
        for row, query in enumerate(queries):
            others = random.choice(len(catalogue) - 1, k, replace=False)
            lists[row] = others + (others >= query)
    elif method == FILE:
        given = load_lists(catalogue, settings).of_query
        for row, query in enumerate(catalogue.twin[queries].tolist()):
            listed = given.get(query, [])[:k]
            lists[row, : len(listed)] = listed
    else:
        finder = Finder(catalogue, settings.change({"method": method}), silent)
        for row, query in enumerate(queries.tolist()):
            scores = finder.scores(Taste([query]))
            best = finder.best(scores, k + 1)
            places = finder.pick(scores, k) if settings.diverse else best[:k]
            lists[row, : len(places)] = places
            ties[row] = len(best) > k and scores[best[k - 1]] - scores[best[k]] < _TIE
    return lists, ties


def _consistency(catalogue: Catalogue, queries: NDArray, lists: NDArray) -> dict[str, NDArray]:
    rows, ranks = np.nonzero(lists >= 0)
    picks = lists[rows, ranks]
    measures = agreement(catalogue, queries[rows], picks)
    # Diversity is the share of a list's places that are the first of their country in it.
    first = np.zeros(len(picks))
    first[
        np.unique(rows * len(catalogue) + catalogue.country.codes[picks], return_index=True)[1]
    ] = 1
    measures["diversity"] = np.where(catalogue.country.each(bool, bool)[picks], first, np.nan)
    return {name: list_means(values, rows, len(queries)) for name, values in measures.items()}


def _by_chance(relevant: NDArray, candidates: int, k: int) -> dict[str, NDArray]:
    """The exact means over all random lists. One draw would be mostly noise."""
    length = min(k, candidates)
    perfect = list_metrics(np.ones((len(relevant), length), bool), relevant, k)
    expected = {name: values * relevant / candidates for name, values in perfect.items()}
    misses = np.maximum(1 - relevant[:, None] / (candidates - np.arange(length)), 0)
    return expected | {"hit_rate": 1 - misses.prod(axis=1)}
