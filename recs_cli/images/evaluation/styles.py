"""How well photos are classified: against a test folder, on a split of the gallery, or by folds."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError, UsageError, unknown_choice
from recs_cli.core.evaluation.experiment import Candidate, Plan, run_experiment
from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.evaluation.splits import hold_out, places_in_group
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Confusion, Report
from recs_cli.core.text import counted, first_few, natural_key, printable
from recs_cli.images.data.folders import Groups, PhotoFile, same_name
from recs_cli.images.data.loading import Sources, open_sources
from recs_cli.images.evaluation.interests import plan_interests
from recs_cli.images.features.describe import problem_notes, surveyed
from recs_cli.images.models import builtin
from recs_cli.images.models.builtin import OTHER
from recs_cli.images.models.methods import METHODS, effective
from recs_cli.images.models.styles import assign_styles
from recs_cli.images.queries.categories import built_in_style, mapping_option
from recs_cli.images.settings import FeatureKind, Settings

CHANCE = Candidate(
    {"method": "chance", "features": None, "adapt": None},
    ignores=("svm", "mmd", "cdsvm", "align", "other"),
)
_OVERALL = ("recall", "precision", "macro_f1", "rejected", "other_rejected", "mmd", "mmd_after")


@dataclass(frozen=True)
class _Trial:
    """Usable photos, no two alike, whose folders bear the styles' own names."""

    gallery: Groups | None
    labelled: Groups | None
    test: Groups | None


def evaluate(settings: Settings, progress: Progress = silent) -> Report:
    """Score the methods on the task in `settings.evaluate`."""
    return run_experiment(settings, partial(plan, progress=progress), progress)


