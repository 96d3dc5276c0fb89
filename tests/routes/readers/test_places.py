import pytest

from recs_cli.routes.readers.places import unescaped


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
    assert unescaped(escaped) == name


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
        town(pois="name,lat,lon,opens,closes\nA,48,16,10:00,5pm\nB,48,17,,\nC,48,18,early,late")
    )
    assert city.places.hours.tolist() == ["10:00-5pm", "", "early-late"]
    assert "'early-late' (line 4)" in city.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "7\tOld Mill\t48.50\t16.25\n8\tWeir\t48.25\t16.50",
        "7,Old Mill,48.5,16.25\n8,Weir,48.25,16.5",
        "48.50,16.25,Old Mill,7\n48.25,16.50,Weir,8",
        "7;Old Mill;48,50;16,25\n8;Weir;48,25;16,50",
        "7,Old Mill,48.50,16.25,attraction\n8,Weir,48.25,16.50,park",
        "7,Old Mill,48.50,16.25,park\n8,Weir,48.25,16.50,attraction",
        "ID,loc_ID,locName,locLat,locLng\n1,7,Old Mill,48.5,16.25\n2,8,Weir,48.25,16.5\n"
        "3,7,Old Mill,48.5,16.25",
        'Site No,Landmark,Where\n7,Old Mill,"48.5, 16.25"\n8,Weir,"48.25, 16.5"',
    ],
)
def test_columns_are_found_by_their_words_and_values(town, city_of, text):
    places = city_of(town(pois=text)).places
    found = zip(places.ids, places.names, places.lat, places.lon, strict=True)
    assert list(found) == [("7", "Old Mill", 48.5, 16.25), ("8", "Weir", 48.25, 16.5)]


@pytest.mark.parametrize("header", ["loc_ID", "venueId", "gym_id", "Venue"])
def test_a_record_of_visits_lists_its_places(town, city_of, header):
    rows = [
        f"{n + 1},u{n},{['Mill', 'Weir'][n % 2]},c1,Park,48.{n % 2 + 1}000{n},16.25"
        for n in range(6)
    ]
    text = "\n".join([f"ID,user,{header},venueCategoryId,venueCategory,lat,lon", *rows])
    city = city_of(town(pois=text, visits=text))
    assert city.places.ids.tolist() == ["Mill", "Weir"] and city.visitors.tolist() == [3, 3]
    assert city.places.categories.tolist() == ["Park", "Park"]


def test_a_name_of_two_places_is_credited_to_neither(town, city_of):
    pois = "id,name,lat,lon\n1,Cafe,48.3,16\n2,Cafe,48.2,16\n3,Mill,48.1,16"
    city = city_of(town(pois=pois, visits="user,place\nann,Cafe\nann,Mill\nbob,2.0E+00"))
    assert city.visitors.tolist() == [0, 1, 1] and "several places" in " ".join(city.notes)


def test_users_numbers_have_one_spelling_and_their_total_is_no_user(town, city_of):
    city = city_of(town(users="user,age\nann,31\nbob,31.0\nTotal,62"))
    assert (list(city.users), list(city.trait_names)) == (["ann", "bob"], ["age: 31"])


@pytest.mark.parametrize(
    ("header", "place"), [("location", "2"), ("Where", "Art Museum"), ("spot_no", "2")]
)
def test_a_row_number_is_no_place_in_any_column(town, city_of, header, place):
    rows = "".join(f"u{n},{n},{place}\n" for n in range(1, 5))
    assert city_of(town(visits=f"user,ID,{header}\n{rows}")).visitors.tolist()[:3] == [0, 4, 0]
