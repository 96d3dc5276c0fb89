"""`fit --save` and `--model`, and the files that come with a query for users."""

import json
import shutil

import numpy as np
import pytest
from pyarrow import parquet
from safetensors import safe_open

from recs_cli import movies
from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.paths import bundled
from recs_cli.movies.data import model_file
from recs_cli.movies.data.loading import load_or_open
from recs_cli.movies.data.pair_counts import Counts
from recs_cli.movies.models.blend import fitting, scorers
from recs_cli.movies.models.paper import association
from recs_cli.movies.models.parts.transitions import followers
from recs_cli.movies.queries import saving
from recs_cli.movies.readers import allow_list
from recs_cli.storage.cache import digest
from recs_cli.storage.saved import Format

FOR_ANYONE = [{"id": 50}, {"title": "fargo"}, {"likes": ["alien", "heat"]}]


@pytest.fixture(scope="module")
def saved(tmp_path_factory, settings):
    """The data's answers, and models of it with and without histories. The data is then gone."""
    folder = tmp_path_factory.mktemp("saved")
    data = shutil.copytree(bundled("sample_data", "movies"), folder / "films")
    fitted = settings.change({"data": str(data), "blend.rank": 20})
    (folder / "me.csv").write_text("Name,Year,Rating\nAlien,1979,5\nFargo,1996,1\n")
    queries = [*FOR_ANYONE, {"history": folder / "me.csv"}, {"user": 7}]
    answers = [(query, movies.recommend(fitted, **query).results) for query in queries]
    batches = {kind: movies.recommend_each(fitted, kind).collect() for kind in ("movies", "users")}
    movies.fit(fitted, folder / "whole")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(saving, "MIN_PEOPLE", 1)  # then the counts stand in for histories exactly
        movies.fit(fitted, folder / "bare", histories=False)
    shutil.rmtree(data)
    whole, bare = (settings.change({"model": str(folder / name)}) for name in ("whole", "bare"))
    return whole, bare, answers, batches


def ids(report):
    return [row["id"] for row in report.collect()]


def test_a_model_answers_as_its_data_did_and_fits_nothing(saved, monkeypatch, tmp_path):
    whole, bare, answers, batches = saved
    monkeypatch.setenv("RECS_CACHE_DIR", str(tmp_path / "cache"))
    for query, rows in answers:
        assert movies.recommend(whole, **query).results == rows
        if "user" not in query:
            assert movies.recommend(bare, **query).results == rows
    for kind, rows in batches.items():
        assert movies.recommend_each(whole, kind).collect() == rows
    assert movies.recommend_each(bare, "movies").collect() == batches["movies"]
    assert not list(tmp_path.glob("cache/movies/*"))


def test_a_model_without_histories_holds_none_and_says_so(saved, sample):
    bare = saved[1]
    with safe_open(bare.model, "numpy") as file:
        shapes = {name: file.get_tensor(name).shape for name in file.keys()}  # noqa: SIM118
        assert not file.get_tensor("by_user.starts").any()
    assert shapes["by_user.columns"] == shapes["by_film.columns"] == shapes["times"] == (0,)
    assert shapes["user_ids:marks"] == (1,)
    assert not {len(sample.by_user), len(sample.times)} & {shape[0] for shape in shapes.values()}
    for changes, query in [
        ({}, {"user": 7}),
        ({"method": "cosine"}, {"id": 50}),
        ({"blend.rank": 5}, {"likes": [50]}),
    ]:
        with pytest.raises(UsageError, match="saved without"):
            movies.recommend(bare.change(changes), **query)


def _with_rare_films(folder, raters):
    """The sample, in which each of these users has also rated one film that nobody else has."""
    shutil.copytree(bundled("sample_data", "movies"), folder)
    with (folder / "ratings.csv").open("a") as file:
        file.writelines(f"{user},{9000 + n},{stars},{time}\n" for n, (user, stars, time) in raters)
    return str(folder)


