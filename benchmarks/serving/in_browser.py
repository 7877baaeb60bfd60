"""What a worker waits for in Chromium, by the page's own clock."""

import statistics
from collections.abc import Iterator

from pipeline.text.template import Phrases
from tests.support.browser import chromium, open_link, wait_until_playing

# Notes when Enter was last pressed, and when a clip other than the last was first on screen and playable.
STOPWATCH = """
addEventListener("keydown", () => (window.pressedAt = performance.now()), true);
let last;
setInterval(() => {
  const video = document.querySelector("video:not([hidden])");
  if (!(video?.readyState >= 3) || video.src === last) return;
  [last, window.playableAt] = [video.src, performance.now()];
}, 1);
"""
SCRIPT_BYTES = """performance.getEntriesByType("resource").filter(each => each.name.endsWith(".js"))
    .reduce((sum, each) => sum + each.decodedBodySize, 0)"""


def measure(link: str, texts: Iterator[Phrases]) -> Iterator[tuple[str, str]]:
    with chromium() as browser:
        signed_in = open_link(browser, link)
        url, cookies = signed_in.url, signed_in.context.storage_state()
        page, cold = signed_in, []
        for _ in range(15):
            page.context.close()
            page = browser.new_context(storage_state=cookies).new_page()
            page.add_init_script(STOPWATCH)
            page.goto(url)
            wait_until_playing(page)
            cold.append(page.evaluate("playableAt"))
        script = page.evaluate(SCRIPT_BYTES) / 1000
        yield "Cold page to playable", f"{statistics.median(cold):.0f} ms, with {script:.0f} KB of script"

        waits = []
        for _ in range(20):
            for slot, phrase in next(texts).by_slot().items():
                page.locator(f"#{slot}").fill(phrase)
            page.wait_for_timeout(800)  # far less than anybody takes to watch a clip
            page.keyboard.press("Enter")
            page.wait_for_timeout(400)
            waits.append(page.evaluate("playableAt > pressedAt ? playableAt - pressedAt : Infinity"))
        yield "Submit to next video playable", f"{statistics.median(waits):.0f} ms"
