"""`recs destinations evaluate`: against known pairs, or against the catalogue's own columns."""

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError, unknown_choice
from recs_cli.core.evaluation.experiment import Candidate, Plan
from recs_cli.core.evaluation.metrics import coverage
from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.progress import silent
from recs_cli.core.text import counted
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.loading import load_catalogue
from recs_cli.destinations.evaluation.lists import CHANCE, FILE, LIST_SOURCES, query_keys
from recs_cli.destinations.evaluation.measures import consistency
from recs_cli.destinations.models.methods import METHODS
from recs_cli.destinations.queries.selection import load_for_lists
from recs_cli.destinations.readers.pairs import load_lists, load_pairs, load_wishes
from recs_cli.destinations.settings import Filters, Settings

_CHECKS = (
    "category_agreement",
    "budget_error",
    "far_off",
    "season_overlap",
    "ties",
    "diversity",
    "coverage",
)
_METHOD_BLOCKS = tuple(block for method in METHODS.values() for block in method.blocks)
_RANKING_KEYS = ("passport", "near", "nearness", "diverse", "diversity", "filters", "method")


def plan(settings: Settings) -> Plan[Settings]:
    """The methods, queries and metrics of the evaluation that the settings ask for."""
    catalogue, wanted = load_for_lists(settings, silent), settings.evaluate
    for method in wanted.methods:
        if method not in (CHANCE, *METHODS):
            raise unknown_choice("method", method, (CHANCE, *METHODS))
    wishes = load_wishes(catalogue, settings)
    usual = [name for name, method in METHODS.items() if method.reads_wishes or not wishes]
    methods = list(dict.fromkeys(wanted.methods or (CHANCE, *usual)))
    notes = list(catalogue.notes)
    if settings.filters != Filters.none():
        notes.append("An evaluation ranks all places, so `filters` were not used.")
    if wishes:
        taken = counted(len(wishes), "query names", "queries name")
        notes.append(f"{taken} no place, and counted as --about: '{wishes[0]}' is the first.")
    queries = _queries(catalogue, settings, wanted.part)
    if wanted.recommendations:
        methods.append(FILE)
        lists = load_lists(catalogue, settings)
        notes += lists.notes
        if missing := len(set(query_keys(catalogue, queries)) - lists.places.keys()):
            outcome = "count as misses" if wanted.pairs else "are left out of its means"
            notes.append(f"The file has no list for {missing:,} of the queries. They {outcome}.")
    size = f"{counted(len(queries), 'query', 'queries')}, top {settings.k}"
    if wanted.pairs:
        notes += load_pairs(catalogue, settings).notes
        title, metric = f"Against known pairs: {size}", "ndcg"
        shown = ["precision", "recall", "hit_rate"]
    else:
        notes.append(
            "These are consistency checks against the columns that the methods themselves read, "
            "not evidence that travellers agree. --pairs FILE measures that."
        )
        title, metric = f"Consistency checks: {size}", _main_check(catalogue)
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


def score(settings: Settings, candidate: Candidate, part: str, validation: bool) -> Outcome:
    """One method's lists for the queries of one part, measured."""
    catalogue, source = load_catalogue(settings, silent), LIST_SOURCES[candidate.labels["method"]]
    queries = _queries(catalogue, settings, "validation" if validation else part)
    lists, ties = source.make(catalogue, settings, queries)
    samples = consistency(catalogue, queries, lists) | {"ties": ties}
    if settings.evaluate.pairs:
        relevant = load_pairs(catalogue, settings).places
        truths = [relevant[query] for query in query_keys(catalogue, queries)]
        samples = source.accuracy(catalogue, queries, lists, truths, settings.k) | samples
    return Outcome(samples, overall={"coverage": coverage(lists, len(catalogue))})


def _candidate(name: str, settings: Settings) -> Candidate:
    """A row of the evaluation, with the settings whose sweep would not change it."""
    if name not in METHODS:
        return Candidate({"method": name}, ignores=(*_METHOD_BLOCKS, *_RANKING_KEYS))
    ignores = tuple(block for block in _METHOD_BLOCKS if block not in METHODS[name].blocks)
    return Candidate({"method": name}, {"method": name}, name == settings.method.lower(), ignores)


def _main_check(catalogue: Catalogue) -> str:
    if "categories" in catalogue.columns:
        return "category_agreement"
    return "season_overlap" if catalogue.months.any() else "diversity"


def _queries(catalogue: Catalogue, settings: Settings, part: str) -> NDArray:
    """The queries of the pairs, or else a seeded sample of places. A part is every second one."""
    count, wishes = len(catalogue), []
    if settings.evaluate.pairs:
        pairs = load_pairs(catalogue, settings)
        queries, wishes = list(pairs.places), pairs.wishes
    else:
        size = min(settings.evaluate.queries, count)
        queries = np.random.default_rng(settings.seed).choice(count, size, False).tolist()
    queries.sort(key=lambda at: catalogue.ids[at] if at < count else wishes[at - count])
    half = {"validation": queries[::2], "test": queries[1::2]}.get(part, queries)
    if not half or not catalogue.canonical.any():
        raise DataError(f"{catalogue.data['name']} has too few places or queries to evaluate.")
    return np.array(half)
