"""--diverse: one film of each franchise."""

from collections import defaultdict
from functools import cache
from itertools import pairwise

import numpy as np

from recs_cli.movies.data import titles
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.series import series_name, words

_RARE_WORD = 400  # a word that opens a series is in at most one title of this many
# Two films of the very same genres are twins if having rated one goes with having rated the other.
_TWIN_CORRELATION = 0.4
_TWIN_RATERS = 5  # fewer shared raters are chance
_TWINS_TRIED = 10  # the latest films of those genres; this bounds the work


class Franchises:
    """Tells sequels and remakes by the catalogue's franchises, and by titles that are alike.

    Where the catalogue names no franchise, twins count as one too: that finds a series whose titles
    share nothing, such as James Bond, and now and then two films that are only much alike.
    """

    def __init__(self, data: Dataset) -> None:
        from recs_cli.movies.models.hybrid.terms import all_terms

        self.films, self.labels = data.catalogue, data.content.franchise.films
        terms, most = all_terms(data).title, max(data.film_count // _RARE_WORD, 5)
        titles_with = zip(terms.names, terms.by_term.lengths.tolist(), strict=True)
        self.rare = {name for name, count in titles_with if count <= most}
        self.data, self.counts = data, data.counts.tolist()
        self.seeks_twins = not self.labels.lengths.any()
        self._are_twins = cache(self._share_an_audience)
        self._marks = cache(self._title_marks)

    def one_of_each(self, scores: np.ndarray, k: int) -> np.ndarray:
        """The scores of the best k films (0: all) of different franchises; -inf for the rest."""
        kept, listed = np.full(len(scores), -np.inf), 0
        holders: dict[int | str, list[int]] = defaultdict(list)
        by_genres: dict[bytes, list[int]] = defaultdict(list)
        for film in np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()].tolist():
            named, marks = self.labels.row(film)[0].tolist(), self._marks(film)
            if self.seeks_twins and self.counts[film] >= _TWIN_RATERS:
                # Those left out stay among the peers, so that a long series hangs together.
                peers = by_genres[self.films.genres[film].tobytes()]
                has_twin = any(self._are_twins(film, other) for other in peers[-_TWINS_TRIED:])
                peers.append(film)
                if has_twin:
                    continue
            if any(holders[each] for each in named) or any(
                self._may_be_kin(film, other) for each in marks for other in holders[each]
            ):
                continue
            for each in (*named, *marks):
                holders[each].append(film)
            kept[film], listed = scores[film], listed + 1
            if listed == k:
                break
        return kept

    def _title_marks(self, film: int) -> set[str]:
        """The title without its number or subtitle, its pairs of words, and a rare first word."""
        if not self.films.has_titles:
            return set()
        name = titles.spoken(self.films.titles[film])
        own = words(name)
        first = own[0] if own and f"word:{own[0]}" in self.rare else ""
        return {series_name(name), *map(" ".join, pairwise(own)), first} - {""}

    def _share_an_audience(self, film: int, other: int) -> bool:
        """Whether they are twins. One genre or none is too little to go by."""
        if self.films.genre_flags[film].sum() < 2:
            return False
        users, own, theirs = len(self.data.by_user), self.counts[film], self.counts[other]
        both = self.data.shared_raters(film, other)
        spread = (own * (users - own) * theirs * (users - theirs)) ** 0.5
        return both >= _TWIN_RATERS and users * both - own * theirs > _TWIN_CORRELATION * spread

    def _may_be_kin(self, film: int, other: int) -> bool:
        """Titles that are alike are chance if the genres, or the franchises given, differ."""
        if self.labels.lengths[film] and self.labels.lengths[other]:
            return False
        own, theirs = self.films.genres[film], self.films.genres[other]
        return bool(2 * (own & theirs).sum() >= min(own.sum(), theirs.sum()))
