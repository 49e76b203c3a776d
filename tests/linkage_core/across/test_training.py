import json

import pytest

from linkage_core.across.alignment import SHIPPED_ALIGNMENTS, shipped_crf
from linkage_core.across.training import train_crf, train_only_on
from linkage_core.alignment.annotated import Annotated, read_annotated
from linkage_core.alignment.features import GENERAL, Feature
from linkage_core.alignment.model import Crf
from linkage_core.errors import InputError
from linkage_core.matching.pair import align_records
from linkage_core.task import Settings

SHIPPED = read_annotated(SHIPPED_ALIGNMENTS.read_bytes())


def annotated(japanese, english, *terms):
    return Annotated.from_json({"left": {"title": japanese}, "right": {"title": english}, "terms": terms})


def test_the_shipped_crf_is_what_its_alignments_train():
    assert train_only_on(SHIPPED).weights == pytest.approx(shipped_crf().weights, abs=0.25)


def test_most_terms_of_unseen_alignments_are_aligned_as_annotated():
    settings = Settings(crf=train_only_on(SHIPPED[::2]).to_json())

    def overlap(piece, column, start, end):
        return piece.column == column and start < piece.end and piece.start < end

    agrees = [
        any(overlap(ours, *found[:3]) and overlap(theirs, *found[3:6]) for ours, theirs in one.terms)
        for one in SHIPPED[1::4]
        for found in align_records(one.left, one.right, settings)
    ]
    assert len(agrees) > 100
    assert sum(agrees) / len(agrees) > 0.9


def test_staffs_alignments_change_what_a_run_aligns(run):
    readings_only = [
        annotated(f"{place}の{thing}", f"{english} at {reading}", [place, reading])
        for place, reading in (("函館", "Hakodate"), ("小樽", "Otaru"), ("松江", "Matsue"), ("倉敷", "Kurashiki"))
        for thing, english in (("雨", "Rain"), ("月", "Moon"), ("朝", "Morning"), ("夜", "Night"))
    ]
    stored = json.loads(json.dumps(train_crf([one.swapped() for one in readings_only] * 20).to_json()))
    found = run(["彦根の雪"], ["Snow at Hikone"], settings=Settings(crf=stored))
    assert found.evidence("j1", "e1") == {("彦根", "Hikone", "reading")}


def test_one_careless_alignment_does_no_harm():
    careless = annotated("彦根城 雪の朝の松並木", "Snowy Morning with Pines at Hikone Castle")
    aligned = align_records(careless.left, careless.right, Settings(crf=train_crf([careless]).to_json()))
    assert aligned == align_records(careless.left, careless.right) != []


def test_alignments_within_one_language_are_refused():
    with pytest.raises(InputError, match="None of these alignments"):
        train_crf([annotated("Snow", "Snow", ["Snow", "Snow"])])


def test_a_model_for_one_language_is_refused(run):
    other = Crf.untrained(["equal"], [Feature(GENERAL, "equal")]).to_json()
    with pytest.raises(InputError, match="not trained for linking Japanese to English"):
        run(["彦根の雪"], ["Snow at Hikone"], settings=Settings(crf=other))
