"""Take the guide's pictures again, of the sample on a new server: python -m docs.pictures.take"""

import shutil
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import new_server
from tests.linkserver.serving import ROOT, Client

SAMPLE = ROOT / "linkserver/dashboard/sample"
NAMES = {"en": ("Prints in Japan", "Prints abroad"), "ja": ("国内の版画", "海外の版画")}


def take(page: Page, api: Client, language: str) -> None:
    def save(name: str) -> None:
        page.wait_for_load_state("networkidle")
        page.screenshot(path=Path(__file__).with_name(f"{name}.{language}.png"))

    page.goto("/admin/datasets/dataset/add/")
    page.locator("[name=file]").set_input_files(SAMPLE / "ja.csv")
    page.get_by_text("神奈川沖浪裏").wait_for()
    save("import")
    files = zip(("ja.csv", "en.csv"), NAMES[language], strict=True)
    linkage = api.link(*(api.upload((SAMPLE / file).read_bytes(), name)["id"] for file, name in files))
    page.goto(f"/admin/review/{linkage}/?order=id")
    save("review")
    page.goto(f"/admin/linkage/{linkage}/bulk/")
    save("bulk")


def main() -> None:
    with new_server() as (server, api), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for language in NAMES:
            page = browser.new_page(base_url=server.url, locale=language, viewport={"width": 1366, "height": 768})
            server.sign_in(page)
            take(page, api, language)


if __name__ == "__main__":
    main()
