"""Learns styles from a gallery (the source domain), and adapts to users' photos (the target)."""

import hashlib

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from recs_cli.images.models import mmd, outliers, svm
from recs_cli.images.models.outliers import Outliers
from recs_cli.images.models.training import Examples, Training
from recs_cli.images.settings import Settings
from recs_cli.storage.cache import cached_record

_FEW_STYLES = (
    "These photos seem to show few of the gallery's styles. MMD adaptation then "
    "removes the very thing that marks them: --adapt auto does better."
)


class GalleryModel(Struct, frozen=True):
    """An SVM over a gallery's styles, with the steps before and after it."""

    projection: mmd.Projection | None  # applied first, if the domains were aligned
    machine: svm.Machine
    outliers: Outliers | None  # None if these features have no threshold for `other`
    measures: dict[str, float]  # the MMD between the domains, and after any projection
    notes: list[str]

    def score(self, vectors: NDArray) -> NDArray:
        """Each photo's probability of each style."""
        probabilities = self.machine.score(self.projection(vectors) if self.projection else vectors)
        if self.outliers:
            other = self.outliers.score(vectors)
            probabilities *= 1 - other[:, None]
            probabilities[:, 0] += other
        return probabilities


def fit(training: Training, settings: Settings) -> GalleryModel:
    """Train on the gallery, with the adaptation that `settings.adapt` names."""
    gallery, labelled, target = training.gallery, training.labelled, training.target
    assert gallery
    machine = _cached_svm(gallery.vectors, gallery.labels, None, training.styles, settings)
    measures = {"mmd": mmd.discrepancy(gallery.vectors, target)}
    gaps, notes = _gaps_to_remove(gallery, target, machine, measures["mmd"], settings)
    projection = None
    if gaps is not None:
        projection = mmd.transfer(
            gallery.vectors, target, gaps, settings.mmd.dimensions, settings.mmd.regularisation
        )
        gallery = replace(gallery, vectors=projection(gallery.vectors))
        labelled = labelled and replace(labelled, vectors=projection(labelled.vectors))
        measures["mmd_after"] = mmd.discrepancy(gallery.vectors, projection(target))
        machine = _cached_svm(gallery.vectors, gallery.labels, None, training.styles, settings)
    if labelled:
        # The cross-domain SVM trains again: on the labelled photos, and on the gallery's support
        # vectors, each weighted by its closeness to them.
        closeness = svm.closeness(machine, labelled.vectors, settings.cdsvm.beta)
        machine = _cached_svm(
            np.concatenate([gallery.vectors[machine.rows], labelled.vectors]),
            np.concatenate([gallery.labels[machine.rows], labelled.labels]),
            np.concatenate([closeness, np.ones(len(labelled.labels))]),
            training.styles,
            settings,
        )
    return GalleryModel(projection, machine, _fit_outliers(training, settings), measures, notes)


def _gaps_to_remove(
    gallery: Examples, target: NDArray, machine: svm.Machine, discrepancy: float, settings: Settings
) -> tuple[NDArray | None, list[str]]:
    """The differences between the domains that a projection should remove, and any warning."""
    limits, asked = settings.align, "mmd" in settings.adapt
    worthwhile = len(target) >= limits.min_photos and discrepancy >= limits.min_mmd
    if not asked and not (settings.adapt == "auto" and worthwhile):
        return None, []
    guesses = machine.score(target).argmax(axis=1)
    # The inverse of Simpson's index. An album of two styles, with a few mistakes, stays under 3.
    variety = len(guesses) ** 2 / (np.bincount(guesses) ** 2).sum()
    enough = limits.min_variety * len(np.unique(gallery.labels))
    if asked:
        notes = [_FEW_STYLES] if variety < enough / 2 else []
        return mmd.overall_gap(gallery.vectors, target), notes
    if variety < max(3, enough):
        return None, []
    return mmd.gaps_by_style(gallery.vectors, gallery.labels, target, guesses), []


def _fit_outliers(training: Training, settings: Settings) -> Outliers | None:
    threshold = getattr(settings.other, str(settings.features), None)
    if not threshold:
        return None
    known = np.concatenate([part.vectors for part in (training.gallery, training.labelled) if part])
    return outliers.fit(known, settings.other.neighbours, threshold)


def _cached_svm(
    vectors: NDArray, labels: NDArray, weights: NDArray | None, styles: int, settings: Settings
) -> svm.Machine:
    arrays = [array.tobytes() for array in (vectors, labels, weights) if array is not None]
    key = [hashlib.sha256(b"".join(arrays)).hexdigest(), styles, settings.svm]
    return cached_record(
        "images/machines",
        key,
        svm.Machine,
        lambda: svm.fit(vectors, labels, weights, styles, settings.svm),
    )
