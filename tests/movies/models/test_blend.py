"""blend and its parts, on simulated worlds in which the right answer is known."""

import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import replace

from recs_cli import movies
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data import cuts
from recs_cli.movies.data.histories import Event, Histories
from recs_cli.movies.data.loading import load
from recs_cli.movies.models import als
from recs_cli.movies.models.blend import fitting, mix, scorers
from recs_cli.movies.models.blend.links import Links
from recs_cli.movies.models.blend.scorers import PERSONAL
from recs_cli.movies.models.blend.traits import TREND_TRAITS
from recs_cli.movies.models.linear import Weights
from recs_cli.movies.models.parts.interest import recency
from recs_cli.movies.models.person_lists import personal_model, top_lists
from recs_cli.movies.models.person_model import Because

DAY = 86_400
HORROR, ROMANCE = np.arange(30), np.arange(30, 60)
NEW_HIT, OLD_HIT, GOOD, BAD = 60, 61, 62, 63


@pytest.fixture(scope="module")
def world(tmp_path_factory, settings):
    """Fans of old horror or of new romance, who watch a run of their genre's films in order."""
    rng, folder, rows = np.random.default_rng(0), tmp_path_factory.mktemp("world"), []
    for user in range(600):
        own, other = (HORROR, ROMANCE) if user % 2 else (ROMANCE, HORROR)
        day = rng.uniform(0, 100)
        seen = [(film, rng.choice([4, 5])) for film in np.roll(own, -rng.integers(30))[:8]]
        extras = [(rng.choice(other), 1), (GOOD, 5), (BAD, 2)]
        extras += [(NEW_HIT, 5)] if day > 85 else [(OLD_HIT, 5)] if day < 25 else []
        for extra in extras:
            if rng.random() < 0.7:
                seen.insert(rng.integers(len(seen) + 1), extra)
        rows += [f"{user},{f},{r},{int(1e9 + (day + n) * DAY)}" for n, (f, r) in enumerate(seen)]
    (folder / "ratings.csv").write_text("\n".join(["user,item,rating,timestamp", *rows]))
    kinds = ["1970,Horror"] * 30 + ["2010,Romance"] * 30 + ["1990,Drama"] * 4
    films = [f"{film},Film {film},{kind}" for film, kind in enumerate(kinds)]
    (folder / "movies.csv").write_text("\n".join(["item,title,year,genres", *films]))
    return settings.change({"data": str(folder)})


def person(*events):
    return Histories.of_person([Event(*event) for event in events], 64)


def scores(world, history, method="blend"):
    return personal_model(load(world), world, method, history).score(history)[0]


def trait(model, name, history):
    """One term of the fitted model, with its weight."""
    span = model.traits.columns(name)
    leanings = model.traits.of(history, model.interest.weights(history.ratings.values))
    return (leanings * model.trait_weights)[0, span] @ model.traits.films[:, span].T


@pytest.fixture
def prior(world, monkeypatch):
    """A blend in which every term counts, as fitting may leave some at 0."""
    monkeypatch.setattr(fitting, "fit_weights", lambda _, weights, *__: np.abs(weights) + 0.1)
    return fitting.fit(replace(load(world), key=None), world)


@pytest.mark.parametrize(
    ("name", "history", "higher", "lower"),
    [
        ("genres", [(3, 5)], HORROR, ROMANCE),
        ("disliked genres", [(3, 1)], ROMANCE, HORROR),
        ("era", [(3, 5)], HORROR, ROMANCE),
        ("opinions", [(3, 5), (4, 5), (40, 1), (41, 1)], HORROR, ROMANCE),
        ("liked", [(3, 5)], GOOD, BAD),
        ("mean rating", [(3, 5)], GOOD, BAD),
        ("ratings", [(3, 5)], GOOD, 5),
        ("rising now", [(3, 5)], NEW_HIT, OLD_HIT),
        ("rising lately", [(3, 5)], NEW_HIT, OLD_HIT),
        ("rising slowly", [(3, 5)], NEW_HIT, OLD_HIT),
        ("new", [(3, 5)], NEW_HIT, OLD_HIT),
        ("period", [(3, 5, 1e9 + 10 * DAY)], OLD_HIT, NEW_HIT),
    ],
)
def test_each_trait_points_the_right_way(prior, name, history, higher, lower):
    term = trait(prior, name, person(*history))
    assert np.mean(term[higher]) > np.mean(term[lower])