def test_a_model_without_histories_is_the_same_whoever_rated_a_rare_film(settings, tmp_path):
    """So nothing in the file can tell who did, what else they rated, when or how highly."""
    contents = []
    for name, raters in {
        "one": [(0, (7, 5, 1_500_000_000)), (1, (7, 5, 1_500_000_060))]
        + [(2, (user, 5, 1_500_000_000)) for user in (1, 2, 3, 4)],
        "other": [(0, (8, 1, 1_400_000_000)), (1, (9, 2, 1_600_000_000))]
        + [(2, (user, 3, 1_400_000_000)) for user in (11, 12, 13, 14)],
    }.items():
        fitted = settings.change({"data": _with_rare_films(tmp_path / name, raters)})
        model, vectors = tmp_path / f"{name}.model", tmp_path / f"{name}.parquet"
        report = movies.fit(fitted, model, histories=False, vectors=vectors)
        assert "3 films with under 5 raters" in str(report.notes)
        with safe_open(model, "numpy") as file:
            arrays = {key: file.get_tensor(key).tobytes() for key in file.keys()}  # noqa: SIM118
            values = json.loads(file.metadata()["recs"])["values"].replace(fitted.data, "")
        contents.append(arrays | {"values": values, "vectors": vectors.read_bytes()})
    assert [key for key, held in contents[0].items() if held != contents[1][key]] == []

    saved = settings.change({"model": str(model)})
    assert len(movies.recommend(saved, id=9000).results) == 10
    assert "too few raters" in str(movies.recommend(saved, likes=[9000]).notes)
    row = movies.search(saved, "9002").results[0]
    assert (row["ratings"], row["mean_rating"]) == (4, None)


def test_no_count_rule_or_sequence_without_histories_rests_on_a_few(settings, sample, tmp_path):
    fitted = settings.change({"rules.support": 1, "rules.confidence": 0})
    movies.fit(fitted, tmp_path / "model", histories=False)
    data, fitted = load_or_open(settings.change({"model": str(tmp_path / "model")}))
    liked = (sample.by_user.dense() >= sample.liked_from).astype(int)
    fans = liked.T @ liked
    assert ((fans > 0) & (fans < 5)).any()
    kept = np.array([data.pair_counts.fans.row(film) for film in range(data.film_count)])
    assert np.array_equal(kept, fans * (fans >= 5))
    assert not association.linked(data, fitted.rules).dense()[fans < 5].any()

    people = np.zeros_like(fans)
    for user in range(len(sample.by_user)):
        own = sample.histories.take(np.array([user]))
        films = own.ratings.columns[np.argsort(own.times, kind="stable")]
        for gap in range(1, 11):
            people[films[:-gap], films[gap:]] += 1
    assert np.array_equal(followers(saving.pooled(sample)).dense() > 0, people >= 5)


def test_lists_without_histories_stay_close_to_the_datas(settings, tmp_path):
    movies.fit(settings, tmp_path / "model", histories=False)
    bare = settings.change({"model": str(tmp_path / "model")})
    for query in FOR_ANYONE:
        own, usual = (set(ids(movies.recommend(each, **query))) for each in (bare, settings))
        assert len(own & usual) >= 8


def test_a_note_on_rules_has_the_true_support_without_histories(settings, tmp_path):
    movies.fit(settings.change({"rules.support": 0.2}), tmp_path / "model", histories=False)
    asked = [{"model": str(tmp_path / "model")}, {"rules.support": 0.2}]
    own, usual = (movies.recommend(settings.change(each), id=353).notes for each in asked)
    assert "a rule needs" in own[-1]
    assert own[-1] == usual[-1]


def test_too_little_data_to_hide_anyone_in_is_refused(settings, write, tmp_path):
    tiny = settings.change({"data": str(write("r.csv", "user,item\n1,1\n1,2\n2,1\n"))})
    with pytest.raises(UsageError, match="5 raters or more"):
        movies.fit(tiny, tmp_path / "model", histories=False)


