"""Files of models on the Hugging Face hub. Its client keeps them, so each is downloaded once."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress, silent


def download(model: str, file: str, revision: str, advice: str, progress: Progress = silent) -> str:
    """Fetch one file of a model, unless it is on this machine already.

    Args:
        model: The model's name on the hub, such as `facebook/dinov2-small`.
        file: The file's path inside the model, such as `onnx/model.onnx`.
        revision: A commit or a branch.
        advice: What the user can do without the download. It ends the error's message.
        progress: Told the file's size before the download starts, and then how far it is.

    Returns:
        The path of the local copy.

    Raises:
        DataError: If the hub can't be reached or has no such file.
    """
    import huggingface_hub as hub
    from tqdm import tqdm

    from recs_cli.storage.downloads import with_retries

    label = ""

    class Bar(tqdm):
        """Hands the client's progress to ours, and draws nothing itself."""

        def display(self, *_: Any, **__: Any) -> None:
            progress(label, int(self.n), self.total)

        def close(self) -> None:
            self.disable = True

    with reporting(model, advice):
        if isinstance(held := hub.try_to_load_from_cache(model, file, revision=revision), str):
            return held
        # Offline, this fails at once, where the download would retry for half a minute.
        url = hub.hf_hub_url(model, file, revision=revision)
        size = with_retries(lambda: hub.get_hf_file_metadata(url)).size
        label = download_label(model, size)
        progress(label, 0, size)
        path = with_retries(
            lambda: hub.hf_hub_download(model, file, revision=revision, tqdm_class=Bar)
        )
    progress(label, 1, 1)
    return str(path)


def download_label(model: str, size: int | None) -> str:
    """What the user is told before `size` bytes are downloaded."""
    return f"Downloading {model}" + (f" ({max(size / 1e6, 1):.0f} MB, once)" if size else "")


@contextmanager
def reporting(model: str, advice: str) -> Iterator[None]:
    """Hide the client's warnings for one download, and turn its failure into a DataError."""
    from recs_cli.storage.downloads import failure_cause

    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    except Exception as error:  # its HTTP client's errors come through unwrapped
        raise DataError(
            f"Cannot download {model} from the Hugging Face hub ({failure_cause(error)}). {advice}"
        ) from error
    finally:
        logger.setLevel(level)
