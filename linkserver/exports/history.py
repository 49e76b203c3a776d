"""A linkage's decisions, as the file of decisions holds them."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from linkage_core.exports.decisions import Decided
from linkserver.decisions.models import Standing
from linkserver.decisions.selectors import authorship, history
from linkserver.exports.selectors import BATCH, columns_of, datasets_of
from linkserver.linking.models import Linkage


def decisions(linkage: Linkage) -> Iterator[Decided]:
    outdated = Exists(Standing.objects.filter(decision=OuterRef("pk"), outdated=True))
    columns = "left_dataset", "batch", "batch_kind", outdated, "verdict", *authorship(), "note"
    rows = history(linkage.left, linkage.other).order_by("pk").values_list(*columns_of("left", "right"), *columns)
    for left_id, left_cells, right_id, right_cells, dataset, batch, kind, changed, *said in rows.iterator(BATCH):
        turned = dataset != linkage.left_id
        own, other = datasets_of(linkage, turned)
        one = Decided(left_id, right_id, *said)._replace(
            outdated=changed,
            left_title=own.heading(left_id, left_cells),
            right_title=right_id and other.heading(right_id, right_cells),
            batch=batch and str(batch),
            batch_kind=kind,
        )
        yield one.swapped() if turned else one
