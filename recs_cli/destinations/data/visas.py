"""What a passport needs to enter each place."""

from enum import IntEnum

from msgspec import Struct
from numpy.typing import NDArray


class Visa(IntEnum):
    """A kind of entry rule."""

    UNKNOWN = 0
    OWN_COUNTRY = 1
    VISA_FREE = 2
    ON_ARRIVAL = 3
    ETA = 4
    E_VISA = 5
    REQUIRED = 6
    NO_ADMISSION = 7

    @property
    def text(self) -> str:
        return _TEXTS[self]


_TEXTS = (
    *("unknown", "own country", "visa-free", "on arrival"),
    *("ETA", "e-visa", "required", "no admission"),
)


class Visas(Struct, frozen=True):
    """One passport's rule for each place of a catalogue, with its source for the reader."""

    rules: NDArray  # a `Visa` number for each place
    passport: str | None  # None for a table's own column that does not say whose it is
    date: str | None
    caption: str
    notes: list[str]
