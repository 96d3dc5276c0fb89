"""Both methods against plain versions of themselves, and the faults that the default must lack."""

import random

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from recs_cli.core.paths import bundled
from recs_cli.core.progress import silent
from recs_cli.destinations import Settings, evaluate, recommend, recommend_all
from recs_cli.destinations.data.loading import load_catalogue
from recs_cli.destinations.models.inputs import Query
from recs_cli.destinations.models.methods import METHODS
from recs_cli.destinations.queries.finder import Finder
from recs_cli.storage.cache import cached_record
from recs_cli.storage.packing import pack, unpack

SAMPLE = bundled("sample_data", "destinations", "destinations.csv")


def similarities(settings):
    finder = Finder(load_catalogue(settings), settings, silent)
    return finder.model.score([Query([place]) for place in range(len(finder.catalogue))])


def test_paper_is_scikit_learns_cosine_of_the_combined_text():
    settings = Settings.load(method="paper")
    rows = pd.read_csv(SAMPLE, keep_default_na=False).set_index(["destination", "country"])
    catalogue, texts = load_catalogue(settings), []
    for place in range(len(catalogue)):
        row = rows.loc[catalogue.names[place], catalogue.country[place]]
        categories = [part[:-2] for part in row.categories.split(", ") if part[-1] >= "3"]
        visa = {"": "", "visa-free": "no", "own country": "no"}.get(row.visa_india, "yes")
        texts.append(f"{' '.join(categories)} {row.min_budget_usd} {visa}")
    expected = cosine_similarity(CountVectorizer().fit_transform(texts))
    np.testing.assert_allclose(similarities(settings), expected, atol=1e-6)


def test_default_is_the_cosine_of_weighted_features_laid_end_to_end():
    settings = Settings.load(
        {"cosine.category_power": 1, "cosine.renown.names": 0, "cosine.weights.meaning": 0}
    )
    catalogue, cosine = load_catalogue(settings), settings.cosine
    # Bumps along the log of the budget, whose cosines make the Gaussian kernel.
    width = np.log(cosine.budget_ratio)
    budget = np.exp(-(((np.log(catalogue.budget)[:, None] - np.arange(-2, 12, 0.1)) / width) ** 2))
    climates = catalogue.celsius.T.astype(float)
    apart = np.sqrt(((climates[:, None] - climates) ** 2).mean(axis=2))
    values, vectors = np.linalg.eigh(np.exp(-apart / cosine.climate_degrees))
    features = {
        "categories": catalogue.category_vectors.by_place.sparse().toarray(),
        "budget": budget,
        "climate": vectors * np.sqrt(values.clip(0)),
        "season": catalogue.months[:, None] >> np.arange(12) & 1,
        "description": catalogue.word_vectors.by_place.sparse().toarray(),
    }
    joined = np.hstack(
        [
            np.sqrt(getattr(cosine.weights, name)) * x / np.linalg.norm(x, axis=1, keepdims=True)
            for name, x in features.items()
        ]
    )
    np.testing.assert_allclose(similarities(settings), cosine_similarity(joined), atol=1e-4)


def test_meaning_is_the_cosine_of_centred_vectors_and_renown_takes_its_share():
    others = ("categories", "budget", "climate", "season", "description")
    settings = Settings.load({f"cosine.weights.{name}": 0 for name in others})
    catalogue = load_catalogue(settings)
    cosines = cosine_similarity(catalogue.meanings - catalogue.meanings.mean(axis=0)).clip(0)
    kept = 1 - settings.cosine.renown.names * (5 - catalogue.renown) / 4
    np.testing.assert_allclose(similarities(settings), cosines * kept, atol=1e-5)


def test_only_the_default_knows_that_51_is_closer_to_50_than_500_is(table):
    text = "name,type,budget\nA,beach,50\nB,beach,500\nC,beach,51\n"
    paper, cosine = (similarities(table(text, method=name))[0] for name in ("paper", "cosine"))
    assert paper[1] == paper[2]
    assert cosine[2] > 0.99 > 0.85 > cosine[1]


def test_a_place_gains_nothing_by_lacking_a_description(table):
    text = "name,type,about\nA,beach,white sand\nB,beach,\nC,beach,black sand\nD,beach,cliffs\n"
    scores = similarities(table(text))[0]
    assert scores[2] > scores[1] == scores[3]


def test_the_default_is_less_often_far_off_in_budget_and_rarely_ties():
    rows = {
        row["method"]: row for row in evaluate(Settings.load({"evaluate.queries": 300})).results
    }
    assert rows["cosine"]["far_off"] < 0.15 < rows["paper"]["far_off"]
    assert rows["cosine"]["ties"] < 0.05 < rows["paper"]["ties"]
    assert rows["cosine"]["category_agreement"] > 3 * rows["chance"]["category_agreement"]


@pytest.mark.parametrize("method", METHODS)
def test_shuffling_the_file_changes_nothing_and_no_query_comes_back(table, method):
    header, *lines = SAMPLE.read_text(encoding="utf-8").splitlines()
    random.Random(0).shuffle(lines)
    shuffled = table("\n".join([header, *lines]), method=method)
    rows = recommend_all(shuffled).collect()
    assert rows == recommend_all(Settings.load(method=method)).collect()
    assert all(row["id"] != row["query"] for row in rows)


def test_visas_and_positions_do_not_count_unless_asked_for(table):
    frame = pd.read_csv(SAMPLE, dtype=str, keep_default_na=False)
    bare = table(frame.drop(columns=["visa_india", "latitude", "longitude"]).to_csv(index=False))
    np.testing.assert_array_equal(similarities(bare), similarities(Settings.load()))


def test_ties_break_by_id_in_natural_order(table):
    settings = table("id,name,type\n10,A,beach\n2,B,beach\n1,C,beach\n9,D,beach\n")
    assert [row["id"] for row in recommend(settings, ["C"]).results] == ["2", "9", "10"]


QUERIES = [Query([3]), Query([3, 40]), Query(categories={"beach": 1, "food": 0.5})]


def fitted(**values):
    settings = Settings.load(**values)
    return Finder(load_catalogue(settings), settings, silent).model


@pytest.mark.parametrize("passport", [None, "IN"])
@pytest.mark.parametrize("method", METHODS)
def test_a_model_scores_the_same_after_packing_and_after_the_cache(method, passport):
    model = fitted(method=method, passport=passport)
    values = pack(model)
    assert not {"ids", "names"} & {name.rpartition(".")[2] for name in values}  # no catalogue
    stored = cached_record("destinations/test", [method, passport], type(model), lambda: model)
    for copy in (unpack(type(model), values), stored):
        np.testing.assert_array_equal(copy.score(QUERIES), model.score(QUERIES))


@pytest.mark.parametrize("method", METHODS)
def test_a_batch_scores_as_its_queries_do_alone(method):
    model = fitted(method=method)
    alone = [model.score([query])[0] for query in QUERIES]
    np.testing.assert_array_equal(model.score(QUERIES), alone)
    np.testing.assert_allclose(alone[1], model.score([Query([3]), Query([40])]).mean(axis=0))
