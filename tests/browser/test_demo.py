import re

import requests
from playwright.sync_api import expect

from tests.support.browser import open_link, type_caption, wait_until_playing
from tests.support.main_job import card_on_screen, go_on
from tests.support.processes import wait_until


def test_the_owner_follows_the_printed_link_once_and_tries_every_role(installation, browser):
    installation.serve("--demo")
    link = wait_until(lambda: re.search(r"http\S+/sign-in/link/\w+", installation.server_log.read_text()))[0]
    assert requests.get(link).ok  # as a chat app does for its preview
    page = open_link(browser, link)
    expect(page.locator(".figures dd").first).to_have_text("12")

    page.get_by_role("link", name="Write captions").click()
    wait_until_playing(page)
    type_caption(page, ["屋外", "人", "立っている"])
    expect(page.locator("#written")).to_have_text("1")
    page.get_by_role("link", name="Review").click()
    assert card_on_screen(page)
    go_on(page)
    page.goto(f"{installation.url}/admin/campaigns/demo/statistics/")
    expect(page.locator(".chart")).to_have_count(4, timeout=90_000)
    page.get_by_role("button", name="日本語").click()
    expect(page.locator("h1")).to_have_text("統計")
    page.goto(f"{installation.url}/admin/campaigns/demo/captions/")
    expect(page.locator("select[name=label] option[value=cooking]")).to_have_text("料理する")

    stranger = browser.new_context(locale="en").new_page()
    stranger.goto(link)
    expect(stranger.locator("h1")).to_have_text("This link no longer works")
    expect(open_link(browser, installation.sign_in_link("owner")).locator("h1")).to_have_text("Campaigns")
