import numpy as np

from recs_cli.movies.data.histories import Event, Histories


def test_events_are_kept_in_film_order_with_their_times():
    given = [Event(7, 5), Event(4, 3, 20), Event(2, 5), Event(9, 1, 10), Event(1, 2, 20)]
    history = Histories.of_person(given, 10)
    assert history.ratings.columns.tolist() == [1, 2, 4, 7, 9]
    np.testing.assert_array_equal(history.events(0), sorted(given))


def test_the_last_event_for_a_film_stands():
    assert Histories.of_person([Event(3, 1, 5), Event(3, 4, 6)], 10).events(0) == [Event(3, 4, 6)]


def test_a_batch_keeps_each_users_times(sample):
    users, starts = np.array([9, 2]), sample.by_user.starts
    batch = sample.histories.take(users)
    expected = [sample.times[starts[user] : starts[user + 1]] for user in users]
    assert (batch.times == np.concatenate(expected)).all()
