"""The paper's content model: TF-IDF over the terms that a chi-square test chooses."""

import numpy as np

from recs_cli.core.maths.vectors import unit
from recs_cli.core.text import singular
from recs_cli.routes.data.city import Places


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
            for word in singular(text).split()
            if word.isalpha() and word[2:] and word not in ENGLISH_STOP_WORDS
        ]
        for text in places.texts()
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
    terms = vectorizer.get_feature_names_out()[kept].astype(str)
    return terms, unit(matrix[:, kept].toarray()).astype(np.float32)
