"""A worker's journey in Firefox and WebKitGTK: join, practise, type, submit and amend."""

import pytest
from selenium.common.exceptions import JavascriptException, StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.lab import GOOD
from tests.support.webdriver import start_firefox, start_webkit

SET_UP_CAMPAIGN = """
from annotation.services import accounts, invitations, practice
from tests.support.lab import GOOD
owner = accounts.admit_owner(Campaign.objects.get(), accounts.owner())
practice.add_model_answer(owner, Clip.objects.earliest("pk"), GOOD)
practice.set_up(owner, 1, 50)
invitations.open_entrance(owner, Invitation, role="worker", most_uses=1, days=1)
print(json.dumps(Invitation.objects.get().secret))
"""


class Page:
    def __init__(self, driver):
        self.driver = driver
        navigation_errors = [JavascriptException, StaleElementReferenceException]
        self.wait = WebDriverWait(driver, 60, poll_frequency=0.1, ignored_exceptions=navigation_errors)

    def wait_for(self, selector, condition="true"):
        """Return the first visible element that matches `selector` and for which `condition` holds."""
        script = f"""return [...document.querySelectorAll(arguments[0])]
            .find(element => element.getClientRects().length && ({condition}))"""
        message = f"No {selector} satisfies {condition}"
        return self.wait.until(lambda driver: driver.execute_script(script, selector), message)

    def wait_for_text(self, selector, text):
        return self.wait_for(selector, f"element.textContent.includes({text!r})")

    def wait_for_playback(self):
        self.wait_for("video", "!element.paused && element.currentTime > 0")

    def click_text(self, text):
        self.wait_for_text("a, button", text).click()

    def type_keys(self, slot, *keys):
        self.wait_for(f"#{slot}:read-write", "element === document.activeElement").send_keys(*keys)

    def type_caption(self, phrases):
        for slot, phrase in phrases._asdict().items():
            self.type_keys(slot, phrase, Keys.ENTER)


@pytest.mark.parametrize("start_browser", [start_firefox, start_webkit])
def test_a_worker_joins_practises_submits_and_amends(start_browser, serving, tmp_path):
    secret = serving.python(SET_UP_CAMPAIGN)
    with start_browser(tmp_path) as driver:
        page = Page(driver)
        driver.get(f"{serving.url}/join/{secret}")
        driver.add_cookie({"name": "django_language", "value": "en", "path": "/"})
        driver.refresh()
        driver.find_element(By.NAME, "name").send_keys("作業者")
        driver.find_element(By.NAME, "password").send_keys("correct horse 7")
        page.click_text("Make my account")

        page.click_text("Start")
        page.wait_for_playback()
        page.type_caption(GOOD)
        page.click_text("Next")
        page.click_text("Write captions")

        page.wait_for_playback()
        page.type_keys("place", "居間", Keys.ENTER)
        page.type_keys("person", "男性が", Keys.ENTER)
        page.wait_for_text("#person-findings .error mark", "が")
        page.click_text("F8")
        page.wait_for_text(".forming", "居間で男性が")
        driver.refresh()
        page.type_keys("action", "本を読んでいる", Keys.ENTER)
        page.wait_for_text("#written", "1")
        page.wait_for_playback()

        page.click_text("My captions")
        page.click_text("Amend")
        page.wait_for_playback()
        page.type_keys("place", Keys.F3)
        page.wait_for_text(".forming", "屋外で")
        page.click_text("Save")
        page.wait_for_text(".caption-list .sentence", "屋外で男性が本を読んでいる")
        assert driver.execute_script("return localStorage.length") == 0

    stored = "print(json.dumps([[each.worker.name, *each.phrases] for each in Caption.objects.all()]))"
    assert serving.python(stored) == [["作業者", "屋外", "男性", "本を読んでいる"]]
