"""Where bundled files, downloads, the cache and the user's configuration live."""

import os
from contextvars import ContextVar
from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).parent.parent
FRAME_FILE = "DataFrame"  # the name of the temporary copy of a pandas DataFrame
# In a cluster's worker, the folder that the user's relative paths start from.
started_in: ContextVar[Path] = ContextVar("started_in", default=Path())


def user_path(typed: str | Path) -> Path:
    """A path as the user means it, also in a job that runs on another machine."""
    return started_in.get() / Path(typed).expanduser()


def bundled(*parts: str) -> Path:
    """A path under `configs` or `sample_data`: inside a wheel, or beside a checkout's package."""
    packed = PACKAGE / "bundled"
    return (packed if packed.is_dir() else PACKAGE.parent).joinpath(*parts)


def user_folder(kind: Literal["data", "cache", "config"]) -> Path:
    """The platform's usual folder of this kind, or the one in `RECS_<KIND>_DIR`."""
    if chosen := os.environ.get(f"RECS_{kind.upper()}_DIR"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return Path(getattr(platformdirs, f"user_{kind}_dir")("recs", appauthor=False))


def cache_folder() -> Path:
    """A folder that is ours to empty, even if `RECS_CACHE_DIR` holds other things too."""
    return user_folder("cache") / "recs-entries"


def make_cache_folder(folder: Path) -> None:
    """Make a folder of the cache, for this account alone: it holds photos' positions and more."""
    folder.mkdir(parents=True, exist_ok=True)
    cache_folder().chmod(0o700)
