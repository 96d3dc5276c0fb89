"""The columns of the files that `recs routes` reads, by their usual headers, best first."""

from msgspec.structs import replace

from recs_cli.core.geo.positions import parse_position
from recs_cli.routes.parsing.hour_words import named_days
from recs_cli.routes.readers.times import parse_zone
from recs_cli.storage.tables import values
from recs_cli.storage.tables.lists import LIST_ROLES
from recs_cli.storage.tables.schema import Clue, Schema
from recs_cli.storage.tables.values import Cells

MAX_PLACES = 200_000
MAX_VISITS = 25_000_000


def _spelled(headers: str, units: str = "") -> list[str]:
    """Each header by itself and with each unit, as in `Duration (min)`."""
    return [f"{header}_{unit}" for header in headers.split() for unit in (*units.split(), "")]


_TIME_UNITS = "min mins minutes in_minutes h hrs hours in_hours"
_DEGREES = "deg degrees dd n e wgs84"
_USER = {
    "user": _spelled(
        "user_id user uid username user_name traveller_id traveller traveler visitor_id "
        "visitor tourist person"
    )
}
_POSITION = {
    "lat": [*_spelled("lat latitude poi_lat breitengrad breite latitud", _DEGREES), "y"],
    "lon": [
        *_spelled("lon longitude long lng poi_lon poi_long längengrad länge longitud", _DEGREES),
        "x",
    ],
    "position": _spelled(
        "position coordinates coords lat_lon lat_long lat_lng gps wkt koordinaten coordonnées "
        "coordenadas"
    ),
}
_WHEN = {
    "time": _spelled(
        "arrival arrival_time arrived start_time date_taken timestamp datetime check_in_time "
        "check_in visit_time visited_at taken_at utc_time utc_timestamp local_time time start "
        "created_at when"
    ),
    "date": _spelled("date visit_date check_in_date day"),
    "time_zone": _spelled(
        "timezone tz timezone_offset tz_offset utc_offset gmt_offset offset_time_original "
        "offset_time zeitzone fuseau_horaire zona_horaria",
        f"{_TIME_UNITS} s sec seconds name id",
    ),
}
_STAY = {
    "stay": _spelled(
        "stay duration visit_duration usual_stay time_needed time_required "
        "time_spent length_of_stay dauer besuchsdauer durée duración",
        _TIME_UNITS,
    )
    + [f"{word}_{unit}" for word in ("visit", "visit_time", "time") for unit in _TIME_UNITS.split()]
    + ["minutes"]
}
_PLACE_ID = _spelled("poi_id place_id venue_id location_id attraction_id")
_NAME = _spelled(
    "name poi_name place_name venue_name attraction_name site_name location_name title place poi "
    "venue attraction sight sehenswürdigkeit nom nombre lieu lugar"
)
_CITY = {
    "city": _spelled(
        "city city_name town town_name municipality locality stadt ville ciudad cidade città "
        "city_id city_code"
    )
}
_SHARED = [*_USER, *_POSITION, *_WHEN, *_STAY, *_CITY, "id", "name", "place", "rank"]
_PREFIXES = ("venue", "poi", "place", "location", "loc", "attraction", "spot", "site", "business")
A_PLACE = rf"\b({'|'.join(_PREFIXES)}|sight|landmark)"
_PLACE_CODE = rf"{A_PLACE} ?(id|no|nr|number|code|key|ref)$"
_NOT_A_PLACE = "user|visit|check|photo|trip|seq|traj|cat|type|city|country|row|record|event|session"
_OTHER_ID = rf"^(?!.*({_NOT_A_PLACE})).+ id$"
_NOT_OF_MERIT = "age|price|cost|difficulty|hygiene|safety|access|energy|crowd"
_OSM_TYPES = {"node", "way", "relation", "multipolygon", "site", "building", "feature", "point"}


def _are_positions(cells: Cells) -> bool:
    return values.most("." in cell and parse_position(cell) for cell in cells)


def _are_names(cells: Cells) -> bool:
    return values.are_words(cells) and not values.are_codes(cells) and not _are_positions(cells)