def plan(settings: Settings, progress: Progress = silent) -> Plan[Settings]:
    if settings.evaluate.task == "recommend":
        return plan_interests(settings, progress)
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
    trial = _trial(
        sources,
        [settings.change({"features": kind}) for kind in kinds or ["sift"]],
        notes,
        progress,
    )
    judged = trial.test or trial.gallery
    assert judged
    split = "test" if trial.test else "folds" if asked.folds > 1 else "holdout"
    titles = {
        "test": "the test folder",
        "folds": f"{asked.folds} folds",
        "holdout": f"a held-out {asked.test_share:.0%}",
    }
    plain = [each for each in candidates if each.labels["adapt"] == "none"]
    return Plan(
        data=sources.data(list(judged.of)),
        query={"task": "classify", "split": split, "classes": _classes(judged)},
        title=f"Styles of photos, tested on {titles[split]}",
        candidates=candidates,
        baseline=plain[0] if plain and CHANCE not in candidates and candidates[1:] else CHANCE,
        parts=range(asked.folds),
        score=partial(_score, trial),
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
        if name not in (*METHODS, "chance"):
            raise unknown_choice("method", name, (*METHODS, "chance"))
    if not (methods or asked.features or asked.adapt):
        methods = [
            *(m for m in METHODS if sources.gallery or not METHODS[m].needs_gallery),
            "chance",
        ]
    default = effective(settings, sources)
    choices = product(
        [name for name in methods or [settings.method] if name != "chance"],
        asked.features or (settings.features,),
        asked.adapt or [settings.adapt],
    )
    candidates = {}
    for method, features, adapt in choices:
        chosen = {"method": method, "features": features, "adapt": adapt}
        own = effective(settings.change(chosen), sources)
        labels = {key: own.value(key) for key in chosen}
        unused = [kind for kind in get_args(FeatureKind) if kind != own.features]
        unused += [
            step for step in ("mmd", "cdsvm") if own.adapt != "auto" and step not in own.adapt
        ]
        usual = all(default.value(key) == value for key, value in labels.items())
        candidates[repr(labels)] = Candidate(labels, labels, usual, tuple(unused))
    return [*candidates.values(), *([CHANCE] if "chance" in methods else [])]


def _trial(
    sources: Sources, readings: list[Settings], notes: list[str], progress: Progress
) -> _Trial:
    """Read every photo in each way, so that all candidates face the same ones."""
    settings = readings[0]
    test = None if settings.evaluate.folds > 1 else sources.test
    gallery, labelled, test = _shared_classes(
        sources.gallery, sources.labelled, test, settings, notes
    )
    parts = [part for part in (gallery, labelled, test) if part]
    digests: dict[PhotoFile, str] = {}
    problems: dict[PhotoFile, str] = {}
    for reading in readings:
        for photo, record in surveyed((p for part in parts for p in part.of), reading, progress):
            digests[photo] = record.digest
            if record.problem:
                problems[photo] = record.problem
    notes += problem_notes(dict(sorted(problems.items())))
    seen: set[str] = set()

    def unseen(groups: Groups | None) -> Groups | None:
        if not groups:
            return None
        usable = sorted((digests[photo], photo) for photo in groups.of if photo not in problems)
        fresh = {digest: photo for digest, photo in usable if digest not in seen}
        seen.update(fresh)
        if copies := len(usable) - len(fresh):
            repeats = counted(copies, "photo")
            notes.append(f"Left out {repeats} of {groups.name}: copies of others in this run.")
        if not fresh:
            raise DataError(f"{groups.name} has no usable photo that the other folders lack.")
        return groups.only(fresh.values())

    return _Trial(unseen(gallery), unseen(labelled), unseen(test))


def _shared_classes(
    gallery: Groups | None,
    labelled: Groups | None,
    test: Groups | None,
    settings: Settings,
    notes: list[str],
) -> tuple[Groups | None, Groups | None, Groups | None]:
    """The three sets, cut down to the classes that the test shares with the styles."""
    styles = {same_name(name): name for name in (*(gallery.names[::-1] if gallery else ()), OTHER)}
    gallery = gallery and gallery.renamed(lambda name: styles[same_name(name)])
    if not test:
        return gallery, labelled, None

    def style_of(name: str) -> str | None:
        return styles.get(same_name(name)) or (None if gallery else built_in_style(name, settings))

    shared = test.renamed(style_of)
    if not set(shared.names) - {OTHER}:
        wanted = gallery.names if gallery else list(builtin.STYLES[1:])
        how = "" if gallery else f", or map each: {mapping_option(test.names[0])}"
        raise DataError(
            f"No folder of {test.name} is a style. Name them {first_few(wanted, 9)}{how}."
        )
    unshared = [name for name in test.names if not style_of(name)]
    # Against a test of a single class, the gallery stays whole: it needs two styles to choose from.
    if gallery and len(set(shared.names) - {OTHER}) > 1:
        kept = {same_name(name) for name in (*shared.names, OTHER)}
        unshared += [name for name in gallery.names if same_name(name) not in kept]
        gallery = gallery.renamed(lambda name: name if same_name(name) in kept else None)
        if labelled:
            labelled = labelled.renamed(lambda name: name if same_name(name) in kept else None)
    if unshared:
        notes.append(f"Classes left out, as only one side has them: {first_few(unshared, 20)}.")
    notes += test.notes
    return gallery, labelled if labelled and labelled.of else None, shared


def _split(
    trial: _Trial, settings: Settings, fold: int, validation: bool
) -> tuple[Groups | None, Groups]:
    """The training and test photos. For validation, both come from the training photos."""
    asked = settings.evaluate
    training, test = trial.gallery, trial.test
    if training and not test:
        training, test = _divided(training, asked.test_share, asked.folds, fold, settings.seed)
    if validation:
        if not training:
            raise UsageError("--save-best needs a --gallery: it may not choose on the test photos.")
        training, test = _divided(training, asked.test_share, 1, 0, settings.seed + 1)
    assert test
    return training, test


def _divided(
    photos: Groups, share: float, folds: int, fold: int, seed: int
) -> tuple[Groups, Groups]:
    """A stratified split: one of the folds or, with a single fold, a random share."""
    _, classes = np.unique(list(photos.of.values()), return_inverse=True)
    if folds > 1:
        order = np.random.default_rng(seed).random(len(classes))
        hidden = places_in_group(classes, order) % folds == fold
    else:
        hidden = hold_out(classes, share, seed)
    if not hidden.any() or hidden.all():
        raise DataError(f"{photos.name} has too few photos of each style to split this way.")
    pairs = list(zip(photos.of, hidden, strict=True))
    return photos.only(p for p, out in pairs if not out), photos.only(p for p, out in pairs if out)


def _score(
    trial: _Trial, settings: Settings, candidate: Candidate, fold: int, validation: bool
) -> Outcome:
    training, test = _split(trial, settings, fold, validation)
    styles = _classes(trial.gallery) if trial.gallery else list(builtin.STYLES[1:])
    truths = np.array([printable(name) for name in test.of.values()])
    places = truths != OTHER
    if not candidate.overrides:
        return _chance(truths[places], len(styles))
    own = settings.change(candidate.overrides)
    styled = assign_styles(list(test.of), training, trial.labelled, own, silent)
    names = [printable(name) for name in styled.names]
    guesses, rejected = np.array(names)[styled.nearest], styled.styles == 0
    extras = {"rejected": rejected[places].mean(), **styled.scores}
    if not places.all():
        extras["other_rejected"] = rejected[~places].mean()
    outcome = _outcome(truths[places], guesses[places], extras)
    classes = _classes(trial.test or trial.gallery or test)
    predictions = list(dict.fromkeys([*classes, *styles, *names[1:]]))
    counts = [[int(np.sum((truths == t) & (guesses == p))) for p in predictions] for t in classes]
    outcome.confusion, outcome.notes = Confusion("", classes, predictions, counts), styled.notes
    if count := int(rejected[places].sum()):
        outcome.notes.append(
            f"With {own.features}, a query would call {count} of {places.sum()} test photos "
            "`other`. Accuracy counts their nearest style."
        )
    return outcome


def _outcome(truths: NDArray, guesses: NDArray, extras: dict[str, float]) -> Outcome:
    """Accuracy photo by photo, and the means over the true classes."""
    classes = np.unique(truths)[:, None]
    actual, guessed = truths == classes, guesses == classes
    right = (actual & guessed).sum(axis=1)
    means = {
        "recall": np.mean(right / actual.sum(axis=1)),
        "precision": np.mean(right / np.maximum(guessed.sum(axis=1), 1)),
        "macro_f1": np.mean(2 * right / (actual.sum(axis=1) + guessed.sum(axis=1))),
    }
    return _measured(truths == guesses, means | extras)


def _chance(truths: NDArray, styles: int) -> Outcome:
    """The exact expectation of `_outcome`, when each photo gets one of the styles at random."""
    from scipy.special import bdtr

    photos = len(truths)
    sizes = np.unique(truths, return_counts=True)[1][:, None]
    # A class is guessed a binomial number of times, and each guess is right as often as it occurs.
    times = np.arange(photos + 1)
    odds = np.diff(bdtr(times, photos, 1 / styles), prepend=0)
    right = times * sizes / photos
    means = {
        "recall": 1 / styles,
        "precision": np.mean(right / np.maximum(times, 1) @ odds),
        "macro_f1": np.mean(2 * right / (sizes + times) @ odds),
    }
    return _measured(np.full(photos, 1 / styles), means)


def _measured(accuracy: NDArray, found: dict[str, float]) -> Outcome:
    """An outcome with every field of a row, so that all rows have the same ones."""
    overall = dict.fromkeys(_OVERALL, np.nan) | found
    return Outcome({"accuracy": accuracy}, overall=overall, counts={"photos": len(accuracy)})


def _classes(groups: Groups) -> list[str]:
    return sorted((printable(name) for name in groups.names if name != OTHER), key=natural_key)
