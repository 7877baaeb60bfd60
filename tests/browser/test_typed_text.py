"""Typed text survives on every page, and belongs to whoever typed it."""

from playwright.sync_api import expect

from tests.support.browser import compose, open_link, type_caption, wait_until_playing
from tests.support.lab import GOOD

STORED = "print(json.dumps([[each.worker.name, each.place] for each in Caption.objects.order_by('pk')]))"


def open_tab(page, url):
    tab = page.context.new_page()
    tab.goto(url)
    return tab


def sign_in_from_another_tab(page, link):
    tab = open_tab(page, link)
    tab.wait_for_url(lambda url: "/sign-in/" not in url)
    return tab


def test_each_tab_keeps_its_draft_and_a_second_user_gets_none_of_them(serving, screen):
    compose(screen, "台所")
    tab = open_tab(screen, screen.url)
    expect(tab.locator("#place")).to_have_value("台所")
    tab.locator("#place").fill("居間")
    for page, expected in ((screen, "台所"), (tab, "居間")):
        page.reload()
        expect(page.locator("#place")).to_have_value(expected)
    tab.close()

    serving.run("add_user", "second", "--role", "worker")
    second = sign_in_from_another_tab(screen, serving.sign_in_link("second"))
    wait_until_playing(second)
    expect(second.locator("#place:read-write")).to_have_value("")
    second.close()
    screen.locator("#place").fill("")
    type_caption(screen, GOOD)
    expect(screen.get_by_text("What you typed is kept for worker")).to_be_visible()
    assert serving.python(STORED) == []

    sign_in_from_another_tab(screen, serving.sign_in_link("worker")).close()
    expect(screen.locator("#written")).to_have_text("1")
    assert serving.python(STORED) == [["worker", GOOD.place]]


def test_amending_keeps_text_shows_warnings_and_can_be_cancelled(serving, screen):
    type_caption(screen, GOOD)
    expect(screen.locator("#written")).to_have_text("1")
    screen.get_by_role("link", name="My captions").click()
    amend, place, action = (
        screen.get_by_role("button", name="Amend"),
        *map(screen.locator, ("#place", "#action")),
    )
    sentence = screen.locator(".caption-list .sentence")

    # Cancel ends the retries of a save that is waiting for the server.
    screen.route("**/amend", lambda route: route.abort())
    amend.click()
    place.fill("玄関")
    action.press("Enter")
    expect(screen.get_by_text("The server cannot be reached")).to_be_visible()
    with screen.expect_navigation():
        screen.get_by_role("button", name="Cancel").click()
    screen.unroute("**/amend")
    expect(sentence).to_have_text(GOOD.sentence)

    amend.click()
    expect(place).to_have_value(GOOD.place)
    screen.route("**/check", lambda route: route.abort())
    action.fill("たぶん歩いている")
    screen.reload()
    expect(action).to_have_value("たぶん歩いている")
    screen.context.clear_cookies(name="sessionid")
    action.press("Enter")
    expect(screen.get_by_text("Your sign-in has expired")).to_be_visible()
    captions_url = screen.url
    screen.goto(serving.sign_in_link("worker"))
    screen.wait_for_url("**/write/")
    screen.goto(captions_url)
    expect(action).to_have_value("たぶん歩いている")

    action.press("Enter")
    expect(screen.locator("[data-warned]")).to_be_visible()
    action.press("Enter")
    expect(sentence).to_have_text(GOOD._replace(action="たぶん歩いている").sentence)
    expect(screen.get_by_role("dialog")).to_be_hidden()

    # A rejection overtakes the next change. Its text is shown, and the clip still plays.
    amend.click()
    place.fill("廊下")
    serving.python(
        "from annotation.services import accounts, review\n"
        "owner = accounts.admit_owner(Campaign.objects.get(), accounts.owner())\n"
        "caption = Caption.objects.get()\n"
        "review.reject(owner, caption.clip, {caption.pk: caption.version}, '動画と違います')"
    )
    screen.reload()
    expect(screen.locator("#unsaved")).to_contain_text("廊下")
    screen.keyboard.press("Escape")
    screen.get_by_role("button", name="Play the clip").click()
    wait_until_playing(screen)
    expect(screen.get_by_role("dialog")).to_contain_text("動画と違います")
    expect(screen.locator("#unsaved")).to_be_hidden()


def test_staff_forms_keep_their_text_until_it_is_saved(serving, browser):
    page = open_link(browser, serving.run("sign_in_link").strip())
    admin_url = f"{serving.url}/admin/campaigns/default"
    page.goto(f"{admin_url}/guidelines/")
    text, notice = page.get_by_label("Further guidelines"), page.locator(".draft-notice")
    text.fill("色を書く。")
    page.get_by_label("Kind of example").first.select_option("bad")
    page.get_by_role("button", name="日本語").click()
    page.get_by_role("button", name="English").click()
    expect(text).to_have_value("色を書く。")
    expect(page.get_by_label("Kind of example").first).to_have_value("bad")

    # Another tab is offered the draft, and saves a different text.
    tab = open_tab(page, page.url)
    expect(tab.get_by_role("button", name="Restore my text")).to_be_visible()
    expect(tab.get_by_label("Further guidelines")).to_have_value("")
    tab.get_by_label("Further guidelines").fill("数を書く。")
    tab.get_by_role("button", name="Save").click()
    expect(tab.get_by_text("The guidelines are saved.")).to_be_visible()

    page.reload()
    expect(notice.get_by_text("the saved text has changed since")).to_be_visible()
    expect(text).to_have_value("数を書く。")
    page.get_by_role("button", name="Restore my text").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The guidelines are saved.")).to_be_visible()
    expect(text).to_have_value("色を書く。")
    assert page.evaluate("Object.keys(localStorage)") == []

    text.fill("捨てる文")
    page.reload()
    page.get_by_role("button", name="Discard my text").click()
    expect(text).to_have_value("色を書く。")

    page.goto(f"{admin_url}/practice/")
    page.get_by_role("link", name="Write a model answer").first.click()
    type_caption(page, GOOD, submit=False)
    page.reload()
    expect(page.locator(".forming")).to_have_text(GOOD.sentence)
    page.locator("#action").press("Enter")
    expect(page.get_by_text("Remove this answer")).to_be_visible()
    expect(page.locator("#place:focus")).to_have_value("")
