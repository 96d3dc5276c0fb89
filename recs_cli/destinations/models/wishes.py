"""How well each place fits a wish in plain words.

The evidence adds up: the cosine of the wish with the place's best passages, BM25 on all its words,
the categories and qualities that the wish names, and renown. What the wish does not want is
measured in the same way, and taken off.
"""

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.maths.ranking import standardised, top_k
from recs_cli.core.progress import Progress
from recs_cli.core.text import fold
from recs_cli.destinations.data.areas import areas_hinted
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.passages import passages, sentences
from recs_cli.destinations.data.themes import activities_in, paraphrases, themes_named
from recs_cli.destinations.data.words import key_words
from recs_cli.destinations.models.qualities import ESSENTIAL, qualities_in, without_qualities
from recs_cli.destinations.parsing.wishes import Wish
from recs_cli.destinations.readers.meanings import passage_vectors
from recs_cli.destinations.readers.words import load_words
from recs_cli.destinations.settings import Settings
from recs_cli.networks.text import encode, model_version
from recs_cli.storage.cache import cached
from recs_cli.storage.memo import latest

_BEST_PASSAGES = 3
_MOST_DEVIATIONS = 4  # a word that few places have would else outweigh all other evidence
_HALF_FIT, _FIT_SCALE = 3.5, 2.0  # the evidence at which the fit is 0.5, and the logistic's scale
_AREA_SHARE = 2  # a country that is named counts as this many categories
_LEAST_KEPT = 0.1  # the share of its fit that a place keeps if it lacks an essential quality
_ESSENTIAL_DEGREES = 0.3, 0.7  # up to the first it keeps the least; from the second, all
_RENOWN_IF_QUIET = 0.3  # the well-known places are the crowded ones
_WITHOUT_CATEGORY = 0.45  # such a degree, for a place that lacks a category of the wish
_UNRELATED = 0.25  # a cosine under this is that of texts with nothing in common