def test_the_layout_is_that_of_its_version(saved):
    """If this fails, files that users saved would be misread.

    Once this version has been released, raise it. Until then, only update the digest.
    """
    with safe_open(saved[0].model, "numpy") as file:
        names = [*file.keys(), *json.loads(json.loads(file.metadata()["recs"])["values"])]
    assert (model_file.FORMAT.version, digest(sorted(names))[:8]) == (1, "5d2f77c9")


@pytest.mark.parametrize("harm", ["empty", "cut", "flipped", "text", "header"])
def test_a_damaged_file_is_refused(saved, tmp_path, harm):
    with open(saved[0].model, "rb") as file:  # noqa: PTH123
        content = file.read()
    harmed = {
        "empty": b"",
        "cut": content[:-100],
        "flipped": content[:-500] + bytes([content[-500] ^ 1]) + content[-499:],
        "text": b"user,item\n1,2\n",
        "header": content.replace(b"films", b"filmz", 1),
    }
    (tmp_path / "model").write_bytes(harmed[harm])
    with pytest.raises(DataError, match="is damaged"):
        movies.recommend(saved[0].change({"model": str(tmp_path / "model")}), id=50)


def test_a_newer_file_is_refused(settings, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_file, "FORMAT", Format("recs movies", 99))
        movies.fit(settings, tmp_path / "model")
    with pytest.raises(DataError, match="from a newer recs"):
        movies.recommend(settings.change({"model": str(tmp_path / "model")}), id=50)


def test_recent_events_change_a_list_without_a_refit(saved, write, monkeypatch):
    whole, bare, *_ = saved
    monkeypatch.setattr(fitting, "_fit", None)
    before = ids(movies.recommend(whole, user=7))
    path = write("recent.csv", f"user,item,rating\n7,{before[0]},5\nnew,50,5\nnew,nothing,5\n")
    whole, bare = (each.change({"recent": str(path)}) for each in (whole, bare))
    after = movies.recommend(whole, user=7)
    assert before[0] not in ids(after)
    assert after.results == movies.recommend(saved[0], user=7, likes=[before[0]]).results
    assert "left out 1 row" in " ".join(after.notes)
    fan = ids(movies.recommend(saved[0].change({"fallback": True}), user="new", likes=[50]))
    assert ids(movies.recommend(bare, user="new")) == fan
    assert ids(movies.recommend_each(whole, "users"))[-10:] == fan


def test_every_term_of_the_mix_is_explained(settings):
    rows = movies.fit(settings.change({"include_seen": True})).results
    assert {row["term"] for row in rows} == {*scorers.EVIDENCE, "sharpness", *scorers.TRAITS}
    assert len({row["meaning"] for row in rows}) == len(rows)


def test_vectors_put_a_film_near_its_sequel(recs, tmp_path):
    recs("movies", "fit", "--export", tmp_path / "vectors.parquet")
    table = parquet.read_table(tmp_path / "vectors.parquet").to_pydict()
    vectors, film = np.array(table["vector"]), table["id"].index("50")
    nearest = [table["title"][each] for each in np.argsort(-(vectors @ vectors[film]))[:6]]
    assert any("Empire Strikes Back" in title for title in nearest)


def test_exclusions_are_each_users_own(settings, write):
    usual = [ids(movies.recommend(settings.change({"k": 11}), user=user)) for user in (1, 2)]
    path = write("not.csv", f"user,item\n1,{usual[0][0]}\n3,{usual[1][0]}\n")
    asked = settings.change({"exclusions": str(path)})
    assert ids(movies.recommend_each(asked, "users", [1, 2])) == usual[0][1:] + usual[1][:10]
    assert ids(movies.recommend(asked, user=1)) == usual[0][1:]


