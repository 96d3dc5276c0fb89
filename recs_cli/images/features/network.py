"""The network that a block of the settings names: downloaded once, built once and cached."""

import threading
from pathlib import Path

import numpy as np
from msgspec import Struct

from recs_cli.core.errors import DataError, UsageError, unknown_choice
from recs_cli.core.paths import user_path
from recs_cli.core.progress import Progress, silent
from recs_cli.core.text import first_few
from recs_cli.networks.hub import download
from recs_cli.networks.image import IMAGENET_SCALING, SIDE, SIGLIP_SCALING, ImageEncoder
from recs_cli.networks.runtime import Session
from recs_cli.networks.siglip import PhraseEncoder
from recs_cli.networks.weights import WEIGHTS, download_part, read_weights
from recs_cli.storage.cache import cached
from recs_cli.storage.memo import latest
from recs_cli.storage.sources import existing, stamp

SIGLIP = "google/siglip-base-patch16-224"
REVISIONS = {
    "timm/resnet18.a1_in1k": "491b427b45c94c7fb0e78b5474cc919aff584bbf",
    SIGLIP: "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056",
}
_LAYERS = ("layer1", "layer2", "layer3", "layer4")
_TOKENIZER = "tokenizer.json"
_IMAGE_HALF, _TEXT_HALF = "vision_model.", "text_model."  # how SigLIP's tensors' names start
_LAYOUTS = {
    "conv": "ResNet in timm's layout",
    "embedding": "DINOv2 model",
    "siglip": "SigLIP model",
}
_loading = threading.Lock()


class Network(Struct, frozen=True):
    """All that decides a network's output. It is small, so jobs carry it to other machines."""

    kind: str  # the features that it serves, which is also its block of the settings
    model: str  # a name on the hub, or the absolute path of a file
    version: str  # the hub's revision, or the file's stamp
    layer: str = ""
    quantise: bool = False

    @classmethod
    def named(cls, kind: str, model: str, layer: str = "", quantise: bool = False) -> "Network":
        """The network for a `model` setting: a name on the hub, a folder or a file."""
        if model in REVISIONS:
            return cls(kind, model, REVISIONS[model], layer, quantise)
        path = user_path(model)
        if (
            not path.exists()
            and model.count("/") == 1
            and model[0].isalnum()
            and path.suffix != ".onnx"
        ):
            return cls(kind, model, "main", layer, quantise)
        file = existing(path / WEIGHTS if path.is_dir() else path).absolute()
        return cls(kind, str(file), stamp(file), layer, quantise)

    def load(self, progress: Progress = silent) -> ImageEncoder:
        """The network, ready to run. Threads share one copy."""
        with _loading:
            return latest(f"images/{self.kind} network", self, lambda: _encoder(self, progress))

    def load_text_half(self, progress: Progress = silent) -> PhraseEncoder:
        """The half of SigLIP that reads texts."""
        session = _session(self, _TEXT_HALF, progress)
        if Path(self.model).is_absolute():
            return PhraseEncoder(session, str(existing(Path(self.model).with_name(_TOKENIZER))))
        vocabulary = download(self.model, _TOKENIZER, self.version, _advice(self), progress)
        return PhraseEncoder(session, vocabulary)


def _session(network: Network, part: str, progress: Progress) -> Session:
    def build() -> dict[str, object]:
        return {"graph": np.frombuffer(_graph(network, part, progress), np.uint8)}

    graph = cached("images/networks", [network, part], build)["graph"]
    return Session(graph.tobytes(), network.model)


def _encoder(network: Network, progress: Progress) -> ImageEncoder:
    part, scaling = "", IMAGENET_SCALING
    if network.kind == "siglip":
        part, scaling = _IMAGE_HALF, SIGLIP_SCALING
    encoder = ImageEncoder(_session(network, part, progress), scaling)
    if network.model.lower().endswith(".onnx"):
        _check_shapes(encoder, network)
    return encoder


def _check_shapes(encoder: ImageEncoder, network: Network) -> None:
    if not encoder.takes_squares():
        raise UsageError(
            f"{network.model} takes the shape {encoder.shape}. "
            "It must take one square photo, channels first: (1, 3, side, side)."
        )
    output = encoder.encode(np.zeros((encoder.side, encoder.side, 3)))
    if output.ndim != 4:
        raise UsageError(
            f"conv.layer '{network.layer}' has the shape {output.shape}. "
            "Name a convolutional layer: (1, channels, height, width)."
        )


def _graph(network: Network, part: str, progress: Progress) -> bytes:
    from safetensors import SafetensorError

    from recs_cli.networks import graphs

    if network.model.lower().endswith(".onnx"):
        return _own_graph(network)
    if network.kind == "conv" and network.layer not in _LAYERS:
        raise unknown_choice("conv.layer", network.layer, _LAYERS)
    file = _weights_file(network, part, progress)
    try:
        weights = read_weights(file, part)
        if part == _TEXT_HALF:
            return graphs.siglip_text(weights, network.quantise)
        if part == _IMAGE_HALF:
            return graphs.siglip_image(weights, SIDE, network.quantise)
        if network.kind == "embedding":
            return graphs.dinov2(weights, SIDE, network.quantise)
        return graphs.resnet(weights, SIDE, network.layer)
    except (SafetensorError, OSError, TypeError) as error:
        raise DataError(f"Cannot read the weights in {file}: {error}. Replace that file.") from None
    except KeyError as error:
        raise DataError(
            f"{network.kind}.model needs a {_LAYOUTS[network.kind]}, and {file} has no {error}."
        ) from None


def _weights_file(network: Network, part: str, progress: Progress) -> str:
    if Path(network.model).is_absolute():
        return network.model
    if part:
        return download_part(network.model, network.version, part, _advice(network), progress)
    return download(network.model, WEIGHTS, network.version, _advice(network), progress)


def _advice(network: Network) -> str:
    files = f"{WEIGHTS} and {_TOKENIZER}" if network.kind == "siglip" else WEIGHTS
    return (
        f"Put its {files} in a local folder and add --set {network.kind}.model=FOLDER, "
        "or use --features sift with a --gallery, which needs no download."
    )


def _own_graph(network: Network) -> bytes:
    import onnx
    from google.protobuf.message import DecodeError

    from recs_cli.networks import graphs

    if network.kind != "conv":
        raise UsageError("Your own ONNX file works with --features conv: --set conv.model=FILE.")
    try:
        model = onnx.load(network.model)
    except (DecodeError, OSError, onnx.checker.ValidationError):
        raise DataError(f"{network.model} is not a whole ONNX model.") from None
    if not any(network.layer in node.output for node in model.graph.node):
        layers = [node.output[0] for node in model.graph.node if node.op_type in ("Conv", "Relu")]
        raise UsageError(
            f"{network.model} has no tensor '{network.layer}'. "
            "Name one with --set conv.layer=NAME. "
            f"From the last convolution back: {first_few(layers[::-1], 8)}."
        )
    return graphs.cut_at(model, network.layer)
