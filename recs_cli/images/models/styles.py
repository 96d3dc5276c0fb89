"""Gives each photo a style: one of a gallery's, or a built-in one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress
from recs_cli.core.text import natural_key
from recs_cli.images.data.folders import Groups, PhotoFile, same_name
from recs_cli.images.features.describe import Describer, Features, problem_notes
from recs_cli.images.models import adaptation, builtin
from recs_cli.images.models.adaptation import Examples, Verdict
from recs_cli.images.models.builtin import OTHER
from recs_cli.images.queries.categories import built_in_style
from recs_cli.images.settings import Settings


@dataclass
class Styled:
    """The styles of the usable photos, which are `features.photos`."""

    features: Features
    names: list[str]  # of the styles, `other` first
    styles: NDArray  # each photo's style, as a position in `names`
    nearest: NDArray  # the same, were no photo allowed to be `other`
    confidence: NDArray
    scores: dict[str, float]
    notes: list[str]


def assign_styles(
    photos: Sequence[PhotoFile],
    gallery: Groups | None,
    labelled: Groups | None,
    settings: Settings,
    progress: Progress,
) -> Styled:
    """Classify `photos` together, as one target domain. `settings` must be `effective`."""
    notes = [note for groups in (gallery, labelled) if groups for note in groups.notes]
    if labelled and settings.adapt in ("none", "mmd"):
        labelled = None
        notes.append(f"Labelled photos are not used by --adapt {settings.adapt}.")
    elif not labelled and "cdsvm" in settings.adapt:
        notes.append("With no --labelled photos, the cross-domain SVM is the gallery's own SVM.")
    if labelled and not gallery:
        labelled = labelled.renamed(lambda name: built_in_style(name, settings) or name)
    names = _style_names(gallery, labelled)
    describer = Describer(list(gallery.of) if gallery else [], settings, progress)
    source = _examples(gallery, names, describer, notes)
    known = _examples(labelled, names, describer, notes)
    if source and gallery:
        _require_two_styles(gallery, len(np.unique(source.labels)))
    features = describer.describe(photos)
    features.require_some()
    # Copies are classified once, and in an order that no file's name can change.
    digests, first, copy_of = np.unique(features.digests, return_index=True, return_inverse=True)
    target = features.vectors[first]
    if source:
        verdict = _by_gallery(source, known, target, len(names), settings)
    else:
        verdict = _by_imagenet(known, target, len(names))
    chances = verdict.probabilities
    if known:
        _, rows, examples = np.intersect1d(digests, known.digests, return_indices=True)
        chances[rows] = np.eye(len(names))[known.labels[examples]]
    return Styled(
        features,
        names,
        chances.argmax(axis=1)[copy_of],
        1 + chances[:, 1:].argmax(axis=1)[copy_of],
        chances.max(axis=1)[copy_of],
        verdict.scores,
        notes + verdict.notes,
    )


def _style_names(gallery: Groups | None, labelled: Groups | None) -> list[str]:
    """`other`, then each style under the first spelling met: `Beach` and `beach` are one."""
    if gallery:
        _require_two_styles(gallery, len(gallery.names))
    own = sorted(gallery.names, key=natural_key) if gallery else builtin.STYLES
    spellings: dict[str, str] = {}
    for name in (OTHER, *own, *(labelled.names if labelled else ())):
        spellings.setdefault(same_name(name), name)
    return list(spellings.values())


def _require_two_styles(gallery: Groups, found: int) -> None:
    if found < 2:
        raise DataError(f"{gallery.name} needs usable photos of two styles or more, a folder each.")


def _examples(
    groups: Groups | None, names: list[str], describer: Describer, notes: list[str]
) -> Examples | None:
    """The usable photos of `groups`, one copy of each in a style, with their styles' numbers."""
    if not groups:
        return None
    features = describer.describe(list(groups.of))
    features.require_some()
    notes += problem_notes(features.problems)
    numbers = {same_name(name): number for number, name in enumerate(names)}
    number_of = {name: numbers[same_name(name)] for name in groups.names}
    labels = np.array([number_of[groups.of[photo]] for photo in features.photos])
    digests = np.array(features.digests)
    _, rows = np.unique(digests + labels.astype(str), return_index=True)
    return Examples(features.vectors[rows], labels[rows], digests[rows])


def _by_gallery(
    source: Examples, known: Examples | None, target: NDArray, styles: int, settings: Settings
) -> Verdict:
    verdict = adaptation.classify(source, known, target, styles, settings)
    if cut := getattr(settings.other, str(settings.features)):
        familiar = np.concatenate([part.vectors for part in (source, known) if part])
        likeness = adaptation.likeness(familiar, target, settings.other.neighbours, cut)
        # `other` takes the greater part of a stranger's probability: the more, the stranger it is.
        share = np.where(likeness < 1, 1 - np.maximum(likeness, 1e-3) / 2, 0)
        verdict.probabilities *= 1 - share[:, None]
        verdict.probabilities[:, 0] += share
    return verdict


def _by_imagenet(known: Examples | None, logits: NDArray, styles: int) -> Verdict:
    def probabilities(rows: NDArray) -> NDArray:
        own_styles = styles - len(builtin.STYLES)  # those that only labelled photos have
        return np.pad(builtin.style_probabilities(rows), ((0, 0), (0, own_styles)))

    if not known:
        return Verdict(probabilities(logits))
    errors = np.eye(styles)[known.labels] - probabilities(known.vectors)
    return Verdict(builtin.corrected(probabilities(logits), logits, known.vectors, errors))
