import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkage_core.task import Artist
from linkage_core.text.names import Authority, Name, parse_names


def look_up(authority, text):
    return {entry for name in parse_names(text) for entry in authority.entries(name)}


@pytest.mark.parametrize("text", ["二代歌川広重", "二代目 歌川廣重", "歌川広重〈2〉", "歌川広重２", "歌川広重（二世）"])
def test_a_japanese_generation_is_read_wherever_it_stands(text):
    assert parse_names(text) == [Name(("歌川広重",), 2)]


def test_word_order_accents_and_remarks_do_not_change_a_latin_name():
    spellings = ["Andō Hiroshige", "Hiroshige Andou", "attributed to And^o, Hiroshige (Japanese, 1797-1858)"]
    assert len({name.key for text in spellings for name in parse_names(text)}) == 1


def test_a_cell_can_name_several_people():
    names = parse_names("歌川豊国3（歌川国貞1）　歌川国久")
    assert [(name.key, name.generation) for name in names] == [("歌川豊国", 3), ("歌川国貞", 1), ("歌川国久", None)]


@pytest.mark.parametrize("text", ["", "unknown Japanese", "Anonymous", "作者不詳"])
def test_an_unknown_artist_is_nobody(text):
    assert parse_names(text) == []


def test_an_authority_list_tells_generations_apart():
    authority = Authority([Artist(["歌川広重", "Utagawa Hiroshige"]), Artist(["歌川広重", "Utagawa Hiroshige"], 2)])
    assert look_up(authority, "歌川廣重") == look_up(authority, "Hiroshige Utagawa I") == {0}
    assert look_up(authority, "二代歌川広重") == look_up(authority, "Utagawa Hiroshige II") == {1}
    assert look_up(authority, "Utagawa Hiroshige III") == set()


PIECES = "歌川|広重|初|二|十|代|目|世|〈|〉|(|)|（|）|;|、|・| |　|#|1|0|伝|画|不詳|Andō|II|and|after|-|,|^|²|٣"
SURNAMES = st.sampled_from(["Utagawa", "Katsushika", "Kawase", "Tōshūsai"])
GIVEN_NAMES = st.sampled_from(["Hiroshige", "Hokusai", "Hasui", "Toyokuni"])


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=3), max_size=10).map("".join))
def test_any_text_gives_names_that_a_list_of_that_text_finds(text):
    names = parse_names(text)
    assert all(name.key for name in names)
    assert look_up(Authority([Artist([text])]), text) == ({0} if names else set())


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(SURNAMES, GIVEN_NAMES, st.integers(1, 4), st.booleans()), min_size=1, max_size=4))
def test_each_person_in_a_cell_keeps_their_name_and_generation(people):
    cell = "; ".join(
        f"{f'{own} {family}'.upper() if turned else f'{family}, {own}'} {['I', 'II', 'III', 'IV'][generation - 1]}"
        for family, own, generation, turned in people
    )
    expected = [(parse_names(f"{family} {own}")[0].key, generation) for family, own, generation, _ in people]
    assert [(name.key, name.generation) for name in parse_names(cell)] == expected
