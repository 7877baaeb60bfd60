from playwright.sync_api import expect

from tests.support.browser import compose, type_caption, video_on_screen, wait_until_playing
from tests.support.processes import wait_until

STORED = "print(json.dumps([each.phrases for each in Caption.objects.order_by('pk')]))"


def video(page, expression):
    return page.locator("video:not([hidden])").evaluate(f"video => video.{expression}")


def test_typing_through_an_ime(serving, screen):
    for slot, phrase in [("place", "台所"), ("person", "女性"), ("action", "立っている")]:
        compose(screen, phrase[:1])
        compose(screen, phrase[1:], like_safari=True)
        expect(screen.locator(f"#{slot}")).to_be_focused()
        if slot != "action":
            screen.keyboard.press("Enter")
    expect(screen.locator(".forming")).to_have_text("台所で女性が立っている")
    assert serving.python(STORED) == []

    prefetched = screen.locator("video[hidden]")
    wait_until(lambda: prefetched.evaluate("video => video.readyState") == 4)
    following = prefetched.get_attribute("src")
    screen.keyboard.press("Enter")
    expect(screen.locator("#written")).to_have_text("1")
    assert video_on_screen(screen) == following
    wait_until_playing(screen)

    # While text is being converted, nothing is checked and no shortcut fires.
    checks = []
    screen.on("request", lambda request: checks.append(request.url) if "check" in request.url else None)
    ime = screen.context.new_cdp_session(screen)
    ime.send("Input.imeSetComposition", {"text": "へやで", "selectionStart": 3, "selectionEnd": 3})
    screen.keyboard.press("F1")
    screen.wait_for_timeout(900)
    expect(screen.locator("#place")).to_have_value("へやで")
    assert checks == []


def test_fallbacks_findings_and_fixes_take_one_key(serving, screen):
    for key, word in [("F1", "部屋"), ("F2", "屋内"), ("F3", "屋外")]:
        screen.keyboard.press(key)
        expect(screen.locator("#place")).to_have_value(word)
    compose(screen, "男性が")
    screen.keyboard.press("Enter")
    expect(screen.locator("#person-findings .error mark")).to_have_text("が")
    screen.keyboard.press("F8")
    expect(screen.locator("#person")).to_have_value("男性")
    expect(screen.locator(".finding")).to_have_count(0)
    screen.keyboard.press("F4")
    compose(screen, "読書")
    screen.keyboard.press("Enter")
    expect(screen.locator("#action-findings .error")).to_be_visible()

    # A warning is shown before it can be passed.
    screen.route("**/check", lambda route: route.abort())
    screen.keyboard.press("Control+a")
    compose(screen, "たぶん歩いている")
    screen.keyboard.press("Enter")
    expect(screen.locator("[data-warned]")).to_be_visible()
    assert serving.python(STORED) == []
    screen.keyboard.press("Enter")
    expect(screen.locator("#written")).to_have_text("1")
    assert serving.python(STORED) == [["屋外", "人", "たぶん歩いている"]]

    screen.unroute("**/check")
    screen.get_by_role("link", name="My captions").click()
    screen.get_by_role("button", name="Amend").click()
    screen.keyboard.press("F1")
    for _ in range(2):
        screen.keyboard.press("Enter")
    expect(screen.locator(".caption-list .sentence")).to_have_text("部屋で人がたぶん歩いている")


def test_the_player_skipping_and_reporting(serving, screen):
    assert video(screen, "loop")
    screen.keyboard.press("Alt+s")
    assert video(screen, "playbackRate") < 1
    screen.keyboard.press("Alt+p")
    screen.locator(".player input").fill("0.5")
    screen.locator("#place").focus()
    screen.keyboard.press("Alt+.")
    assert (video(screen, "paused"), round(video(screen, "currentTime"), 1)) == (True, 1.1)
    width = video(screen, "clientWidth")
    screen.keyboard.press("Alt+l")
    assert video(screen, "clientWidth") > width

    for keys in (["Alt+n"], ["Alt+r", "2"]):
        before = video_on_screen(screen)
        for key in keys:
            screen.keyboard.press(key)
        expect(screen.locator("video:not([hidden])")).not_to_have_attribute("src", before)
    assert serving.python("print(json.dumps([report.cause for report in Report.objects.all()]))") == [
        "nobody"
    ]

    screen.set_viewport_size({"width": 360, "height": 640})
    assert screen.evaluate("document.documentElement.scrollWidth") == 360
    type_caption(screen, ["部屋", "人", "座っている"])
    expect(screen.locator("#written")).to_have_text("1")
