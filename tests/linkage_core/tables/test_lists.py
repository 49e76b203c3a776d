import pytest

from linkage_core.errors import InputError
from linkage_core.tables.authority import read_authority
from linkage_core.tables.translations import read_aligned_lines, read_glossary, read_text_pairs
from linkage_core.task import Artist, GlossaryEntry


def test_an_authority_list_gives_names_aliases_and_generations():
    artists = read_authority(
        """kanji,romanised,aliases,born,generation
歌川広重,Utagawa Hiroshige,安藤広重; Hiroshige Andō,1797,
二代歌川広重,Utagawa Hiroshige II,,1826,
歌川豊国,Utagawa Toyokuni,,,三代
歌川国貞,,,,II
""".encode()
    )
    assert artists[0] == Artist(["歌川広重", "Utagawa Hiroshige", "安藤広重", "Hiroshige Andō"], None)
    assert [artist.generation for artist in artists] == [None, 2, 3, 2]


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (read_authority, "born,died\nearly,late", "No column holds names"),
        (read_authority, "name,generation\nHiroshige,elder", "Row 2 has the generation “elder”"),
        (read_glossary, "source,target\nsnow,sneeuw", "column of Japanese"),
        (read_glossary, f"ja,en\n雪,{'x' * 501}", "Row 2 has a term of more"),
        (read_text_pairs, "ja,en\n雪,", "no pairs"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(reader, text, cause):
    with pytest.raises(InputError, match=cause):
        reader(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "ja,en\n雪,snow\n橋,bridge",
        "雪,snow\n橋,bridge",
        "雪\tsnow\r\n\r\n橋\tbridge\r\n",
        "id;日本語;英語;note\n1;雪;snow;\n2;橋;bridge;\n3;月;;",
    ],
)
def test_pairs_and_glossaries_need_no_header(text):
    assert read_text_pairs(text.encode()) == [("雪", "snow"), ("橋", "bridge")]
    assert read_glossary(text.encode()) == [GlossaryEntry("雪", "snow"), GlossaryEntry("橋", "bridge")]


@pytest.mark.parametrize("start", ["", "japanese,english\n", "Our terms\n\nja,en\n"])
def test_an_entry_that_reads_like_a_header_costs_none_of_those_above_it(start):
    pairs = [("名所", "famous place"), ("絵師", "artist"), ("雪", "snow")]
    data = (start + "\n".join(map(",".join, pairs))).encode()
    assert read_text_pairs(data) == [entry[:2] for entry in read_glossary(data)] == pairs


def test_nor_does_an_unknown_artist():
    data = "japanese,english\n北斎,Hokusai\n作者不詳,Artist unknown\n広重,Hiroshige".encode()
    assert [artist.names[0] for artist in read_authority(data)] == ["北斎", "作者不詳", "広重"]


@pytest.mark.parametrize("text", ["雪,snow", "雪\tsnow\r\n"])
def test_a_glossary_may_be_one_pair(text):
    assert read_glossary(text.encode()) == [GlossaryEntry("雪", "snow")]


def test_a_glossary_may_start_with_english_and_mark_wrong_pairs():
    assert read_glossary("english,japanese,correct\nrain,雪,0".encode()) == [GlossaryEntry("雪", "rain", False)]


def test_quotation_marks_between_tabs_are_text():
    assert read_text_pairs('「雪だ」\t"Snow," he said.'.encode()) == [("「雪だ」", '"Snow," he said.')]


def test_two_texts_must_match_line_by_line():
    assert read_aligned_lines(b"een\n\ndrie\n", b"one\ntwo\nthree") == [("een", "one"), ("drie", "three")]
    with pytest.raises(InputError, match="one has 1 lines and the other 2"):
        read_aligned_lines(b"een", b"one\ntwo")
