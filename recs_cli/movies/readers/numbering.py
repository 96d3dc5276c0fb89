"""Numbers for ids that arrive a block at a time."""

from itertools import count, filterfalse

import numpy as np
from msgspec import Struct, field

from recs_cli.core.errors import DataError
from recs_cli.core.text import natural_sorted
from recs_cli.storage.tables.cells import serial_ids
from recs_cli.storage.tables.table import Table


class Ids(Struct):
    """Numbers ids as they come, block after block, until all are known and can be sorted."""

    what: str
    limit: int
    numbers: dict[str, int] = field(default_factory=dict)
    issued: int = 0
    _by_serial: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))  # -1: not seen

    def of_rows(self, table: Table, role: str) -> np.ndarray:
        """The number of each row's id, or -1 for a blank."""
        serials = serial_ids(table.columns[table.roles[role]])
        if serials is None:
            ids, rows = table.codes(role)
            return np.append(self.number(ids, table.name), np.int32(-1))[rows]
        # Most logs' ids are small numbers. Then only a new id need become a Python string.
        if (more := int(serials.max()) + 1 - len(self._by_serial)) > 0:
            self._by_serial = np.append(self._by_serial, np.full(more, -1, np.int32))
        numbers = self._by_serial.take(serials)
        if numbers.min() >= 0:
            return numbers
        unseen = np.zeros(len(self._by_serial), bool)
        unseen[serials[numbers < 0]] = True
        fresh = np.flatnonzero(unseen)
        self._by_serial[fresh] = self.number(list(map(str, fresh.tolist())), table.name)
        return self._by_serial.take(serials)

    def number(self, ids: list[str], source: str) -> np.ndarray:
        fresh = list(filterfalse(self.numbers.__contains__, ids))
        self.numbers |= zip(fresh, count(self.issued), strict=False)
        self.issued += len(fresh)
        if len(self.numbers) > self.limit:
            raise DataError(f"{source} has over {self.limit:,} {self.what}, the limit.")
        return np.fromiter(map(self.numbers.__getitem__, ids), np.int32, len(ids))

    def keep(self, used: list[np.ndarray]) -> None:
        """Forget the ids that were only in dropped rows, such as a spreadsheet's `Total`."""
        seen = np.zeros(self.issued, bool)
        for numbers in used:
            seen[numbers] = True
        self._by_serial = self._by_serial[:0]
        self.numbers = {name: number for name, number in self.numbers.items() if seen[number]}

    def in_order(self) -> tuple[list[str], np.ndarray]:
        """The ids in natural order, and each number's place among them."""
        ids = natural_sorted(self.numbers)
        places = np.empty(self.issued, np.int32)
        places[[self.numbers[name] for name in ids]] = np.arange(len(ids))
        return ids, places
