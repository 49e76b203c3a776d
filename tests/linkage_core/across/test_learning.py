from linkage_core.across.learning import learned_glossary
from linkage_core.task import GlossaryEntry

# No dictionary knows 玻瑠堂 as Quillon.
PLACES = {
    "彦根城の雪": "Snow at Hikone Castle",
    "函館港の夜": "Hakodate Harbor at Night",
    "小樽運河の朝": "Morning on the Otaru Canal",
}
JAPANESE = [*(f"{place} 玻瑠堂||川瀬巴水|昭和3年" for place in PLACES), "玻瑠堂||川瀬巴水|昭和3年"]
ENGLISH = [*(f"{place}, Quillon||Kawase Hasui|1928" for place in PLACES.values()), "Quillon||Kawase Hasui|1928"]


def test_confident_links_teach_a_pair_that_links_another_record(run):
    found = run(JAPANESE, ENGLISH)
    assert learned_glossary(found.results) == [("玻瑠堂", "quillon", 3)]
    assert found.best["j4"] == "e4"
    assert ("玻瑠堂", "Quillon", "learned") in found.evidence("j4", "e4")


def test_one_link_teaches_nothing_however_many_impressions_it_has(run):
    assert learned_glossary(run(JAPANESE[:1] * 3, ENGLISH).results) == []


def test_staff_can_forbid_a_learned_pair(run):
    found = run(JAPANESE, ENGLISH, glossary=[GlossaryEntry("玻瑠堂", "Quillon", correct=False)])
    assert learned_glossary(found.results) == []
    assert ("j4", "e4") not in found.matches


def test_staff_can_forbid_a_dictionarys_pair(run):
    records = ["彦根の雪"], ["Snow at Hikone"]
    assert ("雪", "Snow", "meaning") in run(*records).evidence("j1", "e1")
    forbidden = run(*records, glossary=[GlossaryEntry("雪", "snow", correct=False)])
    assert forbidden.evidence("j1", "e1") == {("彦根", "Hikone", "reading")}


def test_a_glossary_links_by_itself(run):
    assert run(JAPANESE[3:], ENGLISH[3:], glossary=[GlossaryEntry("玻瑠堂", "Quillon")]).matches == {("j1", "e1")}


def test_one_accepted_link_teaches_a_name(run):
    records = (
        ["玻瑠堂||川瀬巴水|", "玻瑠堂の雪||川瀬巴水|"],
        ["Quillon||Hasui|", "Snow at Ueno||Hasui|", "Snow at Quillon||Hasui|"],
    )
    assert ("j2", "e3") not in run(*records).matches
    assert run(*records, labels={("j1", "e1"): True}).matches == {("j1", "e1"), ("j2", "e3")}


def test_accepted_links_teach_an_artists_other_name(run):
    records = [f"{place}||画狂老人卍|" for place in PLACES], [f"{place}||Hokusai|" for place in PLACES.values()]
    taught = run(*records, labels={("j1", "e1"): True, ("j2", "e2"): True})
    assert taught.probability("j3", "e3") > run(*records).probability("j3", "e3")
    assert ("画狂老人卍", "Hokusai", "name") in taught.evidence("j3", "e3")


def test_a_rejected_pair_frees_its_candidate(run):
    records = ["松江の朝||川瀬巴水|", "松江 夜雨||川瀬巴水|"], ["Night Rain at Matsue||Kawase Hasui|"]
    assert run(*records, labels={("j2", "e1"): False}).probability("j1", "e1") > 2 * run(*records).probability(
        "j1", "e1"
    )


def test_a_wrong_decision_leaves_the_other_links(run):
    found = run(JAPANESE, ENGLISH, labels={("j1", "e1"): False, ("j1", "e4"): True})
    assert found.matches >= {("j2", "e2"), ("j3", "e3")}


def test_a_method_that_does_not_learn_has_no_glossary():
    assert learned_glossary({"analyse": {}}) == []


def test_staff_who_only_accept_do_not_turn_weak_pairs_into_matches(run):
    japanese = [*(f"彦根の朝 第{at}図||川瀬巴水|" for at in range(1, 81)), "函館港の雪||川瀬巴水|"]
    english = [*(f"Hikone in the Rain, State {at + 200}||Hasui|" for at in range(1, 81)), "Snow on Mount Aso||Hasui|"]
    found = run(japanese, english, labels={(f"j{at}", f"e{at}"): True for at in range(1, 81)})
    assert 0 < found.probability("j81", "e81") < 0.5
