import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkage_core.japanese.eras import ERAS
from linkage_core.text.dates import YearRange, parse_date

JAPANESE = {
    "天保2年～4年": (1831, 1833),
    "天保０３": (1832, 1832),
    "明治20年8月": (1887, 1887),
    "安政元年": (1854, 1854),
    "昭和五十三年": (1978, 1978),
    "文化8年～天保末": (1811, 1844),
    "天保中期": (1835, 1839),
    "江戸時代・19世紀": (1801, 1868),
    "天保2年1月": (1831, 1831),
    "慶應三年": (1867, 1867),
    "明治廿三年": (1890, 1890),
    "一八三一年": (1831, 1831),
    "安政０３・11": (1856, 1856),
    "元治元～慶応2": (1864, 1866),
    "天保2・3年": (1831, 1832),
    "明治25年3月2日-6月9日": (1892, 1892),
    "明治20年代後半": (1892, 1896),
    "文化文政": (1804, 1830),
    "天保壬辰": (1832, 1832),
    "天平勝宝4年": (752, 752),
    "天平勝宝4年～6年": (752, 754),
    "江戸時代天保2年～4年": (1831, 1833),
    "江戸時代後期": (1780, 1868),
    "鎌倉時代・13～14世紀": (1201, 1333),
    "十八世紀末": (1767, 1800),
    "1830年代": (1830, 1839),
    "嘉永3年以前": (1840, 1850),
    "S53.4.1": (1978, 1978),
    "㍼53年": (1978, 1978),
    "紀元前3世紀": (-300, -201),
}
WESTERN = {
    "ca. 1830–32": (1830, 1832),
    "early 1830s": (1830, 1833),
    "August 23rd, 1887": (1887, 1887),
    "1853 (Ox 12)": (1853, 1853),
    "1887-08-23": (1887, 1887),
    "1901-08-23 00:00:00": (1901, 1901),
    "1887-08": (1887, 1887),
    "18870823": (1887, 1887),
    "1851/8": (1851, 1851),
    "1776/77": (1776, 1777),
    "1910's - 20's": (1910, 1929),
    "mid to late 19th century": (1834, 1900),
    "late 17th–early 18th century": (1667, 1734),
    "first half of the nineteenth century": (1801, 1850),
    "18thC(late)": (1767, 1800),
    "1800s": (1801, 1900),
    "1790s-1800s": (1790, 1809),
    "Edo period (1615-1868), c. 1760": (1760, 1760),
    "Tempō 3": (1832, 1832),
    "Shōwa era": (1926, 1989),
    "Nara, 1950": (1950, 1950),
    "12/150, 1984": (1984, 1984),
    "[186-]": (1860, 1869),
    "after 1770": (1770, 1780),
    "after 1940, before 1960": (1940, 1960),
    "1820 (printed 1890)": (1820, 1890),
    "710-794": (710, 794),
    "500-400 B.C.": (-500, -400),
}


@pytest.mark.parametrize(("text", "years"), (JAPANESE | WESTERN).items())
def test_reads_a_date_as_a_range_of_years(text, years):
    assert parse_date(text) == years


@pytest.mark.parametrize("text", ["not dated", "n.d.", "", "　", "不詳", "年代不明", "7", "12/150", "123456"])
def test_a_text_without_a_date_is_unknown(text):
    assert parse_date(text) is None


def test_every_era_is_read():
    for era in ERAS:
        assert parse_date(era.kanji) == (era.start, era.end)
        assert parse_date(f"{era.kanji}元年") == (era.start, era.start)
        assert parse_date(f"{era.kanji}二年") == (era.start + 1, era.start + 1)


def test_overlapping_ranges_have_no_gap():
    assert YearRange(1830, 1835).gap(YearRange(1835, 1840)) == 0
    assert YearRange(1840, 1841).gap(YearRange(1830, 1835)) == 5


PIECES = "天保|明治|江戸|元|年|年代|世紀|末|前|十|千|〇|～|-|/| |0|00|7|18|1830|s|th|c|bc|early|mid|after|edo|٣|²"


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=3), max_size=12).map("".join))
def test_any_text_is_unknown_or_an_ordered_range(text):
    years = parse_date(text)
    assert years is None or years.start <= years.end


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1000, 1990), st.integers(1, 30), st.sampled_from(["{}-{}", "{} – {}", "{} to {}", "{}年～{}年"]))
def test_a_written_range_is_read_back(start, length, form):
    assert parse_date(form.format(start, start + length)) == YearRange(start, start + length)
