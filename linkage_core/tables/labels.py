"""Files of pairs: labels to learn from, and the truth to measure against."""

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.formats import read_grid
from linkage_core.tables.grid import Grid
from linkage_core.tables.headers import header_words
from linkage_core.tables.table import Table

_LABELS = {"1": True, "1.0": True, "true": True, "yes": True, "0": False, "0.0": False, "false": False, "no": False}


def read_labels(data: bytes, left: Table, right: Table | None) -> dict[tuple[str, str], bool]:
    return labels_of(read_grid(data, may_be_empty=True), left, right)


def labels_of(grid: Grid, left: Table, right: Table | None) -> dict[tuple[str, str], bool]:
    """Rows of `left_id,right_id,label`. Without a `label` column every pair is a true one."""
    names = [header_words(name) for name in grid.columns]
    if "left id" not in names or "right id" not in names:
        raise InputError(gettext_noop("A file of pairs needs the columns left_id and right_id."))
    known = set(left.ids), set((left if right is None else right).ids)
    labels: dict[tuple[str, str], bool] = {}
    for number, cells in zip(grid.row_numbers, grid.rows, strict=True):
        row = dict(zip(names, map(str.strip, cells), strict=True))
        pair = row["left id"], row["right id"]
        written = row.get("label", "1")
        if not written:
            continue
        if (label := _LABELS.get(written.casefold())) is None:
            raise InputError(
                gettext_noop("Row %(row)s has the label “%(label)s”: use 1 or 0."), row=number, label=written
            )
        for id_, ids in zip(pair, known, strict=True):
            if id_ not in ids:
                raise InputError(
                    gettext_noop("Row %(row)s names “%(id)s”, which is no record's id."), row=number, id=id_
                )
        if right is None:
            if pair[0] == pair[1]:
                raise InputError(gettext_noop("Row %(row)s pairs a record with itself."), row=number)
            pair = min(pair), max(pair)
        if labels.setdefault(pair, label) != label:
            raise InputError(gettext_noop("Row %(row)s contradicts an earlier label of the same pair."), row=number)
    return labels
