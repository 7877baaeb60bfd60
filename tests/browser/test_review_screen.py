from playwright.sync_api import expect

from tests.support.browser import compose, video_on_screen, wait_until_playing
from tests.support.clips import write_clips
from tests.support.main_job import card_on_screen, correct_place, go_on, join

STATUSES = (
    "from collections import Counter; print(json.dumps(Counter(c.status for c in Caption.objects.all())))"
)


def add_captions(installation, clips, table):
    rows = [
        f"{clip.stem},{place},人,座っている" for clip in clips.rglob("*.mp4") for place in ("部屋", "居間")
    ]
    table.write_text("\n".join(["clip,place,person,action", *rows]), encoding="utf-8")
    installation.run("import_captions", table)


def open_queue(installation, browser, name, query=""):
    page = join(installation, browser, name, "reviewer")
    page.goto(f"{installation.url}/admin/campaigns/default/review/{query}")
    card_on_screen(page)
    return page


def test_twenty_clips_take_one_key_each_and_no_click(installation, browser, tmp_path):
    installation.run("import_clips", clips := write_clips(tmp_path / "clips", 20))
    add_captions(installation, clips, tmp_path / "captions.csv")
    installation.serve()
    page = open_queue(installation, browser, "reviewer")

    first = card_on_screen(page)
    prefetched = page.locator("video[hidden]").get_attribute("src")
    go_on(page)
    assert video_on_screen(page) == prefetched
    page.keyboard.press("u")
    expect(page.locator(".review-card h2")).to_have_text(first[0])
    for key in ("ArrowDown", "a"):
        page.keyboard.press(key)
    expect(page.locator(".review-card li.approved .number")).to_have_text("2")

    seen = set()
    while card := card_on_screen(page):
        wait_until_playing(page)
        seen.add(card[0])
        go_on(page)
    assert len(seen) == 20
    assert installation.python(STATUSES) == {"approved": 40}
    expect(page.locator("#waiting")).to_have_text("0")


def test_the_second_of_two_reviewers_is_told_of_the_conflict(serving, browser, generated_clips, tmp_path):
    add_captions(serving, generated_clips, tmp_path / "captions.csv")
    first = open_queue(serving, browser, "first")
    clip = first.locator(".review-card").get_attribute("data-clip")
    second = open_queue(serving, browser, "second", f"?clip={clip}")

    correct_place(first, 1, "台所")
    correct_place(second, 1, "廊下")
    expect(second.locator("[data-refusal]")).to_contain_text("first changed this caption")
    expect(second.locator("[data-refusal]")).to_contain_text("廊下")
    expect(second.locator(".review-card ins")).to_have_text("台所")

    # The Enter that confirms a conversion does not search, and letters typed there are no shortcuts.
    second.get_by_label("Text").focus()
    second.keyboard.type("as")
    compose(second, "台所", like_safari=True)
    expect(second.get_by_label("Text")).to_have_value("as台所")
    assert "q=" not in second.url
    assert serving.python(STATUSES) == {"pending": 12}


def test_a_report_is_settled_by_keyboard(serving, screen, browser):
    for key in ("Alt+r", "3"):
        screen.keyboard.press(key)
    expect(screen.locator("#place:focus:read-write")).to_be_attached()
    page = open_queue(serving, browser, "reviewer")
    expect(page.locator("[data-reported]")).to_contain_text("It is unsuitable")
    page.keyboard.press("Enter")
    go_on(page, "x")
    assert serving.python("print(Clip.objects.filter(state='removed').count())") == 1
