"""Queries with several wishes: a film, a text, and one or more people. Their standings add up."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten

import numpy as np
from msgspec import Struct, field, structs

from recs_cli.core.maths.ranking import standardised, top_k
from recs_cli.core.report import Column, Report, Row, Section
from recs_cli.core.text import first_few
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Event, Histories
from recs_cli.movies.data.series import words
from recs_cli.movies.models.hybrid import model as hybrid
from recs_cli.movies.models.methods import FOR_FILMS, FOR_PEOPLE, method_for
from recs_cli.movies.models.person_lists import personal_model, used_up
from recs_cli.movies.queries import filters, group
from recs_cli.movies.queries.for_film import ranked_scores
from recs_cli.movies.queries.group import Member
from recs_cli.movies.queries.person import typed_likes
from recs_cli.movies.queries.reasons import FilmReasons
from recs_cli.movies.queries.rows import (
    WHY,
    FilmRows,
    SpokenTitles,
    film_columns,
    list_length,
    list_scores,
    new_report,
    why_short,
)
from recs_cli.movies.queries.steering import standing, steering_for, unlike_words
from recs_cli.movies.queries.users import one_user
from recs_cli.movies.settings import Settings

_TASTE = 0.3  # the weight of people's tastes, beside 1 for a film or a text that they ask for


class Wishes(Struct):
    """What is asked for. `query`, `notes` and `details` are for the report."""

    film: int | None = None
    about: str | None = None
    members: list[Member] = field(default_factory=list)
    query: Row = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    details: dict[str, Section] = field(default_factory=dict)  # of all the history files
    excluded: list[int] = field(default_factory=list)  # films that the user must not get

    def add_people(
        self,
        data: Dataset,
        settings: Settings,
        user: str | None,
        histories: Sequence[Path],
        likes: Sequence[str],
    ) -> None:
        """Add a user of the data and the people of these files. `likes` count for each of them."""
        people: list[tuple[str, list[Event]]] = []
        if user is not None:
            found = one_user(data, settings, user, self.notes)
            people.append((f"user {found.ids[0]}", found.histories.events(0)))
            self.query["user"] = found.ids[0]
            self.excluded = found.excluded.columns.tolist() if found.excluded else []
        for path in histories:
            alike = sum(path.stem == other.stem for other in histories) > 1
            people.append((str(path) if alike else path.stem, self._read(data, settings, path)))
        if histories:
            paths = list(map(str, histories))
            self.query |= {"history": paths[0]} if len(paths) == 1 else {"histories": paths}
        if liked := typed_likes(data, likes, self.notes):
            self.query["likes"] = [data.catalogue.ids[like.film] for like in liked]
            named = first_few([data.catalogue.full_title(like.film) for like in liked], 3)
            people = people or [(f"a fan of {named}", [])]
        for place, (name, events) in enumerate(people):
            visitor = place > 0 or user is None
            history = Histories.of_person([*events, *liked], data.film_count, visitor)
            self.members.append(Member(name, history))

    def _read(self, data: Dataset, settings: Settings, path: Path) -> list[Event]:
        from recs_cli.movies.readers.history import read_history

        found = read_history(data, settings, path)
        self.notes += found.notes
        for section in found.details:
            joined = self.details.setdefault(section.key, structs.replace(section, rows=[]))
            joined.rows.extend({"history": str(path), **row} for row in section.rows)
        return list(found.events)


def mixed(data: Dataset, settings: Settings, wishes: Wishes) -> Report:
    """One list for all the wishes. `settings.method` serves the film if there is one."""
    film, about, members = wishes.film, wishes.about, wishes.members
    report = new_report(data, settings)
    name = (settings.method or (FOR_PEOPLE if film is None and members else FOR_FILMS)).lower()
    method = method_for(data, name)
    report.params["method"] = name
    report.notes += [*wishes.notes, *data.content.notes]
    report.details += wishes.details.values()
    report.untold = ("vetoed",)
    report.columns = [*film_columns(data), Column("score"), WHY]
    report.query, report.title = _described(data, wishes)
    report.title += unlike_words(data, settings)

    barred = filters.barred(data, settings.filters, report.notes)
    ruled_out = np.zeros(data.film_count)  # -inf for a film that may not be listed
    ruled_out[barred] = ruled_out[wishes.excluded] = -np.inf
    for member in members:
        ruled_out[used_up(data, settings, member.history).columns] = -np.inf
    likeness, scores = hybrid.fit(data, settings), np.zeros(data.film_count)
    if len(members) > 1:
        vetoed = np.any([group.hated(data, likeness, each) for each in members], axis=0)
        report.scores["vetoed"] = int((vetoed & (ruled_out == 0)).sum())
        ruled_out[vetoed] = -np.inf
    if film is not None:
        ruled_out[film] = -np.inf
        scores += standing(ranked_scores(data, settings, name, film, np.flatnonzero(ruled_out)))
    if about is not None:
        from recs_cli.movies.models.hybrid import meanings

        # Few films fit a text, and the gap below them matters, which ranks would close.
        scores += standardised(meanings.scores(data, settings, about)) + ruled_out
    if members:
        for_people = name if film is None else FOR_PEOPLE
        tastes = []
        for _, history in members:
            model = personal_model(data, settings, for_people, history)
            tastes.append(standing(model.score(history)[0] + ruled_out))
        scores += (1 if film is None and about is None else _TASTE) * group.together(tastes)
    if steer := steering_for(data, settings, report.notes):
        scores = steer(scores)

    listed, film_rows = top_k(scores, list_length(data, settings)), FilmRows(data)
    others, reasons = listed.tolist(), []
    if about is not None:
        reasons.append([_why_about(data, about, other) for other in others])
    if film is not None:
        unmatched = [False] * len(others)
        reasons.append(
            FilmReasons(data, method.reason).of(film, others, [1] * len(others), unmatched)
        )
    elif members:
        reasons.append(_why_people(data, likeness, members, listed))
    report.results = rows = [
        {
            "rank": rank,
            **film_rows[other],
            "score": round(float(scores[other]), 4),
            "why": "; ".join(filter(None, parts)) or "fits the ratings as a whole, not one film",
        }
        for rank, (other, *parts) in enumerate(zip(others, *reasons, strict=True), 1)
    ]
    report.scores |= list_scores(rows)
    if len(rows) < settings.k:
        besides = "those already seen or unwanted" if members else "those unwanted"
        report.notes.append(why_short(len(rows), barred, besides))
    if about is not None and not any(data.content.descriptions):
        report.notes.append(
            f"{data.name} has no descriptions, so --about goes by titles, genres and any tags. "
            "Add some with --content."
        )
    return report


def _described(data: Dataset, wishes: Wishes) -> tuple[Row, str]:
    """The report's `query` and title."""
    query, title = dict(wishes.query), "Films"
    if wishes.film is not None:
        name = data.catalogue.full_title(wishes.film)
        query = {"id": data.catalogue.ids[wishes.film], "title": name, **query}
        title += f" like {name}"
    if wishes.about is not None:
        query["about"] = wishes.about
        title += f' about "{wishes.about}"'
    if wishes.members:
        names = [member.name for member in wishes.members]
        title += f" for {' and '.join(names) if len(names) == 2 else first_few(names)}"
    return query, title


