"""The columns of the files that `recs routes` reads, by their usual headers, best first."""

from recs_cli.storage.tables.header import Schema
from recs_cli.storage.tables.lists import LIST_ROLES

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
_SHARED = [*_USER, *_POSITION, *_WHEN, *_STAY, "id", "name", "place"]

PLACES = Schema(
    "places",
    {
        "id": [*_PLACE_ID, "id"],
        "name": _NAME,
        **_POSITION,
        "category": _spelled(
            "category theme poi_cat poi_theme poi_category categories type kind kategorie typ "
            "catégorie categoría tipo"
        ),
        "description": _spelled(
            "description summary about text notes tags beschreibung descripción"
        ),
        **_STAY,
        "hours": _spelled(
            "opening_hours opening_times open_hours hours öffnungszeiten horaires horario"
        ),
        "opens": _spelled("opens open opens_at opening_time open_time opening"),
        "closes": _spelled("closes close closes_at closing_time close_time closing"),
    },
    shared=_SHARED,
    limit=MAX_PLACES,
)
VISITS = Schema(
    "visits",
    {
        **_USER,
        "place": [*_PLACE_ID, "place", "poi", "venue"],
        "id": ["id"],
        "name": _NAME,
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
)
CHECK_INS = Schema(
    "check-ins",
    {**_USER, **_WHEN, **_POSITION},
    required=["user"],
    positional=["user", "time", "lat", "lon"],  # as in the Gowalla and Brightkite sets
    shared=_SHARED,
    limit=5_000_000_000,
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
