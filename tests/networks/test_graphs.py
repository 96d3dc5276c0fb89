"""The graphs that are built from weights, against NumPy."""

import numpy as np
import pytest
from scipy.special import erf

from recs_cli.core.maths.vectors import softmax
from recs_cli.networks import graphs
from recs_cli.networks.runtime import Session

WIDTH, BLOCK = 64, "encoder.layer.0"


@pytest.fixture(scope="module")
def weights():
    """A DINOv2 of one block and one head, with 2 by 2 patches."""
    layers = {
        "embeddings.patch_embeddings.projection": (WIDTH, 3, 14, 14),
        **{f"{BLOCK}.attention.attention.{n}": (WIDTH, WIDTH) for n in ("query", "key", "value")},
        **{
            f"{BLOCK}.{n}": (WIDTH, WIDTH) for n in ("attention.output.dense", "mlp.fc1", "mlp.fc2")
        },
        **dict.fromkeys((f"{BLOCK}.norm1", f"{BLOCK}.norm2", "layernorm"), (WIDTH,)),
    }
    shapes = {f"{name}.weight": shape for name, shape in layers.items()}
    shapes |= {f"{name}.bias": (WIDTH,) for name in layers}
    shapes |= {f"{BLOCK}.layer_scale{i}.lambda1": (WIDTH,) for i in (1, 2)}
    shapes |= {
        "embeddings.cls_token": (1, 1, WIDTH),
        "embeddings.position_embeddings": (1, 5, WIDTH),
    }
    random = np.random.default_rng(0)
    return {name: random.normal(0, 0.2, shape).astype(np.float32) for name, shape in shapes.items()}


def naive_dinov2(w, pixels):
    def linear(x, name):
        return x @ w[f"{name}.weight"].reshape(WIDTH, -1).T + w[f"{name}.bias"]

    def norm(x, name):
        z = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-6)
        return z * w[f"{name}.weight"] + w[f"{name}.bias"]

    patches = pixels.reshape(3, 2, 14, 2, 14).transpose(1, 3, 0, 2, 4).reshape(4, -1)
    x = np.vstack(
        [w["embeddings.cls_token"][0], linear(patches, "embeddings.patch_embeddings.projection")]
    )
    x = x + w["embeddings.position_embeddings"][0]
    q, k, v = (
        linear(norm(x, f"{BLOCK}.norm1"), f"{BLOCK}.attention.attention.{n}")
        for n in ("query", "key", "value")
    )
    attended = linear(softmax(q @ k.T / 8) @ v, f"{BLOCK}.attention.output.dense")
    x = x + attended * w[f"{BLOCK}.layer_scale1.lambda1"]
    y = linear(norm(x, f"{BLOCK}.norm2"), f"{BLOCK}.mlp.fc1")
    y = linear(y * (1 + erf(y / 2**0.5)) / 2, f"{BLOCK}.mlp.fc2")
    return norm(x + y * w[f"{BLOCK}.layer_scale2.lambda1"], "layernorm")


@pytest.mark.parametrize(("quantise", "tolerance"), [(False, 1e-5), (True, 1e-2)])
def test_the_transformer_graph_matches_numpy(weights, quantise, tolerance):
    pixels = np.random.default_rng(1).normal(size=(1, 3, 28, 28)).astype(np.float32)
    tokens = Session(graphs.dinov2(weights, 28, quantise), "tiny").run({"pixels": pixels})[0]
    np.testing.assert_allclose(tokens[0], naive_dinov2(weights, pixels), atol=tolerance)
