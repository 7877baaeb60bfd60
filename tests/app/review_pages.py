"""The review pages, read as a browser reads them."""

import re
from html.parser import HTMLParser

from pipeline.text.template import SLOTS, Phrases


class _ElementCollector(HTMLParser):
    def __init__(self):
        super().__init__()
        self.elements = []

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))


def find_elements(html, tag):
    """Return the attributes of each `tag` element in `html`."""
    collector = _ElementCollector()
    collector.feed(html)
    return [attributes for name, attributes in collector.elements if name == tag]


class Card:
    def __init__(self, body):
        self.clip_id, self.html = body["clip"], body["html"]
        self.newest_caption_id = int(find_elements(self.html, "article")[0]["data-newest-caption"])
        self.rows = [row for row in find_elements(self.html, "li") if "data-id" in row]
        self.open_rows = [row for row in self.rows if "data-open" in row]

    @property
    def selectable_ids(self):
        return {int(row["data-id"]) for row in self.rows}

    @property
    def open_phrases(self):
        """The text of each caption that Enter approves, by id."""
        return {
            int(row["data-id"]): Phrases(*(row[f"data-{slot}"] for slot in SLOTS)) for row in self.open_rows
        }

    def approve(self, reviewer):
        """Send what Enter sends."""
        captions = [{"id": row["data-id"], "version": row["data-version"]} for row in self.open_rows]
        path = f"campaigns/{reviewer.lab.campaign.slug}/clips/{self.clip_id}/decisions"
        return reviewer.api(path, {"kind": "approve", "captions": captions})


def fetch_cards(reviewer, passed=(), **query):
    form = {"passed": ",".join(f"{card.clip_id}:{card.newest_caption_id}" for card in passed)}
    return [Card(body) for body in reviewer.post("admin:review-next", form, **query).json()["cards"]]


def fetch_all_cards(reviewer, passed=(), **query):
    """Skip through the queue to its end, and return the cards in order."""
    cards = []
    while batch := fetch_cards(reviewer, [*passed, *cards], **query):
        cards += batch
    return cards


def fetch_summary(reviewer, **query):
    return reviewer.get("admin:review", summary="", **query).json()


class PreviewPage:
    """A page that counts the captions of a bulk decision, and its form."""

    def __init__(self, reviewer, route, **query):
        self.reviewer, self.route, self.query = reviewer, route, query
        self.text = reviewer.page(route, **query)
        inputs = find_elements(self.text, "input")
        names = ("seen_at", "count", "audit")
        self.fields = {each["name"]: each["value"] for each in inputs if each.get("name") in names}
        match = re.search(r"(?:Approve|Reject|Replace in)(?: the other)? ([\d,]+)", self.text)
        self.count = int(match[1].replace(",", "")) if match else 0

    def confirm(self, **fields):
        return self.reviewer.post(self.route, self.fields | fields, **self.query)
