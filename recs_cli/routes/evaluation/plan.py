"""`recs routes evaluate`: every method on hidden trips or hidden places, city by city."""

from recs_cli.core.evaluation.experiment import Candidate, Plan
from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.method import method_named
from recs_cli.core.parallel import cores
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Row
from recs_cli.routes.data.loading import load_city
from recs_cli.routes.evaluation.external import Lists, read_lists
from recs_cli.routes.evaluation.places import measure_places
from recs_cli.routes.evaluation.splits import part_count, sampling_notes, split
from recs_cli.routes.evaluation.trips import measure_trips
from recs_cli.routes.models.methods import BASELINE, METHODS, PlaceMethod
from recs_cli.routes.readers.discovery import select
from recs_cli.routes.settings import Settings

FILE_ROW = "file"  # the row of lists that another tool made
# Between these numbers of visits, processes repay their start and their copies fit in memory.
PARALLEL_FROM, PARALLEL_UP_TO = 30_000, 2_000_000
MOST_WORKERS = 4


def plan(settings: Settings, progress: Progress = silent) -> Plan[Settings]:
    """The experiment to run: its methods, its parts (a city and a fold each) and its metrics."""
    block, (data, selected, notes) = settings.evaluate, select(settings, progress)
    cities = [load_city(files, settings, progress) for files in selected]
    usual = [name for name, m in METHODS.items() if m.compared_on_trips or block.task != "trips"]
    names = list(dict.fromkeys(name.lower() for name in block.methods)) or usual
    candidates = [_candidate(name, settings) for name in names]
    if block.recommendations:
        candidates.insert(0, Candidate({"method": FILE_ROW}, ignores=_unused_blocks(())))
    query: Row = {"task": block.task, "cities": [city.name for city in cities]}
    if block.task == "trips":
        how = f"{block.folds} folds" if block.split == "folds" else block.split
        metric, shown = "f1", ["pairs_f1", "inner_f1"]
    else:
        k = query["k"] = settings.length("evaluate")
        how = f"{block.hidden_share:.0%} hidden, {block.repeats} times, top {k}"
        metric, shown = "recall", ["precision", "ndcg", "ranking_score", "mae", "rmse"]
    visits = sum(len(city.visits.user) for city in cities)
    return Plan(
        data=data,
        query=query | {"split": how},
        title=f"Hidden {block.task}: {how}",
        candidates=candidates,
        baseline=_candidate(BASELINE, settings),
        parts=[
            (c, part) for c, city in enumerate(cities) for part in range(part_count(city, settings))
        ],
        score=_score,
        metric=metric,
        shown=shown,
        pooled=True,
        group="city",
        workers=min(cores(), MOST_WORKERS) if PARALLEL_FROM <= visits <= PARALLEL_UP_TO else None,
        notes=[
            *notes,
            *(note for city in cities for note in (*city.notes, *sampling_notes(city, settings))),
        ],
    )


def _candidate(name: str, settings: Settings) -> Candidate:
    unused = _unused_blocks(method_named(name, METHODS).blocks)
    return Candidate({"method": name}, {"method": name}, name == settings.method.lower(), unused)


def _unused_blocks(blocks: tuple[str, ...]) -> tuple[str, ...]:
    """The other methods' blocks of settings, whose sweeps can't change this one's result."""
    return tuple({block for method in METHODS.values() for block in method.blocks} - set(blocks))


def _score(
    settings: Settings, candidate: Candidate, part: tuple[int, int], validation: bool
) -> Outcome:
    cities, name = select(settings).cities, candidate.labels["method"]
    city = load_city(cities[part[0]], settings)
    source: PlaceMethod | Lists
    if name == FILE_ROW:
        source, notes = read_lists(settings, city, part[1], several_cities=len(cities) > 1)
    else:
        source, notes = METHODS[name], []
    measure = measure_trips if settings.evaluate.task == "trips" else measure_places
    outcome = measure(split(city, settings, part[1], validation), source, settings)
    outcome.group, outcome.notes = city.name, notes + outcome.notes
    return outcome
