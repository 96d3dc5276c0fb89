"""What reading the files gives, and the cache keeps, before it becomes a Dataset."""

from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.catalogue import Catalogue
from recs_cli.movies.data.events import Events
from recs_cli.movies.data.scale import RatingScale
from recs_cli.storage.texts import Texts


class ParsedFiles(NamedTuple):
    """The fields without a comment are those of Dataset."""

    catalogue: Catalogue
    user_ids: Texts
    by_user: SparseRows
    by_film: SparseRows
    times: np.ndarray | None
    unmerged: Events | None
    graded: bool
    lowest: float  # rating
    highest: float
    scale: RatingScale
    usual_like: float  # the least rating that is a like, unless the settings name another
    tested: np.ndarray | None  # marks the events that came from a test file
    notes: list[str]
