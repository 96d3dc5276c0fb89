"""Brings text_vectors.npz up to date with the built-in prompts and the bundled catalogue.

    python sample_data/images/make_text_vectors.py

Only new and changed texts are encoded, which needs the text half of SigLIP. Vectors that no text
uses any more are dropped. To encode all of them again, add --all.
"""

import sys

import numpy as np

from recs_cli import destinations, images
from recs_cli.core.progress import silent
from recs_cli.images.features.network import SIGLIP, Network
from recs_cli.images.features.texts import SHIPPED, rounded_vectors, text_key
from recs_cli.images.models.looks import place_texts
from recs_cli.images.models.prompts import built_in_phrases


def bundled_texts() -> dict[bytes, str]:
    """Every text whose vector ships, by its key, in the order of the keys."""
    places = destinations.list_places(destinations.Settings.load(data="sample"))
    texts = [phrase.text for phrase in built_in_phrases()]
    texts += [text for own in place_texts(places) for text in own]
    network = Network.named("siglip", SIGLIP)
    return dict(sorted((text_key(text, network), text) for text in texts))


def main() -> None:
    if "--all" in sys.argv[1:]:
        np.savez(SHIPPED, keys=[], vectors=[])
    texts, settings = bundled_texts(), images.Settings.load({"siglip.model": SIGLIP})
    vectors = rounded_vectors(list(texts.values()), settings, silent)
    np.savez(SHIPPED, keys=np.array(list(texts)), vectors=vectors)
    print(f"Wrote {len(texts):,} vectors to {SHIPPED}.")


if __name__ == "__main__":
    main()
