from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from linkserver.accounts.permissions import acting_user, require
from linkserver.clusters import selectors, services
from linkserver.clusters.models import Regrouping
from linkserver.datasets.paging import search_words
from linkserver.datasets.searching import first_found, search
from linkserver.linking.clusters import cluster_page
from linkserver.linking.models import Linkage
from linkserver.linking.views import viewed_linkage
from linkserver.web.pages import page
from linkserver.web.posting import act_on

CLUSTERS_PER_PAGE = 25
SUGGESTED = 5
FOUND = 20
CHANGES_SHOWN = 10


class SeenForm(forms.Form):
    seen = forms.CharField()


def clusters(request: HttpRequest, linkage_id: int) -> HttpResponse:
    linkage = viewed_linkage(request, linkage_id)
    words, after = search_words(request.GET), request.GET.get("after", "")[:9]
    holding = search(linkage.left, linkage.left.records.current(), words) if words else None
    found, following = cluster_page(linkage, int(after) if after.isdecimal() else 0, CLUSTERS_PER_PAGE, holding)
    changes = selectors.regroupings(linkage)[:CHANGES_SHOWN]
    context = {"clusters": found, "after": following, "changes": changes}
    return page(request, "clusters/clusters.html", linkage, linkage=linkage, **context)


def cluster(request: HttpRequest, linkage_id: int, record_id: int) -> HttpResponse:
    """The cluster that holds a record, so that the address means something however the clusters change."""
    linkage = _deduplication(request, linkage_id)

    def split(seen: str) -> HttpResponse:
        regrouping = services.split_cluster(acting_user(request), linkage, _keys(request.POST.getlist("record")), seen)
        messages.success(request, _("The cluster is split."))
        staying = regrouping.records - _keys(request.POST.getlist("record"))
        return redirect("cluster", linkage.pk, record_id if record_id in staying else min(staying))

    if request.method == "POST":
        require(acting_user(request), "decisions.add_decision")
        return act_on(request, SeenForm, split)
    groups = selectors.groups_of(linkage, [record_id])
    if not groups:
        raise Http404
    members = {record.pk for record in groups[0]}
    if words := search_words(request.GET):
        others = linkage.left.records.current().exclude(pk__in=members)
        near = [record.pk for record in first_found(linkage.left, others, words, FOUND)]
    else:
        near = selectors.neighbours(linkage, members, SUGGESTED)
    places = {key: place for place, key in enumerate(near)}
    offered = sorted(
        (min((places[record.pk], record) for record in group if record.pk in places), len(group))
        for group in selectors.groups_of(linkage, near)
    )
    changes = selectors.regroupings(linkage).filter(before__contains=[[record_id]])
    return page(
        request,
        "clusters/cluster.html",
        linkage,
        linkage=linkage,
        members=groups[0],
        seen=selectors.fingerprint(groups),
        offered=[(record, size) for (_place, record), size in offered[: FOUND if words else SUGGESTED]],
        changes=changes[:CHANGES_SHOWN],
    )


def merge(request: HttpRequest, linkage_id: int) -> HttpResponse:
    user, linkage = acting_user(request), _deduplication(request, linkage_id)
    require(user, "decisions.add_decision")
    records = _keys(request.GET.getlist("record"))

    def confirm(seen: str) -> HttpResponse:
        regrouping = services.merge_clusters(user, linkage, records, seen)
        messages.success(request, _("The clusters are merged."))
        return redirect("cluster", linkage.pk, min(regrouping.records))

    if request.method == "POST":
        return act_on(request, SeenForm, confirm)
    groups = selectors.groups_of(linkage, records)
    if len(groups) < 2:
        messages.warning(request, _("Choose at least two clusters or records to merge."))
        return redirect("linkage-clusters", linkage.pk)
    denials = selectors.denials_among(linkage, [record.pk for group in groups for record in group])
    return page(
        request,
        "clusters/merge.html",
        linkage,
        linkage=linkage,
        groups=groups,
        seen=selectors.fingerprint(groups),
        overruled=denials.count(),
        denials=denials.select_related("record", "partner", "decision__user").order_by("-decision_id")[:CHANGES_SHOWN],
    )


def undo(request: HttpRequest, linkage_id: int) -> HttpResponse:
    user, linkage = acting_user(request), _deduplication(request, linkage_id)
    require(user, "decisions.add_decision")

    class UndoForm(forms.Form):
        regrouping = forms.ModelChoiceField(linkage.regroupings.all())

    def take_back(regrouping: Regrouping) -> HttpResponse:
        services.undo_regrouping(user, regrouping)
        messages.success(request, _("The change is undone. Decisions made since are kept."))
        current = linkage.left.records.current().filter(pk__in=regrouping.records).first()
        return redirect(reverse("cluster", args=[linkage.pk, current.pk]) if current else request.path)

    return (
        act_on(request, UndoForm, take_back) if request.method == "POST" else redirect("linkage-clusters", linkage.pk)
    )


def _deduplication(request: HttpRequest, linkage_id: int) -> Linkage:
    linkage = viewed_linkage(request, linkage_id)
    if linkage.right:
        raise Http404
    return linkage


def _keys(written: list[str]) -> set[int]:
    return {int(key) for key in written if key.isdecimal() and len(key) < 19}
