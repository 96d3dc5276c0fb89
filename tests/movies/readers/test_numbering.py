import numpy as np
import pyarrow as pa
import pytest

from recs_cli.movies.readers.numbering import Ids
from recs_cli.storage.tables.table import Table


@pytest.mark.parametrize("odd", ["7", "007", "00", "-7", "+7", "0xF4240", "12345678901", "u7", ""])
def test_an_id_keeps_its_number_whether_or_not_its_block_is_all_numbers(odd):
    blocks = [["7", "0", "10", "7"], ["10", odd, "3"], ["9999999", "3", "0", "1000000"], ["7"]]
    ids, numbers = Ids("users", 100), []
    for cells in blocks:
        table = Table("log", ["user"], {"user": 0}, [pa.chunked_array([cells])], np.arange(4))
        numbers.append(ids.of_rows(table, "user").tolist())
    names = {number: name for name, number in ids.numbers.items()} | {-1: ""}
    assert [[names[number] for number in block] for block in numbers] == blocks
