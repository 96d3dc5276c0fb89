"""Models that users keep: one safetensors file, with a version and a checksum. No pickle.

Arrays are its tensors. All else is JSON in one entry of its metadata. The file is mapped, not
read, so opening it costs little more than its checksum.
"""

import mmap
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.storage.atomic import saving
from recs_cli.storage.cache import cached
from recs_cli.storage.sources import stamp
from recs_cli.storage.texts import Texts

_ENTRY = "recs"
_LENGTH = struct.Struct("<Q")
_TEXT, _MARKS = ":text", ":marks"  # end the names of the two tensors that hold `Texts`
_ALWAYS_CHECKED = 32 << 20  # a larger file is checksummed again only once it has changed
_KINDS = {"F": "f", "I": "i", "U": "u"}


class Format(NamedTuple):
    """What a file holds. The version rises whenever older code would misread a new file."""

    name: str
    version: int


def write_saved(path: Path, form: Format, values: Mapping[str, Any]) -> int:
    """Write what `packing.pack` gives, whole or not at all. Returns the file's size."""
    from safetensors.numpy import save

    tensors: dict[str, np.ndarray] = {}
    plain = {}
    for name, value in values.items():
        if isinstance(value, Texts):
            tensors |= {name + _TEXT: value.data, name + _MARKS: value.marks}
        elif isinstance(value, np.ndarray):
            tensors[name] = np.ascontiguousarray(value)
        else:
            plain[name] = value
    text = msgspec.json.encode(plain, enc_hook=lambda scalar: scalar.tolist()).decode()
    entry = {
        "format": form.name,
        "version": form.version,
        "checksum": _checksum(text, tensors),
        "values": text,
    }
    content = save(tensors, {_ENTRY: msgspec.json.encode(entry).decode()})
    with saving(path) as file:
        file.write(content)
    return len(content)


def read_saved(path: Path, form: Format) -> dict[str, Any]:
    """What `write_saved` was given. Raises DataError if the file is foreign, newer or damaged."""
    try:
        return _read(path, form)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror or error}.") from None
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, struct.error):
        raise damaged(path) from None


def damaged(path: Path) -> DataError:
    """The error for a file that can't be trusted."""
    return DataError(
        f"{path} is damaged, or is not a saved model. Copy it again, or save it again with `fit`."
    )


def _read(path: Path, form: Format) -> dict[str, Any]:
    identity = stamp(path)
    with path.open("rb") as file:
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    start = _LENGTH.size + _LENGTH.unpack_from(content)[0]
    header, body = msgspec.json.decode(content[_LENGTH.size : start]), content[start:]
    entry = msgspec.json.decode(header.pop("__metadata__")[_ENTRY])
    if entry["format"] != form.name:
        raise damaged(path)
    if entry["version"] != form.version:
        newer = entry["version"] > form.version
        raise DataError(
            f"{path} is from {'a newer' if newer else 'an older'} recs: its format is version "
            f"{entry['version']}, and this one reads version {form.version}. "
            + ("Upgrade recs, or save it again here." if newer else "Save it again with `fit`.")
        )
    tensors = {
        name: np.frombuffer(body[slice(*each["data_offsets"])], _dtype(each["dtype"])).reshape(
            each["shape"]
        )
        for name, each in header.items()
    }

    def check() -> dict[str, Any]:
        whole = sum(tensor.nbytes for tensor in tensors.values()) == len(body)
        if not whole or _checksum(entry["values"], tensors) != entry["checksum"]:
            raise damaged(path)
        return {}

    if len(body) > _ALWAYS_CHECKED:
        cached("storage/checked", identity, check)
    else:
        check()
    values: dict[str, Any] = msgspec.json.decode(entry["values"])
    for name in [name.removesuffix(_TEXT) for name in tensors if name.endswith(_TEXT)]:
        values[name] = Texts(tensors.pop(name + _TEXT), tensors.pop(name + _MARKS))
    return values | tensors


def _dtype(name: str) -> np.dtype:
    return np.dtype(bool if name == "BOOL" else f"<{_KINDS[name[0]]}{int(name[1:]) // 8}")


def _checksum(text: str, tensors: Mapping[str, np.ndarray]) -> int:
    total = zlib.crc32(text.encode())
    for name, tensor in sorted(tensors.items()):
        total = zlib.crc32(f"{name} {tensor.dtype.str} {tensor.shape}".encode(), total)
        total = zlib.crc32(tensor.reshape(-1).view(np.uint8).data, total)
    return total
