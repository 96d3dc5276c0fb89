"""The paper's method: category, minimum budget and visa as one text, compared by cosine.

S. Jagtap and S. Borate, Tourist Destination Recommendation System using Cosine Similarity,
IRJET 9(10), 2022, section 3.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.themes import labels_for
from recs_cli.destinations.data.visas import Visa, Visas
from recs_cli.destinations.settings import Settings
from recs_cli.destinations.sparse import Terms
from recs_cli.storage.cache import cached

# The paper's visa is a boolean: is one needed?
_VISA_WORDS = [
    {Visa.UNKNOWN: "", Visa.OWN_COUNTRY: "no", Visa.VISA_FREE: "no"}.get(v, "yes") for v in Visa
]


class TextCosine:
    def __init__(self, catalogue: Catalogue, settings: Settings, visas: Visas) -> None:
        counted = bool(settings.passport) or "visa" in catalogue.columns
        rules = visas.rules if counted else np.zeros_like(visas.rules)
        key = [catalogue.key, counted, visas.passport, visas.date]
        entry = cached("destinations/paper", key, lambda: _count_words(catalogue, rules))
        self.catalogue, self.squares = catalogue, entry.pop("squares")
        self.counts = Terms(**{name: entry[name] for name in Terms.__annotations__})
        self.label_words = Terms(**{name: entry[f"label {name}"] for name in Terms.__annotations__})

    def like(self, place: int) -> NDArray:
        """Every place's similarity to this one."""
        return self._cosines(*self.counts.row(place))

    def wish(self, categories: Mapping[str, float]) -> NDArray:
        """Every place's similarity to a text of just these categories."""
        counts = np.zeros(len(self.counts.term_starts) - 1)
        for category, strength in categories.items():
            for label in labels_for(category, self.catalogue.labels):
                words, times = self.label_words.row(label)
                counts[words] += strength * times
        return self._cosines(np.flatnonzero(counts), counts[counts > 0])

    def _cosines(self, words: NDArray, counts: NDArray) -> NDArray:
        lengths = np.sqrt(self.squares * float(counts @ counts))
        # Rounded, so that equal cosines tie whichever way they were reached.
        cosines: NDArray = (self.counts.dot(words, counts) / np.where(lengths, lengths, 1)).round(9)
        return cosines


def _count_words(catalogue: Catalogue, rules: NDArray) -> dict[str, Any]:
    """The word counts of each place's text, as the sum of the counts of its three parts."""
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import CountVectorizer

    words = catalogue.budget_word
    amounts, amount_at = np.unique(catalogue.budget, return_inverse=True)
    budgets = [*(f"{amount:.0f}" if amount >= 0 else "" for amount in amounts), *words.values]
    budget_at = np.where(words.each(bool, bool), len(amounts) + words.codes, amount_at)
    parts = (list(catalogue.labels), budgets, _VISA_WORDS)
    counts = csr_array(CountVectorizer().fit_transform([text for part in parts for text in part]))
    labels, first_visa = len(parts[0]), len(parts[0]) + len(parts[1])
    has_label = catalogue.listed.matrix().sign()
    texts = has_label @ counts[:labels] + counts[labels + budget_at]
    texts += counts[first_visa + rules.astype(np.intp)]
    return {
        **vars(Terms.of(texts)),
        **{f"label {name}": array for name, array in vars(Terms.of(counts[:labels])).items()},
        "squares": texts.power(2).sum(axis=1),
    }
