"""The main job in a browser, from a folder of clips to a release."""

import json

from playwright.sync_api import expect

from pipeline.text.template import Phrases
from tests.support.browser import compose, open_link, type_caption, video_on_screen, wait_until_playing

PLACES = ["台所", "白い壁の部屋", "屋内", "明るい居間", "廊下", "窓のある部屋"]
CORRECTED_PLACE = "訂正した場所"
REASON = "動画と違います"


def join(installation, browser, name, role):
    output = installation.run("add_user", name, "--role", role)
    return open_link(browser, installation.url + "/sign-in/" + output.split("/sign-in/")[-1].strip())


def generated_text(worker, number):
    return Phrases(PLACES[worker], f"{worker + 2}人の男性", f"本を{number + 1}冊読んでいる")


def caption_everything(page, text):
    """Until no clip is left. `text` takes a count and the video's URL. Returns (URL, phrases) pairs."""
    written = []
    before = int(page.locator("#written").inner_text())
    while True:
        expect(page.locator("#finished:visible, #place:focus:read-write")).to_be_attached()
        if page.locator("#finished").is_visible():
            return written
        wait_until_playing(page)
        video = video_on_screen(page)
        written.append((video, text(len(written), video)))
        type_caption(page, written[-1][1])
        expect(page.locator("#written")).to_have_text(str(before + len(written)))


def card_on_screen(page):
    """The clip's name and its captions' phrases, once there is a card, or None at the end of the queue."""
    expect(page.locator("#finished:visible, .review-card")).to_be_attached()
    if page.locator("#finished").is_visible():
        return None
    texts = page.locator(".review-card li[data-id]").evaluate_all(
        "rows => rows.map(row => ({...row.dataset}))"
    )
    phrases = [Phrases(row["place"], row["person"], row["action"]) for row in texts]
    return page.locator(".review-card h2").inner_text(), phrases


def go_on(page, key="Enter"):
    clip = page.locator(".review-card").get_attribute("data-clip")
    page.keyboard.press(key)
    expect(page.locator(f".review-card[data-clip='{clip}']")).to_have_count(0)
    page.wait_for_timeout(250)  # REPEATED_KEY_INTERVAL_MS: sooner, the same key would be a double press


def correct_place(page, number, place):
    for key in (str(number), "e"):
        page.keyboard.press(key)
    expect(page.locator("#place")).to_be_focused()
    page.keyboard.press("Control+a")
    type_caption(page, [place])
    for _ in range(2):
        page.keyboard.press("Enter")
    expect(page.locator("#editor:visible")).to_have_count(0)


def reject(page, number, reason=REASON):
    for key in (str(number), "r"):
        page.keyboard.press(key)
    expect(page.locator("#reason")).to_be_focused()
    compose(page, reason)
    page.keyboard.press("Enter")
    expect(page.locator(".review-card li").nth(number - 1)).to_have_class("rejected")


def review_everything(page):
    """Correct and reject one caption each on the first clip, leave the second unread, and approve the rest.

    Returns each clip's approved phrases.
    """
    name, phrases = card_on_screen(page)
    correct_place(page, 1, CORRECTED_PLACE)
    reject(page, 2)
    approved = {name: [phrases[0]._replace(place=CORRECTED_PLACE), *phrases[2:]]}
    go_on(page)
    card_on_screen(page)
    go_on(page, "s")
    while card := card_on_screen(page):
        approved[card[0]] = card[1]
        go_on(page)
    return approved


def released(folder):
    lines = [
        line
        for split in ("train", "dev", "test")
        for line in (folder / f"{split}.jsonl").open(encoding="utf-8")
    ]
    return {clip["clip"]: clip for clip in map(json.loads, lines)}


def run_main_job(installation, browser, clips, release, text=None):
    """The installation must be serving. `text` takes a worker's number, a count and a video's URL."""
    text = text or (lambda worker, number, video: generated_text(worker, number))
    installation.run("import_clips", clips)
    typed = []
    for worker in range(5):
        page = join(installation, browser, f"worker{worker}", "worker")
        typed += caption_everything(page, lambda number, video, worker=worker: text(worker, number, video))
        page.context.close()
    assert len(typed) == 5 * len(list(clips.rglob("*.mp4")))

    page = join(installation, browser, "reviewer", "reviewer")
    page.goto(f"{installation.url}/admin/campaigns/default/review/")
    approved = review_everything(page)
    assert sum(map(len, approved.values())) == len(typed) - 6
    untouched = {each for part in approved.values() for each in part if each.place != CORRECTED_PLACE}
    assert untouched <= {phrases for _, phrases in typed}

    installation.run("export_dataset", release)
    lines = released(release)
    assert lines.keys() == approved.keys()
    for name, line in lines.items():
        captions = [(c["place"], c["person"], c["action"], c["sentence"]) for c in line["captions"]]
        assert sorted(captions) == sorted((*each, "{}で{}が{}".format(*each)) for each in approved[name])
        assert len({caption["worker"] for caption in line["captions"]}) == len(captions)
