import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from linkage_core.japanese.trie import Pieces, Prices, build_trie, letter_matrix, walk

EXACT = Prices(np.full((26, 26), 9, "f"), np.full(26, 9, "f"), np.full(26, 9, "f"), 9.0, 1.0, 0.0, 0.0)
SYLLABLES = st.sampled_from(["ka", "ki", "sa", "si", "kasa"])
PIECES = st.lists(st.tuples(st.integers(0, 4), st.integers(1, 2), SYLLABLES, st.sampled_from([0, 0.125, 0.5])))


def walked(pieces, words, prices=EXACT, length=6):
    pieces = sorted(pieces)
    bounds = np.searchsorted([piece[0] for piece in pieces], np.arange(length + 1))
    lengths, costs = np.array([piece[1] for piece in pieces], np.int64), np.array([piece[3] for piece in pieces], "f")
    arrays = Pieces(bounds, lengths, letter_matrix([piece[2] for piece in pieces], 24), costs)
    rows = walk(arrays, np.full(length, length), build_trie(words), prices).tolist()
    return {(start, start + length, words[word]): quality for start, length, word, quality in rows}


def plainly(pieces, words):
    """Every chain of pieces, tried one by one."""
    found, chains = {}, [(start, start, "", 0) for start in range(6)]
    for start, end, letters, spent in chains:
        if letters in words:
            found[start, end, letters] = max(found.get((start, end, letters), 0), 1000 * (1 - spent))
        chains += [
            (start, end + length, letters + more, spent + cost)
            for at, length, more, cost in set(pieces)
            if at == end and spent + cost <= 1 and any(word.startswith(letters + more) for word in words)
        ]
    return found


@settings(derandomize=True, deadline=None)
@given(PIECES, st.lists(st.lists(SYLLABLES, min_size=1, max_size=3).map("".join), unique=True))
def test_the_walk_finds_the_cheapest_chain_for_every_span_and_word(pieces, words):
    assert walked(pieces, words) == plainly(pieces, words)


def test_each_difference_has_its_price():
    prices = Prices(np.full((26, 26), 0.25, "f"), np.full(26, 0.5, "f"), np.full(26, 0.75, "f"), 0.125, 0.875, 0.0, 0.0)
    found = walked([(0, 1, "ta", 0), (1, 1, "ura", 0)], ["taura", "taira", "taur", "taurak", "tanoura"], prices, 2)
    spent = {word: round(0.875 * (1 - quality / 1000), 2) for (*span, word), quality in found.items() if span == [0, 2]}
    assert spent == {"taura": 0, "tanoura": 0.13, "taira": 0.25, "taur": 0.5, "taurak": 0.75}
