"""The phrases of the built-in styles, from prompts.yaml and from the user's `phrases`."""

from importlib.resources import files
from typing import NamedTuple

import numpy as np
import yaml

from recs_cli.core.progress import Progress
from recs_cli.images.data.categories import built_in_style
from recs_cli.images.data.folders import name_key
from recs_cli.images.features.texts import text_vectors
from recs_cli.images.models.builtin import STYLES
from recs_cli.images.models.training import Prompts
from recs_cli.images.settings import Settings
from recs_cli.storage.memo import memoised

_TEMPLATE = "a photo of {}"


class Phrase(NamedTuple):
    style: str
    theme: str
    text: str  # as the network reads it


@memoised
def built_in_phrases() -> list[Phrase]:
    """Every phrase of prompts.yaml."""
    table = yaml.safe_load(files(__package__).joinpath("prompts.yaml").read_bytes())
    return [
        Phrase(style, theme, _TEMPLATE.format(phrase))
        for style, themes in table.items()
        for theme, phrases in themes.items()
        for phrase in phrases
    ]


def load_prompts(settings: Settings, progress: Progress) -> Prompts:
    """The built-in phrases and the user's, with their vectors.

    A user's theme belongs to the style that its name stands for, or else to that of the built-in
    phrase which is most like its own.
    """
    built_in, own = built_in_phrases(), settings.phrases
    texts = [phrase.text for phrase in built_in] + [_TEMPLATE.format(own[name]) for name in own]
    vectors = text_vectors(texts, settings, progress)
    labels = np.array([STYLES.index(phrase.style) for phrase in built_in])
    style_of = {phrase.theme: phrase.style for phrase in reversed(built_in)}
    own_labels = []
    for name, vector in zip(own, vectors[len(built_in) :], strict=True):
        style = built_in_style(name, settings) or style_of.get(name_key(name))
        nearest = np.where(labels > 0, vectors[: len(built_in)] @ vector, -np.inf).argmax()
        own_labels.append(STYLES.index(style) if style else labels[nearest])
    themes = [phrase.theme for phrase in built_in] + list(own)
    return Prompts(vectors, np.array([*labels, *own_labels]), themes, len(own))
