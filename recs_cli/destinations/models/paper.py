"""The paper's method: category, minimum budget and visa as one text, compared by cosine.

S. Jagtap and S. Borate, Tourist Destination Recommendation System using Cosine Similarity,
IRJET 9(10), 2022, section 3.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.terms import TermMatrix
from recs_cli.destinations.data.themes import labels_for
from recs_cli.destinations.data.visas import Visa
from recs_cli.destinations.models.inputs import Query, TrainingData, score_queries
from recs_cli.destinations.settings import Settings
from recs_cli.storage.cache import cached_record
from recs_cli.storage.texts import Texts

# The paper's visa is a boolean: is one needed?
_VISA_WORDS = [
    {Visa.UNKNOWN: "", Visa.OWN_COUNTRY: "no", Visa.VISA_FREE: "no"}.get(v, "yes") for v in Visa
]


class PaperModel(Struct, frozen=True, eq=False):
    """Each place's text as a bag of words."""

    counts: TermMatrix  # how often each word occurs in each place's text
    squared_lengths: NDArray  # of each place's vector of counts
    labels: Texts  # the catalogue's categories
    label_counts: SparseRows  # how often each word occurs in each of those

    def score(self, queries: Sequence[Query], /) -> NDArray:
        """Every place's similarity to each query, from 0 to 1."""
        return score_queries(queries, self._like_places, self._like_categories)

    def _like_places(self, places: NDArray) -> NDArray:
        return self._cosines(self.counts.dot_places(places), self.squared_lengths[places, None])

    def _like_categories(self, categories: Mapping[str, float]) -> NDArray:
        """Every place's similarity to a text of just these categories."""
        counts = np.zeros(self.label_counts.width)
        for category, strength in categories.items():
            for label in labels_for(category, self.labels):
                words, times = self.label_counts.row(label)
                counts[words] += strength * times
        words = np.flatnonzero(counts)
        return self._cosines(self.counts.dot(words, counts[words]), counts @ counts)

    def _cosines(self, products: NDArray, squared_length: NDArray) -> NDArray:
        lengths = np.sqrt(self.squared_lengths * squared_length)
        # Rounded, so that equal cosines tie whichever way they were reached.
        cosines: NDArray = (products / np.where(lengths, lengths, 1)).round(9)
        return cosines


def fit_paper(data: TrainingData, settings: Settings) -> PaperModel:
    """Counts the words. Visas are among them if the table has its own or a passport is named."""
    catalogue, visas = data.catalogue, data.visas
    with_visas = bool(settings.passport) or "visa" in catalogue.columns
    rules = visas.rules if with_visas else np.zeros_like(visas.rules)
    key = [catalogue.key, with_visas, visas.passport, visas.date]
    return cached_record(
        "destinations/paper", key, PaperModel, lambda: _count_words(catalogue, rules)
    )


def _count_words(catalogue: Catalogue, rules: NDArray) -> PaperModel:
    """The word counts of each place's text, as the sum of the counts of its three parts."""
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import CountVectorizer

    words = catalogue.budget_word
    amounts, amount_at = np.unique(catalogue.budget, return_inverse=True)
    budgets = [*(f"{amount:.0f}" if amount >= 0 else "" for amount in amounts), *words.values]
    budget_at = np.where(words.map(bool, bool), len(amounts) + words.codes, amount_at)
    parts = (list(catalogue.labels), budgets, _VISA_WORDS)
    counts = csr_array(CountVectorizer().fit_transform([text for part in parts for text in part]))
    labels, first_visa = len(parts[0]), len(parts[0]) + len(parts[1])
    has_label = catalogue.listed.by_place.sparse().sign()
    texts = has_label @ counts[:labels] + counts[labels + budget_at]
    texts += counts[first_visa + rules.astype(np.intp)]
    return PaperModel(
        counts=TermMatrix.of(texts),
        squared_lengths=texts.power(2).sum(axis=1),
        labels=catalogue.labels,
        label_counts=SparseRows.from_scipy(counts[:labels].astype(np.float32)),
    )
