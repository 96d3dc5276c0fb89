import shutil

import numpy as np
import pytest

from recs_cli import routes
from recs_cli.core.errors import DataError, UsageError
from recs_cli.routes import Settings
from recs_cli.routes.readers.places import readable


def trips(city):
    return [city.places.ids[city.visits.place[rows]].tolist() for rows in city.trips()]


@pytest.mark.parametrize(
    ("escaped", "name"),
    [
        ("S%C3%A1ndor_Palace", "Sándor Palace"),
        ("Ky%C5%8Dbashi#Osaka", "Kyōbashi (Osaka)"),
        ("100% Cocoa_Bar", "100% Cocoa_Bar"),
        ("50%ACME", "50%ACME"),
    ],
)
def test_escaped_names_are_decoded(escaped, name):
    assert readable(escaped) == name


@pytest.mark.parametrize(
    "text",
    [
        "Name,Longitude,Latitude,Stay (min)\nB,16.5,48.25,90\nA,16.25,48.5,30",
        "Trip ideas;;;\nplace;LAT;Lng;Duration\n\nA;48,5;16,25;30 min\nB;48,25;16,5;1h30",
        'title,coordinates,stay (hours)\nA,"48.5, 16.25",0.5\nB,"(48.25, 16.5)",1.5',
        "name,lat,lon,stay\nA,48.5,16.25,0:30\nB,48.25,16.5,1.5 hours\nB,48.25,16.5,1.5 "
        "hours\nC,,,\nD,0,0,",
        "name,lat,lon,stay\nA,48.5,16.25,0.5\nB,48.25,16.5,1.5",
        "name,lat,lon,Hours\nA,48.5,16.25,0.5\nB,48.25,16.5,1.5",
        "name,lat,lon,time needed\nA,48.5,16.25,20 to 40 mins\nB,48.25,16.5,1-2 hours",
        "name,lat,lon,stay\nA,48.5,16.25,about 30 min.\nB,48.25,16.5,60 min - 2 hours",
        "name,lat,lon,Time needed (hrs)\nA,48.5,16.25,0.5\nB,48.25,16.5,1-2",
        "Attraction Name,Latitude (°N),Longitude (deg),Visit Duration (hours)\n"
        "A,48.5,16.25,0.5\nB,48.25,16.5,1.5",
        "Name;Breite;Länge;Dauer\nA;48,5;16,25;30 Minuten\nB;48,25;16,5;1,5 Std.",
        "WKT,name,stay\nPOINT (16.25 48.5),A,30\nPOINT (16.5 48.25),B,90",
        "name,lat,lon,stay\n,,,min\nA,48.5,16.25,30\nB,48.25,16.5,90",
        "name,lat,lon,stay\nA,48.5,16.25,30\nB,48.25,16.5,90\nTotal,96.75,32.75,120",
        "name,lat,lon,stay\nA,48.5,16.25,30\nB,48.25,16.5,90\nAverage:,48.375,16.375,60",
        "lat,lon,name,stay\n48.5,16.25,A,30\n48.25,16.5,B,90\nTotal,,,120",
    ],
)
def test_places_as_people_save_them(town, city_of, text):
    places = city_of(town(pois=text)).places
    found = zip(places.ids, places.lat, places.lon, places.stay, strict=True)
    assert list(found) == [("A", 48.5, 16.25, 30), ("B", 48.25, 16.5, 90)]


def test_a_place_may_be_called_total(town, city_of):
    city = city_of(town(pois="name,lat,lon\nA,48.5,16\nB,48.2,16\nTotal,48.3,16"))
    assert city.places.names.tolist() == ["A", "B", "Total"]


def test_a_column_that_may_be_the_stay_is_not_left_out_silently(town, city_of):
    city = city_of(town(pois="name,type,lat,lon,How long\nA,Park,48.5,16,120"))
    assert "not used: How long" in city.notes[0] and "columns.stay=" in city.notes[0]


def test_two_branches_without_ids_stay_two_places(town, city_of):
    places = city_of(town(pois="name,lat,lon\nCafe,48.3,16\nCafe,48.2,16")).places
    assert list(zip(places.ids, places.lat, strict=True)) == [("Cafe", 48.2), ("Cafe #2", 48.3)]


def test_opening_hours_in_two_columns_and_unreadable_ones(town, city_of):
    city = city_of(
        town(pois="name,lat,lon,opens,closes\nA,48,16,10:00,5pm\nB,48,17,,\nC,48,18,dawn,dusk")
    )
    assert city.places.hours.tolist() == ["10:00-5pm", "", ""]
    assert "'dawn-dusk' (line 4)" in city.notes[0]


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


@pytest.fixture
def layouts(write, tmp_path):
    write(
        "lim/poiList/POI-Buda.csv",
        "poiID;poiName;lat;long;theme\n1;A_B;47.5; 19.0;X\n2;C;47.6;19.1;Y",
    )
    write(
        "lim/visits/userVisits-Buda-allPOI.csv",
        '"photoID";"userID";"dateTaken";"poiID";"seqID"\n5;"1@N0";1299815900;1;1\n6;"1@N0";1299815700;2;1',
    )
    write("cikm/poi-Glas.csv", "poiID,poiCat,poiLon,poiLat\n1,X,19.0,47.5\n2,Y,19.1,47.6")
    write(
        "cikm/traj-Glas.csv",
        "userID,trajID,poiID,startTime,endTime,#photo\n1@N0,1,1,1299815900,1299815900,1\n1@N0,1,2,1299815700,1299815800,3",
    )
    shutil.make_archive(tmp_path / "lim", "zip", tmp_path / "lim")
    return tmp_path


@pytest.mark.parametrize(
    ("data", "name"), [("lim", "budapest"), ("lim.zip", "Buda"), ("cikm", "GLASGOW")]
)
def test_both_published_layouts(layouts, city_of, data, name):
    city = city_of(Settings.load(data=str(layouts / data), city=[name]))
    assert trips(city) == [["2", "1"]]
    assert np.array_equal(city.places.lat, [47.5, 47.6])


def test_a_city_must_be_one_of_the_folder(layouts, city_of):
    with pytest.raises(UsageError, match="Choose a --city: budapest, glasgow"):
        city_of(Settings.load(data=str(layouts)))
    with pytest.raises(UsageError, match="Did you mean 'vienna'"):
        city_of(Settings.load(city=["viena"]))


def test_a_changed_file_is_read_again(town, city_of):
    assert city_of(town()).places.names[0] == "Gate"
    assert city_of(town(pois=town.places.replace("Gate", "Arch"))).places.names[0] == "Arch"
