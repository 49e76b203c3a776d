"""The Japanese records as characters, and the spans of them that could stand for an English word."""

import re
from collections.abc import Callable, Sequence, Set

import numpy as np

from linkage_core.across.cells import Cells
from linkage_core.across.series import recurring_heads
from linkage_core.across.vocabulary import GLOSS, LEARNED, LOANWORD, SYNONYM, listed
from linkage_core.arrays import Arrays, best_rows, concatenate, gather, offsets, prefixed, select
from linkage_core.japanese.lattice import Lattice, code_points
from linkage_core.japanese.numerals import KANJI_NUMERALS, NUMERAL
from linkage_core.japanese.sounds import WEAKEST
from linkage_core.japanese.spelling import fold_kana, modernise
from linkage_core.ranks import ranks
from linkage_core.text.english import Part
from linkage_core.threads import block_by_block, in_blocks

CELLS_PER_LATTICE = 256
HITS_PER_CHARACTER = 60  # a large vocabulary has something for every span, so only the likeliest are kept
_LEAST_MERIT = 0.55

_LETTER = r"[^\s、。,:;/!?~〜「」『』【】〈〉《》<>()\[\]―—]"
# A phrase ends at punctuation, or where a series plainly does: 近江八景之内唐崎, 東海道五十三次日本橋.
_PHRASE = re.compile(
    f"{_LETTER}+?(?:[之のノ廼乃]内(?=..)|(?<=..[{KANJI_NUMERALS}])[景次](?=[^之のノ廼乃内図絵画屏名].)|(?!{_LETTER}))"
)
_BRACKET = re.compile(r"(?<=.)[(\[][^)\]]*[)\]]?")
_NUMBER = re.compile(f"(?:第|其の?|その|no\\.?)?(?:{NUMERAL}|大尾)[番号図]?", re.IGNORECASE)
_SERIES_ENDING = re.compile(
    f"(?<=..)(?:[の廼乃]内|(?:{NUMERAL})(?:景|次|駅|対|選|撰|姿|歌仙|孝)|名所|一首|尽し?|揃|図会)$"
)
# English titles mostly leave these out: 之図 "picture of", 之内 "from", 宿 and 駅 "station".
_FORMULA = re.compile(r"[之のノ廼乃]内|(?:略図|真景|[図景宿駅])(?!\w)|[之ノ乃ヶ](?=[^ァ-ー])")
# How much a character says, by where its script starts: Latin, marks, hiragana, katakana, kanji.
_SCRIPTS, _SCRIPT_WEIGHTS = np.array([0x2000, 0x3041, 0x30A1, 0x3400]), np.array([0.25, 0, 0.4, 0.45, 1], np.float32)


def modern_texts(cells: Cells) -> list[str]:
    # Normalising may lengthen a text, and a place in one has to fit a byte.
    return [modernise(value)[:255] for value in cells.values]


def analyse_japanese(cells: Cells, find: Callable[[Lattice], Arrays]) -> Arrays:
    """Each cell's characters, end to end, and under `hit` what `find` makes of its lattice."""
    texts = modern_texts(cells)
    phrases = [[fold_kana(phrase) for phrase in _PHRASE.findall(_BRACKET.sub(" ", text))] for text in texts]
    series = {head for head in recurring_heads((p[0], tuple(p[1:])) for p in phrases if p) if len(head) >= 4}
    series |= {found[0] for found, is_series in zip(phrases, cells.is_series, strict=True) if found and is_series}

    def analyse(block: slice) -> Arrays:
        lattice = Lattice(texts[block])
        characters = _characters(lattice, cells.is_series[block], series)
        return characters | prefixed("hit", placed_hits(find(lattice), lattice, characters, block.start))

    found = gather(block_by_block(analyse, len(texts), CELLS_PER_LATTICE))
    weight_before = np.r_[0, np.cumsum(found["weight"], dtype=np.float64)]
    return found | {"cells": cells.positions, "bounds": offsets(map(len, texts)), "weight_before": weight_before}


def listed_hits(japanese: Arrays, texts: Sequence[str], forms: np.ndarray, words: np.ndarray, quality: float) -> Arrays:
    """The hits that learned forms and their words have in texts that were analysed before."""

    def find(block: slice) -> Arrays:
        lattice, own = Lattice(texts[block]), slice(*japanese["bounds"][[block.start, block.stop]])
        characters = {name: japanese[name][own] for name in ("starts_word", "ends_word", "weight")}
        hits = listed(lattice.spans, forms, words, LEARNED, np.full(len(words), quality))
        return placed_hits(hits, lattice, characters, block.start)

    return concatenate(in_blocks(find, len(texts), CELLS_PER_LATTICE))


