"""Chromium, driven as someone with a Japanese IME drives it."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.processes import program, wait_until

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    executable = program("Chromium", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET)


def compose(page, text, *, like_safari=False):
    """Type kana, convert it and confirm with Enter, through the browser's own composition events."""
    ime = page.context.new_cdp_session(page)
    enter = {"type": "keyDown", "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229}
    for candidate in ("へんかん", text):
        ime.send("Input.imeSetComposition", {"text": candidate, "selectionStart": 0, "selectionEnd": 0})
    steps = [("Input.dispatchKeyEvent", enter), ("Input.insertText", {"text": text})]
    for method, parameters in reversed(steps) if like_safari else steps:
        ime.send(method, parameters)
    ime.send("Input.dispatchKeyEvent", enter | {"type": "keyUp"})
    ime.detach()


def type_caption(page, phrases, *, submit=True):
    """Type, Enter, type, Enter, type and, to submit, Enter."""
    expect(page.locator("#place")).to_be_focused()
    expect(page.locator("#place")).to_be_editable()
    for number, phrase in enumerate(phrases, 1):
        compose(page, phrase)
        if submit or number < len(phrases):
            page.keyboard.press("Enter")


def double_click(locator, interval_ms=150):
    """Click twice at one position, whatever the first click has put there by the time of the second."""
    locator.scroll_into_view_if_needed()
    box, mouse = locator.bounding_box(), locator.page.mouse
    mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for click_count in (1, 2):
        mouse.down(click_count=click_count)
        mouse.up(click_count=click_count)
        locator.page.wait_for_timeout(interval_ms)


def drop_response(route):
    """A route handler: the request reaches the server, and the connection then fails."""
    route.fetch(max_redirects=0)
    route.abort()


def wait_until_playing(page):
    # Not wait_for_function, which the Content-Security-Policy stops.
    wait_until(lambda: page.locator("video:not([hidden])").evaluate("v => !v.paused && v.currentTime > 0"))


def video_on_screen(page):
    return page.locator("video:not([hidden])").get_attribute("src")


def open_link(browser, link, locale="en", **options):
    """A new person at a new computer follows a sign-in link. An error in any script fails the test."""
    page = browser.new_context(locale=locale, **options).new_page()
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    page.goto(link)
    page.wait_for_url(lambda url: "/sign-in/" not in url)
    return page
