"""How well photos are classified: against a test folder, on a split of the gallery, or by folds."""

from functools import partial
from itertools import product
from typing import get_args

import numpy as np

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.evaluation.experiment import Candidate, Plan
from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Confusion
from recs_cli.core.text import natural_key, printable
from recs_cli.images.data.folders import Groups
from recs_cli.images.data.loading import Sources, open_sources
from recs_cli.images.evaluation.measures import measure, measure_chance
from recs_cli.images.evaluation.splits import EvaluationPhotos, split_photos, usable_photos
from recs_cli.images.models import builtin
from recs_cli.images.models.builtin import OTHER
from recs_cli.images.models.methods import METHODS, resolve_choices
from recs_cli.images.models.styles import assign_styles
from recs_cli.images.settings import FeatureKind, Settings

_CHANCE = "chance"
_BASELINE = Candidate(
    {"method": _CHANCE, "features": None, "adapt": None},
    ignores=tuple(dict.fromkeys(block for method in METHODS.values() for block in method.blocks)),
)


def plan_styles(settings: Settings, progress: Progress) -> Plan[Settings]:
    """The evaluation of `--task classify`."""
    asked = settings.evaluate
    sources = open_sources(settings, asked.test or settings.gallery, "gallery", asked.test)
    if not sources.gallery and not sources.test:
        raise UsageError(
            f"{sources.name} has nothing to test on. Give --gallery DIR or --test DIR."
        )
    if asked.folds > 1 and (asked.test or not sources.gallery):
        raise UsageError("--folds splits a --gallery, and takes the place of --test.")
    candidates = _candidates(settings, sources)
    kinds = dict.fromkeys(each.labels["features"] for each in candidates if each.overrides)
    notes: list[str] = []
    photos = usable_photos(
        sources,
        [settings.change({"features": kind}) for kind in kinds or ["sift"]],
        notes,
        progress,
    )
    tested = photos.test or photos.gallery
    assert tested
    split = "test" if photos.test else "folds" if asked.folds > 1 else "holdout"
    titles = {
        "test": "the test folder",
        "folds": f"{asked.folds} folds",
        "holdout": f"a held-out {asked.test_share:.0%}",
    }
    unadapted = [each for each in candidates if each.labels["adapt"] == "none"]
    return Plan(
        data=sources.data(list(tested.of)),
        query={"task": "classify", "split": split, "classes": _classes(tested)},
        title=f"Styles of photos, tested on {titles[split]}",
        candidates=candidates,
        baseline=unadapted[0]
        if unadapted and _BASELINE not in candidates and candidates[1:]
        else _BASELINE,
        parts=range(asked.folds),
        score=partial(_score, photos),
        metric="accuracy",
        shown=("macro_f1",),
        pooled=True,
        notes=notes,
    )


def _candidates(settings: Settings, sources: Sources) -> list[Candidate]:
    """Each method with each of the features and adaptations asked for; else the main ones."""
    asked = settings.evaluate
    methods = [name.lower() for name in asked.methods]
    for name in methods:
        if name not in (*METHODS, _CHANCE):
            raise unknown_choice("method", name, (*METHODS, _CHANCE))
    if not (methods or asked.features or asked.adapt):
        methods = [
            *(m for m in METHODS if sources.gallery or not METHODS[m].needs_gallery),
            _CHANCE,
        ]
    default = resolve_choices(settings, sources)
    choices = product(
        [name for name in methods or [settings.method] if name != _CHANCE],
        asked.features or (settings.features,),
        asked.adapt or [settings.adapt],
    )
    candidates = {}
    for method, features, adapt in choices:
        chosen = {"method": method, "features": features, "adapt": adapt}
        own = resolve_choices(settings.change(chosen), sources)
        labels = {key: own.value(key) for key in chosen}
        unused = [kind for kind in get_args(FeatureKind) if kind != own.features]
        unused += [
            step for step in ("mmd", "cdsvm") if own.adapt != "auto" and step not in own.adapt
        ]
        is_default = all(default.value(key) == value for key, value in labels.items())
        candidates[repr(labels)] = Candidate(labels, labels, is_default, tuple(unused))
    return [*candidates.values(), *([_BASELINE] if _CHANCE in methods else [])]


def _score(
    photos: EvaluationPhotos, settings: Settings, candidate: Candidate, fold: int, validation: bool
) -> Outcome:
    training, test = split_photos(photos, settings, fold, validation)
    styles = _classes(photos.gallery) if photos.gallery else list(builtin.STYLES[1:])
    truths = np.array([printable(name) for name in test.of.values()])
    has_style = truths != OTHER
    if not candidate.overrides:
        return measure_chance(truths[has_style], len(styles))
    own = settings.change(candidate.overrides)
    styled = assign_styles(list(test.of), training, photos.labelled, own, silent)
    names = [printable(name) for name in styled.names]
    guesses, rejected = np.array(names)[styled.nearest], styled.styles == 0
    extras = {"rejected": rejected[has_style].mean(), **styled.scores}
    if not has_style.all():
        extras["other_rejected"] = rejected[~has_style].mean()
    outcome = measure(truths[has_style], guesses[has_style], extras)
    classes = _classes(photos.test or photos.gallery or test)
    predictions = list(dict.fromkeys([*classes, *styles, *names[1:]]))
    counts = [[int(np.sum((truths == t) & (guesses == p))) for p in predictions] for t in classes]
    outcome.confusion, outcome.notes = Confusion("", classes, predictions, counts), styled.notes
    if count := int(rejected[has_style].sum()):
        outcome.notes.append(
            f"With {own.features}, a query would call {count} of {has_style.sum()} test photos "
            "`other`. Accuracy counts their nearest style."
        )
    return outcome


def _classes(groups: Groups) -> list[str]:
    return sorted((printable(name) for name in groups.names if name != OTHER), key=natural_key)
