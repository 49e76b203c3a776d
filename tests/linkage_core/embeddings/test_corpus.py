import bz2
import gzip
import io
import lzma

import pytest

from linkage_core.embeddings import corpus
from linkage_core.embeddings.corpus import passages
from linkage_core.embeddings.tokens import tokens
from linkage_core.errors import InputError

TEXT = "東海道の宿場を旅する。\n富士山に雪が降った。\n"
DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
<page><title>Fuji</title><ns>0</ns><id>1</id><revision>
<text>{{Infobox|height=3776}}Fuji is a [[volcano|mountain]] in [[Japan]].&lt;ref&gt;Atlas&lt;/ref&gt;</text>
</revision></page>
<page><title>Talk:Fuji</title><ns>1</ns><id>2</id><revision><text>I disagree.</text></revision></page>
<page><title>Fujisan</title><ns>0</ns><id>3</id><revision><text>#REDIRECT [[Fuji]]</text></revision></page>
</mediawiki>"""


def read(data):
    return list(passages(io.BytesIO(data)))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_reads_text_however_it_was_saved(pack, encoding):
    assert "".join(read(pack(TEXT.replace("\n", "\r\n").encode(encoding)))) == TEXT


def test_a_head_that_ends_inside_a_character_does_not_mislead(monkeypatch):
    monkeypatch.setattr(corpus, "HEAD_BYTES", 101)
    assert "".join(read(TEXT.encode() * 5)) == TEXT * 5


def test_a_dump_gives_its_articles_without_markup():
    assert read(bz2.compress(DUMP.encode())) == ["Fuji is a mountain in Japan."]


def test_a_corpus_of_one_endless_line_is_read_in_pieces():
    assert max(map(len, read(b"word " * 100_000))) == corpus.LONGEST_LINE


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(TEXT.encode())[:-12], "cut short"),
        (b"BZh9 nonsense", "damaged"),
        (DUMP.encode()[:-40], "cut short"),
        (b"<mediawiki><page/></mediawiki>", "not a Wikipedia dump"),
        (b"PK\x03\x04\x00\x00\x08\x00", "neither plain text"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Tōkaidō, T^okaid^o: Fuji's SNOW", ["tokaido", "tokaido", "fuji", "s", "snow"]),
        ("櫻と月", ["桜", "と", "月"]),
        ("Вид на море", ["вид", "на", "море"]),
        ("눈 오는 밤", ["눈", "오는", "밤"]),
        ("हिंदी भाषा", ["हिंदी", "भाषा"]),
    ],
)
def test_words_of_any_language(text, words):
    assert tokens(text) == words


def test_one_bad_byte_garbles_nothing_else():
    text = "Tōkaidō, 東海道\n" * 100
    assert "".join(read(text.encode() + b"\xe9\n")) == text + "\ufffd\n"
