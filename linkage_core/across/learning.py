"""The collections' own vocabulary: what linked records leave unexplained on both sides, again and again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from linkage_core.across.alignment import align
from linkage_core.across.analysis import by_language
from linkage_core.across.artists import compare_artists, with_accepted
from linkage_core.across.cells import titles
from linkage_core.across.features import covered_characters, term_strengths
from linkage_core.across.japanese_side import listed_hits, modern_texts
from linkage_core.arrays import Arrays, best_rows, expand, join, prefixed, section, select
from linkage_core.japanese.dictionary import LONGEST_FORM, form_keys
from linkage_core.japanese.spelling import fold_kana, fold_spelling
from linkage_core.task import Task
from linkage_core.text.english import Part, terms

CONFIDENT = 0.9
MOST_LINKS = 20_000  # the most probable are learned from
QUALITY = 0.85  # of a learned hit; one from staff's glossary has 1
_EXPLAINED = 0.45  # a term's strength, or a character's cover
_LEAST_DESIGNS, _LEAST_DICE = 2, 0.5
_MOST_WORDS = 3  # that one decision teaches for one phrase
_MOST_BEARERS = 30  # a learned word that more English records have brings in no new candidates


class LearnedPair(NamedTuple):
    japanese: str
    english: str
    links: int  # how many different titles it was learned from


class Leftovers(NamedTuple):
    """What one link does not explain. Words are positions in the vocabulary."""

    runs: list[str]  # of Japanese words in the title
    head: str  # the title's first phrase, if nothing of it is explained
    series: str
    words: set[int]  # in the title
    head_words: set[int]
    series_words: set[int]


def learned_glossary(results: Mapping[str, Arrays]) -> list[LearnedPair]:
    """The pairs that a run learned, the best attested first; none for a method that does not learn."""
    found = section("learned_pair", results.get("learn", {}))
    return [
        LearnedPair(*row) for row in zip(*(found[name].tolist() for name in LearnedPair._fields if found), strict=True)
    ]


def learn(task: Task, analysed: Arrays, pairs: Arrays) -> Arrays:
    """Terms and artists that go together, from pairs with `japanese`, `english`, `probability` and `label`."""
    belief = np.where(pairs["label"] < 0, pairs["probability"], 2 * pairs["label"])
    sure = np.flatnonzero(belief > CONFIDENT)
    sure = sure[np.argsort(-belief[sure], kind="stable")[:MOST_LINKS]]
    japanese, english = pairs["japanese"][sure], pairs["english"][sure]
    texts = modern_texts(titles(by_language(task)[0]))
    links = list(_leftovers(task, analysed, "".join(texts), japanese, english))
    counts = _recurring(links, analysed["japanese_twins"][japanese].tolist())
    for link, is_decided in zip(links, pairs["label"][sure] == 1, strict=True):
        counts |= Counter(_decided(link) if is_decided else ())

    words = analysed["english_words"]
    forbidden = {
        (fold_spelling(entry.japanese).strip(), term.word)
        for entry in task.glossary
        if not entry.correct
        for term in terms(entry.english)
    }
    kept = sorted(
        (pair for pair in counts if (fold_kana(pair[0]), words[pair[1]]) not in forbidden),
        key=lambda pair: (-counts[pair], pair),
    )
    word = np.array([word for _, word in kept], np.int64)
    listing = {
        "japanese": np.array([form for form, _ in kept], str),
        "english": words[word],
        "links": np.array([counts[pair] for pair in kept], np.int32),
    }
    forms = form_keys([fold_kana(form) for form, _ in kept])
    hits = listed_hits(section("japanese", analysed), texts if kept else [], forms, word, QUALITY)
    accepted = select(pairs, pairs["label"] == 1)
    artists, aliases = with_accepted(section("artist", analysed), accepted["japanese"], accepted["english"])
    learned = prefixed("learned_pair", listing) | prefixed("learned_hit", hits)
    return learned | prefixed("artist", artists) | {"learned_aliases": aliases}


def _leftovers(task: Task, analysed: Arrays, text: str, ours: np.ndarray, theirs: np.ndarray) -> Iterator[Leftovers]:
    japanese, english = section("japanese", analysed), section("english", analysed)
    aligned = align(task, analysed, ours, theirs)
    strength = term_strengths(japanese, aligned)
    owner, character, cover = covered_characters(japanese, aligned, strength)
    character_bounds = np.searchsorted(owner // japanese["cells"].shape[1], np.arange(len(ours) + 1))
    part, is_open = japanese["part"][character], (cover < _EXPLAINED) & (japanese["phrase"][character] > 0)
    # One letter for each character, so that a pattern can find whole words: ( starts one, ) ends one, and 1 does both.
    marks = np.array(list("-()1"))[japanese["starts_word"][character] + 2 * japanese["ends_word"][character]]
    marked = "".join(np.where(is_open & japanese["is_placed"][character], marks, " ").tolist())
    written = np.array([text[at] for at in character.tolist()], str)
    term, term_bounds = aligned.batch.term, aligned.batch.matches.pair_terms
    word = english["word"][term]
    missed = (strength < _EXPLAINED) & ~english["word_is_number"][word]
    in_series = english["part"][term] == Part.SERIES
    in_head = japanese["phrase"][character] == 1
    for pair in range(len(ours)):
        own, other = slice(*character_bounds[pair : pair + 2]), slice(*term_bounds[pair : pair + 2])
        runs = ["".join(written[slice(*run.span())]) for run in _WORDS.finditer(marked, own.start, own.stop)]
        head = "".join(written[own][in_head[own]]) if is_open[own][in_head[own]].all() else ""
        named = own.start + np.flatnonzero(part[own] == Part.SERIES)
        series = "".join(written[named[owner[named] == owner[named[:1]]]])
        chosen = missed[other] & np.array([~in_series[other], english["in_head"][term[other]], in_series[other]])
        yield Leftovers(runs, head, series.strip(), *(set(word[other][row].tolist()) for row in chosen))


_WORDS = re.compile(r"(?:1|\(-*\))+")


def _recurring(links: list[Leftovers], designs: list[int]) -> Counter[tuple[str, int]]:
    """The pairs that mostly come together, each with the number of different titles that have it."""
    seen: dict[object, set[int]] = defaultdict(set)
    candidates = set()
    for link, design in zip(links, designs, strict=True):
        together = [(run, word) for run in link.runs for word in link.words]
        together += [(link.series, word) for word in link.series_words if link.series]
        candidates.update(together)
        for key in (*together, *link.runs, *link.words, *link.series_words):
            seen[key].add(design)
    found: Counter[tuple[str, int]] = Counter()
    for form, word in candidates:
        both = len(seen[form, word])
        # Most titles leave their series out, so a series is never counted as missing its word.
        if both >= _LEAST_DESIGNS and 2 * both / (max(len(seen[form]), both) + len(seen[word])) >= _LEAST_DICE:
            found[form[:LONGEST_FORM], word] = both
    return found


def _decided(link: Leftovers) -> set[tuple[str, int]]:
    """One accepted link is enough where there is little doubt about what goes with what."""
    if link.head and 0 < len(link.head_words) <= _MOST_WORDS:
        form, words = link.head, link.head_words
    else:
        form, words = link.runs[0] if len(link.runs) == 1 else "", link.words
    return {(form[:LONGEST_FORM], word) for word in words if len(form) > 1 and len(words) <= _MOST_WORDS}


def touched_pairs(analysed: Arrays, learned: Arrays, pairs: Arrays) -> tuple[np.ndarray, np.ndarray]:
    """The Japanese and English records of the pairs that learning changes, and of the candidates that it adds."""
    ours, theirs = analysed["japanese_cells"], analysed["english_cells"]
    keys = np.unique(learned["learned_hit_key"])
    term = np.flatnonzero(np.isin(analysed["english_word"], keys & 0xFFFFFFFF))
    place, bearer = join(theirs.ravel(), np.searchsorted(analysed["english_bounds"], term, "right") - 1)
    record, word = place // theirs.shape[1], analysed["english_word"][term[bearer]].astype(np.int64)

    pair, bearing = expand(*(np.searchsorted(record, pairs["english"], side) for side in ("left", "right")))
    wanted = ours[pairs["japanese"][pair]].astype(np.int64) << 32 | word[bearing, None]
    artists = compare_artists(section("artist", analysed), pairs["japanese"], pairs["english"])["key"]
    pair = np.r_[pair[np.isin(wanted, keys).any(1)], np.flatnonzero(np.isin(artists, learned["learned_aliases"]))]

    rare = (np.bincount(word)[word] <= _MOST_BEARERS) & (analysed["english_part"][term[bearer]] != Part.SERIES)
    key, bearing = join(keys & 0xFFFFFFFF, word[rare])
    place, hit = join(ours.ravel(), keys[key] >> 32)
    japanese = np.r_[pairs["japanese"][pair], place // ours.shape[1]]
    english = np.r_[pairs["english"][pair], record[rare][bearing[hit]]]
    once = best_rows(japanese << 32 | english, np.zeros(len(english)))
    return japanese[once].astype(np.int32), english[once].astype(np.int32)
