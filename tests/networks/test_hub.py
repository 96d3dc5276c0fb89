"""Downloads from the model hub, with its client replaced by a stand-in."""

import logging
from types import SimpleNamespace

import huggingface_hub
import pytest

from recs_cli.core.errors import DataError
from recs_cli.networks.hub import download


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    """A hub that has one file, of which this machine has no copy."""

    def metadata(url):
        if not url.endswith("/owner/model/resolve/v1/onnx/small.onnx"):
            raise FileNotFoundError
        return SimpleNamespace(size=23_000_000)

    def fetch(model, file, revision, tqdm_class):
        return f"{model}@{revision}/{file}"

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", metadata)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)


def test_any_file_is_fetched_and_its_size_is_told_first():
    steps = []
    path = download("owner/model", "onnx/small.onnx", "v1", "", lambda *step: steps.append(step))
    assert path == "owner/model@v1/onnx/small.onnx"
    assert steps[0] == ("Downloading owner/model (23 MB, once)", 0, 23_000_000)


def test_a_failure_gives_the_callers_advice_and_leaves_logging_as_it_was(caplog):
    caplog.set_level(logging.INFO, "huggingface_hub")
    with pytest.raises(DataError, match=r"Cannot download owner/model .*\. Search by name\.$"):
        download("owner/model", "absent.json", "v1", "Search by name.")
    assert logging.getLogger("huggingface_hub").level == logging.INFO
