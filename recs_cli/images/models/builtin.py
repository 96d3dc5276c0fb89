"""The built-in styles, read off an ImageNet classifier's logits. No training photos are needed."""

from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from recs_cli.core.maths.ranking import standardised
from recs_cli.core.maths.vectors import blocks, softmax, squared_distances, unit
from recs_cli.images.models.training import Training
from recs_cli.storage.memo import memoised

OTHER = "other"
STYLES = (
    *(OTHER, "beach", "mountain", "nature", "wildlife"),
    *("city", "historic", "art", "entertainment", "food"),
)


def style_probabilities(logits: NDArray) -> NDArray:
    """A row for each photo and a column for each of `STYLES`. imagenet_styles.yaml explains how."""
    return np.concatenate([_probabilities(block) for block in blocks(logits)])


@dataclass(frozen=True)
class BuiltInModel:
    """The built-in styles, corrected by any labelled photos.

    Kernel ridge regression carries the error on each labelled photo to the photos that resemble
    it, and leaves the others as they were.
    """

    styles: int  # the built-in ones, then any that only labelled photos have
    anchors: NDArray | None  # labelled photos x logits, standardised and at unit length
    corrections: NDArray | None  # labelled photos x styles: the regression's weights
    measures: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def score(self, logits: NDArray) -> NDArray:
        """Each photo's probability of each style."""
        probabilities = np.pad(
            style_probabilities(logits), ((0, 0), (0, self.styles - len(STYLES)))
        )
        if self.anchors is None:
            return probabilities
        shifts = [_likeness(block, self.anchors) @ self.corrections for block in blocks(logits)]
        moved = np.maximum(probabilities + np.concatenate(shifts), 1e-9)
        return np.asarray(moved / moved.sum(axis=1, keepdims=True))


def fit(training: Training) -> BuiltInModel:
    """Learn the corrections from the labelled photos, if there are any."""
    uncorrected, labelled = BuiltInModel(training.styles, None, None), training.labelled
    if not labelled:
        return uncorrected
    errors = np.eye(training.styles)[labelled.labels] - uncorrected.score(labelled.vectors)
    anchors = unit(standardised(labelled.vectors))
    gram = _likeness(labelled.vectors, anchors) + 0.1 * np.eye(len(anchors))
    return BuiltInModel(training.styles, anchors, np.linalg.solve(gram, errors))


def _likeness(logits: NDArray, anchors: NDArray) -> NDArray:
    return np.asarray(np.exp(-2 * squared_distances(unit(standardised(logits)), anchors)))


def _probabilities(logits: NDArray) -> NDArray:
    table = _table()
    classes, scores = softmax(logits), standardised(logits)
    classes[classes < table["least_subject"]] = 0
    subjects = np.zeros((len(logits), len(STYLES)))
    for style, groups in table["subjects"].items():
        subjects[:, STYLES.index(style)] = classes[:, _classes(groups)].sum(axis=1)
    settings = np.full_like(subjects, -np.inf)
    for style, setting in table["settings"].items():
        typical, nearby = (
            scores[:, _classes(setting[key])].mean(1) for key in ("typical", "nearby")
        )
        mixed = nearby + table["typical_share"] * (typical - nearby) + setting["offset"]
        settings[:, STYLES.index(style)] = np.maximum(mixed, setting.get("floor", -np.inf))
    rest = np.maximum(1 - subjects.sum(axis=1, keepdims=True), 1e-9)
    return np.asarray(subjects + rest * softmax(table["sharpness"] * settings))


@memoised
def _table() -> Any:
    return yaml.safe_load(files(__package__).joinpath("imagenet_styles.yaml").read_bytes())


def _classes(groups: dict[str, str]) -> list[int]:
    spans = [span.split("-") for text in groups.values() for span in text.split()]
    return [index for span in spans for index in range(int(span[0]), int(span[-1]) + 1)]
