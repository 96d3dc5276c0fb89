"""The built-in styles, read off an ImageNet classifier's logits. No training photos are needed."""

from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from recs_cli.core.maths.ranking import standardised
from recs_cli.core.maths.vectors import blocks, softmax, squared_distances, unit

OTHER = "other"
STYLES = (
    *(OTHER, "beach", "mountain", "nature", "wildlife"),
    *("city", "historic", "art", "entertainment", "food"),
)


def style_probabilities(logits: NDArray) -> NDArray:
    """A row for each photo and a column for each of `STYLES`. imagenet_styles.yaml explains how."""
    return np.concatenate([_probabilities(block) for block in blocks(logits)])


def corrected(probabilities: NDArray, logits: NDArray, known: NDArray, errors: NDArray) -> NDArray:
    """Probabilities moved by their `errors` on labelled photos, whose logits are `known`.

    Kernel ridge regression carries each error to the photos that resemble the labelled one, and
    leaves the others as they were.
    """
    anchors = unit(standardised(known))

    def likeness(rows: NDArray) -> NDArray:
        return np.asarray(np.exp(-2 * squared_distances(unit(standardised(rows)), anchors)))

    weights = np.linalg.solve(likeness(known) + 0.1 * np.eye(len(known)), errors)
    shifts = np.concatenate([likeness(block) @ weights for block in blocks(logits)])
    moved = np.maximum(probabilities + shifts, 1e-9)
    return np.asarray(moved / moved.sum(axis=1, keepdims=True))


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


@cache
def _table() -> Any:
    return yaml.safe_load(files(__package__).joinpath("imagenet_styles.yaml").read_bytes())


def _classes(groups: dict[str, str]) -> list[int]:
    spans = [span.split("-") for text in groups.values() for span in text.split()]
    return [index for span in spans for index in range(int(span[0]), int(span[-1]) + 1)]
