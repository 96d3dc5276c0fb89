"""The methods, and what each makes of `features` and `adapt` when they are left to it."""

from typing import NamedTuple

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.images.data.loading import Sources
from recs_cli.images.settings import Settings


class Method(NamedTuple):
    features: str  # with a gallery
    adapt: str
    needs_gallery: bool


METHODS = {
    "styles": Method("embedding", "auto", needs_gallery=False),
    "paper": Method("conv", "mmd+cdsvm", needs_gallery=True),
}
_GALLERY = "--gallery DIR, a folder of example photos for each style"


def effective(settings: Settings, sources: Sources) -> Settings:
    """The settings with `features` and `adapt` decided. Raises UsageError if they can't be met."""
    if settings.method not in METHODS:
        raise unknown_choice("method", settings.method, METHODS)
    method = METHODS[settings.method]
    features = settings.features
    adapt = method.adapt if settings.adapt == "auto" else settings.adapt
    if not sources.gallery:
        if method.needs_gallery:
            raise UsageError(f"--method {settings.method} needs {_GALLERY}.")
        if features not in (None, "imagenet"):
            raise UsageError(f"--features {features} needs {_GALLERY}.")
        if adapt not in ("auto", "none"):
            raise UsageError(f"--adapt {adapt} needs {_GALLERY}.")
    elif features == "imagenet":
        raise UsageError("--features imagenet gives the built-in styles. Leave out the gallery.")
    if adapt == "cdsvm" and not sources.labelled:
        raise UsageError("--adapt cdsvm needs --labelled DIR: a few of your photos, by style.")
    usual = "imagenet" if not sources.gallery else "sift" if sources.drawn else method.features
    return settings.change({"features": features or usual, "adapt": adapt})
