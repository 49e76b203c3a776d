"""Training the CRF of one language on annotated alignments. Run as a command, this writes the shipped models."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from linkage_core.alignment import training
from linkage_core.alignment.annotated import Annotated, as_table, read_annotated
from linkage_core.alignment.matches import NULL
from linkage_core.alignment.model import Crf
from linkage_core.errors import InputError, gettext_noop
from linkage_core.text.similarities import SIMILARITIES
from linkage_core.within.aligner import Aligner
from linkage_core.within.analysis import analyse
from linkage_core.within.fields import fields
from linkage_core.within.presets import CRFS, OTHER, TABLE_2, TABLE_3, derived, shipped, with_types

SHIPPED_ALIGNMENTS = Path(__file__).with_name("alignments.jsonl")


def train_crf(annotated: Sequence[Annotated], on_iteration: Callable[[], None] = lambda: None) -> Crf:
    """A CRF with features for these records' own columns. The shipped alignments keep a few from leading it astray."""
    annotated = [each for each in annotated if not each.crosses_languages]
    if not annotated:
        raise InputError(gettext_noop("None of these alignments is between two records in one language."))
    table = as_table([record for each in annotated for record in (each.left, each.right)])
    crf = with_types(shipped("default"), [field.type for field in fields(table, table)])
    trained = fit(crf, [*annotated, *read_annotated(SHIPPED_ALIGNMENTS.read_bytes())], on_iteration)
    return replace(trained, trained_on={**trained.trained_on, "pairs": len(annotated)})


def fit(crf: Crf, annotated: Sequence[Annotated], on_iteration: Callable[[], None] = lambda: None) -> Crf:
    trained = training.train(crf, *examples(crf, annotated)[:2], on_iteration=on_iteration)
    return replace(trained, trained_on={**trained.trained_on, "pairs": len(annotated)})


def examples(crf: Crf, annotated: Sequence[Annotated]) -> training.Examples:
    """Each alignment in both directions, and each term's label. Terms that are in no way alike stay unmatched."""
    both = [*annotated, *(each.swapped() for each in annotated)]
    table = as_table([each.left for each in both])
    compared = fields(table, table, most=len(table.columns))
    aligner = Aligner(analyse([table], compared), compared, crf)
    left = np.arange(len(both), dtype=np.int32)
    matches = aligner.matches(left, np.roll(left, len(annotated)))[0]
    terms, term_field = aligner.analysis.terms, aligner.analysis.statistics.term_field

    def covers(piece: tuple[str, int, int], term: int) -> bool:
        column, start, end = piece
        same = table.columns[compared[term_field[term]].left] == column
        return same and start < terms.end[term] and terms.start[term] < end

    labels = np.full(len(matches.term_field), NULL, np.int32)
    paired, (pairs, ys) = np.zeros(len(labels), bool), aligner.terms_of(left)
    for at, (pair, y) in enumerate(zip(pairs, ys, strict=True)):
        partners = [theirs for ours, theirs in both[pair].terms if covers(ours, y)]
        paired[at] = bool(partners)
        allowed = [
            match
            for match in range(matches.term_matches[at], matches.term_matches[at + 1])
            if any(covers(piece, matches.start[match]) for piece in partners)
        ]
        # Where two whole phrases are marked, a word takes its best likeness, and the one that follows the last.
        after = matches.end[labels[at - 1]] if at and labels[at - 1] != NULL else 0
        labels[at] = max(
            allowed, key=lambda match: (matches.similarities[match, 0], matches.start[match] >= after), default=NULL
        )
    return training.Examples(matches, labels, paired, pairs % len(annotated))


def marks(crf: Crf | None, annotated: Sequence[Annotated]) -> np.ndarray:
    """`Examples.marks` of a model, or of the shipped one."""
    crf = crf or shipped("default")
    return examples(crf, annotated).marks(crf, len(annotated))


def main() -> None:
    annotated = read_annotated(SHIPPED_ALIGNMENTS.read_bytes())
    sets = {
        "default": derived(["title", "author", "year", "venue", "page", OTHER]),
        "table 2": TABLE_2,
        "table 3": TABLE_3,
    }
    models = {name: fit(Crf.untrained(SIMILARITIES, features), annotated).to_json() for name, features in sets.items()}
    CRFS.write_text(json.dumps(models) + "\n")


if __name__ == "__main__":
    main()
