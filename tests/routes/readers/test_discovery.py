import shutil

import numpy as np
import pytest

from recs_cli.core.errors import UsageError
from recs_cli.routes import Settings


def trips(city):
    return [city.places.ids[city.visits.place[rows]].tolist() for rows in city.trips()]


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
