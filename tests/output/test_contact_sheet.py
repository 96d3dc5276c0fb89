"""The page of photos: whole in itself, and users' text stays text."""

from html.parser import HTMLParser

from recs_cli.core.report import Report, Section
from recs_cli.output.contact_sheet import contact_sheet

HOSTILE = '"><script>alert(1)</script>'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def page(text, rows):
    report = Report("images", {"name": text, "simulated": True}, {}, results=rows, title=text)
    report.notes, report.caption = [text], text
    report.details = [Section("been_there", "", [{"name": text}])] if rows else []
    tiles = {text: [(text, 0.87, b"jpeg")]}
    return Page(contact_sheet(report, {text: 3}, tiles, tiles))


def test_users_text_stays_text():
    row = {"rank": 1, "budget_text": "$60"} | dict.fromkeys(
        ("id", "description", "name", "country", "why", "best_months"), HOSTILE
    )
    found = page(HOSTILE, [row])
    assert "script" not in [tag for tag, _ in found.tags]
    assert found.text.count(HOSTILE) == 12
    assert [attrs["alt"] for tag, attrs in found.tags if tag == "img"] == [HOSTILE] * 2


def test_it_loads_nothing_from_elsewhere():
    found = page("beach", [])
    links = [attrs[key] for _, attrs in found.tags for key in ("src", "href") if key in attrs]
    assert links == ["data:image/jpeg;base64,anBlZw=="]


def test_it_says_what_it_leaves_out_and_what_is_simulated():
    text = page("beach", [{"path": "a.jpg"}]).text
    assert "3 photos, 1 shown" in text
    assert "Simulated data." in text
    assert "Places to go" not in text


def test_a_place_has_the_reason_that_the_table_gives():
    why = "the closest left to your beach photos, but not much like them"
    text = page("beach", [{"rank": 1, "id": "1", "name": "Oslo", "why": why}]).text
    assert why.capitalize() in text
