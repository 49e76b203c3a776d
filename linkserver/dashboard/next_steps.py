"""What a user might do next, the most pressing first."""

from collections.abc import Iterator
from typing import NamedTuple

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.translation import gettext as _

from linkserver.datasets.models import Dataset, Upload
from linkserver.jobs.models import ACTIVE
from linkserver.linking.models import Linkage
from linkserver.linking.tally import Tally
from linkserver.reimports.models import Reimport

OF_EACH_KIND = 3


class NextStep(NamedTuple):
    sentence: str
    action: str
    address: str


def next_steps(user: User) -> Iterator[NextStep]:
    if user.has_perm("datasets.add_dataset"):
        for upload in Upload.objects.exclude(job__status__in=ACTIVE).only("name").order_by("-pk")[:OF_EACH_KIND]:
            sentence = _("“%(name)s” has been uploaded but not imported.") % {"name": upload}
            yield NextStep(sentence, _("Check and import"), upload.get_absolute_url())
    if user.has_perm("datasets.change_dataset"):
        waiting = Reimport.objects.filter(applied_at=None).exclude(job__status__in=ACTIVE).select_related("dataset")
        for export in waiting.order_by("-pk")[:OF_EACH_KIND]:
            sentence = _("A newer export of “%(name)s” is waiting.") % {"name": export.dataset}
            yield NextStep(sentence, _("See what changes"), export.get_absolute_url())
    if user.has_perm("decisions.add_decision"):
        yield from _review()
    if user.has_perm("linking.add_linkage"):
        unlinked = Dataset.objects.filter(linkages_as_left=None, linkages_as_right=None, imported_at__isnull=False)
        if dataset := unlinked.order_by("pk").last():
            sentence = _("Link “%(name)s” to another collection, or find its duplicates.") % {"name": dataset}
            yield NextStep(sentence, _("Choose"), f"{reverse('admin:linking_linkage_add')}?left={dataset.pk}")


def _review() -> Iterator[NextStep]:
    """Of the newest linkage that has a result."""
    if linkage := Linkage.objects.exclude(run=None).select_related("left", "right").order_by("pk").last():
        if Tally(linkage).reviewed < linkage.left.record_count:
            sentence = _("“%(name)s” has records to review.") % {"name": linkage}
            yield NextStep(sentence, _("Go on reviewing"), reverse("review-queue", args=[linkage.pk]))
        else:
            sentence = _("Every record of “%(name)s” has been reviewed.") % {"name": linkage}
            yield NextStep(sentence, _("Download the links"), reverse("linkage-download", args=[linkage.pk]))