def _are_amounts(cells: Cells) -> bool:
    """Whether they may be ratings or counts, and not the texts of reviews."""
    return not cells or any(cell.lstrip("(")[:1] in "0123456789★☆⭐" for cell in cells)


def _may_be_days(cells: Cells) -> bool:
    """Whether they may be days of the week, and not counts of days, ticks or times."""
    return not cells or any(named_days(part) for cell in cells for part in cell[:60].split(","))


def _are_scores(cells: Cells) -> bool:
    return bool(cells) and all(0 <= values.number(cell) <= 100 for cell in cells)


def _are_zones(cells: Cells) -> bool:
    readable = values.most(parse_zone(cell) is not None for cell in cells)
    return readable and not values.count_rows(cells)


def _are_named_zones(cells: Cells) -> bool:
    """A numbered `zone` may as well be one of fares."""
    return _are_zones(cells) and not values.are_numbers(cells)


def _are_decimals(cells: Cells) -> bool:
    return values.between(-180, 180)(cells) and not all(
        cell.lstrip("-").isdigit() for cell in cells
    )


_POSITION_CLUES = (
    Clue("lat", r"\blat(itude)?\b", values.are_degrees, unless=["position"]),
    Clue("lon", r"\b(lon|lng|long|longitude)\b", values.are_degrees, unless=["position"]),
    Clue("position", values=_are_positions, unless=["lat", "lon"]),
)
_CITY_CLUE = Clue(
    "city",
    r"^(?!.*(home|user|origin|addr|birth|resid|cent))(.* )?(city|town)( name| label)?$",
    _are_names,
)
_TIME_CLUES = (
    Clue("time", values=values.are_dates, unless=["date"]),
    Clue(
        "time_zone",
        r"^(?!.*(home|user|account|profile)).*\b(time ?zone|tz|(utc|gmt) offset|offset from)\b",
        _are_zones,
        leftmost=True,
    ),
    Clue("time_zone", r"^(time |zone )?offset\b", _are_zones, leftmost=True),
    Clue("time_zone", r"^zone( id| name)?$", _are_named_zones),
)

