"""Which records a regular expression may match, without reading them: bit-sliced signatures, as in BitFunnel.

Each block of records sets one bit for every short run of bytes in its folded text. An expression is followed
character by character, and a block drops out once it lacks a run on every path. No match is ever missed.

Signatures are stored, so a change to their hashing needs a migration that deletes every `Index`.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from re import _parser  # type: ignore[attr-defined]
from typing import Any

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.japanese.romaji import plain_letters
from linkage_core.japanese.spelling import fold_spelling

BLOCK = 16  # records
BITS_PER_RUN = 3  # which leaves over two bits in three clear
RUNS = 1, 2, 3, 4, 6  # bytes. The longest tells Hiroshige from a Hiroshi beside a Shigeru
LONGEST_RUN = max(RUNS)
_MASKS = np.array([[256**length - 1] for length in RUNS], np.uint64)
_OPTIONAL = re.compile("[-\\s\u3099\u309a]")  # in the expressions, where each would double the paths
Paths = dict[bytes, np.ndarray]  # by the last bytes read, a bit for each block that is still possible


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = folded = _OPTIONAL.sub("", unicodedata.normalize("NFD", plain_letters(fold_spelling(chr(code)))))
        return folded


def signatures(texts: Iterable[str]) -> Arrays:
    """`bits` is (hashes, blocks / 8). The `folds` of the `characters` met are kept, so that folding may change."""
    texts, folds, blocks = iter(texts), _Folds(), []
    while block := list(islice(texts, BLOCK)):
        blocks.append("".join(block).translate(folds).encode())
    sampled = [len(np.unique(_runs(text))) for text in blocks[:: len(blocks) // 100 + 1]]
    width = BITS_PER_RUN * sum(sampled) // len(sampled)
    bits = np.zeros((-(-len(blocks) // 8), width), np.uint8)
    for at, text in enumerate(blocks):
        bits[at // 8][_hash(_runs(text), width)] |= 128 >> at % 8
    return {"bits": bits.T.copy(), "characters": np.array(list(folds)), "folds": np.array(list(folds.values()), str)}


def _runs(text: bytes) -> np.ndarray:
    return (np.ndarray(len(text), "<u8", text + bytes(8), strides=[1]) & _MASKS).ravel()


def _hash(runs: Any, width: int) -> Any:
    return ((runs * 0x9E3779B97F4A7C15 >> 32 & 0xFFFFFFFF) * width) >> 32


class Sieve:
    def __init__(self, stored: Arrays) -> None:
        self.bits = stored["bits"]
        self.folds = dict(zip(stored["characters"].tolist(), map(str.encode, stored["folds"].tolist()), strict=True))

    def blocks(self, pattern: str) -> np.ndarray:
        """Packed bits: whether each block may hold a match."""
        paths = self._follow(_parser.parse(pattern), {b"": np.full_like(self.bits[0], 255)})
        return np.bitwise_or.reduce([np.zeros_like(self.bits[0]), *paths.values()])

    def _follow(self, nodes: Iterable[tuple[Any, Any]], paths: Paths) -> Paths:
        for node in nodes:
            if paths:
                paths = _merged(self._ways_through(*node, paths))
        return paths

    def _ways_through(self, kind: Any, value: Any, paths: Paths) -> Iterator[tuple[bytes, np.ndarray]]:
        if kind is _parser.LITERAL:
            kind, value = _parser.IN, [(kind, value)]
        if kind is _parser.IN and all(part in (_parser.LITERAL, _parser.RANGE) for part, _ in value):
            spans = (codes if part is _parser.RANGE else (codes, codes) for part, codes in value)
            met = {self.folds[code] for first, last in spans for code in range(first, last + 1) if code in self.folds}
            yield from (self._read(last, blocks, folded) for last, blocks in paths.items() for folded in met)
        elif kind is _parser.BRANCH:
            for branch in value[1]:
                yield from self._follow(branch, paths).items()
        elif kind is _parser.MAX_REPEAT and value[:2] == (0, 1):
            yield from (*paths.items(), *self._follow(value[2], paths).items())
        else:  # it may read anything, so no run spans it
            yield from ((b"", blocks) for blocks in paths.values())

    def _read(self, last: bytes, blocks: np.ndarray, folded: bytes) -> tuple[bytes, np.ndarray]:
        for byte in folded:
            last = last[1 - LONGEST_RUN :] + bytes([byte])
            for run in (last[-length:] for length in RUNS if length <= len(last)):
                blocks = blocks & self.bits[_hash(int.from_bytes(run, "little"), len(self.bits))]
        return last[1 - LONGEST_RUN :], blocks


def _merged(ways: Iterable[tuple[bytes, np.ndarray]]) -> Paths:
    paths: Paths = {}
    for last, blocks in ways:
        if blocks.any():
            paths[last] = paths[last] | blocks if last in paths else blocks
    return paths
