"""The text encoder ranks by meaning, and a text's vector depends on nothing else."""

import shutil

import numpy as np
import pytest

from recs_cli.core.errors import DataError
from recs_cli.networks import text
from recs_cli.networks.hub import download
from recs_cli.networks.text import MINILM, encode

TEXTS = ["Coral reefs and wrecks for scuba divers.", "Ski lifts above an alpine village.", ""]


def test_a_wish_is_closest_to_the_text_that_means_it():
    vectors = encode(TEXTS, MINILM)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    wishes = encode(["swimming with fish underwater", "snowboarding holiday"], MINILM)
    assert (wishes @ vectors.T).argmax(axis=1).tolist() == [0, 1]


def test_a_vector_is_the_same_alone_in_company_and_from_the_cache(tmp_path, monkeypatch):
    together = encode([*TEXTS, "word " * 100_000, TEXTS[0]], MINILM)
    monkeypatch.setenv("RECS_CACHE_DIR", str(tmp_path))
    alone = encode(TEXTS[:1], MINILM)
    monkeypatch.setattr(text, "latest", None)  # so that the network can't run
    assert np.array_equal(encode(TEXTS[:1], MINILM), alone)
    assert np.array_equal(together[[0, -1]], [alone[0], alone[0]])


def test_a_local_folder_serves_instead_of_the_hub(tmp_path):
    (tmp_path / "onnx").mkdir()
    with pytest.raises(DataError, match=r"model_quantized\.onnx does not exist"):
        encode(TEXTS, str(tmp_path))
    for file in ("onnx/model_quantized.onnx", "tokenizer.json"):
        shutil.copy(download(MINILM, file, text._REVISIONS[MINILM], ""), tmp_path / file)
    assert np.array_equal(encode(TEXTS, str(tmp_path)), encode(TEXTS, MINILM))
