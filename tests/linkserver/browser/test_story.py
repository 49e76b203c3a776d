"""The whole story, in Chromium, on a server that starts empty."""

from playwright.sync_api import expect

from linkserver.dashboard.services import SAMPLE
from tests.linkserver.serving import Client, Server


def test_from_the_first_sign_in_to_links_over_rest(new_page, new_home):
    with Server(new_home) as server:
        page = new_page(server)
        page.goto(server.url)
        page.get_by_label("Username").fill("admin")
        page.locator("[name=password]").fill(server.password)
        page.get_by_role("button", name="Log in").click()
        page.get_by_role("button", name="Try it with sample prints").click()
        expect(page.get_by_role("row", name="蒲原")).to_contain_text("Kanbara")

        for file, count in ("ja.csv", 26), ("en.csv", 30):
            page.goto(server.url)
            page.get_by_role("link", name="Upload a collection").click()
            page.locator("[name=file]").set_input_files(SAMPLE / file)
            page.get_by_role("button", name="Import these records").click()
            page.wait_for_url("**/datasets/dataset/*/change/")
            expect(page.get_by_text(f"{count} records")).to_be_visible()

        page.get_by_role("link", name="Start a linkage").click()
        page.get_by_label("Find partners").select_option(label="ja (26 records · Japanese)")
        page.get_by_label("Look for them in").select_option(label="en (30 records · English or other)")
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_role("progressbar", name="progress")).to_be_visible()

        page.get_by_role("link", name="神奈川沖浪裏").click()
        best, second = page.get_by_role("article").nth(0), page.get_by_role("article").nth(1)
        expect(best.locator("dd mark", has_text="Kanagawa")).to_be_visible()
        second.get_by_role("button", name="2").click()
        second.get_by_role("button", name="Reject").click()
        best.get_by_role("button", name="Accept").click()
        expect(page.get_by_text("1 of 26 records reviewed")).to_be_visible()
        page.get_by_role("button", name="Previous record").click()
        expect(second.locator("summary")).to_contain_text("Rejected")

        links = Client(server.url, server.command("token", "admin").stdout.strip()).links(2)
        assert links["J-001", "E-102"]["status"] == "accepted"
        assert sorted(link["status"] for link in links.values() if link["status"] != "proposed") == [
            "accepted",
            "rejected",
        ]

        page.get_by_role("button", name="日本語").click()
        expect(best.locator("summary", has_text="承認済み")).to_be_visible()
