"""One part of a model's weights, such as the image half of a joint network.

A safetensors file starts with a table of where each tensor lies, and the hub serves byte ranges.
So a part is fetched by itself, and kept as a safetensors file among the hub client's assets.
"""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.progress import Progress, silent
from recs_cli.networks.hub import download, download_label, reporting
from recs_cli.storage.atomic import replacing

WEIGHTS = "model.safetensors"
_PIECE = 16 << 20  # bytes in one request, so that a busy server costs only that piece again
# SHA-256 of the tensors of each part. The hub's own checksum is for the whole file.
_CHECKSUMS = {
    ("7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed", "vision_model."): (
        "89850951e5b57d1446b847d41cc1bbb5290aa0cf75d58d6df26b9ad3245cb632"
    ),
    ("7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed", "text_model."): (
        "9b4c6dbb7c7c8ab334bcfef5512c41fa61e9a02b088a650d848d15a432094244"
    ),
}


class _NoRangesError(Exception):
    """The server sends only whole files."""


def read_weights(file: str, prefix: str = "") -> dict[str, NDArray[np.float32]]:
    """The tensors of a file whose names start with `prefix`, by the rest of their names."""
    from safetensors import safe_open

    with safe_open(file, "np") as opened:
        names = [name for name in opened.keys() if name.startswith(prefix)]  # noqa: SIM118
        return {
            name.removeprefix(prefix): opened.get_tensor(name).astype(np.float32, copy=False)
            for name in names
        }


def download_part(
    model: str, revision: str, prefix: str, advice: str, progress: Progress = silent
) -> str:
    """The path of a file with the tensors whose names start with `prefix`, fetched once.

    It is the model's whole file if that is here already, or if the server sends no ranges.
    The other arguments and the error are those of `hub.download`.
    """
    import huggingface_hub as hub

    if isinstance(held := hub.try_to_load_from_cache(model, WEIGHTS, revision=revision), str):
        return held
    with reporting(model, advice):
        path = hub.cached_assets_path("recs", model, revision) / f"{prefix}safetensors"
        try:
            if not path.exists():
                _fetch_part(model, revision, prefix, path, progress)
            return str(path)
        except _NoRangesError:
            pass
    return download(model, WEIGHTS, revision, advice, progress)


def _fetch_part(model: str, revision: str, prefix: str, path: Path, progress: Progress) -> None:
    from huggingface_hub import hf_hub_url

    url = hf_hub_url(model, WEIGHTS, revision=revision)
    data_start = 8 + int.from_bytes(_fetch_range(url, 0, 8), "little")
    table = json.loads(_fetch_range(url, 8, data_start))
    tensors = {name: entry for name, entry in table.items() if name.startswith(prefix)}
    header, spans = _repacked(tensors)
    size, done, checksum = sum(end - start for start, end in spans), 0, hashlib.sha256()
    label = download_label(model, size)
    progress(label, 0, size)
    with replacing(path) as file:
        file.write(len(header).to_bytes(8, "little") + header)
        for start, end in _pieces(spans):
            piece = _fetch_range(url, data_start + start, data_start + end)
            checksum.update(piece)
            done += file.write(piece)
            progress(label, done, size)
        if _CHECKSUMS.get((revision, prefix)) not in (None, checksum.hexdigest()):
            raise OSError(0, "what arrived has the wrong checksum")


def _repacked(tensors: dict[str, Any]) -> tuple[bytes, list[list[int]]]:
    """The table for a file of these tensors alone, and the spans of their bytes in the old one."""
    table, size = {}, 0
    spans: list[list[int]] = []
    for name, entry in sorted(tensors.items(), key=lambda item: item[1]["data_offsets"]):
        start, end = entry["data_offsets"]
        table[name] = entry | {"data_offsets": [size, size + end - start]}
        size += end - start
        if spans and spans[-1][1] == start:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    return json.dumps(table).encode(), spans


def _pieces(spans: list[list[int]]) -> Iterator[tuple[int, int]]:
    for start, end in spans:
        for at in range(start, end, _PIECE):
            yield at, min(at + _PIECE, end)


def _fetch_range(url: str, start: int, end: int) -> bytes:
    from huggingface_hub import constants, get_session
    from huggingface_hub.utils import build_hf_headers

    from recs_cli.storage.downloads import with_retries

    headers = build_hf_headers() | {
        "Range": f"bytes={start}-{end - 1}",
        "Accept-Encoding": "identity",
    }
    timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT

    def request() -> bytes:
        with get_session().stream(
            "GET", url, headers=headers, follow_redirects=True, timeout=timeout
        ) as answer:
            answer.raise_for_status()
            if answer.status_code != 206:
                raise _NoRangesError
            return bytes(answer.read())

    if len(piece := with_retries(request)) != end - start:
        raise OSError(0, "the file was cut short")
    return piece