@pytest.mark.parametrize(
    "text",
    [
        "50\n66\n",
        "id\n66\n50\n",
        "Product ID\n66\n50\n",
        "Movie ID\n66\n50\n",
        "No Such Movie\nStar Wars\nThe Terminator\n",
        "The Name of Nothing\nStar Wars\nThe Terminator\n",
        "Star Wars,1977\nThe Terminator,1984\n",
        "Star Wars\nThe Terminator (1984)\nNo Such Film\n",
        "Date,Name,Year\n2024-01-01,Star Wars,1977\n2024-01-02,The Terminator,1984\n",
    ],
)
def test_only_ranks_the_films_of_a_file(settings, write, text):
    everything = ids(movies.recommend(settings.change({"k": 0}), likes=["alien"]))
    asked = settings.change({"filters.only": str(write("list.csv", text))})
    expected = [each for each in everything if each in ("50", "66")]
    assert ids(movies.recommend(asked, likes=["alien"])) == expected


def test_an_allow_list_past_the_limit_is_refused(settings, write, monkeypatch):
    monkeypatch.setattr(allow_list, "MAX_FILMS", 2)
    asked = settings.change({"filters.only": str(write("list.txt", "1\n2\n3\n"))})
    with pytest.raises(DataError, match="over 2 lines"):
        movies.recommend(asked, user=7)


def test_an_unknown_user_gets_the_trending_list_only_if_asked(settings):
    assert movies.recommend_each(settings, "users", ["nobody", 1]).failures
    report = movies.recommend_each(settings.change({"fallback": True}), "users", ["nobody", 1])
    rows = report.collect()
    assert [row["fallback"] for row in rows] == [True] * 10 + [False] * 10
    assert all(row["why"].startswith("trending") for row in rows[:10])
    assert (report.failures, report.scores["fallbacks"]) == ([], 1)


def test_what_people_buy_again_is_recommended_again_if_asked(settings, write):
    rng = np.random.default_rng(0)
    rows = [
        f"{user},{item},2024-01-{day:02}"
        for user in range(100)
        for day in range(1, 21)
        for item in (user % 20, rng.integers(20, 200))
    ]
    path = write("orders.csv", "\n".join(["user,item,date", *rows]))
    orders = settings.change({"data": str(path)})
    assert "7" not in ids(movies.recommend(orders, user=7))
    first = movies.recommend(orders.change({"include_seen": True}), user=7).results[0]
    assert (first["id"], first["why"]) == ("7", "you have had it before")


def test_packed_counts_come_back_whole_and_equal_rows_are_kept_once():
    rng = np.random.default_rng(0)
    rows = rng.integers(1, 200_000, (300, 300)) * (rng.random((300, 300)) < 0.3)
    rows[5], rows[7] = 0, rows[8]
    counts = Counts.of(rows.astype(np.float32))
    assert np.array_equal([counts.row(film) for film in range(300)], rows)
    assert counts.spans[7].tolist() == counts.spans[8].tolist()


def test_large_data_keeps_each_films_strongest_pairs(settings, sample, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "_ALL_PAIRS_UP_TO", 0)
    monkeypatch.setattr(saving, "_MOST_PAIRS", 20 * sample.film_count)
    assert "too many pairs" in str(movies.fit(settings, tmp_path / "m", histories=False).notes)
    data = load_or_open(settings.change({"model": str(tmp_path / "m")}))[0]
    whole = [sample.shared_raters(0, other) for other in range(sample.film_count)]
    kept = data.pair_counts.raters.row(0)
    assert sorted(kept[kept > 0]) == sorted(whole)[-20:]


def test_an_allow_list_in_another_format_is_named_for_what_it_is(settings, write):
    asked = settings.change({"filters.only": str(write("list.json", '["Fargo", "Heat"]'))})
    with pytest.raises(DataError, match="is JSON"):
        movies.recommend(asked, user=7)
