"""What every method promises, for a film and for a person."""

import re

import pytest

from recs_cli import movies
from recs_cli.core.errors import UsageError
from recs_cli.movies.models.methods import METHODS

QUERIES = [{"id": 50}, {"user": 7}, {"likes": ["amelie", 50]}]
FULL = [name for name in METHODS if name != "rules"]


def ids(rows):
    return [row["id"] for row in rows]


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: next(iter(query)))
@pytest.mark.parametrize("method", METHODS)
def test_lists_are_ranked_explained_and_unseen(settings, sample, method, query):
    rows = movies.recommend(settings.change({"method": method, "k": 0}), **query).results
    seen = (
        {"50"}
        if "user" not in query
        else {sample.catalogue.ids[f] for f in sample.by_user.row(6)[0]}
    )
    assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
    assert rows
    assert len(set(ids(rows))) == len(rows)
    assert not seen & set(ids(rows))
    assert all(row["why"] for row in rows)
    if method != "rules":
        assert len(rows) == sample.film_count - len(seen) - ("likes" in query)


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: next(iter(query)))
@pytest.mark.parametrize("method", FULL)
def test_filters_hold_and_leave_the_list_full(settings, method, query):
    filters = {
        "genres": "western,war",
        "without_genres": "Comedy",
        "min_year": 1960,
        "max_year": 1999,
    }
    filters |= {"min_ratings": 15, "exclude": ["unforgiven"]}
    allowed = ids(movies.search(settings.change({"filters": filters, "k": 0})).results)
    rows = movies.recommend(
        settings.change({"method": method, "filters": filters}), **query
    ).results
    assert len(rows) == 10
    for row in rows:
        assert row["id"] in allowed
        assert re.search("Western|War", row["genres"])
        assert "Comedy" not in row["genres"]
        assert 1960 <= row["year"] <= 1999
        assert row["ratings"] >= 15
        assert "Unforgiven" not in row["title"]


@pytest.mark.parametrize(("kind", "key"), [("movies", "id"), ("users", "user")])
@pytest.mark.parametrize("method", METHODS)
def test_a_batch_equals_single_queries(settings, method, kind, key):
    asked = settings.change({"method": method, "k": 5})
    batch = movies.recommend_each(asked, kind).collect()
    for name in ("50", "152"):
        single = movies.recommend(asked, **{key: name}).results
        own = [row for row in batch if row["query"] == name]
        assert [(r["id"], r["why"]) for r in own] == [(r["id"], r["why"]) for r in single]


def test_threads_change_nothing(settings):
    one, three = (movies.recommend_each(settings.change({"workers": n}), "users") for n in (1, 3))
    assert one.collect() == three.collect()


def test_the_sample_gives_lists_that_make_sense(settings):
    def titles(**query):
        return " ".join(row["title"] for row in movies.recommend(settings, **query).results[:5])

    assert "Empire Strikes Back" in titles(id=50)
    assert "Toy Story 2" in titles(title="toy story")
    assert "Big Lebowski" in titles(title="fargo")
    assert "Princess Mononoke" in titles(likes=["spirited away", "totoro"])


def test_a_reason_states_the_true_share(settings, stars):
    for row in movies.recommend(settings, id=50).results:
        fans, theirs = stars[:, 49] >= 4, stars[:, int(row["id"]) - 1] >= 4
        base = theirs if "its fans" in row["why"] else fans
        share = f"{(fans & theirs).sum() / base.sum():.0%} "
        assert any(link.startswith(share) for link in row["why"].split("; "))


def test_a_newcomer_with_a_users_likes_is_told_why(settings):
    rows = movies.recommend(settings, likes=["alien", "notting hill"]).results
    assert {row["why"] for row in rows} <= {
        f"because you liked {t}" for t in ("Alien", "Notting Hill")
    }


@pytest.fixture
def tiny(write, settings):
    write("movies.csv", "movieId,title,genres\n1,A,Drama\n2,B,Comedy\n3,C,Drama\n9,New,Comedy\n")
    ratings = write("ratings.csv", "user,item,rating\nu,1,5\nu,2,4\nv,1,4\nv,3,5\nw,3,1\n")
    return settings.change({"data": str(ratings)})


@pytest.mark.parametrize("method", ["hybrid", "fans", "blend", "ease", "cosine", "paper"])
def test_a_film_with_no_ratings_goes_by_its_genres(tiny, method):
    first = movies.recommend(tiny.change({"method": method}), id=9).results[0]
    assert (first["title"], first["why"]) == ("B", "the same genres: Comedy")


def test_a_newcomer_who_likes_an_unrated_film_gets_its_genre(tiny):
    assert movies.recommend(tiny, likes=["New"]).results[0]["title"] == "B"


def test_someone_who_liked_nothing_is_not_told_that_they_did(tiny):
    assert not any("liked" in row["why"] for row in movies.recommend(tiny, user="w").results)


@pytest.mark.parametrize(
    "text",
    ["u,1,5\n", "u,1\nu,2\n", "u,1,3\nv,1,3\n", "u,1,0\nv,2,0\n", "u,1,-3\nv,2,-1\nv,1,-2\n"],
)
def test_the_smallest_data_sets_work(write, settings, text):
    asked = settings.change({"data": str(write("r.csv", text))})
    for method in ("hybrid", "blend", "fans", "ease", "cosine", "rules", "popular"):
        for query in ({"id": 1}, {"user": "u"}):
            report = movies.recommend(asked.change({"method": method}), **query)
            assert "1" not in ids(report.results)
            assert all(row["score"] == row["score"] for row in report.results)


def test_bare_ratings_serve_the_defaults_and_say_what_a_named_method_lacks(write, settings):
    asked = settings.change({"data": str(write("r.csv", "user,item\na,x\na,y\nb,x\n"))})
    assert ids(movies.recommend(asked, id="x").results) == ["y"]
    assert ids(movies.recommend(asked, user="b").results) == ["y"]
    with pytest.raises(UsageError, match=r"needs genres.*--method hybrid"):
        movies.recommend(asked.change({"method": "paper"}), id="x")
    with pytest.raises(UsageError, match="no ratings to predict"):
        movies.predict(asked, "b", "y")
    with pytest.raises(UsageError, match="no years"):
        movies.recommend(asked.change({"filters.min_year": 1990}), id="x")


def test_a_prediction_says_when_it_fell_back(tiny):
    rows = {row["method"]: row for row in movies.predict(tiny, "u", id=9).results}
    assert (rows["paper"]["fell_back"], rows["paper"]["rating"]) == (True, 4.5)
    assert all(1 <= row["rating"] <= 5 for row in rows.values())
