"""Classifying a traveller's photos (the target domain) from a gallery (the source domain)."""

import hashlib
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.maths.vectors import blocks, evenly_spaced, unit
from recs_cli.images.models import mmd, svm
from recs_cli.images.settings import Settings
from recs_cli.storage.cache import cached


@dataclass(frozen=True)
class Examples:
    """Photos whose styles are known. Labels are positions in the list of styles."""

    vectors: NDArray
    labels: NDArray
    digests: NDArray


@dataclass
class Verdict:
    probabilities: NDArray  # photos x styles
    scores: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def classify(
    gallery: Examples,
    labelled: Examples | None,
    target: NDArray,
    styles: int,
    settings: Settings,
) -> Verdict:
    """Each target photo's probability of each style, after the adaptation in `settings.adapt`."""

    def fit(vectors: NDArray, labels: NDArray, weights: NDArray | None = None) -> svm.Machine:
        return _fit(vectors, labels, weights, styles, settings)

    machine = fit(gallery.vectors, gallery.labels)
    verdict = Verdict(machine.probabilities(target, settings.svm))
    verdict.scores["mmd"] = mmd.discrepancy(gallery.vectors, target)
    gaps = _gaps_to_close(gallery, target, verdict, settings)
    if gaps is not None:
        project = mmd.transfer(
            gallery.vectors, target, gaps, settings.mmd.dimensions, settings.mmd.regularisation
        )
        gallery, target = replace(gallery, vectors=project(gallery.vectors)), project(target)
        labelled = labelled and replace(labelled, vectors=project(labelled.vectors))
        verdict.scores["mmd_after"] = mmd.discrepancy(gallery.vectors, target)
        machine = fit(gallery.vectors, gallery.labels)
    if labelled:
        # The cross-domain SVM trains again: on the labelled photos, and on the gallery's support
        # vectors, each weighted by its closeness to them.
        closeness = svm.closeness(machine, labelled.vectors, settings.cdsvm.beta)
        machine = fit(
            np.concatenate([gallery.vectors[machine.rows], labelled.vectors]),
            np.concatenate([gallery.labels[machine.rows], labelled.labels]),
            np.concatenate([closeness, np.ones(len(labelled.labels))]),
        )
    if gaps is not None or labelled:
        verdict.probabilities = machine.probabilities(target, settings.svm)
    return verdict


def likeness(gallery: NDArray, target: NDArray, neighbours: int, cut: float) -> NDArray:
    """Each photo's mean cosine to its nearest gallery photos, over the cut. Under 1 is unlike."""
    count = min(neighbours, len(gallery) - 1)

    def nearness(rows: NDArray, skip: int) -> NDArray:
        ranked = (-np.sort(-unit(block) @ known.T) for block in blocks(rows))
        return np.concatenate([cosines[:, skip : skip + count].mean(axis=1) for cosines in ranked])

    known = unit(gallery)
    # In a small gallery every photo is far from the rest, and so are the good ones of an album.
    loosest = 0.8 * float(np.quantile(nearness(evenly_spaced(known, 1000), skip=1), 0.1))
    return nearness(target, skip=0) / max(min(cut, loosest), 1e-6)


def _gaps_to_close(
    gallery: Examples, target: NDArray, unadapted: Verdict, settings: Settings
) -> NDArray | None:
    """The differences between the domains that a projection should remove, if any."""
    limits, guesses = settings.align, unadapted.probabilities.argmax(axis=1)
    # The inverse of Simpson's index. An album of two styles, with a few mistakes, stays under 3.
    variety = len(guesses) ** 2 / (np.bincount(guesses) ** 2).sum()
    enough = limits.min_variety * len(np.unique(gallery.labels))
    if "mmd" in settings.adapt:
        if variety < enough / 2:
            unadapted.notes.append(
                "These photos seem to show few of the gallery's styles. MMD adaptation then "
                "removes the very thing that marks them: --adapt auto does better."
            )
        return mmd.overall_gap(gallery.vectors, target)
    safe = len(target) >= limits.min_photos and variety >= max(3, enough)
    if settings.adapt == "auto" and safe and unadapted.scores["mmd"] >= limits.min_mmd:
        return mmd.gaps_by_style(gallery.vectors, gallery.labels, target, guesses)
    return None


def _fit(
    vectors: NDArray,
    labels: NDArray,
    weights: NDArray | None,
    styles: int,
    settings: Settings,
) -> svm.Machine:
    arrays = [array.tobytes() for array in (vectors, labels, weights) if array is not None]
    key = [hashlib.sha256(b"".join(arrays)).hexdigest(), styles, settings.svm]
    stored = cached(
        "images/machines",
        key,
        lambda: svm.fit(vectors, labels, weights, styles, settings.svm)._asdict(),
    )
    return svm.Machine(**stored)
