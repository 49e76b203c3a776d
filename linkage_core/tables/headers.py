"""What a column's name says about its role, in Japanese and English."""

import re
import unicodedata

from linkage_core.tables.table import Role

MAX_HEADER_LENGTH = 40  # anything longer is a value, whatever words it holds

# The first pattern to match wins, so "Artist Nationality" is settled before "Artist" and "Series Title" before "Title".
_PATTERNS = [
    (
        Role.IGNORED,
        r"\b(urls?|uri|links?|images?|thumbnails?|holder|repository|museum|credit|licen[cs]e|rights|modified|updated"
        r"|owner|donor|provenance|datestamp|timestamp)\b|^(holding )?(institution|collection|gallery) (name|title)$"
        r"|(所蔵|収蔵)(?!品?(番号|no|id)|品名)|所有者|館名|機関名|画像|リンク|ライセンス|寄贈|更新日|確認日",
    ),
    (
        Role.OTHER,
        r"\b(artist|author|creator|maker|constituent) (display )?"
        r"(id|bio|nationality|role|gender|begin|end|birth|death|dates?|prefix|suffix)\b"
        r"|\b(department|medium|materials?|technique|dimensions|size|genre|type|description|notes?|institution"
        r"|publisher|venue|journal|address|city|price|classification|category|culture|inscriptions?|object name"
        r"|accession (year|date)|acquisition|acquired|book ?title|job title|format|exhibitions?|subjects?|place"
        r"|(style|term|theme|file) (titles?|name))\b"
        r"|材質|品質|技法|寸法|法量|分類|種別|種類|解説|説明|概要|備考|版元|出版者|出版社|住所|場所|制作地|都道府県|市区町村|生没|指定"
        r"|素材|形状|形態|生年|没年|出版地|(受入|購入|取得|登録)(年|日)|(作者|作家|絵師|著者)(id|番号|コード)"
        r"|(かな|カナ|よみ|ヨミ|読み?|ふりがな|フリガナ)$",
    ),
    (
        Role.ID,
        r"(^|\b)(id|identifier|uuid|guid|key)$|^(object|record|item|work)id$|^no$"
        r"|\b(object|accession|inventory|catalog(ue)?|reference|record|item|registration) (number|no|code)\b"
        r"|(資料|管理|作品|登録|整理|列品|目録|請求|台帳|[所収館]蔵品?) ?(番号|記号|no|id)|^番号$|識別子",
    ),
    (Role.SERIES, r"\b(series|portfolio|serie|reeks)\b|シリーズ|揃物|叢書|連作"),
    (
        Role.ARTIST,
        r"\b(artists?|authors?|creators?|makers?|designers?|painters?|kunstenaar)\b"
        r"|作者|絵師|作家|著者|画家|画工|筆者|作成者",
    ),
    (
        Role.DATE,
        r"\b(dated?|dates|year|period|century|created|dob|datering)\b|年代|時代|年月|和暦|西暦|日付|時期|(^|作|版|行|刊|立|表|成)年$",
    ),
    (
        Role.TITLE,
        r"\b(titles?|titel|titre|label)\b|^((product|work|item) )?name( \w\w)?$"
        r"|作品名|資料名|題名|題目|画題|外題|標題|表題|書名|名称|品名|タイトル|^作品$",
    ),
]
_SPACED_OUT = re.compile("(?<=[ぁ-鿿]) (?=[ぁ-鿿])")  # 作　者, as wide as the headers beside it
_COMPILED = [(role, re.compile(pattern)) for role, pattern in _PATTERNS]


def header_words(header: str) -> str:
    """`objectNumber`, `OBJECT_NUMBER` and `Object Number` are all "object number"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header))
    return _SPACED_OUT.sub("", " ".join(re.findall(r"[^\W_]+", spaced))).casefold()


def role_of_header(header: str) -> Role | None:
    if len(header) > MAX_HEADER_LENGTH and " " not in header:  # the path of a nested value
        header = ".".join(header.split(".")[-2:])
    if len(header) > MAX_HEADER_LENGTH:
        return None
    words = header_words(header)
    return next((role for role, pattern in _COMPILED if pattern.search(words)), None)
