"""How the columns of a person's history, or of a list of films, are recognised."""

import re

from recs_cli.core.text import fold
from recs_cli.movies.readers.catalogue import TITLES, YEARS
from recs_cli.movies.readers.cells import IMDB_IDS
from recs_cli.movies.readers.schema import CLOCK, RATINGS, TIMES, USERS
from recs_cli.storage.tables import values
from recs_cli.storage.tables.schema import Clue, Schema
from recs_cli.storage.tables.values import Cells

MAX_ROWS = 100_000

IMDB_ID = re.compile(r"\btt(\d{1,9})\b")
# IMDb writes a title's type in the account's language. These patterns are for folded text.
NOT_A_FILM = re.compile(
    r"serie|serial|episod|folge|season|staffel|saison|temporada|stagione|podcast|trailer|teaser"
    r"|game|spiel\b|\bjeu|juego|gioco|jogo|music ?vid|musikvid|musical|\bclip|videoclip"
    r"|^(tv|television|(tv ?)?shows?|books?|albums?|music)$|сериал|игра"
)
A_FILM = re.compile(
    r"movie|film|pelicula|short|corto|curta|metrage|video|speci|spezial|feature|documenta"
    r"|^anim|фильм"
)
# A cell of a column such as Status or Watched.
NOT_SEEN = re.compile(
    r"^(no?|false|0|not .*|un(watched|seen))$|\b(plan\w*|want\w*|wish\w*|to (watch|see|do)"
    r"|watch ?list|queued?|backlog|later)\b"
)
SEEN = re.compile(r"^(y|yes|x|true|1|(re)?watch(ed|ing)|seen|viewed|completed?|finished|done)$")
# Opinions in words, as a share of the top rating.
VERDICTS = {
    **dict.fromkeys(("love", "loved", "loved it", "double thumbs up"), 1.0),
    **dict.fromkeys(("like", "liked", "liked it", "up", "thumbs up", "yes", "y", "true"), 0.9),
    **dict.fromkeys(("ok", "okay", "meh"), 0.6),
    **dict.fromkeys(("dislike", "disliked", "down", "thumbs down", "no", "n", "false"), 0.3),
    **dict.fromkeys(("hate", "hated", "hated it"), 0.1),
}

_MINE = ("your", "my", "own", "personal", "user")
_OWN_RATINGS = [f"{who} {word}" for who in _MINE for word in ("rating", "score", "stars", "vote")]
_RATING = (
    r"rat(ing|ed?)|score|star|grade|mark|point|vote|verdict|opinion|out of|\w*wertung|sterne|note"
    r"|nota|puntuacion|calificacion|valoracion|voto|ocena|betyg|cijfer"
)
_OF_OTHERS = (
    r"avg|average|mean|total|count|num|number|imdb|tmdb|critics?|meta\w*|rotten|tomato\w*|rt"
    r"|audience|community|age|mpaa|content|parental|id|type|date|votes"
)
_NO_OPINION = (
    r"no|nr|season|episode|part|day|week|month|hour|rank|position|order|index|priority|disc|times"
    r"|(re)?watch(es)?|play|view|viewing|run ?time|length|duration|price|cost|year"
)
_SPANS = "duration|(time|minutes|mins|seconds|secs) (watched|viewed|played)|(watch|play) ?time"
_NOT_WHEN_SEEN = r"^(?!.*(release|publi|premiere|modified))"
_WHEN = "date|when|datum|fecha|(watched|seen|viewed|rated) (on|at|in)|year (watched|seen)"
YES_OR_NO = r"\b(liked?|enjoy\w*|thumbs?)\b"  # a header
_CERTIFICATE = re.compile(r"g|pg|pg 13|r|nc 17|nr|not rated|unrated|tv \w+|u|12a")


def _are_opinions(cells: Cells) -> bool:
    return values.most(fold(cell) in VERDICTS or cell[0] in "👍👎" for cell in cells)


