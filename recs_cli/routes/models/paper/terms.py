"""The words of places: stated interests, TF-IDF, and the paper's chi-square choice of terms."""

import re

import numpy as np

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.text import fold
from recs_cli.routes.data.city import Places
from recs_cli.routes.models.paper.fuzzy import unit_rows

MENTION = 0.5  # how well a place fits an interest that its text names and its category does not
_ENDING = re.compile(r"(?<=\w{5})(ical|ic|al|y|e)$")


def words(text: str) -> list[str]:
    """Folded words, with English plurals made singular."""
    return [_singular(word) for word in fold(text).split()]


def interest_fit(places: Places, interest: str) -> np.ndarray:
    """How well each place fits a category or a word, from 0 to 1."""
    wanted = _stems(interest)

    def naming(texts: list[str]) -> np.ndarray:
        return np.array([wanted in _stems(text) for text in texts])

    categories, category = np.unique(places.categories, return_inverse=True)
    fit = np.maximum(naming(categories.tolist())[category], MENTION * naming(_texts(places)))
    if fit.any() and wanted.strip():
        return fit / fit.max()
    if not any(categories):
        raise UsageError(f"No place mentions '{interest}', and the places have no category column.")
    raise unknown_choice("interest", interest, [name.lower() for name in categories[:40] if name])


def in_category(places: Places, name: str) -> np.ndarray:
    """Marks the places of a category, also where it is one of several, as in `Park; Museum`."""
    wanted = words(name)
    cells, cell = np.unique(places.categories, return_inverse=True)
    listed = ([text, *re.split(r"[,;|/]", text)] for text in cells.tolist())
    return np.array([bool(wanted) and wanted in map(words, parts) for parts in listed])[cell]


def chi_square(present: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each term's largest 2 x 2 chi-square statistic against any one class of places.

    `present` is places x terms, dense or sparse. With A, B the places in and out of the class
    that have the term and C, D those that lack it, this is N(AD - BC)² / (A+B)(C+D)(A+C)(B+D).
    """
    total, having = len(classes), np.asarray(present.sum(axis=0), float).ravel()
    best = np.zeros(len(having))
    for label in np.unique(classes):
        inside = classes == label
        size = float(inside.sum())
        margins = having * (total - having) * size * (total - size)
        excess = total * (inside.astype(float) @ present) - having * size  # AD - BC
        best = np.maximum(best, total * excess**2 / np.maximum(margins, 1))
    return best


def term_vectors(places: Places, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The terms that best tell categories apart, and each place's TF-IDF vector over them."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

    documents = [
        [
            word
            for word in words(text)
            if word.isalpha() and word[2:] and word not in ENGLISH_STOP_WORDS
        ]
        for text in _texts(places)
    ]
    if not any(documents):
        return np.array([], str), np.zeros((len(documents), 0), np.float32)
    vectorizer = TfidfVectorizer(analyzer=list, norm=None)
    matrix = vectorizer.fit_transform(documents)
    present = matrix > 0
    # A term of one place alone can't lead from a visited place to a new one.
    shared = np.flatnonzero(np.asarray(present.sum(axis=0)).ravel() > 1)
    strength = chi_square(present[:, shared], places.categories)
    kept = shared[np.argsort(-strength, kind="stable")[:most]]
    return vectorizer.get_feature_names_out()[kept].astype(str), unit_rows(
        matrix[:, kept].toarray()
    )


def _texts(places: Places) -> list[str]:
    columns = places.names.tolist(), places.categories.tolist(), places.descriptions.tolist()
    return [" ".join(parts) for parts in zip(*columns, strict=True)]


def _stems(text: str) -> str:
    """Words without their endings and between spaces, so that `history` finds `Historical`."""
    return f" {' '.join(_ENDING.sub('', word) for word in words(text))} "


def _singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("ches", "shes", "sses", "xes")) else word[:-1]
