"""The one way to a download, for the page, REST and the command line."""

from collections.abc import Iterator
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import connection, transaction

from linkage_core.exports import sheets
from linkage_core.exports.content import Side
from linkage_core.exports.decisions import decision_lines
from linkage_core.exports.json_lines import link_lines
from linkage_core.exports.linked_data import json_ld_file, sssom_file
from linkage_core.exports.text import Row, csv_file
from linkage_core.exports.xlsx import xlsx_file
from linkserver.accounts.permissions import require
from linkserver.datasets.models import Dataset
from linkserver.decisions.models import Verdict
from linkserver.exports import selectors
from linkserver.exports.choices import FORMATS, Choices
from linkserver.exports.clusters import members
from linkserver.exports.history import decisions
from linkserver.linking.clusters import require_clusters
from linkserver.linking.models import Linkage


class Download(NamedTuple):
    name: str
    extension: str
    parts: Iterator[bytes]


def export(user: User, linkage: Linkage, choices: Choices) -> Download:
    require(user, "linking.view_linkage")
    require(user, "decisions.view_decision" if choices.format == "decisions" else "datasets.view_dataset")
    return download_of(linkage, choices)


def download_of(linkage: Linkage, choices: Choices) -> Download:
    """Whatever is wrong is said here, before the first byte."""
    content, extension, _ = FORMATS[choices.format]
    if content == "clusters":
        require_clusters(linkage)
    return Download(_name(linkage, content), extension, _as_of_one_moment(linkage.pk, choices))


def export_decisions(user: User, left: Dataset, right: Dataset) -> Download:
    """Two datasets keep their decisions when they no longer have a linkage."""
    require(user, "decisions.view_decision")
    unsaved, (content, extension, _) = Linkage(left=left, right=None if right == left else right), FORMATS["decisions"]
    return Download(_name(unsaved, content), extension, decision_lines(decisions(unsaved)))


def _name(linkage: Linkage, content: str) -> str:
    names = dict.fromkeys(dataset.name.replace(".", " ") for dataset in (linkage.left, linkage.other))
    return " ".join([*names, content])


def _as_of_one_moment(key: int, choices: Choices) -> Iterator[bytes]:
    """Decisions, runs and imports that land during a slow download leave no mark on it."""
    with transaction.atomic():
        with connection.cursor() as cursor:
            # The planner otherwise expects a cursor to be read only in part.
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL cursor_tuple_fraction = 1")
        yield from _parts(Linkage.objects.select_related("left", "right").get(pk=key), choices)


def _parts(linkage: Linkage, choices: Choices) -> Iterator[bytes]:
    left = _side(linkage.left, choices.left_namespace)
    right = _side(linkage.right, choices.right_namespace) if linkage.right else left
    least, (content, extension, _) = choices.min_probability, FORMATS[choices.format]
    verdicts = list(selectors.STATUSES) if choices.all_verdicts else [Verdict.ACCEPT]
    rows: Iterator[Row]
    if content == "decisions":
        return decision_lines(decisions(linkage))
    if choices.format == "jsonl":
        return link_lines(left, right, selectors.pairs(linkage, verdicts, least, explained=True))
    if choices.format == "sssom":
        return sssom_file(left, right, selectors.pairs(linkage, list(selectors.STATUSES), least), choices.predicate)
    if choices.format == "jsonld":
        return json_ld_file(left, right, selectors.pairs(linkage, [Verdict.ACCEPT], least), choices.predicate)
    if content == "table":
        turned = choices.side == "right"
        rows = sheets.table_rows(right if turned else left, selectors.linked_records(linkage, turned, least))
    elif content == "pairs":
        rows = sheets.pair_rows(left, right, selectors.pairs(linkage, verdicts, least))
    else:
        rows = sheets.cluster_rows(left, members(linkage, least))
    return xlsx_file(rows) if extension == "xlsx" else csv_file(rows)


def _side(dataset: Dataset, namespace: str) -> Side:
    return Side(dataset.name, dataset.columns, namespace or dataset.namespace)
