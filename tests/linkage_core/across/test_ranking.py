import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from linkage_core import pipeline
from linkage_core.embeddings import encoder
from linkage_core.task import Artist, Settings

JAPANESE = [
    "彦根城の雪||川瀬巴水|昭和3年",
    "松江 宍道湖の漁船||川瀬巴水|大正13年",
    "函館港の夜||吉田博|昭和5年",
    "金魚と猫||小原古邨|",
    "小樽運河||川瀬巴水|昭和8年",
]
ENGLISH = [
    "Snow at Hikone Castle||Kawase Hasui|1928",
    "Fishing Boats on Lake Shinji, Matsue||Hasui Kawase|c. 1924",
    "Hakodate Harbor at Night||Yoshida Hiroshi|1930",
    "Cat and Goldfish||Ohara Koson|not dated",
    "Snow at Hikone Castle||Kawase Hasui|1953",
    "Snow at Hikone Castle||Kasamatsu Shirō|1928",
    "Night Rain at Matsue||Kawase Hasui|1924",
    "Canal in Venice||Yoshida Hiroshi|1925",
]
PARTNERS = {(f"j{at}", f"e{at}") for at in range(1, 5)}


def test_partners_match_and_a_record_without_one_does_not(run):
    assert run(JAPANESE, ENGLISH).matches == PARTNERS


def test_either_side_may_be_the_japanese_one(run):
    assert {pair[::-1] for pair in run(JAPANESE, ENGLISH, turned=True).matches} == PARTNERS


@pytest.mark.parametrize("at", range(4))
def test_a_record_alone_finds_its_partner(run, at):
    assert run([JAPANESE[at]], ENGLISH).matches == {("j1", f"e{at + 1}")}
    assert run(JAPANESE, [ENGLISH[at]], turned=True).matches == {("e1", f"j{at + 1}")}


def test_impressions_of_one_design_do_not_compete(run):
    once = run(JAPANESE, ENGLISH).probability("j2", "e2")
    twice = run([*JAPANESE, "松江　宍道湖之漁舩||巴水|"], [*ENGLISH, ENGLISH[1]])
    assert twice.matches >= {(left, right) for left in ("j2", "j6") for right in ("e2", "e9")}
    assert twice.probability("j2", "e2") == pytest.approx(once, abs=0.01)


def test_a_candidate_that_another_record_explains_better_loses(run):
    vague = "松江の朝||川瀬巴水|大正13年"
    alone, contested = run([vague], ENGLISH), run([vague, "松江 夜雨||川瀬巴水|大正13年"], ENGLISH)
    assert contested.probability("j1", "e7") < alone.probability("j1", "e7") / 2


def test_a_generation_is_a_near_miss(run):
    english = [f"Snow at Hikone||{artist}|" for artist in ("Keisai Eisen", "Hiroshige II", "Hiroshige Andō")]
    found = run(["彦根の雪||廣重〈1〉|"], english)
    assert found.probability("j1", "e3") > found.probability("j1", "e2") > found.probability("j1", "e1")


def test_an_authority_list_joins_names_that_no_reading_does(run):
    records = ["彦根の雪||画狂老人卍|"], ["Snow at Hikone||Keisai Eisen|", "Snow at Hikone||Katsushika Hokusai|"]
    listed = run(*records, authority=[Artist(["葛飾北斎", "画狂老人卍", "Katsushika Hokusai"])])
    assert listed.matches == {("j1", "e2")}
    assert not run(*records).matches


def test_every_title_column_counts(run):
    japanese = ["無題（作品）|Song of the Blue Comet", "朝|"], "作品名,title_en"
    english = ["Work|Song of the Blue Comet", "Work|Red Square", "Morning|"], "title,other title"
    assert run(japanese, english).best == {"j1": "e1", "j2": "e3"}


def test_a_romanised_title_in_brackets_is_enough(run):
    found = run(
        ["秋風五丈原||月岡芳年|"], ["A General's Last Hours (Shūfū Gojōgen)||Yoshitoshi|", "Autumn Rain||Yoshitoshi|"]
    )
    assert found.matches == {("j1", "e1")}


@pytest.mark.parametrize(
    "japanese", ["彦根|湖国十二景||", "湖国十二景之内 彦根|||", "湖国十二景　彦根|||", "湖国十二景彦根|||"]
)
def test_a_series_inside_a_title_tells_two_sheets_apart(run, japanese):
    english = [
        "Hikone, from the series Famous Castles of Japan",
        "Hikone, from the series Twelve Views of the Lake Country",
        "Nagahama, from the series Twelve Views of the Lake Country",
    ]
    assert run([japanese], english).best == {"j1": "e2"}


def test_chunks_change_nothing(run, monkeypatch):
    whole = run(JAPANESE, ENGLISH).links
    monkeypatch.setattr(pipeline, "RECORDS_PER_CHUNK", 2)
    assert run(JAPANESE, ENGLISH).links == whole


@pytest.mark.skipif(not encoder.is_installed(), reason="needs: pip install '.[encoder]'")
def test_an_encoder_links_a_third_language(run):
    records = (
        ["庭で眠る猫", "海に沈む太陽"],
        ["Zonsondergang boven de zee", "Slapende kat in de tuin", "Portret van een soldaat"],
    )
    chosen = Settings(encoder="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    assert run(*records, settings=chosen).best == {"j1": "e2", "j2": "e1"}


CELLS = st.text("彦根雪之内々ゝ㍿ｶﾞー〈〉（）()[]、 　1十aZé^'\u3099𠮷\n", max_size=12) | st.sampled_from(
    ["彦根" * 300, "㍿" * 200, "a, " * 200]
)


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(CELLS, min_size=4, max_size=4), st.lists(CELLS, min_size=4, max_size=4))
def test_any_text_is_linked_with_evidence_inside_it(run, ours, theirs):
    found = run([*JAPANESE, "|".join(ours)], [*ENGLISH, "|".join(theirs)], labels={("j6", "e9"): True})
    assert found.matches >= PARTNERS
    assert all(japanese and english for japanese, english, _ in found.evidence("j6", "e9"))
