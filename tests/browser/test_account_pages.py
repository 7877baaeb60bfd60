from playwright.sync_api import expect

from tests.app.visitors import PASSWORD
from tests.support.browser import open_link, type_caption
from tests.support.lab import GOOD


def click_twice(page, name):
    """Two separate clicks, as when the first response is slow, so that both reach the server."""
    page.get_by_role("button", name=name).evaluate(
        "button => { button.click(); setTimeout(() => button.click(), 20); }"
    )


def test_double_clicks_reloads_and_language_switches_lose_no_account_or_link(serving, browser):
    manager = open_link(browser, serving.run("sign_in_link").strip())
    manager.goto(f"{serving.url}/admin/campaigns/default/people/accounts/")
    table = {"name": "people.csv", "mimeType": "text/csv", "buffer": "名前\n青木 一郎\n".encode()}
    manager.get_by_label("Or a table").set_input_files(table)
    manager.get_by_role("button", name="Make the accounts").click()
    expect(manager.get_by_text("Check the names (1)")).to_be_visible()
    click_twice(manager, "Make the accounts")
    link = manager.get_by_label("青木 一郎").input_value()
    manager.reload()
    manager.get_by_role("button", name="日本語").click()
    expect(manager.locator("html")).to_have_attribute("lang", "ja")
    expect(manager.get_by_label("青木 一郎")).to_have_value(link)

    worker = open_link(browser, link, viewport={"width": 390, "height": 800})
    worker.goto(f"{serving.url}/campaigns/default/pay/")
    expect(worker.locator("tbody td").last).to_be_in_viewport(ratio=0.99)

    manager.get_by_role("button", name="English").click()
    manager.get_by_role("link", name="Invitations").click()
    manager.get_by_role("button", name="Make a link").click()
    newcomer = open_link(browser, manager.get_by_label("Link", exact=True).input_value())
    newcomer.get_by_label("Name to sign in with").fill("馬場 花子")
    newcomer.get_by_label("Password").fill(PASSWORD)
    click_twice(newcomer, "Make my account")
    expect(newcomer).to_have_url(f"{serving.url}/campaigns/default/write/")
    manager.reload()
    expect(manager.get_by_role("cell", name="1 / 10")).to_be_visible()


def test_figures_that_arrive_after_the_page_has_loaded_close_without_confirmation(serving, screen, browser):
    type_caption(screen, GOOD)
    expect(screen.locator("#written")).to_have_text("1")
    serving.python("Campaign.objects.update(rate=30)")
    manager = open_link(browser, serving.run("sign_in_link").strip())
    manager.goto(f"{serving.url}/admin/campaigns/default/statements/")
    manager.get_by_text("Close the period…").click()
    expect(manager.get_by_role("cell", name="worker")).to_be_visible()
    manager.get_by_role("button", name="Close the period").click()
    expect(manager.get_by_text("The period is closed.")).to_be_visible()
