"""Matching photos with places, and finding bursts, on made-up vectors."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from recs_cli import images
from recs_cli.core.maths.vectors import unit
from recs_cli.destinations import PlaceList
from recs_cli.images.models import bursts, looks

SETTINGS = images.Settings.load()


def elect(cosines, k, countries=None):
    everywhere = np.ones(cosines.shape[1], bool)
    votes = looks.votes_of(cosines, everywhere, SETTINGS.looks.tolerance)
    countries = np.full(len(everywhere), -1) if countries is None else np.array(countries)
    election = looks.Election([votes], [0] * k, everywhere, countries, SETTINGS.looks)
    chosen = []
    for _ in range(k):
        gain = election.gain(np.array(chosen, int))
        assert gain.min() > 0 and gain.max() == 1
        gain[chosen] = -1
        chosen.append(int(gain.argmax()))
    return chosen


def test_seats_follow_the_shares():
    assert looks.seat_order([0.6, 0.3, 0.1], 10).count(0) == 6
    assert looks.seat_order([0.5, 0.5], 4) == [0, 1, 0, 1]
    assert looks.seat_order([0.75, 0.25], 4) == [0, 1, 0, 0]


def test_two_tastes_of_one_style_get_their_own_places_and_not_the_average():
    desert, forest = [0.1] * 4 + [0] * 4 + [0.06], [0] * 4 + [0.1] * 4 + [0.06]
    chosen = elect(np.array([desert] * 9 + [forest] * 3), 4)
    assert sorted(place // 4 for place in chosen) == [0, 0, 0, 1]


def test_a_country_gives_way_to_a_close_rival_but_not_to_an_unlike_place():
    cosines = np.array([[0.1] * 5 + [0.085, 0.085, 0]])
    assert elect(cosines, 5) == [0, 1, 2, 3, 4]
    assert elect(cosines, 5, [0, 0, 0, 0, 0, 1, 2, 3]) == [0, 1, 5, 6, 2]


def test_a_place_is_as_like_a_photo_as_its_nearest_view():
    places = PlaceList(["a", "b"], ["A", "B"], ["X", ""], ["old", ""], ["", "beach"],
                       [["sight"], []], np.zeros(2), np.zeros(2))  # fmt: skip
    assert looks.place_texts(places) == [
        ["A. old", "a travel photo of A, X", "a travel photo of sight, X"],
        ["B. beach", "a travel photo of B"],
    ]
    half = 0.5**0.5
    scores = looks.fit(places, lambda texts: np.eye(len(texts))).score(np.eye(5))
    np.testing.assert_allclose(scores.T, [[half, half, 1, 0, 0], [0, 0, 0, half, half]])


@pytest.mark.parametrize(
    ("best", "second", "generic", "photos", "expected"),
    [
        (0.12, 0.06, 0.1, 1, 0),
        (0.12, 0.10, 0.1, 1, -1),  # a small lead needs more photos
        (0.12, 0.10, 0.1, 2, 0),
        (0.12, 0.115, 0.1, 20, -1),  # two places are alike
        (0.12, 0.06, 0.13, 5, -1),  # more like any glacier than like this one
    ],
)
def test_a_place_is_recognised_only_when_it_stands_out(best, second, generic, photos, expected):
    cosines = np.array([[best, second] + [0.03] * 10] * photos)
    monuments = np.ones(photos, bool)
    found = looks.taken_in(cosines, cosines, np.full(photos, generic), monuments, SETTINGS.been)
    assert found.tolist() == [expected] * photos


def test_scenery_must_beat_the_general_phrase_by_more_than_a_monument():
    cosines = np.eye(12)[:3] * 0.09 + 0.03
    generic, monuments = np.array([0.11, 0.11, 0.08]), np.array([True, False, False])
    found = looks.taken_in(cosines, cosines, generic, monuments, SETTINGS.been)
    assert found.tolist() == [0, -1, 2]


def test_another_name_draws_votes_only_to_the_place_that_a_photo_is_most_like():
    model = looks.PlaceLooks(views=np.eye(5), starts=np.array([0, 2, 4]))
    photo = np.array([[0.02, 0.12, 0.03, 0.10, 0.07]])
    assert model.likeness(photo).tolist() == [[0.12, 0.03, 0.07]]


def test_the_only_beach_of_a_short_table_is_not_every_beach():
    own, known = np.array([[0.1, 0]] * 5), np.full((5, 12), 0.095)
    assert set(looks.taken_in(own, known, np.zeros(5), np.ones(5, bool), SETTINGS.been)) == {-1}


@pytest.mark.parametrize("count", [1, 40, 700])
def test_bursts_are_the_connected_groups(count):
    random = np.random.default_rng(count)
    vectors, layouts = unit(random.normal(size=(count, 3))), random.normal(size=(count, 4))
    alike = (vectors @ vectors.T >= 0.95) & (np.corrcoef(layouts) >= 0.8)
    firsts = np.unique(connected_components(alike)[1], return_index=True)[1]
    assert bursts.one_of_each(vectors, layouts, 0.95, 0.8).tolist() == sorted(firsts)
