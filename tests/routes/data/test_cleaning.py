import numpy as np
import pytest

from recs_cli import routes
from recs_cli.routes.data.cleaning import DUPLICATE_KM, originals


def names(report):
    return [row["name"] for row in report.results]


def test_duplicates_are_one_place_and_strays_are_left_out(town):
    pois = town.places + "11,Art Museum,Gallery,48.205,16.37,60,\n12,Misplaced,Park,35.6,139.7,5,\n"
    visits = town.visits + "".join(f"u{n},{11 + n % 2},2024-07-01 10:00,\n" for n in range(20))
    settings = town({"plan.days": 3}, pois=pois, visits=visits)
    found = names(routes.recommend(settings, must=["11"]))
    assert found.count("Art Museum") == 1 and "Misplaced" not in found
    assert routes.places(settings).results[0]["visitors"] == 13


def test_stays_are_learned_from_plausible_visits_only(town):
    pois = "id,name,lat,lon\n1,Long,48.2,16.37\n2,Brief,48.21,16.37\n3,Unknown,48.22,16.37"
    rows = [
        f"u{n},1,2024-05-13 10:00,2024-05-13 12:00\nv{n},2,2024-05-13 10:00,2024-05-13 10:01"
        for n in range(100)
    ]
    rows += [
        f"w{n},1,1903-01-01 10:00,1903-01-01 17:00\nx{n},3,2024-05-13 10:00,4500-01-01 10:00"
        for n in range(100)
    ]
    report = routes.places(
        town(pois=pois, visits="\n".join(["user,place,arrival,departure", *rows]))
    )
    assert {row["name"]: row["stay_min"] for row in report.results} == {
        "Long": 120,
        "Brief": 30,
        "Unknown": 45,
    }


@pytest.mark.parametrize(
    ("returning", "hour", "stay"), [(5, 15, 45), (5, 11, 45), (60, 15, 45), (60, 11, 115)]
)
def test_a_return_to_a_place_is_no_stay(town, returning, hour, stay):
    rows = [f"u{n},2024-05-13 09:00,48.2,16.37" for n in range(100)]
    rows += [f"u{n},2024-05-13 {hour}:00,48.2,16.37" for n in range(returning)]
    checkins = "\n".join(["user,time,lat,lon", *rows])
    report = routes.places(town(pois="name,lat,lon\nSquare,48.2,16.37", checkins=checkins))
    assert report.results[0]["stay_min"] == stay


def test_duplicates_are_those_of_comparing_every_pair(town, city_of):
    spots = np.random.default_rng(0).normal((48.2, 16.37), 0.005, (150, 2))
    rows = (f"{n},Shop {n % 2},{lat},{lon}" for n, (lat, lon) in enumerate(spots))
    city = city_of(town(pois="\n".join(["id,name,lat,lon", *rows])))
    km, expected = city.sites.km(np.arange(150), np.arange(150)), []
    for place in range(150):
        near = [p for p in set(expected) if p % 2 == place % 2 and km[place, p] <= DUPLICATE_KM]
        expected.append(min(near, key=km[place].__getitem__, default=place))
    assert originals(city).tolist() == expected
    assert 20 < len(set(expected)) < 130
