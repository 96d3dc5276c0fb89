import pytest

from recs_cli import routes
from recs_cli.core.errors import DataError


def trips(city):
    return [city.places.ids[city.visits.place[rows]].tolist() for rows in city.trips()]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"pois": "name,lat,lon\nA,135.5,34.6"}, "line 2, column 'lat'.*swapped"),
        ({"pois": "name,lat\nA,48"}, "columns.lon=HEADER"),
        ({"pois": "name,lat,lon\nA,north,16"}, "line 2.*not a number"),
        ({"pois": "name,lat,lon\nA,,"}, "no place with"),
        ({"pois": "name,lat,lon"}, "no rows"),
        ({"pois": "id,lat,lon\n1,48,16\n1,49,16"}, "line 3.*also another place's"),
        ({"pois": "name,lat,lon,stay\nA,48,16,a while"}, "is not a stay"),
        ({"pois": "name,lat,lon,stay\nA,48,16,-5"}, "negative"),
        ({"visits": "user,place,time\nann,99,2024-01-31"}, r"\(99\) is the id or name of a place"),
        ({"visits": "user,place,time\nann,1,01/02/2024"}, "date_order"),
        ({"checkins": "user,lat,lon\nann,48.2,16.37"}, "columns.time=HEADER"),
        ({"users": "user,age\nann,30\nann,31"}, "'ann' has another value"),
        ({"users": "user\nann"}, "only a user column"),
    ],
)
def test_a_bad_file_names_its_fault(town, city_of, files, message):
    with pytest.raises(DataError, match=message):
        city_of(town(**files))


def test_visits_are_ordered_by_time_and_never_by_row(town, city_of):
    head, *rows = town.visits.splitlines()
    expected = [["2"], ["10"], ["1", "2", "3"], ["5", "4", "2", "1"]]
    assert trips(city_of(town(visits=True))) == expected
    assert trips(city_of(town(visits="\n".join([head, *rows[::-1]])))) == expected


def test_visits_by_name_with_date_and_time_apart(town, city_of):
    text = """Traveller,Place,Date,Time,Minutes
        ann,art museum,13.05.2024,2:30 PM,50
        ann,Gate,13.05.2024,09:00,5
        ann,Moon,13.05.2024,10:00,5"""
    city = city_of(town(visits=text))
    assert trips(city) == [["1", "2"]]
    assert (city.visits.arrival % 86400 / 3600).tolist() == [9, 14.5]
    assert (city.visits.departure - city.visits.arrival).tolist() == [300, 3000]
    assert "1 row at unknown places (Moon)" in city.notes[0]


def test_a_trip_number_belongs_to_its_user_and_ties_go_by_id(town, city_of):
    text = """user,trip,place,time
        a,1,10,1700000000
        a,1,2,1700000000
        b,1,3,1700000000
        a,2,1,1700000060"""
    assert trips(city_of(town(visits=text))) == [["2", "10"], ["1"], ["3"]]


def test_an_id_that_numbers_the_rows_is_not_taken_for_the_place(town, city_of):
    text = "id,user,name,time\n1,a,Market Hall,1700000000\n2,a,Rose Garden,1700000900"
    assert trips(city_of(town(visits=text))) == [["5", "3"]]


def test_visits_without_times_rank_places_but_test_no_trips(town):
    settings = town(visits="user,place\na,1\na,2\na,3\nb,2")
    assert routes.places(settings).results[0]["name"] == "Art Museum"
    with pytest.raises(DataError, match="no times"):
        routes.evaluate(settings)


def test_ages_fall_into_quarters_and_a_user_without_visits_is_known(town):
    users = "User ID,Age,Home\nann,20,NO\n" + "".join(f"u{n},{20 + n},\n" for n in range(1, 41))
    settings = town(visits=True, users=users)
    assert routes.profile(settings, "ann").query["traits"] == ["age: 20 to 30", "home: no"]
    assert routes.profile(settings, "u40").query["traits"] == ["age: 50 to 60"]


def test_a_changed_file_is_read_again(town, city_of):
    assert city_of(town()).places.names[0] == "Gate"
    assert city_of(town(pois=town.places.replace("Gate", "Arch"))).places.names[0] == "Arch"
