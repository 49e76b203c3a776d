from playwright.sync_api import expect

from linkserver.linking.models import Linkage
from linkserver.training.models import AnnotatedAlignment, TrainedModel
from tests.linkserver.serving import eventually


def test_an_alignment_is_corrected_and_the_model_trained_on_it_is_used(page, accessible, api, prints):
    AnnotatedAlignment.objects.all().delete()
    page.goto(f"/admin/review/{prints}/alignment/{api.links(prints)['J-001', 'E-102']['id']}/")
    japanese, english = (page.locator("[data-side]").nth(side).locator("dd.title") for side in (0, 1))
    pairs = page.get_by_role("list", name="Pairs").get_by_role("button")
    expect(page.get_by_role("button", name="Remove 神奈川 ↔ Kanagawa")).to_be_visible()
    while pairs.count():
        pairs.first.click()

    for side, text in (japanese, "神"), (japanese, "川"), (english, "Kanagawa"):
        side.get_by_role("button", name=text).first.click()
    page.get_by_role("button", name="Pair the chosen words").click()
    # From 川 to 浪裏; then to “Under the Wave”. A pair of 裏 alone is made and removed.
    for key in ["ArrowRight", "ArrowRight", "Shift+ArrowRight", "Tab", "Home", *["Shift+ArrowRight"] * 2, "Enter"]:
        page.keyboard.press(key)
    for key in "ArrowRight", "Space", "Shift+Tab", "ArrowLeft", "ArrowLeft", "Enter":
        page.keyboard.press(key)
    expect(pairs).to_have_count(3)
    accessible(page)
    page.keyboard.press("Delete")
    expect(page.get_by_role("status")).to_have_text("Removed: 沖 ↔ off")

    page.get_by_role("button", name="Save and train a new model").click()
    expect(page.get_by_text("too few examples to tell")).to_be_visible()
    accessible(page)
    left, right, terms = AnnotatedAlignment.objects.get().annotated
    saved = [(left.values[a][a0:a1], right.values[b][b0:b1]) for (a, a0, a1), (b, b0, b1) in terms]
    assert saved == [("神奈川", "Kanagawa"), ("浪裏", "Under the Wave")]
    page.locator(f"form[action='/admin/linkage/{prints}/settings/'] button").click()
    assert eventually(lambda: Linkage.objects.get(pk=prints).model) == TrainedModel.objects.latest("pk")
