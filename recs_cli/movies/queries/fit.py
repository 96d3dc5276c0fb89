"""`fit`: saves a model, or the films' vectors, and shows the mix that `blend` found."""

from pathlib import Path

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.report import Column, Report
from recs_cli.core.text import counted
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.model_file import FORMAT
from recs_cli.movies.models.blend import fitting as blend
from recs_cli.movies.models.hybrid import model as hybrid
from recs_cli.movies.models.methods import FOR_FILMS, FOR_PEOPLE, METHODS, baseline_for, method_for
from recs_cli.movies.queries.rows import new_report
from recs_cli.movies.queries.saving import MIN_PEOPLE, pooled, save_pooled, save_whole
from recs_cli.movies.settings import Settings
from recs_cli.storage.atomic import saving

# A term's name is one of these, or two: `tastes of recent`, `trending now`.
_MEANINGS = {
    "ease": "films with the same audience as",
    "tastes": "films for the same taste as",
    "near": "films watched before or after",
    "next": "films watched after",
    "again": "a repeat of",
    "all": "any of a person's",
    "recent": "their recent ones",
    "last": "their last few",
    "popular": "share of all likes",
    "trending": "share of likes",
    "rising": "likes above the film's usual pace",
    "now": "just now",
    "lately": "of late",
    "slowly": "over a longer time",
    "sharpness": "how much all the above counts",
    "ratings": "number of ratings",
    "liked": "share of its raters who like it",
    "mean rating": "how well it is rated",
    "opinions": "liked by people who rate alike",
    "genres": "in genres that the person likes",
    "disliked genres": "not in genres that they dislike",
    "era": "from years that they like",
    "new": "first rated lately",
    "period": "much rated while they were active",
}


def fit_report(
    data: Dataset, settings: Settings, save: Path | None, histories: bool, vectors: Path | None
) -> Report:
    """A row for each term of the blend. The files are written before it is returned."""
    if not (histories or save):
        raise UsageError("--without-histories goes with --save FILE.")
    chosen = (settings.method or FOR_PEOPLE).lower()
    if not (method_for(data, chosen).portable or histories):
        able = ", ".join(name for name, method in METHODS.items() if method.portable)
        raise UsageError(f"--method {chosen} needs the histories. These do not: {able}.")
    if save:
        data.need_histories("Saving a model")
    train = data if histories else pooled(data)
    report = new_report(data, settings, "movies fit")
    report.title = "The weights of blend"
    report.columns = [Column("term"), Column("weight", format="{:.2f}"), Column("meaning")]
    weights = blend.fit(train, settings).weights
    report.results = [
        {"term": term, "weight": weight, "meaning": _meaning(term)}
        for term, weight in weights.items()
    ]
    if save:
        methods = list(dict.fromkeys([FOR_PEOPLE, FOR_FILMS, baseline_for(train), chosen]))
        if histories:
            size = save_whole(save, data, settings, methods)
            held = "with every user's id and history"
        else:
            size = save_pooled(save, data, train, settings, methods, report.notes)
            held = "without users' histories"
            if rare := int(np.count_nonzero(data.counts != train.counts)):
                held += f" or the ratings of {counted(rare, 'film')} with under {MIN_PEOPLE} raters"
        report.query = {"save": str(save), "histories": histories}
        report.scores, report.untold = (
            {"version": FORMAT.version, "bytes": size},
            ("version", "bytes"),
        )
        report.notes.append(f"Wrote {save} ({size / 1e6:,.1f} MB), {held}.")
    if vectors:
        _write_vectors(data, hybrid.fit(train, settings).tastes, vectors)
        report.notes.append(f"Wrote {vectors}.")
    return report


def _meaning(term: str) -> str:
    return _MEANINGS.get(term) or " ".join(_MEANINGS[word] for word in term.split() if word != "of")


def _write_vectors(data: Dataset, vectors: np.ndarray, path: Path) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    films, width = data.catalogue, vectors.shape[1]
    table = pa.table(
        {
            "id": list(films.ids),
            "title": [films.full_title(film) for film in range(data.film_count)],
            "ratings": data.counts,
            "vector": pa.FixedSizeListArray.from_arrays(pa.array(vectors.ravel()), width),
        }
    )
    with saving(path) as file:
        parquet.write_table(table, file)
