"""Chooses the training and test photos, so that no photo or copy of one is in both."""

import numpy as np
from msgspec import Struct

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.evaluation.splits import hold_out, places_in_group
from recs_cli.core.progress import Progress
from recs_cli.core.text import counted, first_few
from recs_cli.images.data.categories import built_in_style, mapping_option
from recs_cli.images.data.folders import Groups, PhotoFile, name_key
from recs_cli.images.data.loading import Sources
from recs_cli.images.features.describe import problem_notes
from recs_cli.images.features.store import read_summaries
from recs_cli.images.models import builtin
from recs_cli.images.models.builtin import OTHER
from recs_cli.images.settings import Settings


class EvaluationPhotos(Struct, frozen=True):
    """The usable photos of an evaluation, without copies, grouped under the styles' names."""

    gallery: Groups | None
    labelled: Groups | None
    test: Groups | None


def usable_photos(
    sources: Sources, variants: list[Settings], notes: list[str], progress: Progress
) -> EvaluationPhotos:
    """The photos that every kind of features in `variants` can use, so all methods get the same."""
    settings = variants[0]
    test = None if settings.evaluate.folds > 1 else sources.test
    gallery, labelled, test = _shared_classes(
        sources.gallery, sources.labelled, test, settings, notes
    )
    parts = [part for part in (gallery, labelled, test) if part]
    digests: dict[PhotoFile, str] = {}
    problems: dict[PhotoFile, str] = {}
    for variant in variants:
        for photo, record in read_summaries(
            (p for part in parts for p in part.of), variant, progress
        ):
            digests[photo] = record.digest
            if record.problem:
                problems[photo] = record.problem
    notes += problem_notes(dict(sorted(problems.items())))
    seen: set[str] = set()

    def without_copies(groups: Groups | None) -> Groups | None:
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

    return EvaluationPhotos(without_copies(gallery), without_copies(labelled), without_copies(test))


def _shared_classes(
    gallery: Groups | None,
    labelled: Groups | None,
    test: Groups | None,
    settings: Settings,
    notes: list[str],
) -> tuple[Groups | None, Groups | None, Groups | None]:
    """The three sets, cut down to the classes that the test shares with the styles."""
    styles = {name_key(name): name for name in (*(gallery.names[::-1] if gallery else ()), OTHER)}
    gallery = gallery and gallery.renamed(lambda name: styles[name_key(name)])
    if not test:
        return gallery, labelled, None

    def style_of(name: str) -> str | None:
        return styles.get(name_key(name)) or (None if gallery else built_in_style(name, settings))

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
        kept = {name_key(name) for name in (*shared.names, OTHER)}
        unshared += [name for name in gallery.names if name_key(name) not in kept]
        gallery = gallery.renamed(lambda name: name if name_key(name) in kept else None)
        if labelled:
            labelled = labelled.renamed(lambda name: name if name_key(name) in kept else None)
    if unshared:
        notes.append(f"Classes left out, as only one side has them: {first_few(unshared, 20)}.")
    notes += test.notes
    return gallery, labelled if labelled and labelled.of else None, shared


def split_photos(
    photos: EvaluationPhotos, settings: Settings, fold: int, validation: bool
) -> tuple[Groups | None, Groups]:
    """The training and test photos. For validation, both come from the training photos."""
    asked = settings.evaluate
    training, test = photos.gallery, photos.test
    if training and not test:
        training, test = _stratified(training, asked.test_share, asked.folds, fold, settings.seed)
    if validation:
        if not training:
            raise UsageError("--save-best needs a --gallery: it may not choose on the test photos.")
        training, test = _stratified(training, asked.test_share, 1, 0, settings.seed + 1)
    assert test
    return training, test


def _stratified(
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
