"""Gives each photo a style: describes the photos, fits the chosen method and scores them."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress
from recs_cli.core.text import natural_key
from recs_cli.images.data.categories import built_in_style
from recs_cli.images.data.folders import Groups, PhotoFile, name_key
from recs_cli.images.features.describe import Describer, Features, problem_notes
from recs_cli.images.models import builtin
from recs_cli.images.models.builtin import OTHER
from recs_cli.images.models.methods import METHODS
from recs_cli.images.models.prompts import load_prompts
from recs_cli.images.models.training import Examples, Training
from recs_cli.images.settings import Settings


class StyledPhotos(Struct):
    """The styles of the usable photos, which are `features.photos`."""

    features: Features
    names: list[str]  # of the styles, `other` first
    styles: NDArray  # each photo's style, as a position in `names`
    nearest: NDArray  # each photo's likeliest style apart from `other`
    themes: list[str]  # each photo's finer style; empty with a gallery
    confidence: NDArray  # the probability of each photo's style
    scores: dict[str, float]
    notes: list[str]


def assign_styles(
    photos: Sequence[PhotoFile],
    gallery: Groups | None,
    labelled: Groups | None,
    settings: Settings,
    progress: Progress,
) -> StyledPhotos:
    """Classify `photos` together, as one target domain. Call after `resolve_choices`."""
    notes = [note for groups in (gallery, labelled) if groups for note in groups.notes]
    if labelled and settings.adapt in ("none", "mmd"):
        labelled = None
        notes.append(f"Labelled photos are not used by --adapt {settings.adapt}.")
    elif not labelled and "cdsvm" in settings.adapt:
        notes.append("With no --labelled photos, the cross-domain SVM is the gallery's own SVM.")
    if labelled and not gallery:
        labelled = labelled.renamed(lambda name: built_in_style(name, settings) or name)
    names = _style_names(gallery, labelled)
    prompts = None if gallery else load_prompts(settings, progress)
    describer = Describer(list(gallery.of) if gallery else [], settings, progress)
    source = _examples(gallery, names, describer, notes)
    known = _examples(labelled, names, describer, notes)
    if source and gallery:
        _require_two_styles(gallery, len(np.unique(source.labels)))
    features = describer.describe(photos)
    features.require_usable()
    # Copies are classified once, and in an order that no file's name can change.
    digests, first, copy_of = np.unique(features.digests, return_index=True, return_inverse=True)
    target = features.vectors[first]
    training = Training(source, known, target, len(names), prompts)
    model = METHODS[settings.method].fit(training, settings)
    probabilities = model.score(target)
    if known:  # a photo that the user labelled keeps its label
        _, rows, examples = np.intersect1d(digests, known.digests, return_indices=True)
        probabilities[rows] = np.eye(len(names))[known.labels[examples]]
    styles = probabilities.argmax(axis=1)[copy_of]
    return StyledPhotos(
        features,
        names,
        styles,
        1 + probabilities[:, 1:].argmax(axis=1)[copy_of],
        builtin.themes(prompts, features.vectors, styles, names) if prompts else [],
        probabilities.max(axis=1)[copy_of],
        model.measures,
        notes + model.notes,
    )


def _style_names(gallery: Groups | None, labelled: Groups | None) -> list[str]:
    """`other`, then each style under the first spelling met: `Beach` and `beach` are one."""
    if gallery:
        _require_two_styles(gallery, len(gallery.names))
    own = sorted(gallery.names, key=natural_key) if gallery else builtin.STYLES
    spellings: dict[str, str] = {}
    for name in (OTHER, *own, *(labelled.names if labelled else ())):
        spellings.setdefault(name_key(name), name)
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
    features.require_usable()
    notes += problem_notes(features.problems)
    numbers = {name_key(name): number for number, name in enumerate(names)}
    number_of = {name: numbers[name_key(name)] for name in groups.names}
    labels = np.array([number_of[groups.of[photo]] for photo in features.photos])
    digests = np.array(features.digests)
    _, rows = np.unique(digests + labels.astype(str), return_index=True)
    return Examples(features.vectors[rows], labels[rows], digests[rows])
