"""Networks that the settings name: local weights, users' own ONNX files, and failed downloads."""

import socket

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from safetensors.numpy import save_file

from recs_cli import images
from recs_cli.core.errors import DataError, UsageError

WIDTH = 64


@pytest.fixture
def weights():
    """A DINOv2 with no blocks: its patches are projected and normalised, and that is all."""
    shapes = {
        "embeddings.patch_embeddings.projection.weight": (WIDTH, 3, 14, 14),
        "embeddings.patch_embeddings.projection.bias": (WIDTH,),
        "embeddings.cls_token": (1, 1, WIDTH),
        "embeddings.position_embeddings": (1, 5, WIDTH),
        "layernorm.weight": (WIDTH,),
        "layernorm.bias": (WIDTH,),
    }
    random = np.random.default_rng(0)
    return {name: random.normal(0, 0.2, shape).astype(np.float32) for name, shape in shapes.items()}


@pytest.fixture
def own_network(tmp_path):
    """An ONNX file with one convolution, `maps`, and then a pooled output."""
    kernel = np.random.default_rng(0).normal(size=(16, 3, 8, 8)).astype(np.float32)
    nodes = [
        helper.make_node("Conv", ["image", "kernel"], ["raw"], strides=[8, 8]),
        helper.make_node("Relu", ["raw"], ["maps"]),
        helper.make_node("Flatten", ["maps"], ["flat"]),
    ]
    image = helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, ["batch", 3, 96, 96])
    flat = helper.make_tensor_value_info("flat", onnx.TensorProto.FLOAT, None)
    graph = helper.make_graph(
        nodes, "own", [image], [flat], [numpy_helper.from_array(kernel, "kernel")]
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, tmp_path / "own.onnx")
    return tmp_path / "own.onnx"


@pytest.fixture
def styles(sample, album):
    def run(features, **block):
        own = {f"{features}.{key}": value for key, value in block.items()}
        settings = images.Settings.load(own, gallery=sample / "gallery", features=features)
        return [row["style"] for row in images.classify(settings, [album]).results]

    return run


def test_a_local_model_folder_is_used(weights, styles, tmp_path):
    save_file(weights, tmp_path / "model.safetensors")
    assert styles("embedding", model=tmp_path) == ["beach"] * 4 + ["city"] * 2
    with pytest.raises(DataError, match="needs a ResNet"):
        styles("conv", model=tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(DataError, match="Cannot read the weights"):
        styles("embedding", model=tmp_path)


def test_a_users_own_onnx_file_and_layer(styles, own_network):
    assert styles("conv", model=own_network, layer="maps", words=32) == ["beach"] * 4 + ["city"] * 2
    with pytest.raises(UsageError, match=r"no tensor 'layer3'.* maps, raw"):
        styles("conv", model=own_network)
    with pytest.raises(UsageError, match="Name a convolutional layer"):
        styles("conv", model=own_network, layer="flat")
    own_network.write_bytes(own_network.read_bytes()[:200])
    with pytest.raises(DataError, match="not a whole ONNX model"):
        styles("conv", model=own_network, layer="maps")


def test_a_failed_download_names_the_ways_on(recs_process, album, tmp_path):
    with socket.socket() as closed:  # our own port, on which nothing listens
        closed.bind(("127.0.0.1", 0))
        done = recs_process(
            *("images", "--album", album),
            HF_ENDPOINT=f"http://127.0.0.1:{closed.getsockname()[1]}",
            HF_HUB_CACHE=str(tmp_path / "hub"),
            HF_ASSETS_CACHE=str(tmp_path / "assets"),
            RECS_CACHE_DIR=str(tmp_path / "cache"),
            NO_PROXY="127.0.0.1",
        )
    assert done.status == 1
    assert "--set siglip.model=FOLDER" in done.err
    assert "--features sift with a --gallery" in done.err


def test_a_model_of_another_kind_is_refused(weights, styles, tmp_path):
    save_file(weights, tmp_path / "model.safetensors")
    with pytest.raises(DataError, match="needs a SigLIP model"):
        styles("siglip", model=tmp_path)


def test_a_network_for_oblong_photos_is_told_the_shape(styles, own_network):
    model = onnx.load(own_network)
    height, width = model.graph.input[0].type.tensor_type.shape.dim[2:]
    height.dim_value, width.dim_value = 64, 96
    onnx.save(model, own_network)
    with pytest.raises(UsageError, match="one square photo"):
        styles("conv", model=own_network, layer="maps")
