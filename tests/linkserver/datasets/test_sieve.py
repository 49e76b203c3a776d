import random
import re
import string

import numpy as np

from linkage_core.japanese.searching import search_pattern
from linkserver.datasets.sieve import BLOCK, Sieve, signatures
from tests.linkage_core.japanese.test_searching import FOUND
from tests.linkserver.settling import titles


def possible(sieve, pattern):
    return set(np.flatnonzero(np.unpackbits(sieve.blocks(pattern))).tolist())


def test_no_block_that_holds_a_match_is_ruled_out():
    chance, characters = random.Random(0), string.punctuation + "akonōＡ（［＼￥々ヶｶﾞーっ之廣𠮷½㍿\u0304\ufe00"
    words = ["".join(chance.choices(characters, k=chance.randint(1, 6))) for _ in range(150)]
    typed, texts = zip(*FOUND, *((word, f"snow {word}") for word in words), strict=True)
    sieve = Sieve(signatures(line for text in texts for line in [text, *[""] * (BLOCK - 1)]))
    for pattern in [*map(search_pattern, typed), "K.n+ag[^x]wa"]:
        assert {at for at, text in enumerate(texts) if re.search(pattern, text)} <= possible(sieve, pattern), pattern


def test_nearly_all_other_blocks_are():
    texts = titles(100 * BLOCK)
    texts[7 * BLOCK] = "歌川廣重"
    sieve = Sieve(signatures(texts))
    for word, block in ("hiroshige", 7), ("広重", 7), (texts[-1].split()[0], 99):
        found = possible(sieve, search_pattern(word))
        assert block in found
        assert len(found) <= 3
    assert not possible(sieve, search_pattern("☃"))
