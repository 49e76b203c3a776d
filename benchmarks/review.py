"""From a key press to the next record on screen, in Chromium, while the decisions start refits on the same machine.

python -m benchmarks.review LEFT.csv [RIGHT.csv]
"""

import shutil
import sys
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import new_server

RECORDS = 60
PAUSE_MS = 400  # between keys: quicker than anyone reads
# A timer set in an animation frame fires once that frame is painted.
WATCH = """
window.waits = [];
let pressed;
addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
const replace = history.replaceState.bind(history);
history.replaceState = (...given) => {
  const start = pressed;
  replace(...given);
  requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - start)));
};
null; // Playwright would call a function that came last
"""


def review(page: Page, address: str) -> list[float]:
    """Accepts likely matches, and otherwise says that there is no partner or moves on."""
    page.goto(address)
    page.evaluate(WATCH)
    sheet = page.locator("[data-record]:visible")
    while len(page.evaluate("waits")) < RECORDS and sheet.count():
        page.wait_for_timeout(PAUSE_MS)
        if sheet.locator("[aria-current] .likely:visible").count():
            page.keyboard.press("a")
        else:
            page.keyboard.press("s" if sheet.locator("[data-status=accepted]").count() else "n")
    page.wait_for_selector("[data-saving]", state="detached")
    return page.evaluate("waits")


def main(files: list[Path]) -> None:
    with new_server() as (server, api), sync_playwright() as playwright:
        linkage = api.link(*(api.upload(file.read_bytes())["id"] for file in files))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=server.url, viewport={"width": 1366, "height": 768})
        server.sign_in(page)
        for order in "useful", "likely", "artist":
            waits = review(page, f"/admin/review/{linkage}/?order={order}")
            median, high = np.percentile(waits, [50, 95])
            print(f"{order}: {len(waits)} records, median {median:.0f} ms, 95th percentile {high:.0f} ms")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
