"""Double clicks and lost responses, where the page's script has a part in the outcome."""

from playwright.sync_api import expect

from tests.support.browser import (
    double_click,
    drop_response,
    open_link,
    type_caption,
    video_on_screen,
    wait_until_playing,
)
from tests.support.lab import GOOD


def test_a_repeated_skip_or_submit_does_nothing_to_the_next_clip(serving, screen):
    # The page's clock stands still, so each second press counts as immediate however slow the machine is.
    screen.evaluate("() => { performance.now = () => window.fakeTime ?? 0; }")
    skipped_clips = []
    screen.on("request", lambda request: "skip" in request.url and skipped_clips.append(request.url))
    video = screen.locator("video:not([hidden])")
    next_video = screen.locator("video[hidden]").get_attribute("src")
    screen.keyboard.press("Alt+n")
    expect(video).to_have_attribute("src", next_video)
    screen.keyboard.press("Alt+n")

    type_caption(screen, GOOD)
    expect(screen.locator("#written")).to_have_text("1")
    screen.keyboard.press("Enter")
    screen.get_by_role("button", name="Submit").click()
    expect(screen.locator("#place")).to_be_focused()
    expect(screen.locator("#place")).to_be_editable()
    assert screen.locator(".finding").count() == 0
    assert len(skipped_clips) == 1

    screen.evaluate("window.fakeTime = 5000")
    screen.locator("#action").press("Enter")
    expect(screen.locator(".finding.error")).to_have_count(3)
    double_click(screen.get_by_role("button", name="Skip"))
    expect(screen.locator(".finding")).to_have_count(0)
    assert len(skipped_clips) == 2
    expect(screen.locator("#place")).to_be_focused()


def submit_and_leave(page):
    """Submit a caption whose response is lost, and leave before a retry is answered."""
    work_url = page.url
    page.route("**/submit", drop_response)
    type_caption(page, GOOD)
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    page.get_by_role("link", name="My captions").click()
    page.unroute_all(behavior="ignoreErrors")
    return work_url


def test_a_lost_submit_is_counted_once_and_does_not_bypass_a_rejection(serving, screen):
    first_video = video_on_screen(screen)
    screen.goto(submit_and_leave(screen))
    expect(screen.locator("video:not([hidden])")).not_to_have_attribute("src", first_video)
    expect(screen.locator("#place:read-write")).to_have_value("")
    assert screen.locator("#written").inner_text() == "1"

    wait_until_playing(screen)
    rejected_video = video_on_screen(screen)
    work_url = submit_and_leave(screen)
    serving.python(
        "from annotation.services import accounts, review, slots\n"
        "campaign, caption = Campaign.objects.get(), Caption.objects.latest('pk')\n"
        "owner = accounts.admit_owner(campaign, accounts.owner())\n"
        "review.reject(owner, caption.clip, {caption.pk: caption.version}, '動画と違います')\n"
        # With no other clip left, the rejected one returns to its author at once.
        "slots.release(campaign, list(Assignment.objects.filter(state='leased')), 'expired')\n"
        "Clip.objects.exclude(pk=caption.clip_id).update(ticket=None)"
    )
    screen.goto(work_url)
    expect(screen.locator("#returned")).to_contain_text("動画と違います")
    expect(screen.locator("#place:read-write")).to_have_value("")
    assert video_on_screen(screen) == rejected_video
    statuses = "print(json.dumps([caption.status for caption in Caption.objects.order_by('pk')]))"
    assert serving.python(statuses) == ["pending", "rejected"]

    type_caption(screen, GOOD._replace(place="居間"))
    expect(screen.locator("#written")).to_have_text("3")


def replace_response_with_gateway_error(route):
    route.fetch(max_redirects=0)
    route.fulfill(status=502, content_type="text/html", body="Bad gateway")


def test_a_double_click_or_a_lost_response_makes_accounts_once_and_shows_their_links(serving, browser):
    page = open_link(browser, serving.run("sign_in_link").strip())
    accounts_url = f"{serving.url}/admin/campaigns/default/people/accounts/"
    names, links = (
        page.get_by_label("Names, one on each line"),
        page.locator("input[value*='/sign-in/link/']"),
    )
    button = page.get_by_role("button", name="Make the accounts")

    page.goto(accounts_url)
    names.fill("一郎\n二郎")
    double_click(button)
    expect(links).to_have_count(2)

    page.goto(accounts_url)
    expect(names).to_have_value("")
    names.fill("三郎")
    page.route(accounts_url, replace_response_with_gateway_error, times=1)
    button.click()
    expect(page.get_by_text("Bad gateway")).to_be_visible()
    page.goto(accounts_url)
    expect(names).to_have_value("三郎")
    button.press("Enter")
    expect(links).to_have_count(1)
    expect(open_link(browser, links.input_value()).locator(".account summary")).to_have_text("三郎")

    # The second click lands on the button that undoes the first.
    page.goto(f"{serving.url}/admin/campaigns/default/settings/")
    double_click(page.get_by_role("button", name="Pause the campaign"))
    expect(page.get_by_role("button", name="Resume")).to_be_visible()


def test_a_lost_response_survives_other_pages_and_never_swallows_a_later_action(serving, browser):
    page = open_link(browser, serving.run("sign_in_link").strip())
    accounts_url = f"{serving.url}/admin/campaigns/default/people/accounts/"
    settings_url = f"{serving.url}/admin/campaigns/default/settings/"

    def submit_and_lose_response(button_name):
        page.route(page.url, replace_response_with_gateway_error, times=1)
        page.get_by_role("button", name=button_name).press("Enter")
        expect(page.get_by_text("Bad gateway")).to_be_visible()

    page.goto(accounts_url)
    page.get_by_label("Names, one on each line").fill("四郎")
    submit_and_lose_response("Make the accounts")
    page.goto(f"{serving.url}/admin")  # a redirect that is not the submission's response
    page.goto(accounts_url)
    for language in "日本語", "English":
        page.get_by_role("button", name=language).press("Enter")
    expect(page.get_by_label("Names, one on each line")).to_have_value("四郎")
    page.get_by_role("button", name="Make the accounts").press("Enter")
    expect(page.locator("input[value*='/sign-in/link/']")).to_have_count(1)

    page.goto(settings_url)
    submit_and_lose_response("Pause the campaign")
    page.goto(settings_url)
    tab = page.context.new_page()
    tab.goto(settings_url)
    tab.get_by_role("button", name="Resume").press("Enter")
    expect(tab.get_by_role("button", name="Pause the campaign")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Pause the campaign").press("Enter")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
