"""Markup, quotes and a formula, typed into every text field."""

import csv
import io
import zipfile
from html.parser import HTMLParser

import pytest
from django.urls import resolve

from tests.app.transferring import downloaded, table
from tests.app.visitors import PASSWORD, stranger

TYPED = "=1+1\"'><xss>&lt;{{7}}%s"
# These must show it below the masthead, where every page has it as the campaign's name.
SHOWN_ON = """
    home join crowd work consent guideline-changes practice-question my-captions review review-card captions
    captions-decide history rules dashboard browse imports import-folder import-captions settings guidelines
    people invitations model-answers
"""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.names |= {tag, *dict(attributes)}
        self.text = "" if tag == "main" else self.text + (dict(attributes).get("value") or "")

    def handle_data(self, data):
        self.text += data


def check(html):
    page = Page(html)
    assert not [name for name in page.names if "xss" in name or "'" in name or '"' in name]
    return page.text


@pytest.fixture
def lab(furnish):
    return furnish(text=TYPED)


def test_every_page_shows_it_as_it_was_typed(lab):
    showing = set()
    for person, path in lab.visits():
        response = (person.client if person else stranger()).get(path, follow=True)
        if response.status_code == 405 or response.has_header("Content-Disposition"):
            continue
        assert response.status_code == 200, path
        html = response.json()["html"] if "json" in response["Content-Type"] else response.text
        if TYPED in check(html):
            showing.add(resolve(path.split("?")[0]).url_name)
    assert showing >= set(SHOWN_ON.split())


def test_forms_that_refuse_it_show_it_as_it_was_typed(lab):
    replies = [
        lab.manager.post("admin:accounts", {"names": TYPED, "role": "worker"}),
        lab.manager.post("admin:codes", {"codes": TYPED, "table": table("codes.csv", "code\nDK1")}),
        lab.manager.post("admin:crowd", {"return_url": TYPED}),
        lab.manager.post("admin:settings", {"currency": TYPED}),
        lab.manager.post("admin:import-folder", {"below": TYPED}),
        lab.manager.post("admin:import-captions", {"place": TYPED}),
        lab.owner.post("admin:allow-folder", {"path": f"/{TYPED}"}),
        lab.owner.client.post("/new-campaign/", {"name": "x", "slug": TYPED}),
        stranger().post(lab.values["/join/<secret>"], {"name": TYPED, "password": PASSWORD}),
        stranger().post("/sign-in/", {"username": TYPED, "password": PASSWORD}),
    ]
    for reply in replies:
        assert TYPED in check(reply.text), reply.request["PATH_INFO"]
    assert "<XSS>" in check(lab.manager.post("admin:codes", {"codes": TYPED}).text).upper()


def test_no_spreadsheet_has_a_formula(lab):
    sly = lab.person("@SUM")
    lab.manager.post("admin:person", {"action": "waive"}, sly.member.pk)
    sly.post("consent", {"version": 1})
    lab.reviewer.decide("approve", sly.write())
    lab.save("admin:statements", {"after": lab.values["period_id"]})
    statement = lab.url("admin:statement-download", lab.campaign.periods.latest("pk").pk)
    release = zipfile.ZipFile(io.BytesIO(downloaded(lab.manager, lab.release)))
    sheets = [
        ("@SUM", lab.manager.client.get(statement).content),
        (TYPED, downloaded(lab.manager, lab.caption_import)),
        (TYPED, b"".join(release.read(name) for name in release.namelist() if name.endswith(".csv"))),
    ]
    for typed, content in sheets:
        cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
        assert any(cell.startswith(f"'{typed}") for cell in cells)
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@", "\t", "\r"))]
