import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn.linear_model import LogisticRegression

from recs_cli import routes
from recs_cli.core.maths.logit import Choices, fit_choices, gather
from recs_cli.routes import Settings
from recs_cli.routes.data.city import Trip
from recs_cli.routes.models.methods import METHODS
from recs_cli.routes.models.paper.terms import chi_square, interest_fit
from recs_cli.routes.models.ranker import counts
from recs_cli.routes.models.ranker import places as place_ranker
from recs_cli.routes.models.ranker import trips as trip_ranker

SIGNALS = ["fuzzy", "demographic", "content", "geography", "factorisation"]


def only(signal):
    return {f"paper.weights.{name}": float(name == signal) for name in SIGNALS}


def test_a_choice_between_two_is_logistic_regression():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(3000, 2, 3)).astype(np.float32)
    difference = features[:, 1] - features[:, 0]
    chosen = (difference @ [2, -1, 0] + rng.logistic(size=3000) > 0).astype(int)
    ours = fit_choices(
        gather([Choices(features, np.ones((3000, 2), bool), chosen, np.ones(3000))]),
        np.zeros(3),
        1e-6,
    )
    theirs = LogisticRegression(C=1e9, fit_intercept=False).fit(difference, chosen).coef_[0]
    assert ours == pytest.approx(theirs, abs=0.02)


def test_chi_square_equals_scipy():
    rng = np.random.default_rng(0)
    present, classes = rng.random((60, 5)) < 0.4, rng.integers(3, size=60)

    def statistic(term, inside):
        table = [[(a & b).sum() for a in (term, ~term)] for b in (inside, ~inside)]
        return chi2_contingency(table, correction=False).statistic

    expected = [max(statistic(term, classes == c) for c in range(3)) for term in present.T]
    assert chi_square(present, classes) == pytest.approx(expected)


def test_an_interest_is_a_category_before_it_is_a_word(town, city_of):
    places = city_of(
        town(pois=town.places + "11,Tower,Historical,48.23,16.37,5,By the park\n")
    ).places
    assert interest_fit(places, "Parks").tolist() == [0, 0, 1, 0, 0, 1, 0.5]
    assert interest_fit(places, "sculpture").tolist() == [0, 1, 0, 1, 0, 0, 0]
    assert interest_fit(places, "history").tolist() == [0, 0, 0, 0, 0, 0, 1]


def test_counts_equal_a_naive_count(city_of):
    city = city_of(Settings.load())
    found, follows, later = counts.city_counts(city), *np.zeros((2, city.size, city.size))
    for rows in city.trips():
        trip = city.visits.place[rows]
        follows[trip[:-1], trip[1:]] += 1
        for position, place in enumerate(trip):
            later[place, trip[position + 1 :]] += 1
    cells = np.ix_(found["slots"], found["slots"])
    assert np.array_equal(found["next"][cells], follows) and np.array_equal(
        found["later"][cells], later
    )


def test_a_part_never_learns_from_its_own_counts(city_of):
    city = city_of(Settings.load())
    for part, others in counts.cross_fitted(city, city.visits.user):
        rest = counts.count(
            city.keeping(~np.isin(city.visits.user, part.visits.user)), others["slots"]
        )
        assert all(np.allclose(others[name], table, atol=1e-3) for name, table in rest.items())


def test_a_trip_s_chances_add_up_to_its_stops(city_of):
    settings = Settings.load()
    city = city_of(settings)
    chances = trip_ranker.score(trip_ranker.fit(city, settings), city, [Trip(0, 3, 4)], settings)[0]
    assert chances.sum() == pytest.approx(4, abs=1e-4) and chances[0] == chances[3] == 0


def test_the_rankers_still_learn_when_a_city_outgrows_their_tables(monkeypatch):
    monkeypatch.setattr(counts, "PAIRED_PLACES", 15)
    monkeypatch.setattr(trip_ranker, "SHORTLIST", 20)
    monkeypatch.setattr(place_ranker, "RIVALS", 20)
    for task in ("trips", "places"):
        overrides = {
            "evaluate.task": task,
            "evaluate.folds": 2,
            "evaluate.repeats": 2,
            "evaluate.methods": "ranker",
        }
        assert routes.evaluate(Settings.load(overrides, seed=991)).results[0]["gain"] > 0


@pytest.mark.parametrize("method", METHODS)
def test_a_batch_scores_each_traveller_as_alone(city_of, method):
    settings = Settings.load()
    city, users = city_of(settings), np.array([3, -1, 40])
    model, score = METHODS[method].fit(city, settings), METHODS[method].score
    alone = [score(model, city, city.travellers(users[[n]]), settings)[0] for n in range(3)]
    assert np.allclose(score(model, city, city.travellers(users), settings), alone, atol=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_follows_an_interest_and_skips_the_visited(town, method):
    settings = town(visits=True, method=method)
    assert {row["id"] for row in routes.places(settings, "ann").results} == {"4", "5", "10"}
    assert routes.places(settings, "ann", ["market"]).results[0]["id"] == "5"


@pytest.mark.parametrize(("signal", "first"), [("content", "Clock Museum"), ("geography", "Gate")])
def test_the_paper_s_content_and_geography(town, signal, first):
    settings = town(only(signal), visits=town.visits + "eve,2,2024-08-01 10:00,\n", method="paper")
    assert routes.places(settings, "eve").results[0]["name"] == first


def test_the_paper_s_demographics_serve_a_user_without_visits(town):
    users = "user,party\nann,solo\nbob,solo\n007,family\nnew,Family"
    settings = town(only("demographic"), visits=True, users=users, method="paper")
    assert {row["id"] for row in routes.places(settings, "new").results[:2]} == {"2", "10"}


def test_a_profile_shows_interests_centres_terms_and_similar_users(town):
    visits = (
        town.visits + "eve,2,2024-08-01 10:00,\neve,4,2024-08-01 12:00,\neve,4,2024-08-05 12:00,\n"
    )
    report = routes.profile(town(visits=visits), "eve")
    centres, terms, similar = (section.rows for section in report.details)
    assert report.results[0]["category"] == terms[0]["term"].title() == "Museum"
    assert [row["name"] for row in centres] == ["Clock Museum", "Art Museum"]
    assert [row["user"] for row in similar] == ["bob"]
