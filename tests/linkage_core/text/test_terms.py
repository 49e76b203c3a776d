import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from linkage_core.text.similarities import PLACES, edit_distance
from linkage_core.text.terms import cut


def terms_of(*cells, people=False):
    return cut(cells, np.array([100]), np.array([people]))


def spellings(cell):
    terms, vocabulary = terms_of(cell)
    bounds = vocabulary.word_letters
    return ["".join(map(chr, vocabulary.letters[bounds[word] : bounds[word + 1]])) for word in terms.word]


@pytest.mark.parametrize(
    "same",
    [
        ["Tōkaidō Road", "TOKAIDO road", "T^okaid^o, <i>Road</i>", "Ｔôkaidô　ｒｏａｄ™", "To\u0304kaido\u0304 road"],
        ["Braunmüller's 1998", "Braunm&#252;ller’s 1998.0", "braunm&uuml;llers (1998)."],
        ["廣重 がま 佐々木", "広重　ガマ 佐佐木", "広重 ｶﾞﾏ 佐々木"],
        ["$2,699.50", "2699.5"],
    ],
)
def test_ways_of_writing_one_text_give_the_same_terms(same):
    assert [spellings(cell) for cell in same] == [spellings(same[0])] * len(same)


def test_terms_point_into_the_text_as_written():
    cell = "<b>Stra&szlig;e</b> 五拾三次"
    terms, vocabulary = terms_of(cell)
    written = [cell[start:end] for start, end in zip(terms.start, terms.end, strict=True)]
    assert written == ["Stra&szlig;e", "五拾三", "次"]
    assert vocabulary.number[terms.word[1]] == 53


@pytest.mark.parametrize(
    "cell", ["Watson, J. D., Crick, F. H.", "J. D. Watson and Francis H Crick", "J D Watson; F H Crick"]
)
def test_each_author_is_a_field_of_its_own(cell):
    assert terms_of(cell, people=True)[0].person.tolist() == [0, 0, 0, 1, 1, 1]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=60), min_size=1, max_size=4))
def test_any_text_gives_terms_inside_their_cells(cells):
    terms, _ = terms_of(*cells)
    for at, cell in enumerate(cells):
        own = slice(*terms.cell_terms[at : at + 2])
        assert all(0 <= start < end <= len(cell) for start, end in zip(terms.start[own], terms.end[own], strict=True))


@settings(derandomize=True, deadline=None)
@given(st.text("abcࡡ浪", min_size=1, max_size=40), st.text("abcࡡ浪", max_size=40))
def test_edit_distance_is_rapidfuzzs(a, b):
    letters = np.array([ord(letter) for letter in a + b], np.uint32)
    assert edit_distance(letters, 0, len(a), len(a), len(b), np.zeros(PLACES, np.uint64)) == OSA.distance(a, b)
