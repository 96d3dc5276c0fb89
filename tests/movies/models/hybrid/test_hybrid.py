"""The likenesses, the reasons that name them, and the figures that hybrid is held to."""

import csv
import re

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from recs_cli import movies
from recs_cli.core.errors import DataError, UsageError
from recs_cli.movies.data.original_titles import origins
from recs_cli.movies.data.series import series_name
from recs_cli.movies.evaluation.likeness import wins
from recs_cli.movies.models.hybrid import model
from recs_cli.movies.models.hybrid.terms import all_terms, is_telling
from recs_cli.storage.datasets.locate import locate


def titles(report):
    return [row["title"] for row in report.results]


def likeness(settings, pairs, **changes):
    asked = {
        "evaluate.task": "likeness",
        "evaluate.pairs": str(pairs),
        "evaluate.methods": ["hybrid"],
    }
    return movies.evaluate(settings.change(asked | changes)).results[0]


@pytest.fixture(scope="module")
def small(settings, real_data):
    return settings.change({"data": str(real_data("ml-latest-small"))})


@pytest.fixture(scope="module")
def catalogue():
    with (locate("sample", "movies").path / "movies.csv").open(encoding="utf-8") as file:
        return {row["movieId"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("count", [2, 353])
def test_shared_fans_equal_a_dense_product(sample, settings, stars, count):
    likes, films = (stars >= 4).astype(int), np.arange(count)
    found = list(model.fit(sample, settings).shared_fans.rows(films))
    np.testing.assert_array_equal(found, likes.T[films] @ likes)


def test_likenesses_of_terms_are_symmetric_and_at_most_one(sample):
    for terms in all_terms(sample):
        rows = np.array([np.bincount(*terms.likeness(film), 353) for film in range(353)])
        np.testing.assert_allclose(rows, terms.by_film.dense() @ terms.by_film.dense().T, atol=1e-6)
        assert 0 < rows.max() <= 1


def test_a_batch_scores_exactly_as_single_queries(sample, settings):
    fitted = model.fit(sample, settings)
    batch = fitted.score(np.arange(353))
    for film in (0, 49, 352):
        np.testing.assert_array_equal(fitted.score(np.array([film]))[0], batch[film])


def test_every_reason_is_true(settings, catalogue, stars):
    named = set()
    for row in movies.recommend_each(settings, "movies").results:
        own, theirs = catalogue[row["query"]], catalogue[row["id"]]
        for column, pattern in (
            ("director", "also directed by ([^;]+)"),
            ("franchise", r"the same series \((.+?)\)"),
            ("language", r"same language \((.+?)\)"),
        ):
            if found := re.search(pattern, row["why"]):
                named.add(column)
                assert all(n in own[column] and n in theirs[column] for n in found[1].split(", "))
        if found := re.search(r"(\d+%) of (its|the) fans", row["why"]):
            named.add("fans")
            first, second = (stars[:, int(row[key]) - 1] >= 4 for key in ("query", "id"))
            base = second if found[2] == "its" else first
            assert found[1] == f"{(first & second).sum() / base.sum():.0%}"
    assert named == {"director", "franchise", "language", "fans"}


def test_a_new_film_gets_a_list_and_is_on_lists(settings, write):
    folder = locate("sample", "movies").path
    new = "999,Zorbo (2001),Animation|Fantasy,Hayao Miyazaki,,Japanese,A girl meets a spirit.,,,,\n"
    path = write("new.csv", (folder / "movies.csv").read_text("utf-8") + new)
    asked = settings.change({"catalogue": str(path)})
    report = movies.recommend(asked.change({"k": 4}), id=999)
    assert all("also directed by Hayao Miyazaki" in row["why"] for row in report.results)
    assert "by its content" in report.notes[-1]
    assert "Zorbo (2001)" in titles(movies.recommend(asked, title="spirited away"))


def test_the_papers_columns_and_advice_show_only_where_they_say_something(settings):
    def shown(report):
        return {column.key for column in report.columns} & {"confidence", "matched"}

    assert shown(movies.recommend(settings, id=50)) == {"confidence", "matched"}
    rare = movies.recommend(settings, title="tokyo story")
    assert not shown(rare) and not rare.notes and rare.results[0]["matched"] is False
    assert "matches" in rare.untold and rare.scores["matches"] == 0
    paper = movies.recommend(settings.change({"method": "paper"}), title="tokyo story")
    assert not paper.untold
    assert not shown(paper) and "--support" in paper.notes[0]


def test_what_titles_and_tags_say():
    for name in ("Toy Story", "Toy Story 2", "The Toy Story: Part II", "Toy Story and the Box"):
        assert series_name(name) == "toy story"
    assert is_telling("time travel") and not is_telling("In Netflix queue")


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Heat (1995)", []),
        ("Seven (a.k.a. Se7en) (1995)", []),
        ("Highlander: Endgame (Highlander IV) (2000)", []),
        ("Ace in the Hole (Big Carnival, The) (1951)", []),
        ("Hunt, The (Jagten) (2012)", ["foreign"]),
        ("Grave of the Fireflies (Hotaru no haka) (1988)", ["foreign", "Japanese"]),
        ("Lady Vengeance (Chinjeolhan geumjassi) (2005)", ["foreign", "Korean"]),
        ("Hero (Ying xiong) (2002)", ["foreign", "Chinese"]),
        ("Contempt (Mépris, Le) (1963)", ["foreign", "French"]),
        ("Downfall (Untergang, Der) (2004)", ["foreign", "German"]),
    ],
)
def test_an_original_title_tells_the_language(title, expected):
    assert origins(title) == expected


