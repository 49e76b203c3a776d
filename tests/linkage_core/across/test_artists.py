import numpy as np
import pytest

from linkage_core.across.artists import analyse_artists, compare_artists, names_in
from linkage_core.tables.table import Role, Table
from linkage_core.text.names import Authority


def compared(japanese, *english):
    ours, theirs = (
        Table(["artist"], [Role.ARTIST], language, list(names), [[name] for name in names])
        for language, names in (("ja", [japanese]), ("en", english))
    )
    return compare_artists(
        analyse_artists(names_in(ours), names_in(theirs), Authority([])),
        np.zeros(len(english), int),
        np.arange(len(english)),
    )


@pytest.mark.parametrize("japanese", ["廣重", "広重〈1〉", "初代歌川広重", "歌川広重1", "Hiroshige"])
def test_one_artist_needs_no_list_and_his_successor_is_a_near_miss(japanese):
    found = compared(japanese, "Hiroshige Andō", "Utagawa Hiroshige I", "Hiroshige II")
    assert found["likeness"].min() > 0.85
    assert list(found["generation"] > 0) == [False, False, True]


@pytest.mark.parametrize(
    ("japanese", "same", "other"),
    [
        ("歌川国芳", "Kuniyoshi Utagawa", "Utagawa Yoshikazu"),
        ("歌川国芳", "Utagawa Kuniyoshi", "Utagawa School"),
        ("広重", "Hiroshige", "Ueda Kōchū"),
        ("英泉", "Keisai Eisen", "Izumi Shigeru"),
        ("恩地孝四郎", "Onchi Kôshirô", "Kasamatsu Shirô"),
        ("雪舟等楊", "Sesshū", "Sesson"),
        ("クロード・モネ", "Monet, Claude", "Claude Lorrain"),
        ("歌川豊国3（歌川国貞1）", "Kunisada", "Utagawa Kuniyoshi"),
    ],
)
def test_a_name_is_told_from_one_that_is_merely_like_it(japanese, same, other):
    found = compared(japanese, same, other)
    assert found["likeness"][0] > 0.7
    assert found["likeness"][1] == 0


def test_an_unknown_artist_is_no_mismatch():
    assert list(compared("北斎", "unknown Japanese", "", "Utamaro")["known"]) == [False, False, True]


def test_a_succession_that_one_cell_states_holds_for_the_others():
    found = compared("豊国〈3〉", "Kunisada (Toyokuni III)", "Utagawa Kunisada", "Utagawa Kunisada II")
    assert list(found["likeness"] > 0.85) == [True, True, False]
    assert not found["generation"].any()
