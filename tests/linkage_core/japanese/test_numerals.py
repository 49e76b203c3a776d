import pytest

from linkage_core.japanese.numerals import numbers


@pytest.mark.parametrize(
    ("text", "value"), [("四十七", 47), ("四拾七", 47), ("廿一", 21), ("第壱", 1), ("一〇八", 108), ("007", 7)]
)
def test_a_number_is_read_however_it_is_written(text, value):
    assert [found for _, _, found in numbers(text)] == [value]


def test_a_run_of_numerals_that_is_no_number_is_passed_over():
    assert list(numbers("十百十百 山")) == []