@pytest.mark.parametrize("name", ["ease", "tastes", "next"])
def test_each_link_leads_to_a_films_neighbours(prior, name):
    only = np.array(Links._fields)[:, None] == name
    alone = replace(prior, view_weights=prior.view_weights * only, trait_weights=0)
    gain = alone.score(person((10, 5)))[0] - alone.score(person())[0]
    assert gain[11] > gain[25]
    assert gain[11] > gain[ROMANCE].max()


def test_the_crowd_and_the_traits_add_to_the_score(prior):
    nobody, fan = person(), person((3, 5))
    plain = replace(prior, trait_weights=0)
    assert plain.score(nobody)[0, NEW_HIT] > plain.score(nobody)[0, OLD_HIT]
    timeless = replace(plain, trending=0).score(nobody)[0]
    assert timeless[GOOD] > timeless[BAD]
    terms = sum(trait(prior, name, fan) for name in set(prior.traits.names))
    np.testing.assert_allclose((prior.score(fan) - plain.score(fan))[0], terms, atol=1e-4)


@pytest.mark.parametrize("method", ["blend", "sequence"])
def test_the_same_films_in_opposite_order_give_other_lists(world, method):
    forth, back = (
        scores(world, person((a, 5, 1e9), (b, 5, 2e9)), method) for a, b in [(5, 20), (20, 5)]
    )
    assert forth[21] > forth[6]
    assert back[6] > back[21]


@pytest.mark.parametrize("method", ["blend", "sequence", "als"])
def test_a_low_rating_pushes_away(world, method):
    liking, hating, neither = (
        scores(world, person((40, 5), *more), method) for more in ([(10, 5)], [(10, 1)], [])
    )
    assert liking[11] - liking[GOOD] > neither[11] - neither[GOOD] > hating[11] - hating[GOOD]


def test_someone_who_hates_horror_gets_none_and_no_false_reason(world, write):
    path = write("me.csv", "Name,Year,Rating\n" + "".join(f"Film {n},1970,1\n" for n in range(5)))
    rows = movies.recommend(world, history=path).results
    assert not [row for row in rows if "Horror" in row["genres"] or "you liked" in row["why"]]


def test_a_visitors_faint_evidence_is_raised_above_the_crowds(world):
    model = fitting.fit(load(world), world)
    faint = replace(
        model, view_weights=model.view_weights / 50, trait_weights=0 * model.trait_weights
    )
    fan = person((10, 5))
    usual, own = (np.argsort(-each.score(fan)[0])[:3] for each in (faint, faint.for_visitor(fan)))
    assert NEW_HIT in usual or GOOD in usual
    assert set(own) <= set(HORROR)


def test_trending_lists_the_new_hit_and_popular_the_old(world):
    trending, popular = (scores(world, person((3, 5)), name) for name in ("trending", "popular"))
    assert trending[NEW_HIT] > trending[OLD_HIT]
    assert popular[NEW_HIT] < popular[OLD_HIT]


def test_trends_fade_for_someone_who_left_years_ago(prior):
    end, year = prior.traits.clock[-2], 365 * DAY
    away = [person((3, 5, end - years * year)) for years in (0, 1, 2, 30)]
    back = person((3, 5, end - 30 * year), (4, 5))
    presence = [prior.traits.presence(each)[0] for each in (*away, back, person())]
    assert presence == pytest.approx([1, 1, 0.5, 0, 1, 1], abs=1e-6)

    lasting = prior.trait_weights * ~np.isin(prior.traits.names, TREND_TRAITS)
    timeless = replace(prior, trending=0 * prior.trending, trait_weights=lasting)
    assert prior.score(away[0])[0, NEW_HIT] > timeless.score(away[0])[0, NEW_HIT] + 1
    np.testing.assert_allclose(prior.score(away[3]), timeless.score(away[3]), atol=1e-4)
    assert prior.reasons(away[3], np.array([[NEW_HIT]])).kinds != Because.TRENDING

    impersonal = prior.trait_weights * ~np.isin(prior.traits.names, PERSONAL)
    model = replace(prior, trait_weights=impersonal)
    lists, found = top_lists(model, away[3], 64)
    np.testing.assert_allclose(found[0], model.score(away[3])[0, lists[0]], atol=1e-4)