def may_be_ratings(cells: Cells) -> bool:
    """Numbers, stars, marks such as `85%` and `B+`, or words such as `loved it`."""
    marks = values.most(re.match(r"\d|[A-F][+-]?$", cell) for cell in cells)
    marks = marks and not values.are_dates(cells)
    return marks or values.are_stars(cells) or _are_opinions(cells)


def _are_out_of_ten(cells: Cells) -> bool:
    varied = len(set(cells)) > 1 and not values.count_rows(cells)
    return values.are_stars(cells) or (varied and values.between(1, 10)(cells))


def _name_kinds(cells: Cells) -> bool:
    return any(NOT_A_FILM.search(c) and "musical" not in c for c in map(fold, cells))


def _are_kinds(cells: Cells) -> bool:
    known = (NOT_A_FILM.search(cell) or A_FILM.search(cell) for cell in map(fold, cells))
    return values.most(known) and _name_kinds(cells) and len(set(cells)) < 12


def _are_states(cells: Cells) -> bool:
    return any(SEEN.search(cell) or NOT_SEEN.search(cell) for cell in map(fold, cells))


_ROLES = {
    "title": (*TITLES, "title name", "film", "movie", "titel", "titre", "titulo", "titolo"),
    "original": ("original title", "originaltitel"),
    "year": (*YEARS, "jahr", "annee", "ano", "anno"),
    "imdb": IMDB_IDS,
    "tmdb": ("tmdb id", "tmdb", "themoviedb id"),
    "rating": (*_OWN_RATINGS, "rating10", "star value", *RATINGS),
    "thumbs": ("thumbs value",),  # Netflix's
    "time": ("watched date", "date watched", "date rated", "start time", "event utc ts", *TIMES),
    "kind": ("title type",),
    "extra": ("supplemental video type",),  # Netflix's trailers and previews
    "status": (),
    "duration": (),
    "profile": ("profile name", "profile", *USERS),
}
SCHEMA = Schema(
    "histories",
    _ROLES,
    shared=("title", "year", "imdb", "rating", "time"),
    limit=MAX_ROWS,
    prefixes=("movie", "film"),
    clues=(
        Clue(
            "title",
            r"^(?!.*\b(type|id)\b).*\b(title|films?|movies?)\b",
            values.are_words,
            leftmost=True,
        ),
        Clue("imdb", "", lambda cells: values.most(map(IMDB_ID.search, cells)), leftmost=True),
        Clue("year", r"^(?!.*(watch|seen|view|rated)).*\b(year|yr)\b", leftmost=True),
        Clue("kind", r"\b(type|typ|tipo|kind|format|media|medium|category)\b", _name_kinds),
        Clue("kind", r"^(?!.*(genre|tag|note|review|comment|descr))", _are_kinds, leftmost=True),
        Clue(
            "status",
            r"^(watch(ed)? )?(status|state)$|^(watched|seen|viewed|list|shelf)$",
            _are_states,
        ),
        Clue("duration", rf"^(?!.*\b(film|movie|video)\b).*\b({_SPANS})\b", leftmost=True),
        Clue(
            "profile", r"^(who|(watched|rated|seen) by|profil\w*|perfil|(viewer|account)( name)?)$"
        ),
        Clue("rating", rf"^(?!.*\b({_OF_OTHERS})\b).*\b({_RATING})s?\d*\b", may_be_ratings),
        Clue("rating", YES_OR_NO, may_be_ratings),
        Clue("rating", rf"^(?!.*\b({_OF_OTHERS}|{_NO_OPINION})s?\b)\w", _are_out_of_ten),
        Clue(
            "time", rf"{_NOT_WHEN_SEEN}.*(watch|seen|view|rated)", values.are_times, leftmost=True
        ),
        Clue("time", _NOT_WHEN_SEEN, values.are_dates, leftmost=True),
        # By its header alone, so that dates in any spelling are read, or named as unread.
        Clue("time", rf"{_NOT_WHEN_SEEN}.*\b({_WHEN})\b", leftmost=True),
    ),
    checks={
        "rating": lambda cells: not values.most(_CERTIFICATE.fullmatch(fold(c)) for c in cells),
        "time": lambda cells: not values.most(map(CLOCK.fullmatch, cells)),
    },
)
