"""Reasons that more than one method gives."""

import numpy as np


def link_reasons(names: np.ndarray, seen: np.ndarray, links: np.ndarray) -> list[str]:
    """Name, for each place, the seen one with the strongest link. `links` is seen x places."""
    if not len(seen):
        return [""] * len(names)
    strongest, linked = names[seen[links.argmax(axis=0)]], links.max(axis=0) > 0
    return [
        f"goes with {name}" if link else "" for name, link in zip(strongest, linked, strict=True)
    ]
