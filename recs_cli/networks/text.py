"""Sentences as vectors whose cosine says how alike their meanings are.

The network is all-MiniLM-L6-v2 (Wang et al. 2020; Reimers and Gurevych 2019; Apache-2.0), in its
published 8-bit ONNX file. It reads English, and downloads on first use.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError
from recs_cli.core.maths.vectors import unit
from recs_cli.core.parallel import cores
from recs_cli.core.paths import user_path
from recs_cli.core.progress import Progress, silent
from recs_cli.networks.hub import download
from recs_cli.networks.runtime import Session
from recs_cli.storage.cache import digest
from recs_cli.storage.memo import latest
from recs_cli.storage.records import records
from recs_cli.storage.sources import existing, stamp

MINILM = "Xenova/all-MiniLM-L6-v2"
MOST_TOKENS = 256  # about 190 words; the rest of a text is not read
_REVISIONS = {MINILM: "751bff37182d3f1213fa05d7196b954e230abad9"}
_GRAPH, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_TEXTS_AT_ONCE = 256


def encode(texts: Sequence[str], model: str, progress: Progress = silent) -> NDArray[np.float32]:
    """A unit vector for each text, one a row.

    Each vector is cached, so a repeated text loads no network, and interrupted work resumes.

    Args:
        texts: At least one. Split a text of over `MOST_TOKENS` tokens first.
        model: A system's `text_model` parameter: a name on the hub, or a folder with its files.
        progress: Told of the download, and of how many texts are done.

    Raises:
        DataError: The model can't be downloaded or run.
    """
    version = model_version(model)
    keys = {text: digest([version, MOST_TOKENS, text]) for text in texts}
    with records("networks/texts") as kept:
        vectors = {text: kept.get(key) for text, key in keys.items()}
        if missing := [text for text, vector in vectors.items() if vector is None]:
            run = latest("text encoder", version, lambda: _load(model, progress))
            with ThreadPoolExecutor(cores()) as pool:
                for start in range(0, len(missing), _TEXTS_AT_ONCE):
                    if len(missing) > _TEXTS_AT_ONCE:
                        progress("Reading texts", start, len(missing))
                    batch = missing[start : start + _TEXTS_AT_ONCE]
                    for text, vector in zip(batch, pool.map(run, batch), strict=True):
                        kept.put(keys[text], vector)
                        vectors[text] = vector
            progress("Reading texts", len(missing), len(missing))
    joined = b"".join(vectors[text] or b"" for text in texts)
    return np.frombuffer(joined, np.float32).reshape(len(texts), -1)


def model_version(model: str) -> str:
    """Names the model's exact files, for the key of anything that is made from its vectors."""
    if folder := _local_folder(model):
        return " ".join(stamp(existing(folder / file)) for file in (_GRAPH, _TOKENIZER))
    return f"{model}@{_REVISIONS.get(model, 'main')}"


def _local_folder(model: str) -> Path | None:
    path = user_path(model)
    on_hub = model in _REVISIONS or (
        model.count("/") == 1 and model[0].isalnum() and not path.exists()
    )
    return None if on_hub else path.absolute()


def _load(model: str, progress: Progress) -> Callable[[str], bytes]:
    from tokenizers import Tokenizer, Truncation

    def path_of(file: str) -> str:
        if folder := _local_folder(model):
            return str(folder / file)
        advice = f"Put its {_GRAPH} and {_TOKENIZER} in a folder, and add --set text_model=FOLDER."
        return download(model, file, _REVISIONS.get(model, "main"), advice, progress)

    session, vocabulary = Session(path_of(_GRAPH), model), path_of(_TOKENIZER)
    try:
        tokenizer = Tokenizer.from_file(vocabulary)
    except Exception as error:  # the library raises no narrower class
        raise DataError(f"Cannot read {vocabulary}: {error}") from None
    tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
    compiled = tokenizer.compile()

    # One text a run: 8-bit products scale by the range of their input, so in a batch a text's
    # vector would depend on its neighbours.
    def run(text: str) -> bytes:
        readable = text[: 20 * MOST_TOKENS].encode(errors="replace").decode()
        ids = np.array([compiled.encode(readable).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        tokens = session.run({name: inputs[name] for name in session.inputs})[0][0]
        return unit(tokens.mean(axis=0)).astype(np.float32).tobytes()

    return run
