import numpy as np

from recs_cli.movies.data.histories import Event, Histories


def test_events_come_back_by_time_and_then_as_given():
    given = [Event(7, 5), Event(4, 3, 20), Event(2, 5), Event(9, 1, 10), Event(1, 2, 20)]
    history = Histories.of_person(given, 10)
    assert history.ratings.columns.tolist() == [1, 2, 4, 7, 9]
    assert [event.film for event in history.events(0)] == [9, 4, 1, 7, 2]


def test_the_last_event_for_a_film_stands():
    assert Histories.of_person([Event(3, 1, 5), Event(3, 4, 6)], 10).events(0) == [Event(3, 4, 6)]


def test_a_batch_keeps_each_users_times(sample):
    users, starts = np.array([9, 2]), sample.by_user.starts
    batch = sample.histories.take(users)
    expected = [np.sort(sample.times[starts[user] : starts[user + 1]]) for user in users]
    assert (batch.times[batch.in_time_order()] == np.concatenate(expected)).all()