def test_a_few_stated_languages_join_the_guessed_ones(settings, write):
    names = ["Comet", "Lake (Le lac des cygnes)", "Cat (Neko no ongaeshi)", *"ABCDEFG"]
    write("movies.csv", "id,title\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names)))
    path = write("ratings.csv", "user,item\n" + "".join(f"u{n},{n}\n" for n in range(10)))
    own = write("own.csv", "title,language\nComet,japanese\n")
    asked = settings.change({"data": str(path), "content": [str(own)], "likeness.tastes": 0})
    first = movies.recommend(asked, id=0).results[0]
    assert (first["id"], first["why"]) == ("2", "probably both Japanese")


def test_a_choosy_raters_little_known_films_are_alike(settings, write):
    """Films 1 to 40 differ only in who rated them: a glutton all but 40, which a devotee did."""
    films = "".join(f"{n},Film{n},{'Anime' if n <= 40 else 'Western'}\n" for n in range(60))
    write("movies.csv", "id,title,genres\n" + films)
    rows = [f"glutton,{n},3" for n in range(40)] + ["devotee,0,3", "devotee,40,3", "other,50,5"]
    path = write("ratings.csv", "user,item,rating\n" + "\n".join(rows))
    asked = settings.change({"data": str(path), "likeness.tastes": 0, "likeness.fans": 0})
    first = movies.recommend(asked, id=0).results[0]
    assert first["id"] == "40" and "1 of the 2 people who rated Film0" in first["why"]
    assert movies.recommend(asked.change({"likeness.niche": 0}), id=0).results[0]["id"] != "40"


def test_the_auc_is_scikit_learns():
    rng = np.random.default_rng(0)
    ranks, alike = rng.integers(1, 9, 200).astype(float), rng.random(200) < 0.6
    expected = roc_auc_score(alike, -ranks)
    ranks[ranks == 8] = np.inf
    assert wins(ranks, alike).mean() == pytest.approx(expected)


@pytest.mark.parametrize("hide", [None, "query", "item"])
def test_the_task_likeness(settings, write, hide):
    pairs = write("p.csv", "query,item,alike\n1,2,1\n1,177,0\n24,25,yes\n24,152,no\n1,nothing,1\n")
    row = likeness(settings, pairs, **{"evaluate.hide": hide})
    assert (row["auc"], row["recall"]) == (1, 1)


def test_bad_pairs_are_refused(settings, write):
    with pytest.raises(UsageError, match="--pairs"):
        movies.evaluate(settings.change({"evaluate.task": "likeness"}))
    with pytest.raises(DataError, match=r"line 3.*'maybe'"):
        likeness(settings, write("p.csv", "query,item,alike\n1,2,1\n1,3,maybe\n"))
    with pytest.raises(DataError, match="judged not alike"):
        likeness(settings, write("p.csv", "query,item,alike\n1,2,1\n"))


def test_thinly_rated_films_bring_neither_hits_nor_films_rated_once(small, write):
    row = likeness(small, write("p.csv", "query,item,alike\n1,3114,1\n1,296,0\n"))
    assert row["hits"] <= 0.07
    assert row["rated_once"] <= 0.05


def test_lists_agree_with_peoples_judgements(small, real_data):
    """The pairs may not be passed on, so this runs only where they have been put by hand."""
    row = likeness(small, real_data("likeness") / "pairs.csv")
    assert row["auc"] >= 0.735
    assert row["recall"] >= 0.20


@pytest.mark.parametrize(
    ("title", "companion"),
    [
        ("Spirited Away", "Totoro"),
        ("Before Sunrise", "Before Sunset"),
        ("Hoop Dreams", "Crumb"),
        ("Memories of Murder", "Lady Vengeance"),
        ("Your Name", "Wolf Children"),
    ],
)
def test_a_films_companion_is_near_the_top(small, title, companion):
    assert any(companion in each for each in titles(movies.recommend(small, title=title))[:5])
