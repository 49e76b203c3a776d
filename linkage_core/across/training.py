"""Training the cross-language CRF on annotated alignments. Run as a module, it retrains the shipped one."""

import json
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from linkage_core.across.alignment import SHIPPED_ALIGNMENTS, SHIPPED_CRF, shipped_crf, written_places
from linkage_core.across.analysis import analyse
from linkage_core.across.matches import FEATURES, SIMILARITIES, Batch, build_matches
from linkage_core.alignment.annotated import Annotated, Piece, as_table, read_annotated
from linkage_core.alignment.matches import NULL
from linkage_core.alignment.model import Crf
from linkage_core.alignment.training import Examples, train
from linkage_core.arrays import Arrays
from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.table import Role
from linkage_core.task import GlossaryEntry, Task

_LEAST_OVERLAP = 0.5  # of an annotated piece and the span that is taken for it


def train_crf(annotated: Sequence[Annotated], on_iteration: Callable[[], None] = lambda: None) -> Crf:
    """A CRF for `Settings.crf`, from those of the alignments that cross languages.

    The shipped alignments are learned from as well, so that a few careless ones do little harm.
    """
    crossing = _japanese_first(annotated)
    if not crossing:
        raise InputError(gettext_noop("None of these alignments is between a Japanese record and an English one."))
    return train_only_on([*read_annotated(SHIPPED_ALIGNMENTS.read_bytes()), *crossing], on_iteration)


def train_only_on(annotated: Sequence[Annotated], on_iteration: Callable[[], None] = lambda: None) -> Crf:
    """The left records are the Japanese ones."""
    # Some annotated pairs are given as a glossary, so that the CRF also sees what a known pair is worth.
    glossary = [entry for one in annotated[::2] for entry in _entries(one)]
    examples = _examples(annotated, glossary)
    return train(Crf.untrained(SIMILARITIES, FEATURES), examples.matches, examples.labels, on_iteration=on_iteration)


def marks(crf: Crf | None, annotated: Sequence[Annotated]) -> np.ndarray:
    """`Examples.marks` of a model, or of the shipped one, on the English terms. No glossary gives answers away."""
    model = (crf or shipped_crf()).with_features(FEATURES)
    return _examples(_japanese_first(annotated), []).marks(model, len(annotated))


def _japanese_first(annotated: Sequence[Annotated]) -> list[Annotated]:
    return [one if one.left.language == "ja" else one.swapped() for one in annotated if one.crosses_languages]


def _examples(annotated: Sequence[Annotated], glossary: Sequence[GlossaryEntry]) -> Examples:
    task = Task(
        as_table([one.left for one in annotated]), as_table([one.right for one in annotated]), glossary=glossary
    )
    terms, records = analyse(task), np.arange(len(annotated))
    batch = build_matches(terms, records, records)
    columns = [task.other.columns[at] for role in (Role.TITLE, Role.SERIES) for at in task.other.columns_with(role)]
    places = batch.matches.term_field, terms["english_start"][batch.term], terms["english_end"][batch.term]
    paired = [
        any(_overlap(Piece(columns[field], start, end), theirs) > 0 for _, theirs in annotated[pair].terms)
        for pair, field, start, end in zip(*(array.tolist() for array in (batch.pair, *places)), strict=True)
    ]
    return Examples(batch.matches, _labels(task, terms, batch, annotated), np.array(paired, bool), batch.pair)


def _entries(annotated: Annotated) -> Iterator[GlossaryEntry]:
    for ours, theirs in annotated.terms[:1]:
        japanese, english = annotated.left.values[ours.column], annotated.right.values[theirs.column]
        yield GlossaryEntry(japanese[ours.start : ours.end], english[theirs.start : theirs.end])


def _labels(task: Task, terms: Arrays, batch: Batch, annotated: Sequence[Annotated]) -> np.ndarray:
    """For each term, the listed span that is most nearly the piece annotated for it."""
    labels, overlaps = np.full(len(batch.term), NULL, np.int32), np.zeros(len(batch.term))
    term_of = np.repeat(np.arange(len(batch.term)), np.diff(batch.matches.term_matches))
    places = written_places(task, terms, batch, np.arange(len(term_of)))
    for match, (term, (pair, *place)) in enumerate(zip(term_of, places.tolist(), strict=True)):
        span, word = Piece(task.left.columns[place[0]], *place[1:3]), Piece(task.other.columns[place[3]], *place[4:])
        for ours, theirs in annotated[pair].terms:
            overlap = _overlap(span, ours) if _overlap(word, theirs) > 0 else 0
            if overlap >= _LEAST_OVERLAP and overlap > overlaps[term]:
                labels[term], overlaps[term] = match, overlap
    return labels


def _overlap(one: Piece, other: Piece) -> float:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return shared / (max(one.end, other.end) - min(one.start, other.start)) if one.column == other.column else 0


if __name__ == "__main__":
    trained = train_only_on(read_annotated(SHIPPED_ALIGNMENTS.read_bytes()))
    SHIPPED_CRF.write_text(json.dumps(trained.to_json()).replace("], [", "],\n[") + "\n")
