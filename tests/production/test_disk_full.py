import resource

from playwright.sync_api import expect

from tests.support.browser import type_caption, wait_until_playing
from tests.support.lab import GOOD
from tests.support.main_job import join
from tests.support.team import stored_texts


def test_a_submit_fails_visibly_keeps_its_text_and_succeeds_once_there_is_room(
    installation, browser, generated_clips
):
    installation.run("import_clips", generated_clips)
    installation.serve()
    page = join(installation, browser, "sato", "worker")
    wait_until_playing(page)

    def limit_files_to(size):
        resource.prlimit(installation.server.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit_files_to(2048)  # less than a page of the database, so that the write is cut in the middle
    type_caption(page, GOOD)
    expect(page.get_by_text("The server could not save this")).to_be_visible()
    expect(page.locator("#action")).to_have_value(GOOD.action)
    assert stored_texts(installation) == []
    installation.run("doctor")

    limit_files_to(resource.RLIM_INFINITY)
    expect(page.locator("#written")).to_have_text("1")
    assert stored_texts(installation) == [(GOOD.person, GOOD.action)]
    installation.run("doctor")
