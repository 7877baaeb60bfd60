"""From an empty installation to a downloaded release, with no command but `serve`."""

import csv
import re
import zipfile

from playwright.sync_api import expect

from tests.support.browser import open_link, type_caption, wait_until_playing
from tests.support.lab import GOOD
from tests.support.main_job import caption_everything, card_on_screen, generated_text, go_on, reject, released
from tests.support.processes import wait_until


def go_to(page, section, tab=None):
    page.get_by_role("navigation", name="Sections").get_by_role("link", name=section).press("Enter")
    page.wait_for_load_state()
    if tab:
        page.get_by_role("navigation", name="Pages").get_by_role("link", name=tab).press("Enter")
        expect(page.locator(".tabs [aria-current]")).to_have_text(tab)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.press("Enter")


def invited(browser, owner, name, role):
    go_to(owner, "Manage", "People")
    press(owner, "Invitations", "link")
    owner.get_by_label("Role").select_option(role)
    with owner.expect_navigation():
        press(owner, "Make a link")
    page = open_link(browser, owner.get_by_label("Link", exact=True).first.input_value())
    page.get_by_label("Name to sign in with").fill(name)
    page.get_by_label("Password").fill("correct horse 7")
    press(page, "Make my account")
    return page


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name, "link")
    return download.value.path()


def test_a_manager_runs_a_campaign_from_the_browser_by_keyboard(
    installation, browser, generated_clips, tmp_path
):
    installation.serve()
    link = wait_until(lambda: re.search(r"http\S+/link/\S+", installation.server_log.read_text()))[0]
    owner = open_link(browser, link)
    press(owner, "New campaign", "link")
    owner.get_by_label("Campaign name").fill("台所の動作")
    owner.get_by_label("Captions per clip").fill("1")
    press(owner, "Create the campaign")
    owner.get_by_label("A whole folder").set_input_files(generated_clips)
    press(owner, "Upload and import")
    expect(owner.locator(".transfers .figures")).to_have_text("Added6")

    go_to(owner, "Settings")
    owner.get_by_label("Pay for one caption").fill("12")
    press(owner, "Save")
    expect(owner.get_by_text("The settings are saved.")).to_be_visible()
    go_to(owner, "Settings", "Practice")
    press(owner, "Write a model answer", "link")
    type_caption(owner, GOOD)
    expect(owner.get_by_text("Remove this answer")).to_be_visible()
    press(owner, "Back to practice", "link")
    owner.get_by_label("Clips in a round").fill("1")
    press(owner, "Save")
    expect(owner.get_by_text("Try the round yourself")).to_be_visible()

    worker = invited(browser, owner, "worker", "worker")
    press(worker, "Start")
    wait_until_playing(worker)
    type_caption(worker, GOOD)
    press(worker, "Next", "link")
    press(worker, "Write captions", "link")
    written = [phrases for _, phrases in caption_everything(worker, lambda n, _: generated_text(0, n))]
    assert len(written) == 5

    reviewer = invited(browser, owner, "reviewer", "reviewer")
    press(reviewer, "Review", "link")
    _, (rejected,) = card_on_screen(reviewer)
    reject(reviewer, 1)
    while card_on_screen(reviewer):
        go_on(reviewer)

    go_to(owner, "Manage", "Statements")
    owner.get_by_text("Close the period…").press("Enter")
    press(owner, "Close the period")
    expect(owner.get_by_text("The period is closed.")).to_be_visible()
    (line,) = csv.DictReader(downloaded(owner, "Download").open(encoding="utf-8-sig"))
    assert (line["Worker"], line["Approved"], line["Rejected"]) == ("worker", "4", "1")
    assert float(line["Amount"]) == 48

    go_to(owner, "Manage", "Releases")
    press(owner, "Make a release")
    zipfile.ZipFile(downloaded(owner, "Download")).extractall(tmp_path / "unpacked")
    clips = released(next((tmp_path / "unpacked").iterdir())).values()
    sentences = sorted(caption["sentence"] for clip in clips for caption in clip["captions"])
    assert sentences == sorted(phrases.sentence for phrases in written if phrases != rejected)
