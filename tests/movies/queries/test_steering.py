"""--unlike, --novelty, --diverse, --about, a film with a person, and groups."""

import numpy as np
import pytest

from recs_cli import movies
from recs_cli.core.errors import UsageError
from recs_cli.storage.datasets.locate import locate

STAR_WARS = {str(film) for film in range(50, 58)}
QUERIES = [{"id": 50}, {"likes": [50]}, {"id": 50, "likes": [34]}]


def ids(report):
    return [row["id"] for row in report.results]


def steered(settings, **options):
    return settings.change({f"steering.{key}": value for key, value in options.items()})


def horror(report):
    return sum("Horror" in row["genres"] for row in report.results)


@pytest.mark.parametrize("query", QUERIES)
def test_diverse_lists_one_film_of_a_franchise(settings, query):
    assert len(STAR_WARS & set(ids(movies.recommend(settings, **query)))) > 1
    listed = ids(movies.recommend(steered(settings, diverse=True), **query))
    assert (len(listed), len(STAR_WARS & set(listed))) == (10, 1)


def test_diverse_tells_a_franchise_by_its_titles(settings, write):
    names = ["Start", "Quix", "Quix 2", "Quix: The Return", "Quix Rising"]
    names += ["Blue Moon Bay", "Return to Blue Moon Bay", "Other"]
    write("movies.csv", "id,title\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names)))
    path = write("ratings.csv", "user,item\n" + "".join(f"u,{n}\n" for n in range(8)))
    asked = steered(settings.change({"data": str(path)}), diverse=True)
    quix, bay, other = sorted(ids(movies.recommend(asked, id=0)))
    assert quix in "1234" and bay in "56" and other == "7"


def test_diverse_tells_a_franchise_by_its_audience(settings, write):
    names = ["Start", "Goldhand", "Moonfall", "Nevermore", "Heist"]
    rows = "".join(f"{n},{name},Action|Thriller\n" for n, name in enumerate(names))
    write("movies.csv", "id,title,genres\n" + rows)
    raters = [range(40), range(10), range(1, 11), range(2, 12), range(8, 20)]
    rows = "".join(f"u{user},{film}\n" for film, users in enumerate(raters) for user in users)
    asked = settings.change({"data": str(write("ratings.csv", "user,item\n" + rows))})
    spy, heist = sorted(ids(movies.recommend(steered(asked, diverse=True), id=0)))
    assert spy in "123" and heist == "4"


@pytest.mark.parametrize("query", QUERIES)
def test_novelty_runs_from_well_known_to_obscure(settings, query):
    reports = [movies.recommend(steered(settings, novelty=n), **query) for n in (0, 0.5, 1)]
    known = [np.mean([row["ratings"] for row in report.results]) for report in reports]
    assert known[0] > known[1] > known[2]
    assert ids(reports[1]) == ids(movies.recommend(settings, **query))


def test_unlike_leaves_a_film_out_and_sinks_its_kind(settings):
    plain = movies.recommend(settings, title="aliens")
    report = movies.recommend(steered(settings, unlike=["the thing"]), title="aliens")
    assert "193" not in ids(report)
    assert horror(report) < horror(plain)


@pytest.mark.parametrize("query", QUERIES)
def test_the_title_names_the_unwanted_film(settings, query):
    report = movies.recommend(steered(settings, unlike=["193"]), **query)
    assert report.title == movies.recommend(settings, **query).title + ", unlike The Thing (1982)"


def test_a_log_without_genres_gets_no_note_about_the_paper(settings, write):
    log = write("log.csv", "user,item,rating\n1,a,5\n1,b,4\n2,a,4\n2,b,5\n3,c,2\n")
    report = movies.recommend(settings.change({"data": str(log), "k": 1}), id="a")
    assert (ids(report), report.notes) == (["b"], [])


@pytest.mark.parametrize(("kind", "key"), [("movies", "id"), ("users", "user")])
def test_a_batch_is_steered_as_one_query_is(settings, kind, key):
    asked = steered(settings, diverse=True, novelty=0.8, unlike=["1"])
    batch = [row["id"] for row in movies.recommend_each(asked, kind, [50]).results]
    assert batch == ids(movies.recommend(asked, **{key: 50}))
    assert batch != ids(movies.recommend(settings, **{key: 50}))


def test_like_this_among_what_i_have_not_seen(settings, stars):
    user = int(np.flatnonzero((stars[:, [49, 50, 51]] > 0).all(axis=1))[0])
    seen = {str(film + 1) for film in np.flatnonzero(stars[user])}
    listed = ids(movies.recommend(settings, id=50, user=user + 1))
    assert len(listed) == 10 and seen.isdisjoint(listed)
    assert set(listed) <= set(ids(movies.recommend(settings.change({"k": 60}), id=50)))


def test_a_group_gets_nothing_that_one_has_seen_or_would_hate(settings, write):
    scary = ["Halloween,1978", "Scream,1996", "The Exorcist,1973", "The Shining,1980"]
    funny = ["Airplane!,1980", "Groundhog Day,1993", "Notting Hill,1999"]
    fan = write("fan.csv", "title,year,rating\n" + "".join(f"{film},5\n" for film in scary))
    rows = [f"{film},1\n" for film in scary[:3]] + [f"{film},5\n" for film in funny]
    foe = write("foe.csv", "title,year,rating\n" + "".join(rows))
    asked = settings.change({"data": str(locate("sample", "movies").path)})
    assert horror(movies.recommend(asked, history=fan)) >= 7
    report = movies.recommend(asked, history=[fan, foe])
    assert len(report.results) == 10 and report.scores["vetoed"] > 0
    assert all(row["genres"] not in ("Horror", "Horror|Thriller") for row in report.results)
    assert horror(report) <= 1
    assert {"192", "195", "191", "190", "212", "208", "233"}.isdisjoint(ids(report))
    assert ids(movies.recommend(asked, history=[foe, fan])) == ids(report)


def test_a_group_names_every_film_that_was_missed_and_whose_it_is(settings, write):
    ann = write(
        "ann.csv", "title,year\nAlien,1979\n" + "".join(f"Zzyzx {n},2001\n" for n in range(7))
    )
    bob = write("bob.csv", "title,year\nFargo,1996\nQwfp,2002\n")
    asked = settings.change({"data": str(locate("sample", "movies").path)})
    report = movies.recommend(asked, history=[ann, bob])
    missed = next(section.rows for section in report.details if section.key == "missed")
    assert [row["history"] for row in missed] == [str(ann)] * 7 + [str(bob)]
    assert report.title == "Films for ann and bob"


def test_about_finds_films_by_meaning_alone_or_for_a_person(settings):
    assert ids(movies.recommend(settings, about="a monster loose aboard a spaceship"))[:5].count(
        "63"
    )
    report = movies.recommend(
        settings, about="the walking dead", likes=["hot fuzz", "28 days later"]
    )
    assert "207" in ids(report)[:3] and "202" not in ids(report)
    assert report.query["about"] == "the walking dead"


def test_about_needs_some_text(settings, write):
    bare = settings.change({"data": str(write("r.csv", "user,item\na,x\na,y\n"))})
    with pytest.raises(UsageError, match="needs titles"):
        movies.recommend(bare, about="space")
