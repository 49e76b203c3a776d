"""Chaining a text's readings through a trie of the other side's words, with a price on each difference."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from linkage_core.text.bits import count_bits

LONGEST_SPAN = 16  # characters
LONGEST_WORD = 28  # letters
_A, _G, _N, _O, _U = (ord(letter) - ord("a") for letter in "agnou")
_CODE_OF_A = ord("a")


class Prices(NamedTuple):
    """What each difference between a reading and a word costs. Letters count from 0 for a."""

    substitute: np.ndarray  # (26, 26) a reading's letter, the word's letter
    delete: np.ndarray  # (26,) a letter that only the reading has
    insert: np.ndarray  # (26,) a letter that only the word has
    particle: float  # a no or ga that is not written, as in 天橋立 and 関原
    allowance: float  # a word may cost this much, ...
    allowance_per_letter: float  # ... and this much more for each of its letters
    weakest: float  # the least quality that is worth finding


class Pieces(NamedTuple):
    """Every reading of every span of some texts, which are laid end to end."""

    bounds: np.ndarray  # (characters + 1,) where the pieces that start at each character start
    length: np.ndarray  # (pieces,) in characters
    letters: np.ndarray  # (pieces, letters) ASCII, padded with zeros
    cost: np.ndarray  # (pieces,)


class Trie(NamedTuple):
    children: np.ndarray  # (nodes, 26), 0 for none
    child_letters: np.ndarray  # (nodes,) a bit for each child
    letter: np.ndarray  # (nodes,)
    depth: np.ndarray  # (nodes,)
    longest: np.ndarray  # (nodes,) the length of the longest spelling that passes here
    spelling: np.ndarray  # (nodes,) the spelling that ends here, or -1


def letter_matrix(spellings: Sequence[str], width: int) -> np.ndarray:
    return np.array(spellings, f"S{width}").view(np.uint8).reshape(-1, width)


def build_trie(spellings: Sequence[str]) -> Trie:
    """`spellings` are distinct, and of the letters a to z."""
    return _build(letter_matrix(spellings, LONGEST_WORD), sum(map(len, spellings)) + 1)


@njit(cache=True, nogil=True)
def _build(letters: np.ndarray, most: int) -> Trie:
    children, letter = np.zeros((most, 26), np.int32), np.full(most, -1, np.int8)
    depth, spelling = np.zeros(most, np.int8), np.full(most, -1, np.int32)
    child_letters, longest = np.zeros(most, np.int32), np.zeros(most, np.int8)
    nodes, longest[0] = 1, LONGEST_WORD
    for word in range(len(letters)):
        node, length = 0, 0
        while length < letters.shape[1] and letters[word, length]:
            length += 1
        for at in range(length):
            code = letters[word, at] - _CODE_OF_A
            if not children[node, code]:
                children[node, code], letter[nodes], depth[nodes] = nodes, code, at + 1
                child_letters[node] |= 1 << code
                nodes += 1
            node = children[node, code]
            longest[node] = max(longest[node], length)
        spelling[node] = word
    return Trie(children[:nodes], child_letters, letter, depth[:nodes], longest, spelling)


_STEPS = 32  # from a price of 0 to one of 1
_MOST_STATES = 4096  # at one character; only a made-up text comes near it


@njit(cache=True, nogil=True)
def walk(pieces: Pieces, text_ends: np.ndarray, trie: Trie, prices: Prices) -> np.ndarray:
    """Rows of start, length, spelling and quality (in thousandths), for each spelling that some span can be read as.

    `text_ends` gives for each character where its text ends. The quality is the unspent share of the allowance.
    """
    bounds, length, letters, piece_cost = pieces
    children, child_letters, letter, depth, longest, spelling = trie
    substitute, delete, insert, particle, allowance, per_letter, weakest = prices
    found, count = np.empty((1024, 4), np.int32), 0
    nodes = np.empty((LONGEST_SPAN + 1, _MOST_STATES), np.int32)
    costs, sizes = np.empty((LONGEST_SPAN + 1, _MOST_STATES), np.float32), np.zeros(LONGEST_SPAN + 1, np.int32)
    slot = np.zeros((LONGEST_SPAN + 1, len(depth)), np.int16)  # valid only where `nodes` points back
    stack_at, stack_node, stack_cost = np.empty(4096, np.int32), np.empty(4096, np.int32), np.empty(4096, np.float32)
    # The letters that may take a reading's letter's place, or in the last row be inserted, for less than each step.
    affordable_letters = np.zeros((27, _STEPS + 1), np.int32)
    for code, step, other in np.ndindex(27, _STEPS + 1, 26):
        price = substitute[code, other] if code < 26 else insert[other]
        affordable_letters[code, step] |= (step == _STEPS or price * _STEPS < step + 1) << other
    for start in range(len(text_ends)):
        reach = min(LONGEST_SPAN, text_ends[start] - start)
        sizes[:] = 0
        nodes[0, 0], costs[0, 0], sizes[0] = 0, 0.0, 1
        for offset in range(reach + 1):
            for state in range(sizes[offset]):
                origin, spent = nodes[offset, state], costs[offset, state]
                if spelling[origin] >= 0:
                    if count == len(found):
                        found = np.concatenate((found, found))
                    found[count, 0], found[count, 1], found[count, 2] = start, offset, spelling[origin]
                    found[count, 3] = 1000 * (1 - spent / (allowance + per_letter * depth[origin]))
                    count += 1
                if offset == reach:
                    continue
                after_no = children[children[origin, _N], _O] if origin and children[origin, _N] else 0
                after_ga = children[children[origin, _G], _A] if origin and children[origin, _G] else 0
                for piece in range(bounds[start + offset], bounds[start + offset + 1]):
                    to = offset + length[piece]
                    if to > reach:
                        continue
                    stack_at[0], stack_node[0], stack_cost[0], top = 0, origin, spent + piece_cost[piece], 1
                    for node in (after_no, after_ga):
                        if node:
                            stack_at[top], stack_node[top], stack_cost[top] = 0, node, stack_cost[0] + particle
                            top += 1
                    while top:
                        top -= 1
                        at, node, cost = stack_at[top], stack_node[top], stack_cost[top]
                        affordable = (1 - weakest) * (allowance + per_letter * longest[node])
                        left = min(allowance + per_letter * depth[node], affordable) - cost
                        if left < 0:
                            continue
                        code = letters[piece, at] - _CODE_OF_A if at < letters.shape[1] else -1
                        if code < 0 and node:
                            known = slot[to, node]
                            if known < sizes[to] and nodes[to, known] == node:
                                if cost >= costs[to, known]:
                                    continue
                                costs[to, known] = cost
                            elif sizes[to] < _MOST_STATES:
                                slot[to, node], nodes[to, sizes[to]], costs[to, sizes[to]] = sizes[to], node, cost
                                sizes[to] += 1
                        if code >= 0:
                            # Long vowels and doubled consonants are folded away, across pieces too.
                            folded = code == letter[node] or (letter[node] == _O and code == _U)
                            if node and (folded or delete[code] <= left):
                                stack_at[top], stack_node[top] = at + 1, node
                                stack_cost[top] = cost if folded else cost + delete[code]
                                top += 1
                            if children[node, code]:
                                stack_at[top], stack_node[top], stack_cost[top] = at + 1, children[node, code], cost
                                top += 1
                        step = min(int(left * _STEPS), _STEPS)
                        edits = (code >= 0) * affordable_letters[code, step] | (at > 0) * affordable_letters[26, step]
                        edits &= child_letters[node]
                        while edits:
                            other, edits = count_bits(~edits & (edits - 1)), edits & (edits - 1)
                            child = children[node, other]
                            if code >= 0 and substitute[code, other] <= left:
                                stack_at[top], stack_node[top] = at + 1, child
                                stack_cost[top] = cost + substitute[code, other]
                                top += 1
                            if at and insert[other] <= left:
                                stack_at[top], stack_node[top], stack_cost[top] = at, child, cost + insert[other]
                                top += 1
    return found[:count]
