import json

import pytest

from linkage_core import link
from linkage_core.across.training import SHIPPED_ALIGNMENTS as ACROSS
from linkage_core.within.training import SHIPPED_ALIGNMENTS as WITHIN
from linkserver.linking.models import Linkage
from linkserver.training.editor import units
from linkserver.training.models import AnnotatedAlignment, TrainedModel
from tests.linkserver.serving import LEFT, RIGHT, file
from tests.linkserver.settling import queries

ALIGNMENTS, MODELS = "/admin/training/annotatedalignment/", "/admin/training/trainedmodel/"


@pytest.fixture(autouse=True)
def no_alignments(server):
    AnnotatedAlignment.objects.all().delete()


@pytest.fixture
def train(pages, finish):
    def on(lines, crosses_languages):
        pages.post(f"{ALIGNMENTS}add/", {"file": file("a.jsonl", "\n".join(lines).encode())})
        return TrainedModel.objects.get(job=finish(f"{MODELS}add/", name="Ours", crosses_languages=crosses_languages))

    return on


def content(answer):
    return b"".join(answer.streaming_content)


def test_a_links_alignment_is_corrected_saved_and_exported(api, pages, linked):
    address = f"/admin/review/{linked}/alignment/{api.links(linked)['0033', 'b1']['id']}/"
    draft = pages.get(address).context["alignment"]
    assert [["title", 6, 10], ["title", 15, 19]] in draft["terms"]

    for sent, cause in [
        (json.dumps(draft | {"terms": [[["title", 0, 99], ["title", 0, 7]]]}), "is not in its record"),
        (json.dumps(draft | {"terms": []}), "at least one pair"),
        (json.dumps(draft | {"left": draft["left"] | {"title": "Night Rain at Kanbara"}}), "out of date"),
        ("[" * 100_000, "out of date"),
    ]:
        assert cause in pages.post(address, {"alignment": sent}).text
    assert not AnnotatedAlignment.objects.exists()

    for text in "Kanbara", "Night Snow":
        assert pages.post(address, {"alignment": json.dumps(draft | {"terms": [[text, text]]})}).status_code == 302
    assert pages.get(address).context["alignment"]["terms"] == [[["title", 0, 10], ["title", 9, 19]]]
    assert queries(pages, address) == 7
    exported = content(pages.get(f"{ALIGNMENTS}export/"))
    assert json.loads(exported)["terms"] == [[["title", 0, 10], ["title", 9, 19]]]
    pages.post(f"{ALIGNMENTS}add/", {"file": file("a.jsonl", exported)})
    assert AnnotatedAlignment.objects.count() == 1


def test_japanese_is_chosen_by_the_character_and_other_text_by_the_word():
    text = "𠮷田・葛\U000e0100飾 Ko\u0304be, No.44"
    assert "".join(piece for piece, *_ in units(text)) == text
    chosen = [text[start:end] for _, start, end in units(text) if end]
    assert chosen == ["𠮷", "田", "葛\U000e0100", "飾", "Ko\u0304be", "No", "44"]


def test_a_trained_model_links_as_its_export_does_in_the_library(api, pages, train, tmp_path):
    trained = train(WITHIN.read_text().splitlines()[:8], False)
    assert trained.crf["trained_on"]["pairs"] >= 8
    exported = content(pages.get(trained.get_absolute_url(), {"download": 1}))
    pages.post(f"{MODELS}upload/", {"file": file("theirs.json", exported)})
    imported = TrainedModel.objects.latest("pk")
    assert (imported.name, imported.crf, imported.crosses_languages) == ("theirs", trained.crf, False)
    assert "The features that weigh most" in pages.get(imported.get_absolute_url()).text

    linkage = api.link(api.upload(LEFT)["id"], api.upload(RIGHT)["id"], model=imported.pk)
    paths = tmp_path / "left.csv", tmp_path / "right.csv"
    for path, text in zip(paths, (LEFT, RIGHT), strict=True):
        path.write_text(text)
    served = {pair: row["probability"] for pair, row in api.links(linkage).items()}
    assert served == {found[:2]: found.probability for found in link(*paths, crf=json.loads(exported))}

    assert "A linkage uses this" in pages.post(f"{MODELS}{imported.pk}/delete/", {"sure": 1}).text
    api.wait(api.patch(f"linkages/{linkage}/", model=None).json()["job"])
    assert pages.post(f"{MODELS}{imported.pk}/delete/", {"sure": 1}).status_code == 302


def test_a_model_across_languages_fits_only_such_a_linkage(api, train, finish, prints, linked):
    unaligned = [json.dumps(json.loads(line) | {"terms": []}) for line in ACROSS.read_text().splitlines()]
    model, before = train(unaligned, True), api.links(prints)
    assert "is for other languages" in api.patch(f"linkages/{linked}/", model=model.pk).json()["detail"]
    assert Linkage.objects.get(pk=linked).model is None
    assert "align" in finish(f"/admin/linkage/{prints}/settings/", model=model.pk).stages
    assert api.links(prints) != before


@pytest.mark.parametrize(
    ("address", "fields", "cause"),
    [
        (f"{MODELS}add/", {"name": "Ours", "crosses_languages": True}, "no annotated alignments"),
        (f"{MODELS}upload/", {"file": b"\x80\x04pickle"}, "not an alignment model"),
        (f"{ALIGNMENTS}add/", {"file": b'{"left": {"a": "x"}, "right": {"a": "y"}, "terms": []}\n{'}, "Line 2"),
        (f"{ALIGNMENTS}add/", {"file": rb'{"left": {"a": "\ud800"}, "right": {"a": "y"}, "terms": []}'}, "damaged"),
    ],
)
def test_bad_input_is_refused_with_its_cause(pages, address, fields, cause):
    sent = {name: file("upload", value) if name == "file" else value for name, value in fields.items()}
    assert cause in pages.post(address, sent).text
    assert not AnnotatedAlignment.objects.exists()
