"""How the columns of a file of ratings, or of a log of events, are recognised."""

import re

from recs_cli.movies.data.dataset import MAX_RATINGS
from recs_cli.movies.readers.catalogue import GENRES, IDS, TITLES, YEARS
from recs_cli.storage.tables import values
from recs_cli.storage.tables.schema import Clue, Schema
from recs_cli.storage.tables.values import Cells

_PEOPLE = ("user", "customer", "viewer", "member", "reviewer", "person")
USERS = (*(f"{word} id" for word in _PEOPLE), *_PEOPLE, "uid", "user name")
RATINGS = ("rating", "ratings", "user rating", "stars", "score", "rate", "grade", "vote", "overall")
TIMES = ("timestamp", "time", "date", "datetime", "rated at", "date rated", "created at", "ts")

_THINGS = "book|anime|song|track|game|video|show|article|recipe|course|content|business|listing"
_CODES = (*(f"{word} id" for word in _THINGS.split("|")), "isbn", "asin", "sku", "stock code")

# Patterns for the words of a header.
_ID = "(id|key|code|number|num|no|nr|uuid|guid|hash)"
_PERSON = (
    f"({'|'.join(_PEOPLE)}|visitor|client|cust|account|subscriber|listener|reader|player|buyer"
    "|shopper|student|household|profile|rater|critic)"
)
_BASKET = "(transaction|trans|order|basket|invoice|receipt|bill|cart|session|playlist|tid)"
_ITEM = f"(item|product|prod|movie|film|{_THINGS}|artist|album|series|app|page|isbn|asin|sku)s?"
_NOT_AN_ITEM = f"({_PERSON}|{_BASKET}|row|event|log|review|rating|category|genre|type|device)"
_NOT_OF_THE_EVENT = "release|birth|sign ?up|regist|join|publi|launch|expir|ship|deliver|zone"
_RATING = "rating|score|star|bewertung|sterne|note|nota|puntuacion|calificacion|voto"
_YES_OR_NO = r"^(is |was |has )?(liked?|click(ed)?|purchased|bought|watched|recommended|label)$"
_SHARE_SEEN = r"\b(progress|completion|(watch\w*|played|viewed) (ratio|pct|percent\w*))\b|^percent"
_OF_OTHERS = r"\b(avg|average|mean|total|count|num|number|imdb|tmdb|critics?|meta|age|mpaa|id)\b"
# A header that says that the column holds an amount, which adds up, and not an opinion.
AMOUNT = (
    r"^(?!(video|movie|film|item|content|track|song|episode) (duration|seconds|minutes))"
    r"(?!.*\b(price|cost|run ?time|length|rating|vote|review|stock|of day|since|until)s?\b).*"
    r"\b(quantity|qty|amount|units|(play|listen|view|click)(s|count)|count|cnt|seconds|secs?"
    r"|minutes|mins|hours|hrs|ms|duration|(watch|play|view|viewing|listen|listening|dwell) ?time"
    r"|time (spent|watched|played)|times (played|watched|viewed)|purchases|streams)\b|^weight$"
)
_NOT_STARS = (
    rf"^(?!.*\b({_ID}|season|episode|part|day|weekday|dow|week|month|quarter|hour|fold|split|rank"
    r"|position|order|group|type|class|category|genre|level|tier|price|age|device|version)s?\b)"
)
_VERB = re.compile("view|click|purchas|buy|cart|play|like|watch|order|rate", re.IGNORECASE)
TRUTH = {"1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0}
CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:\.\d+)?)")  # a duration: 1:23:45 or 23:45


def _are_amounts(cells: Cells) -> bool:
    if values.most(map(CLOCK.fullmatch, cells)):
        return True
    return not cells or (values.are_numbers(cells) and not values.are_times(cells))


def _may_be_ratings(cells: Cells) -> bool:
    return values.are_numbers(cells) or values.are_stars(cells)


