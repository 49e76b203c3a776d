"""From a link to an annotated alignment: the run's own alignment is the draft that staff correct."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from linkage_core.alignment import annotated
from linkage_core.tables.table import Role
from linkserver.accounts.permissions import acting_user, require
from linkserver.datasets.models import Dataset, Record
from linkserver.linking.selectors import evidence_for
from linkserver.linking.views import viewed_linkage
from linkserver.training.editor import editor_page
from linkserver.training.selectors import saved_version


def annotate(request: HttpRequest, linkage_id: int, link_id: int) -> HttpResponse:
    linkage = viewed_linkage(request, linkage_id)
    require(acting_user(request), "training.add_annotatedalignment")
    link = get_object_or_404(linkage.links.select_related("left", "right"), pk=link_id)
    left, right = _compared(link.left, linkage.left), _compared(link.right, linkage.other)
    terms = [
        (annotated.Piece(*terms[:3]), annotated.Piece(*terms[3:6]))
        for terms in (evidence_for(linkage, link.left, link.right) if linkage.aligns else [])
        if terms.left_column in left.values and terms.right_column in right.values
    ]
    draft = annotated.Annotated(left, right, terms)
    onward = f"{reverse('review-record', args=[linkage.pk, link.left_id])}#candidate-{link.right_id}"
    return editor_page(request, saved_version(draft) or draft, onward, linkage.model, pictured=link)


def _compared(record: Record, dataset: Dataset) -> annotated.Record:
    cells = [cell for cell in record.described(dataset) if cell.role != Role.IGNORED]
    return annotated.Record(
        {cell.column: cell.text for cell in cells}, {cell.column: Role(cell.role) for cell in cells}
    )
