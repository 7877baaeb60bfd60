"""Every page: with axe in English on a desktop, and in Japanese on a phone."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.furnished import furnish_installation

# What a mouse can work and a keyboard cannot: it takes no focus, and has no shortcut.
MOUSE_ONLY = """[...document.querySelectorAll("a, button, input, select, textarea, summary")]
    .filter(each => each.checkVisibility() && each.tabIndex < 0 && !each.dataset.key)
    .map(each => each.outerHTML)"""
# The page's own words, without what is marked as code, a key, or another language.
OWN_WORDS = """() => {
    document.querySelectorAll("code, kbd, pre, option, [lang=en]").forEach(each => each.remove());
    const labels = [...document.querySelectorAll("[aria-label], [placeholder], [title]")];
    const said = labels.map(each => each.ariaLabel ?? each.placeholder ?? each.title);
    return [document.title, document.body.textContent, ...said].join("|");
}"""
NAMES = re.compile("STAIR Actions|Label Studio|JSON Lines|Hugging Face|Shigeto et al")


@pytest.fixture
def pages(installation, browser, generated_clips, tmp_path):
    """A function that opens each page in turn."""
    _, visits = furnish_installation(installation, generated_clips, tmp_path)
    installation.serve()

    def open_each(**options):
        page = browser.new_context(**options).new_page()
        page.on("pageerror", lambda error: pytest.fail(str(error)))
        for session, path in [*visits, (None, "/join/closed"), (visits[-1][0], "/no/such/page")]:
            page.context.clear_cookies()
            if session:
                page.context.add_cookies([{"name": "sessionid", "value": session, "url": installation.url}])
            reply = page.request.get(installation.url + path)
            is_page = reply.status != 405 and "html" in reply.headers["content-type"]
            if is_page and "data-submit-at-once" not in reply.text():
                page.goto(installation.url + path)
                if page.locator("#finished").count():  # its script fills it in
                    page.locator("#finished:visible, video:visible").first.wait_for()
                yield path, page

    return open_each


def test_axe_finds_nothing_serious_and_nothing_needs_a_mouse(pages):
    axe, found, seen = Axe(), [], 0
    for path, page in pages(locale="en"):
        seen += 1
        found += [f"{path}: {each}" for each in page.evaluate(MOUSE_ONLY)]
        found += [
            f"{path}: {each['id']}: {each['nodes'][0]['html']}"
            for each in axe.run(page).response["violations"]
            if each["impact"] in ("serious", "critical")
        ]
    assert not found, "\n".join(found)
    assert seen > 50


def test_japanese_pages_have_no_english_and_fit_a_phone(pages):
    found = []
    for path, page in pages(locale="ja", viewport={"width": 375, "height": 700}):
        if page.evaluate("document.documentElement.scrollWidth") > 375:
            found.append(f"{path} is too wide")
        words = NAMES.sub("", page.evaluate(OWN_WORDS))
        found += [f"{path}: {each}" for each in re.findall(r"[A-Za-z]{2,}(?: [a-z]{2,})+", words)]
    assert not found, "\n".join(found)
