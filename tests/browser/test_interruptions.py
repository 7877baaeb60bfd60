from playwright.sync_api import expect

from tests.support.browser import open_link, type_caption, wait_until_playing
from tests.support.lab import GOOD


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def test_typed_text_survives_whatever_a_manager_does(serving, browser, screen):
    manager = open_link(browser, serving.run("sign_in_link").strip())
    admin = f"{serving.url}/admin/campaigns/default"
    type_caption(screen, GOOD, submit=False)

    manager.goto(f"{admin}/people/")
    manager.get_by_role("link", name="worker", exact=True).click()
    press(manager, "Suspend")
    screen.keyboard.press("Enter")
    expect(screen.get_by_role("heading", name="is suspended")).to_be_visible()
    press(manager, "End the suspension")

    for page, label, text in (
        ("people/consent", "agree to", "公開します。"),
        ("guidelines", "Further", "色を書く。"),
    ):
        manager.goto(f"{admin}/{page}/")
        manager.get_by_label(label).fill(text)
        press(manager, "Save")
    manager.goto(f"{admin}/settings/")
    press(manager, "Pause the campaign")

    screen.reload()
    press(screen, "I agree")
    expect(screen.locator(".changes ins")).to_have_text("色を書く。")
    press(screen, "I have read this")
    wait_until_playing(screen)
    expect(screen.locator("#action")).to_have_value(GOOD.action)
    screen.locator("#action").press("Enter")
    expect(screen.get_by_text("A manager has paused this campaign")).to_be_visible()
    stored = "print(json.dumps(list(Caption.objects.values_list('action', 'guidelines_version'))))"
    assert serving.python(stored) == [[GOOD.action, 2]]
