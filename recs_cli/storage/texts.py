"""A list of strings kept as bytes, so that a million names open as fast as ten."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray


class Texts(Sequence[str]):
    """UTF-8 strings, each between two NUL bytes. `marks` holds the positions of those bytes."""

    def __init__(self, data: NDArray[np.uint8], marks: NDArray[np.intp]) -> None:
        self.data, self.marks = data, marks

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Texts":
        listed = list(strings)
        data = np.frombuffer("\0".join(["", *listed, ""]).encode(), np.uint8)
        marks = np.flatnonzero(data == 0)
        if len(marks) != len(listed) + 1:
            raise ValueError("Texts can't hold a NUL character")
        return cls(data, marks)

    def __len__(self) -> int:
        return len(self.marks) - 1

    @overload
    def __getitem__(self, position: int) -> str: ...
    @overload
    def __getitem__(self, position: slice) -> list[str]: ...
    def __getitem__(self, position: Any) -> str | list[str]:
        if isinstance(position, slice):
            return [self[each] for each in range(len(self))[position]]
        position = range(len(self))[position]
        start, end = self.marks.item(position), self.marks.item(position + 1)
        return self.data[start + 1 : end].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        return iter(self.data.tobytes().decode().split("\0")[1:-1])

    def find(self, text: str) -> int:
        """The first position of `text`, or -1."""
        offset = self.data.tobytes().find(b"\0%s\0" % text.encode(errors="surrogatepass"))
        return -1 if offset < 0 or "\0" in text else int(np.searchsorted(self.marks, offset))
