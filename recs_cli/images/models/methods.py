"""The table of methods that classify photos, and the features and adaptation that each chooses."""

from collections.abc import Callable

from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.core.method import Method, method_named
from recs_cli.images.data.loading import Sources
from recs_cli.images.models import adaptation, builtin
from recs_cli.images.models.training import StyleModel, Training
from recs_cli.images.settings import Adaptation, FeatureKind, Settings


class StyleMethod(Method[Training, Settings, NDArray], frozen=True):
    """A way to give photos their styles."""

    fit: Callable[[Training, Settings], StyleModel]
    features: FeatureKind  # with a gallery, unless the settings name others
    adapt: Adaptation  # what `adapt: auto` stands for
    needs_gallery: bool
    sample_note: str = ""  # shown when the sample's SIFT takes the place of `features`


def _fit_gallery_or_built_in(training: Training, settings: Settings) -> StyleModel:
    return adaptation.fit(training, settings) if training.gallery else builtin.fit(training)


METHODS = {
    "styles": StyleMethod(
        fit=_fit_gallery_or_built_in,
        blocks=("svm", "mmd", "cdsvm", "align", "other"),
        features="embedding",
        adapt="auto",
        needs_gallery=False,
    ),
    "paper": StyleMethod(
        fit=adaptation.fit,
        blocks=("svm", "mmd", "cdsvm", "other"),
        features="conv",
        adapt="mmd+cdsvm",
        needs_gallery=True,
        sample_note="The sample uses SIFT, to stay offline. --features conv is the paper's own.",
    ),
}
_GALLERY = "--gallery DIR, a folder of example photos for each style"


def resolve_choices(settings: Settings, sources: Sources) -> Settings:
    """The settings with `features` and `adapt` decided. Raises UsageError if they can't be met."""
    method = method_named(settings.method, METHODS)
    features = settings.features
    adapt = method.adapt if settings.adapt == "auto" else settings.adapt
    if not sources.gallery:
        if method.needs_gallery:
            raise UsageError(f"--method {settings.method} needs {_GALLERY}.")
        if features not in (None, "siglip"):
            raise UsageError(f"--features {features} needs {_GALLERY}.")
        if adapt not in ("auto", "none"):
            raise UsageError(f"--adapt {adapt} needs {_GALLERY}.")
    elif settings.phrases:
        raise UsageError("`phrases` adds to the built-in styles. Leave out the gallery.")
    if adapt == "cdsvm" and not sources.labelled:
        raise UsageError("--adapt cdsvm needs --labelled DIR: a few of your photos, by style.")
    if not sources.gallery:
        features = "siglip"
    elif not features:
        features = "sift" if sources.sample_gallery else method.features
    return settings.change(
        {"method": settings.method.lower(), "features": features, "adapt": adapt}
    )