class WishModel:
    """One wish against one catalogue. `months` (0 for January) are those of the trip, if known."""

    def __init__(
        self,
        catalogue: Catalogue,
        wish: Wish,
        months: list[int],
        settings: Settings,
        progress: Progress,
    ) -> None:
        self.catalogue, self.wish, self.months = catalogue, wish, months
        self.settings, self.progress = settings, progress
        self.words = load_words(catalogue)
        self.qualities = self._qualities(wish.wanted)
        self.topic = without_qualities(wish.wanted, catalogue)  # what the texts are asked
        self.notes: list[str] = []

    def fit(self, allowed: NDArray) -> NDArray:
        """Every place's fit, from 0 to 1. Of a large table, only allowed places are read."""
        weights, (wanted, unwanted) = self.settings.wishes, self.wish
        total = self._evidence_without_encoder(wanted)
        shunned = self._qualities(", ".join(unwanted))
        if "little known" not in self.qualities and "famous" not in shunned:
            share = _RENOWN_IF_QUIET if "quiet" in self.qualities or "busy" in shunned else 1
            total += share * weights.renown * standardised(self.catalogue.scaled_renown)
        for part in unwanted:
            total -= self._evidence_without_encoder(part)
        if weights.meaning:
            read = self._places_to_read(np.where(allowed, total, -np.inf))
            total += weights.meaning * self._meaning(read)
        fits: NDArray = 0.5 + 0.5 * np.tanh((total - _HALF_FIT) / _FIT_SCALE / 2)
        essentials = [degree for name, degree in self.qualities.items() if name in ESSENTIAL]
        essentials += [np.where(has > 0, 1, _WITHOUT_CATEGORY) for has in self._categories(wanted)]
        if areas := areas_hinted(self.catalogue, wanted):
            essentials.append(np.any(areas, axis=0))
        for degree in (*essentials, *(1 - degree for degree in shunned.values())):
            fits *= np.interp(degree, _ESSENTIAL_DEGREES, (_LEAST_KEPT, 1))
        return fits

    def closest_sentence(self, place: int) -> str:
        """Of the sentences that the encoder read, the closest to the wish."""
        read = passages(self.catalogue.text(place), self.settings.wishes.passages)
        if not (read and key_words(self.topic) and self.settings.wishes.meaning):
            return ""
        return self._closest(sentences(self._closest(read)))

    def _evidence_without_encoder(self, text: str) -> NDArray:
        """From the words of a text, and the categories, areas and qualities that it names."""
        weights = self.settings.wishes
        sought = " ".join([without_qualities(text, self.catalogue), *paraphrases(text)])
        words = standardised(self.words.fit(key_words(sought)))
        total: NDArray = weights.words * words / max(words.max() / _MOST_DEVIATIONS, 1)
        if named := self._categories(text):
            total += weights.categories * np.mean(named, axis=0) * np.sqrt(len(named))
        if areas := areas_hinted(self.catalogue, text):
            total += _AREA_SHARE * weights.categories * np.any(areas, axis=0)
        for degree in self._qualities(text).values():
            total += weights.qualities * (degree - 0.5)
        return total

    def _qualities(self, text: str) -> dict[str, NDArray]:
        return qualities_in(text, self.catalogue, self.months)

    def _categories(self, text: str) -> list[NDArray]:
        """Every place's strength in each theme and activity that a text names."""
        catalogue, themes = self.catalogue, themes_named(text)
        activities = activities_in(text, catalogue.activities)
        strengths = [catalogue.strengths(theme) for theme in themes if theme != "city"]
        if "city" in themes:
            strengths.append(_urban(catalogue))
        strengths += [catalogue.season(name) > 0 for name in activities if not themes_named(name)]
        return [strength for strength in strengths if strength.any()]

    def _places_to_read(self, evidence: NDArray) -> NDArray:
        most = self.settings.wishes.most_places
        if len(evidence) <= most:
            return np.arange(len(evidence))
        if np.isfinite(evidence).sum() > most:
            self.notes.append(
                f"Only the {most:,} places that fit best by words were read for meaning."
            )
        return np.sort(top_k(evidence, most))

    def _meaning(self, read: NDArray) -> NDArray:
        """Standard scores of closeness to what is wanted, less those to what is not."""
        wanted = self.topic if key_words(self.topic) else ""
        unwanted = [part for part in self.wish.unwanted if not self._qualities(part)]
        if not len(read) or not (wanted or unwanted):
            return np.zeros(len(self.catalogue))
        vectors, counts = self._passages(read)
        total = np.zeros(len(read))
        if wanted:
            cosines = _best_passages(vectors @ self._encode([wanted])[0], counts)
            total += standardised(cosines)
            unrelated = cosines.max() < _UNRELATED or not fold(wanted).isascii()
            if unrelated and not self.words.fit(key_words(wanted)).any():
                self.notes.append(f"No text comes close to '{wanted}'. Try other English words.")
        for part in unwanted:
            cosines = _best_passages(vectors @ self._encode([part])[0], counts)
            total -= np.maximum(standardised(cosines), 0)
        meaning = np.full(len(self.catalogue), total.min())
        meaning[read] = total
        return meaning

    def _passages(self, read: NDArray) -> tuple[NDArray, NDArray]:
        catalogue, settings = self.catalogue, self.settings

        def build() -> dict[str, NDArray]:
            texts = [
                catalogue.text(place) or ", ".join(catalogue.categories(place))
                for place in read.tolist()
            ]
            vectors, counts = passage_vectors(texts, settings, self.progress)
            return {"vectors": vectors, "counts": counts}

        kind = "destinations/passages"
        key = catalogue.key, model_version(settings.text_model), settings.wishes.passages
        whole = len(read) == len(catalogue)
        entry = latest(kind, key, lambda: cached(kind, key, build)) if whole else build()
        return entry["vectors"], entry["counts"]

    def _closest(self, texts: list[str]) -> str:
        if len(texts) == 1:
            return texts[0]
        return texts[int(np.argmax(self._encode(texts) @ self._encode([self.topic])[0]))]

    def _encode(self, texts: list[str]) -> NDArray:
        return encode(texts, self.settings.text_model, self.progress)


def _urban(catalogue: Catalogue) -> NDArray:
    """Each place's strength as a "city", which says what kind of place and not how large.

    So any grade will do, and old towns and ruins count in part: "walled city", "lost city".
    """
    if (city := catalogue.concepts.find("city")) < 0:
        return np.zeros(len(catalogue))
    is_city = catalogue.category_vectors.highest([city]) > 0
    return np.where(is_city, 0.5, 0.25 * catalogue.strengths("historic"))


def _best_passages(cosines: NDArray, counts: NDArray) -> NDArray:
    """Each place's mean over its best few passages, which lie end to end, `counts` a place."""
    table = np.full((len(counts), counts.max()), np.nan)
    table[np.arange(counts.max()) < counts[:, None]] = cosines
    means: NDArray = -np.nanmean(np.sort(-table)[:, :_BEST_PASSAGES], axis=1)
    return means
