import numpy as np
import pytest

from recs_cli.routes.data.visits import Sightings, cut_trips, merge_repeats, to_visits

GAP = 8 * 3600


def random_check_ins(seed, size=600):
    rng = np.random.default_rng(seed)
    times = rng.integers(0, 400, size) * 3600
    times[:3] = -2_000_000_000, 79_000_000_000, 0  # the years 1906, 4473 and 1970
    users, places = rng.integers(0, 12, size), rng.integers(0, 5, size)
    return Sightings(users, places, times, times, np.ones(size, int), times % 7)


def naive_visits(check_ins):
    trip, before, found = -1, None, {}
    for user, time, place in sorted(
        zip(check_ins.user, check_ins.first, check_ins.place, strict=True)
    ):
        if before is None or before[0] != user or time - before[1] > GAP:
            trip += 1
        before = user, time
        first, _, count = found.get((user, trip, place), (time, time, 0))
        found[user, trip, place] = first, time, count + 1
    return [(*key, *value) for key, value in found.items()]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("pieces", [1, 7])
def test_merging_piece_by_piece_equals_one_naive_pass(seed, pieces):
    check_ins = random_check_ins(seed)
    parts = [
        merge_repeats(Sightings(*(c[n::pieces] for c in check_ins)), GAP) for n in range(pieces)
    ]
    merged = merge_repeats(Sightings(*map(np.concatenate, zip(*parts, strict=True))), GAP)
    visits = to_visits(merged, cut_trips(merged, GAP))
    assert list(zip(*visits[:-1], strict=True)) == naive_visits(check_ins)
    assert np.array_equal(visits.utc_offset, visits.arrival % 7)


def test_a_trip_ends_only_after_more_than_the_gap():
    times = np.array([0, GAP, 2 * GAP + 1])
    sightings = Sightings(
        np.zeros(3, int), np.arange(3), times, times, np.ones(3, int), np.zeros(3, int)
    )
    assert cut_trips(sightings, GAP).tolist() == [0, 0, 1]
