"""Texts as vectors that can be compared with photos' `siglip` features.

The vectors of the built-in prompts and of the bundled catalogue ship with the package, each under
a digest of its text. Only other texts need the network's text half, and they are then cached.
"""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.maths.vectors import unit
from recs_cli.core.parallel import run_jobs
from recs_cli.core.paths import bundled
from recs_cli.core.progress import Progress, silent
from recs_cli.images.features.network import SIGLIP, Network
from recs_cli.images.features.recipe import source_stamp
from recs_cli.images.settings import Settings
from recs_cli.storage.cache import digest
from recs_cli.storage.memo import memoised
from recs_cli.storage.records import records

SHIPPED = bundled("sample_data", "images", "text_vectors.npz")
_CODE = ("networks/graphs", "networks/siglip")


def text_vectors(texts: Sequence[str], settings: Settings, progress: Progress = silent) -> NDArray:
    """A unit vector for each text, one a row. Raises DataError if the network can't be loaded."""
    return unit(rounded_vectors(texts, settings, progress).astype(np.float32))


def rounded_vectors(texts: Sequence[str], settings: Settings, progress: Progress) -> NDArray:
    """Each text's vector in 8-bit numbers, which is how it is shipped and cached."""
    network = Network.named("siglip", settings.siglip.model, quantise=True)
    shipped = shipped_vectors() if network.model == SIGLIP else {}
    found = {text: shipped.get(text_key(text, network)) for text in texts}
    if missing := [text for text, vector in found.items() if vector is None]:
        found |= _encoded(missing, network, settings, progress)
    return np.array([found[text] for text in texts])


def text_key(text: str, network: Network) -> bytes:
    """The name of a text's vector. It changes with the text and with the network's weights."""
    named = f"{network.version} {text}".encode(errors="replace")
    return hashlib.sha256(named).hexdigest()[:16].encode()


@memoised
def shipped_vectors() -> dict[bytes, NDArray]:
    """The vectors that come with the package, by their `text_key`."""
    with np.load(SHIPPED) as stored:
        return dict(zip(stored["keys"].tolist(), stored["vectors"], strict=True))


def _encoded(
    texts: list[str], network: Network, settings: Settings, progress: Progress
) -> dict[str, NDArray]:
    keys = {text: digest([source_stamp(_CODE), network, text]) for text in texts}
    with records("images/texts") as store:
        kept = {text: store.get(key) or b"" for text, key in keys.items()}
        if missing := [text for text in texts if not kept[text]]:
            encoder, local = network.load_text_half(progress), settings.change({"cluster": None})
            made = run_jobs(encoder.encode, missing, local, threads=True)
            for done, (text, vector) in enumerate(zip(missing, made, strict=True), 1):
                kept[text] = np.rint(127 * vector / np.abs(vector).max()).astype(np.int8).tobytes()
                store.put(keys[text], kept[text])
                progress("Reading texts", done, len(missing))
    return {text: np.frombuffer(vector, np.int8) for text, vector in kept.items()}
