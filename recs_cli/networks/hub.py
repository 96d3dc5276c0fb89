"""Weights from the Hugging Face hub. Its client keeps them, so each is downloaded once."""

import logging
from typing import Any

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress

WEIGHTS = "model.safetensors"


def download(name: str, revision: str, setting: str, progress: Progress) -> str:
    """The path of a model's weights. `setting` is the key that can name a local copy instead."""
    import huggingface_hub as hub
    from tqdm import tqdm

    label = f"Downloading {name}"

    class Bar(tqdm):
        """Hands the client's progress to ours, and draws nothing itself."""

        def display(self, *_: Any, **__: Any) -> None:
            progress(label, int(self.n), self.total)

        def close(self) -> None:
            self.disable = True

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        if isinstance(held := hub.try_to_load_from_cache(name, WEIGHTS, revision=revision), str):
            return held
        # Without a network this fails at once, where the download would retry for half a minute.
        size = hub.get_hf_file_metadata(hub.hf_hub_url(name, WEIGHTS, revision=revision)).size
        label += f" ({size / 1e6:.0f} MB, once)" if size else ""
        progress(label, 0, size)
        path = hub.hf_hub_download(name, WEIGHTS, revision=revision, tqdm_class=Bar)
    except Exception as error:  # its HTTP client's errors come through unwrapped
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise DataError(
            f"Cannot download {name} from the Hugging Face hub ({cause}). Put its {WEIGHTS} in a "
            f"local folder and add --set {setting}=FOLDER, or use --features sift with a "
            "--gallery, which needs no download."
        ) from error
    progress(label, 1, 1)
    return str(path)
