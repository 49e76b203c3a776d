"""One spelling for text that catalogues write in many: old and variant kanji, character widths, the two kana."""

import json
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

# Variants that are not old forms of a current kanji, which is all that joyokanji lists. Each precedes its usual form.
_VARIANTS = (
    "嶋島 嶌島 峯峰 冨富 舘館 舩船 阪坂 嵜崎 碕崎 濵浜 邉辺 埜野 楳梅 槑梅 枩松 桺柳 栁柳 槗橋 桒桑 靏鶴 靎鶴 盃杯 "
    "篭籠 烟煙 畧略 圀国 囘回 冩写 寳宝 夲本 竒奇 帋紙 徃往 恠怪 泪涙 珎珍 畄留 皃貌 皷鼓 羣群 脉脈 艷艶 葢蓋 乕虎 "
    "觧解 谿渓 躰体 逕径 鄰隣 釼剣 劔剣 劒剣 剱剣 銕鉄 鐡鉄 麪麺 咏詠 决決 况況 凉涼 冲沖 刄刃 亰京 亊事 卆卒 厡原 "
    "弌一 弍二 弎三 貮弐 穐秋 龝秋 嵒岩 巖岩 巌岩 鴈雁 藪薮 檜桧 鶯鴬 蘆芦 曾曽 礒磯 渕淵 凾函 萠萌 遙遥 梦夢 圡土"
)
_SAME_KANA = dict(zip("ゐゑぢづゔゎゕゖ", "いえじずぶわがが", strict=True))
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_KANA = str.maketrans(_SAME_KANA) | {code: _SAME_KANA.get(chr(to), chr(to)) for code, to in _HIRAGANA.items()}
# A character with the marks that may combine with it, half-width voicing marks and variation selectors among them.
_CHARACTER = re.compile(
    r".[\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff9e\uff9f\ufe00-\ufe0f\U000e0100-\U000e01ef]*", re.DOTALL
)
_SELECTOR = re.compile(r"[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_REPEAT = re.compile(r"(\w)([々ゝヽゞヾ])|(\w)(\w)(?:〳〵|〴〵|/″?\\)")
KANJI = "\u3400-\u9fff\U00020000-\U0002ffff"
# In 保土ケ谷 and 木曽ノ雪 the kana is a particle, which is also written ヶ or が, and 之 or の.
_PARTICLE = re.compile(f"(?<=[{KANJI}])[ケカ](?=[{KANJI}])")
_JAPANESE = re.compile(f"[{KANJI}ぁ-ヺｦ-ﾝ]")


def is_japanese(text: str) -> bool:
    """Whether there is any kanji or kana in the text."""
    return bool(_JAPANESE.search(text))


@cache
def _current_kanji() -> dict[int, str]:
    table: dict[str, str] = {}
    for name in ("kanji.json", "variants.json"):
        table |= json.loads((files("joyokanji") / "config" / name).read_text("utf-8"))
    variants = {pair[0]: pair[1] for pair in _VARIANTS.split()}
    return str.maketrans({old: variants.get(new, new) for old, new in table.items()} | variants)


def _repeated(mark: re.Match[str]) -> str:
    if not mark[2]:
        return (mark[3] + mark[4]) * 2 + " " * (len(mark[0]) - 4)
    plain = unicodedata.normalize("NFD", mark[1])[0]
    voiced = unicodedata.normalize("NFC", plain + "\u3099")
    return mark[1] + (voiced if mark[2] in "ゞヾ" and len(voiced) == 1 else plain)


def modernise(text: str) -> str:
    """Current kanji, usual widths and iteration marks written out. Katakana stays, since it tells loanwords apart."""
    text = _SELECTOR.sub("", unicodedata.normalize("NFKC", text)).translate(_current_kanji())
    return _PARTICLE.sub("ヶ", _REPEAT.sub(_repeated, text))


def origins(text: str) -> Sequence[int]:
    """Where in `text` each character of `modernise(text)` starts, followed by the text's length."""
    starts = [
        character.start()
        for character in _CHARACTER.finditer(text)
        for _ in _SELECTOR.sub("", unicodedata.normalize("NFKC", character[0]))
    ]
    return [*starts, len(text)]


def fold_kana(modern: str) -> str:
    """Hiragana for katakana and one kana for each sound, character for character."""
    return modern.translate(_KANA).replace("之", "の")


def fold_spelling(text: str) -> str:
    """A key that is equal for two spellings of one text: 東海道五拾三次ノ内　驛 and 東海道五拾三次之内 駅."""
    return fold_kana(modernise(text))
