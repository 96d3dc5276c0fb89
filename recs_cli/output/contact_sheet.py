"""A self-contained page of photos by style, with the places that they lead to."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from recs_cli.core.report import Report, Row, Thumbnail
from recs_cli.core.text import counted, printable

# The page may load nothing and run nothing, whatever a file's name holds.
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; --faint: light-dark(#59636e, #9aa4af); --line: #8884; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 68rem; margin: 1.5rem auto;
  padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: 0; }
h2 { font-size: 1.1rem; margin: 1.4rem 0 .5rem; }
p { margin: .3rem 0; }
li p { margin: .2rem 0 0; font-size: .9rem; }
small, figcaption, .faint { color: var(--faint); font-weight: normal; }
meter { width: 8rem; margin: 0 .5rem; }
ol, .photos { display: grid; gap: .6rem; padding: 0; margin: 0; }
ol { list-style: none; margin-bottom: .8rem; }
ol li { border: 1px solid var(--line); border-radius: 6px; padding: .6rem .7rem; display: flex;
  flex-wrap: wrap; gap: .5rem 1rem; }
li > div { flex: 1 1 18rem; }
li > .behind { flex: 0 1 21rem; display: grid; grid-template-columns: repeat(3, 1fr); gap: .4rem; }
.photos { grid-template-columns: repeat(auto-fill, minmax(7.5rem, 1fr)); }
figure { margin: 0; min-width: 0; }
img { width: 100%; aspect-ratio: 1; border-radius: 6px; display: block; }
figcaption { display: flex; gap: .4rem; justify-content: space-between; font-size: .8rem;
  white-space: nowrap; }
figcaption bdi { overflow: hidden; text-overflow: ellipsis; }
footer { margin-top: 1.5rem; border-top: 1px solid var(--line); }
"""


def contact_sheet(
    report: Report,
    counts: Mapping[str, int],
    thumbnails: Mapping[str, Sequence[Thumbnail]],
    by_place: Mapping[str, Sequence[Thumbnail]],
) -> str:
    """The page for a report.

    Args:
        report: Its places, if it has any, come first.
        counts: How many photos each style has.
        thumbnails: The photos that are shown, by style.
        by_place: The photos that led to each place, by its id.
    """
    total = sum(counts.values())
    simulated = " Simulated data." if report.data["simulated"] else ""
    places = [_place(row, by_place.get(row["id"], ())) for row in report.collect() if "rank" in row]
    details = {section.key: section.rows for section in report.details}
    been = ", ".join(row["name"] for row in details.get("been_there", ()))
    return "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{_text(report.title)}</title><style>{_STYLE}</style></head><body>",
            f"<h1>{_text(report.title)}</h1>",
            _faint([f"{counted(total, 'photo')}.{simulated}"]),
            f"<h2>Places to go</h2><ol>{''.join(places)}</ol>" if places else "",
            f"<p>Been there: {_text(been)}</p>" if been else "",
            *(
                f"<p>Plan a day: <code>{_text(row['command'])}</code></p>"
                for row in details.get("next", ())
            ),
            *(_style(name, count, total, thumbnails[name]) for name, count in counts.items()),
            f"<footer>{_faint([report.caption, *report.notes, *report.failures])}</footer>",
            "</body></html>\n",
        ]
    )


def _place(row: Row, thumbnails: Sequence[Thumbnail]) -> str:
    budget = f"{row['budget_text']} a day" if row.get("budget_text") else ""
    facts = [row["why"][:1].upper() + row["why"][1:], budget, row.get("best_months")]
    photos = "".join(f"<figure>{_image(name, jpeg)}</figure>" for name, _, jpeg in thumbnails)
    return (
        f"<li><div><b>{row['rank']}. {_text(row['name'])}</b> "
        f"<small>{_text(row.get('country'))}</small><p>{_text(row.get('description'))}</p>"
        f'{_faint([" · ".join(filter(None, facts))])}</div><div class="behind">{photos}</div></li>'
    )


def _style(name: str, count: int, total: int, thumbnails: Sequence[Thumbnail]) -> str:
    shown = f", {len(thumbnails)} shown" if len(thumbnails) < count else ""
    return (
        f'<section><h2>{_text(name)}<meter value="{count / total:.3f}"></meter>'
        f"<small>{counted(count, 'photo')}{shown}</small></h2>"
        f'<div class="photos">{"".join(_figure(*each) for each in thumbnails)}</div></section>'
    )


def _figure(photo: str, confidence: float, jpeg: bytes) -> str:
    return (
        f"<figure>{_image(photo, jpeg)}<figcaption><bdi>{_text(photo)}</bdi>"
        f"<span>{confidence:.0%}</span></figcaption></figure>"
    )


def _image(photo: str, jpeg: bytes) -> str:
    name, data = _text(photo), b64encode(jpeg).decode()
    return f'<img alt="{name}" title="{name}" src="data:image/jpeg;base64,{data}">'


def _faint(lines: Iterable[str | None]) -> str:
    return "".join(f'<p class="faint">{_text(line)}</p>' for line in lines if line)


def _text(value: str | None) -> str:
    return escape(printable(value or ""))