def _are_yes_or_no(cells: Cells) -> bool:
    return values.most(cell.lower() in TRUTH for cell in cells)


def _are_events(cells: Cells) -> bool:
    """A few labels that recur, of which one is something that users do."""
    return 2 * len(set(cells)) <= max(len(cells), 8) and any(map(_VERB.search, cells))


def _may_be_times(cells: Cells) -> bool:
    """Times in any spelling, also a spreadsheet's day numbers and dates such as 20240131."""
    tests = (values.are_times, values.between(30_000, 60_000), values.between(19e6, 21e6))
    return any(test(cells) for test in tests)


def _vary(cells: Cells) -> bool:
    return values.are_numbers(cells) and len(set(cells)) > 1


SCHEMA = Schema(
    "ratings",
    {
        "user": USERS,
        "item": (*IDS, *_CODES, *TITLES, "id"),
        "rating": RATINGS,
        "time": TIMES,
        "event": ("event type", "action type", "interaction type", "behavior type"),
        "amount": ("quantity", "plays", "play count"),
        "title": TITLES[:-1],
        "year": YEARS,
        "genres": GENRES,
    },
    required=("user", "item"),
    positional=(
        Clue("time", values=values.are_dates),
        "user",
        "item",
        Clue("time", values=values.are_times),
        Clue("event", values=_are_events),
        Clue("rating", values=values.are_numbers, unless=["event"]),
        Clue("amount", values=values.between(0, 99_999), unless=["rating"]),
        Clue("time", values=_vary),
    ),
    shared=("item", "title", "year", "genres"),
    limit=MAX_RATINGS,
    clues=(
        Clue("user", f"{_PERSON} ?{_ID}$|^{_ID} {_PERSON}$"),
        Clue("user", f"^{_PERSON}s?( ?name| email)?$|^user"),
        Clue("user", f"^{_BASKET} ?{_ID}?$", leftmost=True),
        Clue("item", f"^{_ITEM} ?{_ID}$|^{_ID} {_ITEM}$", leftmost=True),
        Clue("item", rf"^{_ITEM} ?(name|title|description|\d*)$", leftmost=True),
        Clue("item", rf"^(?!.*{_NOT_AN_ITEM}).*\w {_ID}$|^id (?!{_NOT_AN_ITEM})"),
        Clue("item", rf"^(?!.*{_NOT_AN_ITEM})\w+id$", values.are_codes),
        Clue("item", rf"\b{_ITEM}\b(?! (price|count|type|category|rating))| title$"),
        Clue("user", r"\w id$", lambda cells: not values.count_rows(cells)),
        Clue("title", f"^{_ITEM} (title|name)$", leftmost=True),
        Clue("rating", rf"^(?!.*{_OF_OTHERS}).*\b({_RATING})s?\b", _may_be_ratings),
        Clue("event", r"^(user )?(event|action|interaction|behaviou?r|activity)( name)?$"),
        Clue("event", r"\b(type|kind|event|action|behaviou?r|feedback|verb)\b", _are_events),
        Clue("amount", AMOUNT, _are_amounts, unless=["rating"]),
        Clue("time", f"^(?!.*({_NOT_OF_THE_EVENT}))", values.are_dates, leftmost=True),
        Clue(
            "time",
            f"^(?!.*({_NOT_OF_THE_EVENT})).*(time|date|stamp|epoch|\\b(ts|at|on)$)",
            _may_be_times,
            leftmost=True,
        ),
        Clue("rating", _YES_OR_NO, _are_yes_or_no, unless=["amount", "event"]),
        Clue("rating", _SHARE_SEEN, values.between(0, 100), unless=["amount", "event"]),
        Clue("rating", _NOT_STARS, values.are_stars, unless=["amount", "event"]),
    ),
    checks={"time": lambda cells: not values.most(map(CLOCK.fullmatch, cells))},  # beside a date
    recurring=("user", "item"),
    lists=("user", "item"),
)
