"""A link's evidence as marks on the two records' text. Terms that are aligned share a colour and a letter."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from string import ascii_lowercase
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from linkage_core.evidence import AlignedTerms
from linkserver.datasets.models import Cell
from linkserver.review.reading import converted

COLOURS = 6
REASONS = {
    "equal": _("same word"),
    "abbreviation": _("abbreviation"),
    "close_string": _("similar spelling"),
    "close_number": _("close number"),
    "reading": _("reading"),
    "meaning": _("meaning"),
    "numeral": _("number"),
    "learned": _("learned"),
    "embedding": _("similar meaning"),
    "name": _("name"),
    "date": _("date"),
}


class Match(NamedTuple):
    group: int
    left: str
    right: str
    reason: str

    @property
    def colour(self) -> int:
        return self.group % COLOURS

    @property
    def letter(self) -> str:
        return ascii_lowercase[self.group % len(ascii_lowercase)]

    @property
    def why(self) -> str:
        return str(REASONS.get(self.reason, self.reason))


class Piece(NamedTuple):
    text: str
    match: Match | None


class MarkedCell(NamedTuple):
    column: str
    role: str
    pieces: list[Piece]
    years: str


class Marked(NamedTuple):
    left: list[MarkedCell]
    right: list[MarkedCell]
    matches: list[Match]  # those that need explaining: equal words speak for themselves


Span = tuple[str, int, int]  # a column, and where in its text


def mark(left: Sequence[Cell], right: Sequence[Cell], evidence: Iterable[AlignedTerms]) -> Marked:
    left_texts, right_texts = ({cell.column: cell.text for cell in cells} for cells in (left, right))
    on_left: dict[Span, Match] = {}
    on_right: dict[Span, Match] = {}
    matches: list[Match] = []
    groups = 0
    for terms in _in_phrases(_with_whole_cells(evidence, left_texts, right_texts), left_texts, right_texts):
        a: Span = terms.left_column, terms.left_start, terms.left_end
        b: Span = terms.right_column, terms.right_start, terms.right_end
        if shared := on_left.get(a) or on_right.get(b):  # 富士山 and both words of Mount Fuji
            group = shared.group
        else:
            group, groups = groups, groups + 1
        match = Match(group, _text(left_texts, a), _text(right_texts, b), terms.reason)
        on_left.setdefault(a, match)
        on_right.setdefault(b, match)
        if match.reason != "equal" and match.left and match.right and match[1:] not in (seen[1:] for seen in matches):
            matches.append(match)
    return Marked([_cut(cell, on_left) for cell in left], [_cut(cell, on_right) for cell in right], matches)


def _with_whole_cells(
    evidence: Iterable[AlignedTerms], left: dict[str, str], right: dict[str, str]
) -> list[AlignedTerms]:
    """A cell that both records have letter for letter is one mark, so that what differs stands out."""
    found = []
    for terms in evidence:
        column = terms.left_column
        if column in left and left[column] == right.get(column):
            found.append(AlignedTerms(column, 0, len(left[column]), column, 0, len(left[column]), "equal"))
        else:
            found.append(terms)
    return list(dict.fromkeys(found))


def _in_phrases(evidence: Iterable[AlignedTerms], left: dict[str, str], right: dict[str, str]) -> list[AlignedTerms]:
    """Equal terms that follow each other on both sides become one, or each kanji would have a colour of its own."""
    phrases: list[AlignedTerms] = []
    open_ends: dict[tuple[str, int, str, int], int] = {}
    for terms in sorted(evidence, key=lambda terms: terms.left_start if terms.reason == "equal" else -1):
        at = len(phrases)
        if terms.reason == "equal":
            at = open_ends.pop((terms.left_column, terms.left_start, terms.right_column, terms.right_start), at)
            a, b = terms.left_column, terms.right_column
            open_ends[a, _next_word(left, a, terms.left_end), b, _next_word(right, b, terms.right_end)] = at
        if at < len(phrases):
            phrases[at] = phrases[at]._replace(left_end=terms.left_end, right_end=terms.right_end)
        else:
            phrases.append(terms)
    return phrases


def _next_word(texts: dict[str, str], column: str, end: int) -> int:
    text = texts.get(column, "")
    return len(text) - len(text[end:].lstrip())


def _text(texts: dict[str, str], span: Span) -> str:
    column, start, end = span
    return texts.get(column, "")[start:end]


def _cut(cell: Cell, marks: dict[Span, Match]) -> MarkedCell:
    """Where spans overlap, the shorter one shows."""
    owners: list[Match | None] = [None] * len(cell.text)
    for (column, start, end), match in sorted(marks.items(), key=lambda mark: mark[0][1] - mark[0][2]):
        if column == cell.column:
            owners[start:end] = [match] * len(owners[start:end])
    runs = groupby(zip(cell.text, owners, strict=True), key=lambda owned: owned[1])
    pieces = [Piece("".join(c for c, _ in run), match) for match, run in runs]
    return MarkedCell(cell.column, cell.role, pieces, converted(cell))
