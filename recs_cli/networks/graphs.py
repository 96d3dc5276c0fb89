"""ONNX graphs written from published weights, so that the networks run without torch.

Every graph takes one input: a normalised photo, `pixels`, of shape (1, 3, side, side), or a
text's `tokens`. One at a time, because 8-bit products scale by the range of their input: in a
batch, a photo's features would depend on its neighbours.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Array = NDArray[Any]
Weights = Mapping[str, Array]

_RUNTIME_OPS = {"DynamicQuantizeMatMul", "MultiHeadAttention", "Gelu", "FastGelu"}
_HEAD_WIDTH = 64
_GELU_DIP = np.array(0.2, np.float32)  # no GELU is further below zero than this


class _Graph:
    """Collects nodes. Inputs are the names of earlier results, or arrays to embed."""

    def __init__(self, weights: Weights, quantise: bool = False) -> None:
        self.weights = weights
        self.quantise = quantise
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        name = f"{kind}_{len(self.nodes)}"
        names = [self._constant(x) if isinstance(x, np.ndarray) else x for x in inputs]
        domain = "com.microsoft" if kind in _RUNTIME_OPS else ""
        self.nodes.append(helper.make_node(kind, names, [name], domain=domain, **attributes))
        return name

    def _constant(self, value: Array) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant_{len(self.constants)}"))
        return self.constants[-1].name

    def parameters(self, layer: str) -> tuple[Array, Array]:
        return self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]

    def linear(self, x: str, weight: Array, bias: Array) -> str:
        if not self.quantise:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        # Weights use 7 of their 8 bits: on x86 without VNNI, full-range products saturate.
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / 63
        rounded = np.rint(weight.T / scale).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", x, rounded, scale, "", bias)

    def linear_by_token(self, x: str, weight: Array, bias: Array) -> str:
        """`linear` after a GELU, where a few huge tokens would leave the others no 8-bit steps."""
        if not self.quantise:
            return self.linear(x, weight, bias)
        peaks = self.op("Max", self.op("ReduceMax", x, axes=[-1]), _GELU_DIP)
        product = self.linear(self.op("Div", x, peaks), weight, np.zeros_like(bias))
        return self.op("Add", self.op("Mul", product, peaks), bias)

    def norm(self, x: str, layer: str) -> str:
        return self.op("LayerNormalization", x, *self.parameters(layer), epsilon=1e-6)

    def attention(self, x: str, projections: Sequence[str]) -> str:
        """Self-attention, given the layers that make its queries, keys and values."""
        parts = [self.linear(x, *self.parameters(layer)) for layer in projections]
        heads = len(self.weights[f"{projections[0]}.bias"]) // _HEAD_WIDTH
        return self.op("MultiHeadAttention", *parts, num_heads=heads)

    def serialise(self, source: onnx.ValueInfoProto, output: str) -> bytes:
        result = helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "recs", [source], [result], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        return bytes(model.SerializeToString())


def resnet(weights: Weights, side: int, output: str) -> bytes:
    """A ResNet in timm's layout (He et al. 2016), up to `output`: `layer1` to `layer4`."""
    g = _Graph(weights)

    def convolve(x: str, conv: str, norm: str, stride: int = 1) -> str:
        # Batch normalisation is a fixed affine map by now, so it folds into the kernel.
        gain, shift = g.parameters(norm)
        gain = gain / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
        kernel = weights[f"{conv}.weight"] * gain[:, None, None, None]
        bias = shift - weights[f"{norm}.running_mean"] * gain
        pad = kernel.shape[-1] // 2
        return g.op("Conv", x, kernel, bias, strides=[stride] * 2, pads=[pad] * 4)

    def block(x: str, name: str, stride: int) -> str:
        depth = 3 if f"{name}.conv3.weight" in weights else 2
        y = x
        for i in range(1, depth + 1):
            y = convolve(y, f"{name}.conv{i}", f"{name}.bn{i}", stride if i == depth - 1 else 1)
            if i < depth:
                y = g.op("Relu", y)
        if f"{name}.downsample.0.weight" in weights:
            x = convolve(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
        return g.op("Relu", g.op("Add", x, y))

    x = g.op("Relu", convolve("pixels", "conv1", "bn1", 2))
    x = g.op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for layer in ("layer1", "layer2", "layer3", "layer4"):
        for i in range(_count(weights, layer + ".{}.conv1.weight")):
            x = block(x, f"{layer}.{i}", 2 if i == 0 and layer != "layer1" else 1)
        if layer == output:
            break
    return g.serialise(_pixels(side), x)


def dinov2(weights: Weights, side: int, quantise: bool) -> bytes:
    """DINOv2 (Oquab et al. 2024). Its output is the class token, then a token for each patch."""
    g = _Graph(weights, quantise)

    def residual(x: str, branch: str, layer: str, layer_scale: str) -> str:
        weight, bias = g.parameters(layer)
        gain = weights[f"{layer_scale}.lambda1"]
        return g.op("Add", x, g.linear(branch, weight * gain[:, None], bias * gain))

    positions = weights["embeddings.position_embeddings"]
    x = _patch_tokens(g, "embeddings.patch_embeddings.projection", positions[0, 1:], side)
    x = g.op("Concat", weights["embeddings.cls_token"] + positions[:, :1], x, axis=1)
    for i in range(_count(weights, "encoder.layer.{}.norm1.weight")):
        block = f"encoder.layer.{i}"
        projections = [f"{block}.attention.attention.{part}" for part in ("query", "key", "value")]
        y = g.attention(g.norm(x, f"{block}.norm1"), projections)
        x = residual(x, y, f"{block}.attention.output.dense", f"{block}.layer_scale1")
        y = g.op("Gelu", g.linear(g.norm(x, f"{block}.norm2"), *g.parameters(f"{block}.mlp.fc1")))
        x = residual(x, y, f"{block}.mlp.fc2", f"{block}.layer_scale2")
    return g.serialise(_pixels(side), g.norm(x, "layernorm"))


def siglip_image(weights: Weights, side: int, quantise: bool) -> bytes:
    """The image half of SigLIP (Zhai et al. 2023). Its output is one vector, of shape (1, 1, n)."""
    g = _Graph(weights, quantise)
    positions = weights["embeddings.position_embedding.weight"]
    x = _patch_tokens(g, "embeddings.patch_embedding", positions, side)
    x = g.norm(_siglip_blocks(g, x), "post_layernorm")
    # One learned query pools the patches.
    packed = (np.split(weights[f"head.attention.in_proj_{part}"], 3) for part in ("weight", "bias"))
    (query_weight, query_bias), key, value = zip(*packed, strict=True)
    query = weights["head.probe"] @ query_weight.T + query_bias
    heads = query.size // _HEAD_WIDTH
    x = g.op("MultiHeadAttention", query, g.linear(x, *key), g.linear(x, *value), num_heads=heads)
    g.quantise = False  # a single token is left, so 8 bits would save no time
    x = g.linear(x, *g.parameters("head.attention.out_proj"))
    return g.serialise(_pixels(side), _siglip_mlp(g, x, "head.layernorm", "head.mlp"))


def siglip_text(weights: Weights, quantise: bool) -> bytes:
    """The text half of SigLIP. It takes `tokens` padded to full length, and pools the last."""
    g = _Graph(weights, quantise)
    positions = weights["embeddings.position_embedding.weight"]
    x = g.op("Gather", weights["embeddings.token_embedding.weight"], "tokens")
    x = _siglip_blocks(g, g.op("Add", x, positions))
    x = g.norm(g.op("Gather", x, np.array([-1]), axis=1), "final_layer_norm")
    g.quantise = False
    tokens = helper.make_tensor_value_info("tokens", onnx.TensorProto.INT64, [1, len(positions)])
    return g.serialise(tokens, g.linear(x, *g.parameters("head")))


def _siglip_blocks(g: _Graph, x: str) -> str:
    for i in range(_count(g.weights, "encoder.layers.{}.layer_norm1.weight")):
        block = f"encoder.layers.{i}"
        projections = [f"{block}.self_attn.{part}_proj" for part in "qkv"]
        y = g.attention(g.norm(x, f"{block}.layer_norm1"), projections)
        x = g.op("Add", x, g.linear(y, *g.parameters(f"{block}.self_attn.out_proj")))
        x = _siglip_mlp(g, x, f"{block}.layer_norm2", f"{block}.mlp")
    return x


def _siglip_mlp(g: _Graph, x: str, norm: str, mlp: str) -> str:
    y = g.op("FastGelu", g.linear(g.norm(x, norm), *g.parameters(f"{mlp}.fc1")))
    return g.op("Add", x, g.linear_by_token(y, *g.parameters(f"{mlp}.fc2")))


def _patch_tokens(g: _Graph, projection: str, positions: Array, side: int) -> str:
    """A token for each patch, plus its position's vector from the grid that was trained."""
    kernel, bias = g.parameters(projection)
    width, patch = kernel.shape[0], kernel.shape[-1]
    trained, cells = round(len(positions) ** 0.5), side // patch
    grid = positions.reshape(1, trained, trained, width).transpose(0, 3, 1, 2)
    # The runtime folds this resize of constants when it loads the graph.
    resized = g.op("Resize", grid, "", "", np.array([1, width, cells, cells]), mode="cubic")
    x = g.op("Add", g.op("Conv", "pixels", kernel, bias, strides=[patch] * 2), resized)
    return g.op("Transpose", g.op("Reshape", x, np.array([1, width, -1])), perm=[0, 2, 1])


def _pixels(side: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info("pixels", onnx.TensorProto.FLOAT, [1, 3, side, side])


def cut_at(model: onnx.ModelProto, layer: str) -> bytes:
    """A user's own graph, with the tensor called `layer` as its only output."""
    del model.graph.output[:]
    model.graph.output.append(helper.make_empty_tensor_value_info(layer))
    return bytes(model.SerializeToString())


def _count(weights: Weights, pattern: str) -> int:
    return next(i for i in range(len(weights)) if pattern.format(i) not in weights)
