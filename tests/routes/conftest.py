import pytest

# Along one street; 0.005 degrees of latitude are 556 m.
PLACES = """id,name,category,lat,lon,stay_min,description
1,Gate,Landmark,48.200,16.37,10,An old stone gate
2,Art Museum,Museum,48.205,16.37,60,Paintings and sculpture
3,Rose Garden,Park,48.210,16.37,30,Roses and a pond
4,Clock Museum,Museum,48.215,16.37,45,Clocks and sculpture
5,Market Hall,Market,48.220,16.37,20,Food stalls
10,Hill Park,Park,48.260,16.37,40,A pond with a view
"""
VISITS = """user,place,arrival,departure
ann,1,2024-05-13 09:00,2024-05-13 09:10
ann,2,2024-05-13 10:00,2024-05-13 11:30
ann,3,2024-05-13 12:00,2024-05-13 12:20
bob,5,2024-05-20 09:00,2024-05-20 09:30
bob,4,2024-05-20 10:00,2024-05-20 11:00
bob,2,2024-05-20 12:00,2024-05-20 13:30
bob,1,2024-05-20 14:00,2024-05-20 14:05
007,2,2024-06-01 10:00,2024-06-01 11:30
007,10,2024-06-02 10:00,2024-06-02 11:00
"""


@pytest.fixture
def write(tmp_path):
    def save(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding)
        return path

    return save


@pytest.fixture
def town(write):
    """Makes settings for a small town. Text is written to files; other keywords are settings."""
    from recs_cli.routes import Settings

    def settings(overrides=None, *, pois=PLACES, visits=None, checkins=None, users=None, **values):
        texts = {
            "pois": pois,
            "visits": VISITS if visits is True else visits,
            "checkins": checkins,
            "users": users,
        }
        files = {kind: str(write(f"{kind}.csv", text)) for kind, text in texts.items() if text}
        return Settings.load(overrides, **files, **values)

    settings.places, settings.visits = PLACES, VISITS
    return settings


@pytest.fixture
def city_of():
    from recs_cli.routes.data.loading import load_city
    from recs_cli.routes.readers.discovery import select

    return lambda settings: load_city(select(settings).cities[0], settings)
