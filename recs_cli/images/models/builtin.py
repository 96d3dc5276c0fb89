"""The built-in styles: a photo gets that of the phrases which it is most like."""

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from recs_cli.core.maths.vectors import blocks, softmax, squared_distances
from recs_cli.images.models.training import Prompts, Training

OTHER = "other"
STYLES = (
    *(OTHER, "beach", "mountain", "nature", "wildlife"),
    *("city", "historic", "art", "entertainment", "food"),
)
_SHARPNESS = 50  # from cosines to logits; soft enough for several phrases of a style to add up
_OWN_PHRASE_BONUS = 0.012  # of a user's phrase, which would lose to a broader built-in one like it
_FADING = 3  # how fast a labelled photo's correction fades with squared distance


class BuiltInModel(Struct, frozen=True):
    """The built-in styles, corrected by any labelled photos.

    Kernel ridge regression carries the error on each labelled photo to the photos that resemble
    it, and leaves the others as they were.
    """

    prompts: Prompts
    styles: int  # the built-in ones, then any that only labelled photos have
    anchors: NDArray | None  # labelled photos x features
    corrections: NDArray | None  # labelled photos x styles: the regression's weights
    measures: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def score(self, vectors: NDArray) -> NDArray:
        """Each photo's probability of each style."""
        phrases = softmax(_SHARPNESS * vectors @ self.prompts.vectors.T)
        probabilities: NDArray = phrases @ np.eye(self.styles)[self.prompts.labels]
        if self.anchors is None:
            return probabilities
        shifts = [_likeness(block, self.anchors) @ self.corrections for block in blocks(vectors)]
        moved = np.maximum(probabilities + np.concatenate(shifts), 1e-9)
        return np.asarray(moved / moved.sum(axis=1, keepdims=True))


def fit(training: Training) -> BuiltInModel:
    """Learn the corrections from the labelled photos, if there are any."""
    prompts, labelled = training.prompts, training.labelled
    assert prompts
    uncorrected = BuiltInModel(prompts, training.styles, None, None)
    if not labelled:
        return uncorrected
    errors = np.eye(training.styles)[labelled.labels] - uncorrected.score(labelled.vectors)
    gram = _likeness(labelled.vectors, labelled.vectors) + 0.1 * np.eye(len(errors))
    return BuiltInModel(prompts, training.styles, labelled.vectors, np.linalg.solve(gram, errors))


def themes(prompts: Prompts, vectors: NDArray, styles: NDArray, names: list[str]) -> list[str]:
    """Each photo's theme: that of the likeliest phrase of its style, if the style has any."""
    cosines = np.where(styles[:, None] == prompts.labels, vectors @ prompts.vectors.T, -np.inf)
    cosines[:, len(prompts.themes) - prompts.own :] += _OWN_PHRASE_BONUS
    return [
        prompts.themes[phrase] if prompts.labels[phrase] == style else names[style]
        for style, phrase in zip(styles.tolist(), cosines.argmax(axis=1).tolist(), strict=True)
    ]


def _likeness(vectors: NDArray, anchors: NDArray) -> NDArray:
    return np.asarray(np.exp(-_FADING * squared_distances(vectors, anchors)))