PLACES = Schema(
    "places",
    {
        "id": [*_PLACE_ID, "id"],
        "name": _NAME,
        **_POSITION,
        **_CITY,
        "category": _spelled(
            "category theme poi_cat poi_theme poi_category category_name categories type kind "
            "kategorie typ catégorie categoría tipo"
        ),
        "description": _spelled(
            "description summary about text notes note tags beschreibung descripción"
        ),
        **_STAY,
        "hours": _spelled(
            "opening_hours opening_times open_hours hours öffnungszeiten horaires horario"
        ),
        "opens": _spelled("opens open opens_at opening_time open_time opening"),
        "closes": _spelled("closes close closes_at closing_time close_time closing"),
        "open_days": _spelled("open_days days_open opening_days open_on days öffnungstage"),
        "closed_days": _spelled(
            "closed_days closed_on days_closed closed_day closing_days closing_day weekly_off "
            "day_off closures closed ruhetag"
        ),
        "rank": _spelled("rank ranking"),
        "priority": _spelled(
            "priority prio importance must_see must must_do priorität priorité prioridad prioridade"
        ),
        "reviews": _spelled(
            "reviews review_count reviews_count num_reviews user_ratings_total rating_count "
            "ratings_count votes bewertungen avis reseñas"
        ),
        "rating": _spelled(
            "rating stars avg_rating average_rating review_score total_score bewertung valoración"
        ),
        "link": _spelled("google_maps_url maps_url map_link url link"),
        **_USER,  # a record of visits can serve as the list of its places
    },
    positional=[
        Clue("lat", values=_are_decimals),
        Clue("lon", values=_are_decimals),
        Clue("position", values=_are_positions, unless=["lat"]),
        Clue("name", values=_are_names),
        Clue("id", values=lambda cells: values.are_codes(cells) and len(set(cells)) == len(cells)),
        Clue("category", values=_are_names),
    ],
    shared=_SHARED,
    limit=MAX_PLACES,
    prefixes=_PREFIXES,
    clues=[
        *_POSITION_CLUES,
        _CITY_CLUE,
        Clue("id", _PLACE_CODE),
        Clue("category", r"\b(category|categories|cat)\b", _are_names, leftmost=True),
        Clue("name", rf"\bname$|{A_PLACE}s?$", _are_names, leftmost=True),
        Clue(
            "category", rf"^(type|kind) of {A_PLACE}|^(main|primary) type$|^types$", leftmost=True
        ),
        Clue("name", r"^destination$", _are_names),
        Clue("id", _OTHER_ID, unless=["name"]),
        Clue("city", r"^destination$", _are_names),
        Clue("rank", r"\b(priority|importance) 1 (is )?(high|top|most|must|best|first)"),
        Clue("priority", r"\b(priority|importance)\b", unless=["rank"]),
        Clue(
            "reviews",
            r"\b(reviews|votes)\b|\b(review|ratings?) (count|total)|\b(num|n|of|total) ratings",
            lambda cells: bool(cells) and _are_amounts(cells),
            leftmost=True,
        ),
        Clue("rating", rf"^(?!.*\b({_NOT_OF_MERIT})).*\brating\b", _are_amounts, leftmost=True),
        Clue("rating", r"^score$", _are_scores),
    ],
    checks={
        "category": lambda cells: not values.most(cell.lower() in _OSM_TYPES for cell in cells),
        "open_days": _may_be_days,
        "closed_days": _may_be_days,
        "rating": _are_amounts,
        "reviews": _are_amounts,
    },
)
HEADERLESS_PLACES = replace(PLACES, roles=dict.fromkeys(PLACES.roles, ()))
# One name on each line, whatever commas and spaces it has.
NAMES = replace(PLACES, positional=["name"], separator="\t")
VISITS = Schema(
    "visits",
    {
        **_USER,
        "place": [*_PLACE_ID, "place", "poi", "venue"],
        "id": ["id"],
        "name": _NAME,
        **_CITY,
        **_WHEN,
        "departure": _spelled("departure departure_time departed end_time check_out left end"),
        **_STAY,
        "trip": _spelled("trip trip_id seq_id traj_id trajectory_id sequence_id"),
        "check_ins": _spelled("check_ins #photo photos"),
    },
    required=["user"],
    positional=["user", "place", "time"],
    shared=_SHARED,
    limit=MAX_VISITS,
    clues=[
        _CITY_CLUE,
        Clue("place", _PLACE_CODE),
        Clue("name", rf"{A_PLACE}( name)?$", _are_names, leftmost=True),
        Clue("place", rf"{A_PLACE}$", values.are_codes, unless=["name"]),
        Clue("place", _OTHER_ID, unless=["id", "name"]),
        *_TIME_CLUES,
    ],
    recurring=["id"],
)
CHECK_INS = Schema(
    "check-ins",
    {
        **_USER,
        **_WHEN,
        **_POSITION,
        "place": [*_PLACE_ID, "place", "poi", "venue"],
        "name": _spelled("poi_name place_name venue_name attraction_name location_name name"),
    },
    required=["user"],
    positional=["user", "time", "lat", "lon", "place"],  # as in the Gowalla and Brightkite sets
    shared=_SHARED,
    limit=5_000_000_000,
    clues=[
        *_POSITION_CLUES,
        Clue("place", _PLACE_CODE),
        Clue("name", rf"{A_PLACE}( name)?$", leftmost=True),
        Clue("place", _OTHER_ID, unless=["name"], leftmost=True),
        *_TIME_CLUES,
    ],
)
USERS = Schema("users", {"user": [*_USER["user"], "id"]}, required=["user"], shared=_SHARED)
LISTS = Schema(
    "recommendations",
    {
        "query": ["query", "trip", *_USER["user"]],
        "id": ["id", *_PLACE_ID, "place", "item"],
        **LIST_ROLES,
        "city": ["city"],
    },
    required=["query", "id"],
    shared=_SHARED,
)
