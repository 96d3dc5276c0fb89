"""The report of `recs images classify`: a row for each photo."""

from recs_cli.core.report import Column
from recs_cli.core.text import counted, printable
from recs_cli.images.queries.album import Album
from recs_cli.images.queries.photo_report import PhotoReport


def styles_report(album: Album) -> PhotoReport:
    """Each photo's style and the confidence in it. Unusable photos are the report's failures."""
    styled, report = album.styled, album.report("images classify")
    report.title = f"Styles of {counted(len(album.rows), 'photo')}"
    report.results = [
        {
            "path": printable(styled.features.photos[row].path),
            "style": printable(styled.names[styled.styles[row]]),
            "confidence": round(float(styled.confidence[row]), 4),
        }
        for row in album.rows.tolist()
    ]
    report.columns = [Column("path"), Column("style"), Column("confidence", format="{:.0%}")]
    if styled.themes:
        for result, row in zip(report.results, album.rows.tolist(), strict=True):
            result["theme"] = printable(styled.themes[row])
        report.columns.insert(2, Column("theme"))
    report.failures = [f"{printable(photo.path)}: {why}." for photo, why in album.problems.items()]
    report.failures += album.files.misses
    return report