def _why_about(data: Dataset, about: str, film: int) -> str:
    """The film's own text that bears on the words: its description, or else tags and genres."""
    from recs_cli.movies.models.hybrid.terms import is_telling

    content, wanted = data.content, set(words(about))
    if description := content.descriptions[film]:
        return shorten(description.rstrip("."), 140, placeholder=" ...")
    tags = list(filter(is_telling, content.tags.of_film(film)))
    tags.sort(key=lambda tag: wanted.isdisjoint(words(tag)))
    genres = ", ".join(data.catalogue.named_genres(data.catalogue.genres[film]))
    tagged = f"tagged {', '.join(tags[:3])}" if tags else ""
    return "; ".join(filter(None, [tagged, genres])) or "by its title"


def _why_people(
    data: Dataset, likeness: hybrid.Likeness, members: list[Member], listed: np.ndarray
) -> list[str]:
    names, reasons = SpokenTitles(data), []
    for films in zip(
        *(group.nearest_likes(data, likeness, m, listed) for m in members), strict=True
    ):
        whose: dict[int, list[str]] = {}
        for film, member in zip(films, members, strict=True):
            whose.setdefault(film, []).append(member.name if len(members) > 1 else "you")
        whose.pop(-1, None)
        reasons.append(
            "; ".join(f"{' and '.join(who)} liked {names[f]}" for f, who in whose.items())
        )
    return reasons