def test_the_mix_follows_the_data(world, write):
    """With each user's times shuffled, what came next says little."""
    lines = (load(world).events.rows, np.random.default_rng(0).permutation(load(world).times))
    rows = zip(lines[0].entry_rows(), lines[0].columns, lines[0].values, lines[1], strict=True)
    text = "\n".join(["user,item,rating,timestamp", *(",".join(map(str, row)) for row in rows)])
    shuffled = world.change({"data": str(write("shuffled.csv", text))})
    ordered, random = (fitting.fit(load(each), each).weights for each in (world, shuffled))
    assert ordered["next of last"] > 3 * random["next of last"]


def test_the_first_fit_in_a_process_is_the_same_as_the_second():
    script = """
from msgspec.structs import replace
from recs_cli.movies import Settings
from recs_cli.movies.data.loading import load
from recs_cli.movies.models.blend.fitting import fit
settings = Settings.load()
data = load(settings)
first, second = (fit(replace(data, key=None, _memory={}), settings) for _ in range(2))
assert (first.links.ease.dense.values == second.links.ease.dense.values).all()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_named_film_adds_more_than_any_other(sample, settings):
    model = fitting.fit(sample, settings.change({"blend.films": 150}))
    people = sample.histories.take(np.arange(4))
    lists = np.argsort(-model.score(people), axis=1)[:, :6]
    kinds, entries = model.reasons(people, lists)
    assert (kinds == Because.RATED).any()
    for owner, place in zip(*np.nonzero(kinds == Because.RATED), strict=True):
        own = people.take(np.array([owner]))
        # Each rating's part, from the code that scores and not that which explains.
        added = 0
        for links, history in model._read(own):
            count = len(history.values)
            added += links.times(replace(history, starts=np.arange(count + 1)))
        named = entries[owner, place] - people.ratings.starts[owner]
        assert named == added[:, lists[owner, place]].argmax()


def test_fitting_finds_the_weights_that_made_the_choices():
    rng, people, films = np.random.default_rng(0), 4000, 20
    evidence = rng.exponential(size=(2, people * films)).astype(np.float32)
    traits = rng.normal(size=(2, people * films)).astype(np.float32)
    utility = 2 * mix.squashed(3 * evidence[0]) + traits[0] - traits[1]
    chosen = (utility + rng.gumbel(size=utility.shape)).reshape(people, films).argmax(axis=1)
    starts, picked = np.arange(people) * films, np.zeros(people * films, bool)
    picked[starts + chosen] = True
    options = mix.Options(evidence, traits, starts, picked, np.ones(len(picked), np.float32))
    found = mix.fit_weights(options, np.array([1.0, 1, 1, 0, 0]), np.zeros(5), np.ones(2))
    assert found[0] > 10 * found[1]
    assert found[3] > 0.7
    assert found[4] == 0  # its least


def test_ratings_made_together_share_their_recency():
    history = person((1, 5, 10), (2, 5, 30), (3, 5, 30), (4, 5, 20))
    assert recency(history, (0.5,))[0].tolist() == [0.125, 0.75, 0.75, 0.25]


def test_times_that_only_number_a_users_events_are_no_clock(settings, write):
    rows = [f"{user},{user + n},{1_400_000_000 + n * DAY}" for user in range(9) for n in range(4)]
    data = load(
        settings.change({"data": str(write("n.csv", "\n".join(["user,item,time", *rows])))})
    )
    assert cuts.usual_cut(data) == "leave-one-out"


def test_als_solves_its_least_squares(sample, settings):
    model = als.fit(sample, settings.change({"als.factors": 8, "als.rounds": 30}))
    weights = sample.by_user.with_values(model.interest.weights(sample.by_user.values)).dense()
    targets, trust = np.where(weights > 0, 1, weights), 1 + model.confidence * np.abs(weights)
    films, penalty = model.factors, settings.als.regularisation * np.eye(8)

    def solved(other, trust, targets):
        pairs = zip(trust, targets, strict=True)
        return np.array(
            [np.linalg.solve(other.T * c @ other + penalty, other.T @ (c * t)) for c, t in pairs]
        )

    users = solved(films, trust, targets)
    np.testing.assert_allclose(model.score(sample.histories), users @ films.T, atol=1e-3)
    np.testing.assert_allclose(solved(users, trust.T, targets.T), films, atol=0.02)


def test_lists_are_those_of_the_scores_when_no_trait_is_personal(prior):
    common = ~np.isin(prior.traits.names, PERSONAL)
    model = replace(prior, trait_weights=prior.trait_weights * common)
    hater = person((10, 0.5), (11, 0.5), (40, 5))
    assert (model._evidence(hater) + model.popular + model.trending).min() < 0
    lists, found = top_lists(model, hater, 64, barred=np.array([3]))
    assert lists[0, -1] == -1
    expected = np.delete(model.score(hater)[0], 3)
    np.testing.assert_allclose(found[0, :-1], -np.sort(-expected), atol=1e-4)
    np.testing.assert_allclose(found[0, :-1], model.score(hater)[0, lists[0, :-1]], atol=1e-4)


def test_a_film_that_owes_most_to_its_rise_is_said_to_be_trending(prior):
    rising = np.isin(prior.traits.names, TREND_TRAITS) * np.float32(100)
    model = replace(prior, trending=0 * prior.trending, trait_weights=rising)
    kinds = model.reasons(person((10, 5)), np.array([[NEW_HIT, OLD_HIT]])).kinds[0]
    assert (kinds == Because.TRENDING).tolist() == [True, False]


@pytest.mark.parametrize("films", [20, 2000])
def test_near_adds_to_the_films_rated_around_ones_own(world, monkeypatch, films):
    """`near` is folded into `ease`, and is dense for some films and sparse for the rest."""
    gains = []
    for near in (0, 5):
        terms = {**scorers.EVIDENCE, "near of all": (near, 0)}
        monkeypatch.setattr(fitting, "EVIDENCE", terms)
        monkeypatch.setattr(fitting, "fit_weights", lambda _, weights, *__: weights)
        model = fitting.fit(replace(load(world), key=None), world.change({"blend.films": films}))
        gains.append(model.score(person((10, 5)))[0, [9, 11]])
    assert (gains[1] > gains[0]).all()


def test_again_leads_to_ones_own_films(world, monkeypatch):
    monkeypatch.setattr(fitting, "fit_weights", lambda _, weights, *__: weights)
    model = fitting.fit(replace(load(world), key=None), world.change({"include_seen": True}))
    never = replace(model, links=model.links._replace(again=None))
    gain = (model.score(person((10, 5))) - never.score(person((10, 5))))[0]
    assert gain[10] > 0 == np.abs(np.delete(gain, 10)).max()


def test_single_links_are_found_as_in_a_dense_matrix():
    rng = np.random.default_rng(0)
    dense = (rng.random((40, 40)) * (rng.random((40, 40)) < rng.random((40, 1)) ** 3)).astype("f")
    dense[-1] = 0
    links = SparseRows.of(*np.nonzero(dense), dense[dense != 0], dense.shape)
    history = SparseRows(np.arange(41), np.arange(40), np.ones(40, np.float32), 40)
    lists = rng.permuted(np.tile(np.arange(40), (40, 1)), axis=1)
    found = Weights(links=links).shares(history, lists)
    assert np.array_equal(found, np.take_along_axis(dense, lists, axis=1))


def test_only_the_number_of_ratings_may_count_against_a_film():
    terms = scorers.EVIDENCE | scorers.TRAITS | {"sharpness": scorers.SHARPNESS}
    assert [name for name, (usual, least) in terms.items() if not usual >= least >= 0] == [
        "ratings"
    ]
