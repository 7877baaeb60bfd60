import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.app.crowd_platforms import fill_placeholders
from tests.support.browser import open_link, type_caption, wait_until_playing
from tests.support.lab import GOOD


class Prolific(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(f"Returned to {self.path}".encode())


@pytest.fixture
def prolific():
    with ThreadingHTTPServer(("127.0.0.1", 0), Prolific) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/submissions/complete?cc=STUDY1"
        server.shutdown()


def test_a_participant_practises_does_a_batch_and_returns_to_prolific(serving, browser, prolific):
    manager = open_link(browser, serving.run("sign_in_link").strip())
    manager.goto(f"{serving.url}/admin/campaigns/default/practice/")
    manager.get_by_text("Write a model answer").first.click()
    type_caption(manager, ["キッチン", "若い女性", "包丁で野菜を切っている"])
    expect(manager.get_by_text("Remove this answer")).to_be_visible()
    manager.get_by_text("Back to practice").click()
    manager.get_by_label("Clips in a round").fill("1")
    manager.get_by_label("Pass mark").fill("50")
    manager.get_by_role("button", name="Save").click()
    expect(manager.get_by_text("Try the round yourself")).to_be_visible()
    manager.goto(f"{serving.url}/admin/campaigns/default/crowd/")
    manager.get_by_label("Platform", exact=True).select_option("prolific")
    manager.get_by_label("Captions in a batch").fill("2")
    manager.get_by_label("completion URL").fill(prolific)
    manager.get_by_role("button", name="Make a link").click()
    link = manager.get_by_label("Link", exact=True).input_value()

    page = open_link(browser, fill_placeholders(link, "5f1e"))
    page.get_by_role("button", name="Start").click()
    page.wait_for_url("**/practice/")
    page.keyboard.press("Enter")
    wait_until_playing(page)
    type_caption(page, GOOD._replace(action="野菜"))
    expect(page.locator("#action")).to_have_attribute("aria-invalid", "true")
    page.reload()
    expect(page.locator("#place")).to_have_value(GOOD.place)
    page.locator("#action").fill(GOOD.action)
    page.keyboard.press("Enter")
    expect(page.get_by_text("包丁で野菜を切っている")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Write captions").click()

    for left in ("2", "1"):
        expect(page.locator("#batch-left")).to_have_text(left)
        wait_until_playing(page)
        type_caption(page, GOOD)
    expect(page.get_by_text("Returned to /submissions/complete?cc=STUDY1")).to_be_visible()
