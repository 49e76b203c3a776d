import numpy as np
import pytest

from linkage_core.embeddings.mapping import Embeddings
from linkage_core.embeddings.vectors import WordVectors


@pytest.mark.parametrize(
    ("japanese", "english", "expected"),
    [
        ("彦根 雪の朝", "Snowy Morning at Hikone", ("彦根", "Hikone", "reading")),
        ("彦根 雪の朝", "Snowy Morning at Hikone", ("朝", "Morning", "meaning")),
        ("廣嶋の櫻", "Cherry Trees at Hiroshima", ("廣嶋", "Hiroshima", "reading")),
        ("ひこね 城", "Hikone Castle", ("ひこね", "Hikone", "reading")),
        ("てふてふ", "Chōchō", ("てふてふ", "Chōchō", "reading")),
        ("すゞか 峠", "Suzuka Pass", ("すゞか", "Suzuka", "reading")),
        ("関原 合戦", "The Battle of Sekigahara", ("関原", "Sekigahara", "reading")),
        ("讃州 屋島", "Yashima in Sanuki Province", ("讃州", "Sanuki", "meaning")),
        ("四拾七 彦根", "No. 47, Hikone", ("四拾七", "47", "numeral")),
        ("十二月 彦根", "Hikone in the Twelfth Month", ("十二", "Twelfth", "numeral")),
        ("ｼﾞｬｽﾞ の夜", "Jazz Night", ("ｼﾞｬｽﾞ", "Jazz", "meaning")),
        ("ストラヴェルトンの夜", "Night in Stravelton", ("ストラヴェルトン", "Stravelton", "reading")),
        ("ＯＰＵＳ 夜の海", "Opus: The Sea at Night", ("ＯＰＵＳ", "Opus", "equal")),
        ("手紙を読んだ女", "Woman Reading a Letter", ("読ん", "Reading", "meaning")),
        ("屋島 夜雨", "Landscape 屋嶋", ("屋島", "屋嶋", "equal")),
    ],
)
def test_a_piece_is_aligned_as_it_was_written_and_says_why(run, japanese, english, expected):
    assert expected in run([japanese], [english]).evidence("j1", "e1")


@pytest.mark.parametrize("spelling", ["Tōkaidō", "Toukaidou", "Tôkaidô", "T^okaid^o", "TOKAIDO"])
def test_romanisation_changes_nothing(run, spelling):
    plain, spelt = (run(["東海道の松並木"], [f"Pines on the {word}", "Pines"]) for word in ("Tokaido", spelling))
    assert ("東海道", spelling, "reading") in spelt.evidence("j1", "e1")
    assert spelt.probability("j1", "e1") == pytest.approx(plain.probability("j1", "e1"), abs=0.02)


def test_one_number_is_not_its_digits(run):
    assert not {piece for piece in run(["五十三 彦根"], ["No. 3, Hikone"]).evidence("j1", "e1") if piece[1] == "3"}


def test_artists_and_dates_are_evidence_in_either_direction(run):
    japanese, english = ["彦根城||川瀬巴水|昭和3年"], ["Hikone Castle||Kawase Hasui|1928"]
    expected = {
        ("彦根", "Hikone", "reading"),
        ("城", "Castle", "meaning"),
        ("川瀬巴水", "Kawase Hasui", "name"),
        ("昭和3年", "1928", "date"),
    }
    assert {piece for piece in run(japanese, english).evidence("j1", "e1") if piece[1] != "Castle"} < expected
    turned = run(japanese, english, turned=True).evidence("e1", "j1")
    assert {(b, a, why) for a, b, why in turned} == run(japanese, english).evidence("j1", "e1")
    assert len(turned) == len(expected)


def test_word_vectors_align_what_no_dictionary_does(run):
    japanese, english = (
        WordVectors(["彦根", "太鼓"], np.eye(2, dtype="f")),
        WordVectors(["hikone", "zorb"], np.eye(2, dtype="f")),
    )
    vectors = Embeddings(japanese, english, np.eye(2, dtype="f"), 2, np.zeros(0, np.uint32)).to_arrays()
    records = ["彦根の太鼓"], ["Zorb of Hikone"]
    assert ("太鼓", "Zorb", "embedding") in run(*records, embeddings=vectors).evidence("j1", "e1")
    assert run(*records, embeddings=vectors).probability("j1", "e1") > run(*records).probability("j1", "e1")