def _characters(lattice: Lattice, is_series: Sequence[bool], series: Set[str]) -> Arrays:
    joined = "".join(lattice.texts)
    weight = _SCRIPT_WEIGHTS[np.searchsorted(_SCRIPTS, code_points(joined), "right")]
    weight *= np.fromiter(map(str.isalnum, joined), bool, len(joined))
    starts_word, ends_word = np.zeros((2, len(joined)), bool)
    for at, word in lattice.placed_words():
        starts_word[at + word.start] = ends_word[at + word.end - 1] = word.end > word.start
        if not word.has_content:
            weight[at + word.start : at + word.end] *= 0.25
    part, phrase = np.zeros((2, len(joined)), np.uint8)
    is_number = np.zeros(len(joined), bool)
    for at, text, whole_series in zip(lattice.bounds.tolist(), lattice.texts, is_series, strict=False):
        for found in _FORMULA.finditer(text):
            weight[at + found.start() : at + found.end()] *= 0.15
        for found in _BRACKET.finditer(text):
            part[at + found.start() : at + found.end()] = Part.BRACKET
        phrases = [found for found in _PHRASE.finditer(text) if part[at + found.start()] == Part.TITLE]
        count = 0
        for found in phrases:
            span, folded = slice(at + found.start(), at + found.end()), fold_kana(found[0])
            if _NUMBER.fullmatch(folded) and len(phrases) > 1:
                is_number[span] = True
            elif found is not phrases[-1] and not count and (folded in series or _SERIES_ENDING.search(folded)):
                part[span] = Part.SERIES
            else:
                count += 1
                phrase[span] = count
        if whole_series:
            part[at : at + len(text)], phrase[at : at + len(text)] = Part.SERIES, 0
    weight[is_number] *= 0.15
    # Spans are adjacent for the CRF when only particles and punctuation stand between them.
    is_placed = weight > 0.16
    place, inside = offsets(is_placed), np.where(is_placed & (phrase > 0), lattice.text_of << 8 | phrase, -1)
    return {
        "code": lattice.codes,
        "weight": weight,
        "part": part,
        "phrase": phrase,  # from 1 in the title proper, and 0 elsewhere
        "is_number": is_number,
        "starts_word": starts_word,
        "ends_word": ends_word,
        "place": (place[:-1] - place[lattice.bounds[lattice.text_of]]).astype(np.uint8),
        "starts_phrase": np.diff(inside, prepend=-1) != 0,
        "ends_phrase": np.diff(inside, append=-1) != 0,
        "is_placed": is_placed,
    }


def placed_hits(hits: Arrays, lattice: Lattice, characters: Arrays, first_cell: int) -> Arrays:
    """The hits worth keeping, compactly, and ordered by `key`: their cell and word."""
    first, last = hits["start"], hits["start"] + hits["length"] - 1
    is_word = characters["starts_word"][first] & characters["ends_word"][last]
    in_kana = (lattice.codes[first] < 0x3400) & (lattice.codes[last] < 0x3400)
    # A few kana from the middle of a word nearly always spell some other word.
    fragment = in_kana & ~is_word & (hits["length"] < 3) & np.isin(hits["kind"], (GLOSS, SYNONYM, LOANWORD))
    fragment |= (hits["kind"] == LOANWORD) & (hits["length"] < 2)
    merit = hits["quality"] + 0.15 * is_word + 0.1 * (hits["length"] > 1)
    kept = np.flatnonzero(
        (hits["quality"] >= WEAKEST) & (merit >= _LEAST_MERIT) & ~fragment & (characters["weight"][last] > 0)
    )
    hits = select(hits, kept[ranks(first[kept], merit[kept]) < HITS_PER_CHARACTER])
    cell = lattice.text_of[hits["start"]]
    start = hits["start"] - lattice.bounds[cell]
    identity = (((cell << 26 | hits["word"]) << 8 | start) << 8 | hits["length"]) << 3 | hits["kind"]
    placed = {
        "key": (first_cell + cell) << 32 | hits["word"],
        "start": start.astype(np.uint8),
        "length": hits["length"].astype(np.uint8),
        "kind": hits["kind"],
        "quality": hits["quality"].astype(np.float16),
    }
    return select(placed, best_rows(identity, hits["quality"]))
