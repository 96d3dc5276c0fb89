"""A system's default parameters, from `configs/`.

Importing PyYAML would be a twentieth of a repeated query, so the cache keeps each file as JSON.
The copy begins with a checksum of the YAML and the JSON: a stale or damaged one is made anew.
"""

import zlib
from contextlib import suppress
from typing import Any

import msgspec

from recs_cli.core.paths import bundled, cache_folder, make_cache_folder


def defaults(system: str) -> Any:
    """The content of `configs/<system>.yaml`, with every scalar as text."""
    source = bundled("configs", f"{system}.yaml").read_bytes()
    copy = cache_folder() / system / "defaults.json"
    with suppress(OSError):
        checksum, _, content = copy.read_bytes().partition(b"\n")
        if checksum == _checksum(source + content):
            return msgspec.json.decode(content)
    from recs_cli.core.yaml_text import parse

    tree = parse(source)
    content = msgspec.json.encode(tree)
    with suppress(OSError):
        make_cache_folder(copy.parent)
        copy.touch(0o600)
        copy.write_bytes(_checksum(source + content) + b"\n" + content)
    return tree


def _checksum(data: bytes) -> bytes:
    return b"%d" % zlib.crc32(data)
