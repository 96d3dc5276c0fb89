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


@pytest.fixture(scope="module")
def siglip():
    """Both halves of a SigLIP of one block and one head, which share that block."""
    block = "encoder.layers.0"
    squares = [f"{block}.self_attn.{n}_proj" for n in ("q", "k", "v", "out")]
    squares += [f"{owner}.mlp.fc{i}" for owner in (block, "head") for i in (1, 2)]
    norms = [f"{block}.layer_norm1", f"{block}.layer_norm2", "head.layernorm"]
    layers = dict.fromkeys([*squares, "head", "head.attention.out_proj"], (WIDTH, WIDTH))
    layers |= dict.fromkeys([*norms, "post_layernorm", "final_layer_norm"], (WIDTH,))
    layers["embeddings.patch_embedding"] = (WIDTH, 3, 14, 14)
    shapes = {f"{name}.weight": shape for name, shape in layers.items()}
    shapes |= {f"{name}.bias": (WIDTH,) for name in layers}
    shapes |= {
        "embeddings.position_embedding.weight": (4, WIDTH),
        "embeddings.token_embedding.weight": (9, WIDTH),
        "head.probe": (1, 1, WIDTH),
        "head.attention.in_proj_weight": (3 * WIDTH, WIDTH),
        "head.attention.in_proj_bias": (3 * WIDTH,),
    }
    random = np.random.default_rng(0)
    return {name: random.normal(0, 0.2, shape).astype(np.float32) for name, shape in shapes.items()}


def naive_siglip(w, pixels, tokens):
    def linear(x, name):
        return x @ w[f"{name}.weight"].reshape(WIDTH, -1).T + w[f"{name}.bias"]

    def norm(x, name):
        z = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-6)
        return z * w[f"{name}.weight"] + w[f"{name}.bias"]

    def mlp(x, before, name):
        y = linear(norm(x, before), f"{name}.fc1")
        y = y * (1 + np.tanh((2 / np.pi) ** 0.5 * (y + 0.044715 * y**3))) / 2
        return x + linear(y, f"{name}.fc2")

    def encoder(x, block="encoder.layers.0"):
        x = x + w["embeddings.position_embedding.weight"]
        y = norm(x, f"{block}.layer_norm1")
        q, k, v = (linear(y, f"{block}.self_attn.{n}_proj") for n in "qkv")
        x = x + linear(softmax(q @ k.T / 8) @ v, f"{block}.self_attn.out_proj")
        return mlp(x, f"{block}.layer_norm2", f"{block}.mlp")

    patches = pixels.reshape(3, 2, 14, 2, 14).transpose(1, 3, 0, 2, 4).reshape(4, -1)
    x = norm(encoder(linear(patches, "embeddings.patch_embedding")), "post_layernorm")
    packed = np.vstack([w["head.probe"][0], x]) @ w["head.attention.in_proj_weight"].T
    q, k, v = np.split(packed + w["head.attention.in_proj_bias"], 3, axis=1)
    x = linear(softmax(q[:1] @ k[1:].T / 8) @ v[1:], "head.attention.out_proj")
    text = norm(encoder(w["embeddings.token_embedding.weight"][tokens[0]]), "final_layer_norm")
    return mlp(x, "head.layernorm", "head.mlp"), linear(text[-1:], "head")


@pytest.mark.parametrize(("quantise", "tolerance"), [(False, 1e-4), (True, 3e-2)])
def test_both_halves_of_siglip_match_numpy(siglip, quantise, tolerance):
    pixels = np.random.default_rng(1).normal(size=(1, 3, 28, 28)).astype(np.float32)
    tokens = np.array([[5, 8, 1, 1]])
    photo = Session(graphs.siglip_image(siglip, 28, quantise), "tiny").run({"pixels": pixels})[0]
    text = Session(graphs.siglip_text(siglip, quantise), "tiny").run({"tokens": tokens})[0]
    expected = naive_siglip(siglip, pixels, tokens)
    np.testing.assert_allclose([photo[0], text[0]], expected, atol=tolerance)
