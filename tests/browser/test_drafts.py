from playwright.sync_api import expect

from tests.support.browser import type_caption, video_on_screen
from tests.support.lab import GOOD

STORED = "print(json.dumps([[each.clip_id, *each.phrases] for each in Caption.objects.all()]))"


def clip_number(page):
    return int(video_on_screen(page).split("/")[-2])


def test_a_draft_survives_a_reload_even_when_its_lease_has_gone(serving, screen):
    clip = clip_number(screen)
    type_caption(screen, GOOD, submit=False)
    screen.reload()
    expect(screen.locator(".forming")).to_have_text(GOOD.sentence)

    serving.python(
        "from annotation.services import slots\n"
        "slots.release(Campaign.objects.get(), list(Assignment.objects.all()), 'expired')\n"
        f"Clip.objects.filter(pk={clip}).update(ticket=None)"
    )
    screen.reload()
    expect(screen.locator(".forming")).to_have_text(GOOD.sentence)
    screen.locator("#action").press("Enter")
    expect(screen.locator("#written")).to_have_text("1")
    assert serving.python(STORED) == [[clip, *GOOD]]
    screen.reload()
    expect(screen.locator("#place")).to_be_editable()
    expect(screen.locator("#place")).to_have_value("")


def test_a_submit_to_a_stopped_server_says_so_and_is_retried(serving, screen):
    clip = clip_number(screen)
    serving.stop()
    type_caption(screen, GOOD)
    expect(screen.get_by_text("The server cannot be reached")).to_be_visible()
    expect(screen.locator(".forming")).to_have_text(GOOD.sentence)
    serving.serve()
    expect(screen.locator("#written")).to_have_text("1")
    expect(screen.get_by_text("The server cannot be reached")).to_be_hidden()
    assert serving.python(STORED) == [[clip, *GOOD]]


def test_a_submit_whose_reply_is_lost_is_stored_once(serving, screen):
    clip = clip_number(screen)
    screen.route("**/submit", lambda route: (route.fetch(), route.abort()), times=1)
    type_caption(screen, GOOD)
    expect(screen.locator("#written")).to_have_text("1")
    assert clip_number(screen) != clip
    assert serving.python(STORED) == [[clip, *GOOD]]


def test_a_draft_survives_an_expired_sign_in(serving, screen):
    clip = clip_number(screen)
    serving.python(
        "from django.contrib.sessions.models import Session\n"
        "Session.objects.update(expire_date='2020-01-01T00:00Z')\n"
        "user = User.objects.get(username='worker'); user.set_password('correct horse'); user.save()"
    )
    type_caption(screen, GOOD)
    screen.get_by_role("link", name="Sign in again").click()
    screen.get_by_label("Username").fill("worker")
    screen.get_by_label("Password").fill("correct horse")
    screen.keyboard.press("Enter")
    expect(screen.locator("#written")).to_have_text("1")
    assert serving.python(STORED) == [[clip, *GOOD]]
