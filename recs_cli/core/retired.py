"""The parameters that earlier releases had, so that stored config files keep opening."""

from typing import Any, NamedTuple


class Renamed(NamedTuple):
    """A key that lives on under another name."""

    key: str


class Retired(NamedTuple):
    """A key that is gone. At its old default it is dropped in silence; else with a note."""

    default: Any
    reason: str  # a sentence for the note: what took its place


class RenamedValues(NamedTuple):
    """A key that lives on, some of whose values are now called otherwise."""

    values: dict[str, Any]


Change = Renamed | Retired | RenamedValues

_LIKENESS = "hybrid is now a sum of the likenesses in the block `likeness`."
_OLD_HYBRID = {
    "user_discount": 0.6,
    "odds": 0.4,
    "tastes": 3,
    "sequence": 1.3,
    "focus": 0.4,
    "quality": 0.85,
    "popularity_discount": -0.3,
    "genres": 1.4,
    "era": 0.3,
    "companions": 1.5,
    "hits": 4,
}
_OLD_BLEND = {
    "ease": 0.8,
    "sequence": 0.9,
    "opinion": 0.15,
    "quality": 0.3,
    "genres": 0.28,
    "popularity_discount": 0.14,
}

# By system, then by the dotted key of a single parameter.
CHANGES: dict[str, dict[str, Change]] = {
    "movies": {
        **{
            f"blend.{key}": Retired(value, "blend fits its weights to the data.")
            for key, value in _OLD_BLEND.items()
        },
        **{f"hybrid.{key}": Retired(value, _LIKENESS) for key, value in _OLD_HYBRID.items()},
        **{
            f"fans.{key}": Retired(0, "For lists that stay close to the query, use hybrid.")
            for key in ("tastes", "focus", "era", "companions", "hits")
        },
    },
    "routes": {},
    "destinations": {},
    "images": {
        "imagenet.model": Retired("timm/resnet50.a1_in1k", "siglip.model gives the styles now."),
        "features": RenamedValues({"imagenet": "siglip"}),
        "evaluate.features": RenamedValues({"imagenet": "siglip"}),
    },
}
