from tests.support.browser import open_link

# The texts of the matching elements that do not lie wholly within the viewport's width.
FIND_OFF_SCREEN = """elements => elements
    .filter(each => each.getBoundingClientRect().left < 0 || each.getBoundingClientRect().right > innerWidth)
    .map(each => each.textContent)"""


def test_the_menu_and_the_amount_of_pay_are_on_a_390_px_screen(serving, browser):
    page = open_link(browser, serving.run("sign_in_link").strip(), viewport={"width": 390, "height": 800})
    page.goto(f"{serving.url}/campaigns/default/pay/")
    for other_language in ("日本語", "English"):
        for path, selector in (
            ("admin/campaigns/default/releases/", ".masthead nav a"),
            ("campaigns/default/pay/", ".masthead nav a, .account summary, #amount, tr > :last-child"),
        ):
            page.goto(f"{serving.url}/{path}")
            assert page.locator(selector).count() > 5
            assert page.locator(selector).evaluate_all(FIND_OFF_SCREEN) == []
        with page.expect_navigation():
            page.get_by_role("button", name=other_language).press("Enter")
