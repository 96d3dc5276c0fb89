import numpy as np
import pytest

from recs_cli import routes
from recs_cli.routes import Settings
from recs_cli.routes.data.city import Point
from recs_cli.routes.planning.travel import Router


def test_a_short_leg_is_walked_and_a_long_one_ridden():
    router = Router(Settings.load({"travel.mode": "transit"}).travel)
    here, near, far = (Point("", lat, 16.37) for lat in (48.2, 48.205, 48.3))
    short, long = router.leg(here, near), router.leg(here, far)
    assert (short.mode, long.mode) == ("walk", "transit")
    assert (short.km, short.minutes) == pytest.approx((0.556, 0.556 * 1.3 / 4.8 * 60), rel=1e-3)
    assert long.minutes == pytest.approx(11.12 * 1.3 / 25 * 60 + 15, rel=1e-3)
    assert long.geometry == ((48.2, 16.37), (48.3, 16.37))
    assert router.leg(here, here).minutes == 0


@pytest.mark.parametrize("uphill", [1, -1])
def test_a_plan_goes_the_quick_way_when_the_way_back_is_slow(town, monkeypatch, uphill):
    level = Router.legs

    def sloping(self, origins, targets):
        legs = level(self, origins, targets)
        climbs = uphill * (targets[:, 0] - origins[:, :1]) > 0
        return legs._replace(minutes=np.where(climbs, 50, 1) * legs.minutes)

    monkeypatch.setattr(Router, "legs", sloping)
    downhill = ["1", "2", "3", "4", "5", "10"][::-uphill]
    plain = town({"meals.skip": True})
    for ends in ({}, {"start": downhill[0]}, {"end": downhill[-1]}):
        assert [row["id"] for row in routes.recommend(plain, **ends).results] == downhill
