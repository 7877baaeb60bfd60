"""The review queue in a live campaign, on a slow or lossy connection."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.test_review_screen import STATUSES, add_captions, open_queue
from tests.support.main_job import card_on_screen, go_on, join
from tests.support.processes import wait_until

POLL_INTERVAL_MS = 10_000


@pytest.fixture
def page(serving, browser, generated_clips, tmp_path):
    """A reviewer's queue of six clips with two captions each."""
    add_captions(serving, generated_clips, tmp_path / "captions.csv")
    page = join(serving, browser, "reviewer", "reviewer")
    page.clock.install()
    page.goto(f"{serving.url}/admin/campaigns/default/review/")
    card_on_screen(page)
    return page


def approve_all(page):
    """Press Enter until the queue is empty, and return the clips' names."""
    names = []
    while card := card_on_screen(page):
        names.append(card[0])
        go_on(page)
    return names


def expect_after_poll(page, selector, text):
    def poll():
        page.clock.fast_forward(POLL_INTERVAL_MS)
        page.wait_for_timeout(300)
        return any(text in each for each in page.locator(f"{selector}:visible").all_inner_texts())

    wait_until(poll)


def test_the_queue_shows_everything_that_waits(page, serving, browser, tmp_path):
    names = []
    for _ in range(3):
        names.append(card_on_screen(page)[0])
        go_on(page)
    for name in reversed(names):
        page.keyboard.press("u")
        expect(page.locator(".review-card h2")).to_have_text(name)
    expect(page.locator("#waiting")).to_have_text("12")
    names = approve_all(page)
    assert len(set(names)) == 6
    expect(page.get_by_text("Nothing is waiting here")).to_be_visible()

    table = tmp_path / "late.csv"
    table.write_text(f"clip,place,person,action\n{names[0]},庭,人,立っている", encoding="utf-8")
    serving.run("import_captions", table)
    expect_after_poll(page, ".review-card h2", names[0])
    go_on(page)

    page.goto(f"{page.url}?clip=99999")
    expect(page.locator("[data-refusal]")).to_have_text("This campaign has no such clip.")
    expect(page.locator("[data-do=undo]")).to_be_enabled()
    page.keyboard.press("u")
    expect(page.locator(".review-card li.pending")).to_contain_text("庭")
    go_on(page, "s")
    expect(page.locator("#finished")).to_contain_text("Clips that you skipped: 1")

    other = open_queue(serving, browser, "other")
    expect_after_poll(page, "#finished", "Other reviewers hold the rest")
    expect(page.get_by_text("Nothing is waiting here")).to_be_hidden()
    go_on(other)
    expect_after_poll(page, "#waiting", "0")


def test_a_slow_or_lost_reply_does_not_change_what_keys_mean(page, serving):
    go_on(page)
    name, _ = card_on_screen(page)

    def drop_reply(route):
        route.fetch()
        route.abort()

    page.route("**/decisions", drop_reply, times=1)
    go_on(page)
    expect(page.locator("[data-refusal]")).to_be_hidden()
    page.keyboard.press("u")
    expect(page.locator(".review-card h2")).to_have_text(name)
    assert serving.python(STATUSES) == {"approved": 2, "pending": 10}

    delayed = []
    page.route("**/decisions", lambda route: delayed.append(route), times=1)
    for key in ("a", "e", "Control+a"):
        page.keyboard.press(key)
    page.keyboard.type("sur")
    expect(page.locator("li:nth-child(2) #place")).to_have_value("sur")
    with page.expect_response("**/next/"):
        wait_until(lambda: page.title() and delayed)
        delayed[0].continue_()
    expect(page.locator("#place")).to_be_focused()

    page.reload()
    expect(page.locator("li:nth-child(2) #place")).to_have_value("sur")
    sentence = "{}で{}が{}".format(*card_on_screen(page)[1][1])
    for key in ("Escape", "r"):
        page.keyboard.press(key)
    expect(page.locator("dialog blockquote")).to_have_text(sentence)
    page.keyboard.press("F1")
    expect(page.locator(".review-card li.rejected")).to_contain_text(sentence)
    assert serving.python(STATUSES) == {"approved": 3, "rejected": 1, "pending": 8}

    # The second click of a double click arrives once the next clip is displayed.
    page.clock.set_fixed_time(time.time())
    page.locator("[data-do=pass]").click()
    expect(page.locator(".review-card li.rejected")).to_have_count(0)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert len(approve_all(page)) == 4
    expect(page.locator("#finished")).to_contain_text("Clips that you skipped: 1")


def test_a_double_press_approves_one_clip_and_a_conflict_keeps_the_reason(page, serving, browser):
    page.evaluate("() => { performance.now = () => 0; }")  # every second press counts as immediate
    go_on(page)
    clip = page.locator(".review-card").get_attribute("data-clip")
    for key in ("Enter", "r"):
        page.keyboard.press(key)
    page.locator("#reason").fill("場所が違います")
    assert page.locator(".review-card").get_attribute("data-clip") == clip
    assert serving.python(STATUSES) == {"approved": 2, "pending": 10}

    go_on(open_queue(serving, browser, "other", f"?clip={clip}"))
    page.keyboard.press("Enter")
    expect(page.locator("[data-refusal]")).to_contain_text("(場所が違います)")
    assert serving.python(STATUSES) == {"approved": 4, "pending": 8}
